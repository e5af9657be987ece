"""The two steps of an import: the file, then the importer's questions."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.actions import MAX_UPLOAD_BYTES, MAX_ZIP_BYTES
from nexus_site.features.imports.importers import Upload, calendar_choices
from nexus_site.features.imports.places import ImportPlace, place_choices
from nexus_site.features.imports.previews import Question
from nexus_site.web.fields import Segmented
from nexus_site.web.forms import Form

_SIDE_BY_SIDE = 4


class ImportForm(Form):
    file = forms.FileField(
        label="File",
        error_messages={"required": "Choose a file.", "empty": "This file is empty."},
        help_text="Up to 100 MB, or 2 GB for a zip or an mbox. Leave a zip as it is.",
        widget=forms.FileInput(
            {"data-max-bytes": MAX_UPLOAD_BYTES, "data-max-zip-bytes": MAX_ZIP_BYTES}
        ),
    )
    calendar_id = forms.ChoiceField(label="Put any events in", required=False)
    place = forms.ChoiceField(label="Import into", required=False)

    def __init__(self, viewer: Viewer, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [("", "A calendar named after the file"), *calendar_choices(viewer)]
        self.fields["calendar_id"].choices = choices  # type: ignore[attr-defined]
        self.places = place_choices(viewer)
        shared = [(id_, label) for id_, (label, _) in self.places.items()]
        self.fields["place"].choices = [("", "My private items"), *shared]  # type: ignore[attr-defined]

    @property
    def upload(self) -> Upload:
        file = self.cleaned_data["file"]
        _, place = self.places.get(self.cleaned_data["place"], ("", ImportPlace()))
        return Upload(file.name, file.file, self.cleaned_data["calendar_id"] or None, place=place)


class QuestionsForm(Form):
    def __init__(
        self, questions: Iterable[Question], answers: Mapping[str, str], *, is_sent: bool
    ) -> None:
        # One answer can raise another question, which the page that was sent did not have.
        questions = list(questions)
        defaults = {each.name: each.default for each in questions if each.default}
        super().__init__({**defaults, **answers} if is_sent else None)
        for question in questions:
            fits = len(question.choices) <= _SIDE_BY_SIDE and not question.has_long_labels
            self.fields[question.name] = forms.ChoiceField(
                label=question.text,
                choices=list(question.choices.items()),
                initial=question.answer_in(answers),
                widget=Segmented if fits else forms.Select,
                error_messages={"required": "Choose one."},
            )
