"""Forms that check a password, or take a new one."""

from typing import Any, ClassVar

from django import forms
from django.contrib import auth
from django.http import HttpRequest

from nexus_site.accounts import passwords
from nexus_site.accounts.forms.fields import name_field, password_field, zone_field
from nexus_site.accounts.user import User
from nexus_site.core.preferences import Preferences
from nexus_site.lib.errors import RateLimited
from nexus_site.web.fields import Switch
from nexus_site.web.forms import Form


class SignInForm(Form):
    username = name_field()
    password = password_field("Password", "current-password")


class ForgottenForm(Form):
    username = name_field()


class NewPasswordForm(Form):
    password = password_field(
        "New password", "new-password", help_text="At least 8 characters, and not a common one."
    )
    password_again = password_field("The same again", "new-password")

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again


class ChangePasswordForm(NewPasswordForm):
    ends_tokens = forms.BooleanField(
        label="Also disconnect devices and revoke API tokens",
        help_text="Choose this if someone else may have got into your account.",
        required=False,
        widget=Switch,
    )


class CurrentPasswordForm(Form):
    """Throttled as signing in is, so that a browser left open is no way to guess the password."""

    current_password = password_field("Current password", "current-password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self._request = request

    def clean_current_password(self) -> None:
        name, password = self._request.user.get_username(), self.cleaned_data["current_password"]
        try:
            principal = auth.authenticate(self._request, username=name, password=password)
        except RateLimited as refusal:
            raise forms.ValidationError(refusal.message) from None
        if principal is None:
            raise forms.ValidationError("This is not your current password.")


class WelcomeForm(NewPasswordForm):
    """What every new user is asked."""

    field_for: ClassVar = {"name": "username", "default_tzid": "zone"}

    zone = zone_field(initial="UTC", required=False, empty_value="UTC")
    wants_sample = forms.BooleanField(
        label="Start with a sample week", required=False, widget=Switch
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].label = "Password"

    def preferences(self) -> Preferences:
        return Preferences.checked(default_tzid=self.cleaned_data["zone"])


class JoinForm(WelcomeForm):
    username = name_field()

    def user(self) -> User:
        user = User.checked(name=self.cleaned_data["username"], preferences=self.preferences())
        return user.with_password(passwords.hashed(self.cleaned_data["password"], user.name))
