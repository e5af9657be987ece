"""The addresses that users supply. Each passes the guard when it is saved, and when it is used."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator

from nexus_site.features.channels.senders import ntfy, push
from nexus_site.lib.errors import Refusal
from nexus_site.lib.outbound import Client
from nexus_site.web.forms import Form


class AddressForm(Form):
    url = forms.CharField(label="Address", widget=forms.URLInput({"autofocus": True}))

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            self.check(url)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        return url

    def check(self, url: str) -> None:
        Client().check(url)


class NtfyForm(AddressForm):
    url = forms.CharField(
        label="Topic address",
        help_text="On a public server anyone who knows the topic can read it, so choose one that"
        " is hard to guess.",
        widget=forms.URLInput({"autofocus": True, "placeholder": "https://ntfy.sh/your-topic"}),
    )
    secret = forms.CharField(
        label="Access token",
        help_text="Only for a protected topic.",
        required=False,
        max_length=500,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A token has no spaces or accented letters.")],
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def check(self, url: str) -> None:
        super().check(url)
        ntfy.server_and_topic(url)


class PushSubscriptionForm(AddressForm):
    """A push subscription, as the page's script sends it."""

    public_key = forms.CharField(max_length=100)
    secret = forms.CharField(max_length=100)

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            with self.catching_refusals():
                push.check_subscription(
                    self.cleaned_data["public_key"], self.cleaned_data["secret"]
                )
        return dict(self.cleaned_data)
