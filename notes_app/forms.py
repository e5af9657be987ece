from django import forms

from nexus_site.features.history.merge import Keep
from nexus_site.lib.fields import MAX_TAG_LENGTH
from nexus_site.web.fields import ColorField, MarkdownInput, TagsField, TitleInput
from nexus_site.web.forms import EditForm, Form
from notes_app.merging import Typed
from notes_app.note import Note

_ID = r"\A[0-9A-Za-z_-]{1,128}\Z"


class _NoteFields(Form):
    title = forms.CharField(required=False, widget=TitleInput())
    body = forms.CharField(
        label="Text",
        required=False,
        # Leading spaces mean something in Markdown.
        strip=False,
        widget=MarkdownInput({"placeholder": "Write in plain text or Markdown"}),
    )
    tags = TagsField()
    color = ColorField()


class NoteForm(_NoteFields):
    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["title"] or self.cleaned_data["body"].strip()):
            self.add_error("body", "Write a title or some text.")

    def start_in_text(self) -> None:
        """For a note whose title was written for the user."""
        self.fields["title"].widget.attrs["autofocus"] = False
        self.fields["body"].widget.attrs["autofocus"] = True


class EditNoteForm(NoteForm, EditForm):
    pass


class AutosaveForm(_NoteFields):
    id = forms.RegexField(_ID)
    base = forms.CharField(required=False, max_length=200)
    is_new = forms.BooleanField(required=False)
    # The note that some of the text came from.
    copied_from = forms.RegexField(_ID, required=False)
    # The journal or the event that a new note is for, as `Occasion.query` gives it.
    occasion = forms.CharField(required=False, max_length=400)
    was_body = forms.CharField(required=False, strip=False)
    was_tags = TagsField()
    # The answer to a conflict, and the base that came with the question.
    keep = forms.ChoiceField(required=False, choices=[(each.value, each.value) for each in Keep])
    seen = forms.CharField(required=False, max_length=200)

    def typed(self) -> Typed:
        sent = self.cleaned_data
        note = Note.checked(**{name: sent[name] for name in ["id", *_NoteFields.base_fields]})
        return Typed(note, sent["base"], {"body": sent["was_body"], "tags": sent["was_tags"]})

    @property
    def refusal(self) -> str:
        labelled = [f"{field.label}: {error}" for field in self for error in field.errors]
        return " ".join([*labelled, *map(str, self.non_field_errors())])


class NoteListForm(forms.Form):
    """The query string of a list. A value that makes no sense is left out."""

    tag = forms.CharField(required=False, max_length=MAX_TAG_LENGTH, empty_value=None)
    color = ColorField(blank="Any colour")
    view = forms.ChoiceField(required=False, choices=[("list", "List")])
