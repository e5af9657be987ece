"""The forms of a space, of one of its facts, and of its deletion."""

from typing import Any

from django import forms
from django.http import QueryDict

from nexus_site.core.space import MAX_LABEL_LENGTH, MAX_VALUE_LENGTH, Fact
from nexus_site.features.expiries.forms import ExpiryForm
from nexus_site.lib.fields import DEFAULT_NOTICE_DAYS
from nexus_site.web.fields import ColorField, IconField, MarkdownInput, Switch
from nexus_site.web.forms import EditForm, Form


def _text_input(placeholder: str, **attrs: Any) -> forms.TextInput:
    return forms.TextInput({"placeholder": placeholder, "autocomplete": "off", **attrs})


class SpaceForm(Form):
    title = forms.CharField(label="Name", widget=_text_input("Home, Health, Work…", autofocus=True))
    icon = IconField()
    color = ColorField()
    description = forms.CharField(required=False, strip=False, widget=MarkdownInput({"rows": 3}))


class EditSpaceForm(EditForm, SpaceForm):
    pass


class FactForm(ExpiryForm):
    label = forms.CharField(
        max_length=MAX_LABEL_LENGTH, widget=_text_input("Kitchen window", autofocus=True)
    )
    value = forms.CharField(
        required=False, max_length=MAX_VALUE_LENGTH, widget=_text_input("120 by 90 cm")
    )
    category = forms.CharField(
        required=False,
        max_length=MAX_LABEL_LENGTH,
        widget=_text_input("Measurements", list="fact-categories"),
    )
    is_masked = forms.BooleanField(
        label="Mask it until I ask to see it", required=False, widget=Switch()
    )

    def __init__(self, data: QueryDict | None, stored: Fact | None, given: dict[str, Any]) -> None:
        """A masked value is not sent to the form, and stays if no other is typed."""
        self._kept_value = stored.value if stored and stored.is_masked else ""
        initial = dict(stored) if stored else {"notice_days": DEFAULT_NOTICE_DAYS} | given
        super().__init__(data, initial=initial | ({"value": ""} if self._kept_value else {}))
        if self._kept_value:
            self.fields["value"].widget.attrs["placeholder"] = "•••••••• Type to replace it"

    def clean_value(self) -> str:
        typed: str = self.cleaned_data["value"]
        return typed or self._kept_value
