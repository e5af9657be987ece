"""The forms of a space, of one of its facts, and of its deletion."""

from typing import Any

from django import forms

from nexus_site.core.space import MAX_LABEL_LENGTH, MAX_VALUE_LENGTH
from nexus_site.web.fields import ColorField, IconField, MarkdownInput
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


class FactForm(Form):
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
