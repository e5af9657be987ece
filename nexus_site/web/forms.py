"""The bases of every form: refusals beside their fields, and edits that survive a conflict."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from nexus_site.lib.errors import InvalidInput, VersionConflict
from nexus_site.web.fields import MarkdownInput
from nexus_site.web.merging import Composed, Difference, as_posted, digest, in_words


class Form(forms.Form):
    # The form's field for each entity field that goes by another name here.
    field_for: ClassVar[Mapping[str, str]] = {}

    @contextmanager
    def catching_refusals(self) -> Iterator[None]:
        """Turn a use case's refusal into this form's error, and carry on after the block."""
        try:
            yield
        except InvalidInput as error:
            name = self.field_for.get(error.field or "", error.field)
            is_shown = name in self.fields and not self[name].is_hidden
            self.add_error(name if is_shown else None, error.message)
        except VersionConflict:
            self.add_error(None, "This changed elsewhere just as you saved. Save again to compare.")


class EditForm(Form):
    """Edits something that has a version. `initial` and `version` are what is stored now.

    The page carries the version that it was opened at and a digest of each value. If the stored
    version has moved on, a field that only the other side changed takes their value, one that both
    changed offers a choice, and the form is invalid until the user has seen that and saved again.
    """

    def __init__(
        self, data: QueryDict | None = None, *, initial: Mapping[str, Any], version: int, **kw: Any
    ) -> None:
        super().__init__(None if data is None else data.copy(), initial=dict(initial), **kw)
        self.version = version
        self.differences: list[Difference] = []
        for field in self.fields.values():
            if isinstance(field.widget, MarkdownInput):
                field.widget.know_links(initial.get("mentions", ()))

    @property
    def changes(self) -> dict[str, Any]:
        """The cleaned values of the fields that the user changed."""
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name in self.fields and digest(self._typed(name)) != digest(self._stored(name))
        }

    @property
    def opened(self) -> str:
        return " ".join(f"{name}:{digest(self._stored(name))}" for name in self.fields)

    def full_clean(self) -> None:
        # Merged here and not in __init__, since a subclass may adjust its fields after that.
        if self.is_bound:
            is_stale = self.data.get("version") != str(self.version)
            for name in self.fields:
                if self.data.get(f"keep-{name}") == "theirs":
                    self._take_theirs(name)
            if is_stale:
                self.differences = list(self._merge(self.data.get("opened", "").split()))
        super().full_clean()
        if self.differences:
            self.add_error(None, "This was changed elsewhere while you were editing.")

    def _merge(self, opened: list[str]) -> Iterator[Difference]:
        for name in self.fields:
            mine, theirs = self._typed(name), self._stored(name)
            if digest(mine) == digest(theirs) or f"{name}:{digest(theirs)}" in opened:
                continue
            is_choice = f"{name}:{digest(mine)}" not in opened
            if not is_choice:
                self._take_theirs(name)
            bound, label = self[name], str(self[name].label)
            yield Difference(name, label, in_words(bound, mine), in_words(bound, theirs), is_choice)

    def _stored(self, name: str) -> list[str]:
        return as_posted(self.fields[name], self[name].initial)

    def _typed(self, name: str) -> list[str]:
        assert isinstance(self.data, QueryDict)
        bound = self[name]
        return [bound.data] if isinstance(bound, Composed) else self.data.getlist(bound.html_name)

    def _take_theirs(self, name: str) -> None:
        assert isinstance(self.data, QueryDict)
        self.data.setlist(self.add_prefix(name), self._stored(name))
