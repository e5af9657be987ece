from django import forms

from nexus_site.core.preferences import MAX_BIO_LENGTH
from nexus_site.features.community.moderation import MAX_REASON_LENGTH
from nexus_site.features.community.showable import Visibility
from nexus_site.web.forms import Form


class VisibilityField(forms.TypedChoiceField):
    def __init__(self, *offered: Visibility, help_text: str = "") -> None:
        super().__init__(
            label="Who can see it",
            choices=[(each.value, each.label) for each in offered or Visibility],
            coerce=Visibility,
            required=False,
            empty_value=Visibility.PRIVATE,
            help_text=help_text,
        )


class BioForm(Form):
    bio = forms.CharField(
        label="About you",
        required=False,
        max_length=MAX_BIO_LENGTH,
        widget=forms.Textarea({"rows": 4, "autofocus": True}),
        help_text="Everyone who is signed in to this site can read it.",
    )


class ReportForm(Form):
    reason = forms.CharField(
        label="What is wrong with it?",
        max_length=MAX_REASON_LENGTH,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
    )
