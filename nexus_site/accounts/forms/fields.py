"""Fields that several account forms share."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms

from nexus_site.accounts.passwords import MAX_PASSWORD_LENGTH
from nexus_site.accounts.user import MAX_NAME_LENGTH
from nexus_site.web.fields import ZoneSelect

_AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


def name_field(label: str = "User name", autocomplete: str = "username") -> forms.CharField:
    widget = forms.TextInput({"autocomplete": autocomplete, "autofocus": True, **_AS_TYPED})
    return forms.CharField(label=label, max_length=MAX_NAME_LENGTH, widget=widget)


def email_field(label: str = "E-mail address") -> forms.EmailField:
    return forms.EmailField(label=label, required=False, max_length=254)


def password_field(label: str, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, strip=False, max_length=MAX_PASSWORD_LENGTH, widget=widget, **options
    )


def zone_field(**options: Any) -> forms.CharField:
    """The list offers places. Any other IANA name passes too, since a browser may report one."""
    return forms.CharField(label="Time zone", widget=ZoneSelect(), **options)


def minutes_widget(
    usual: Iterable[int], current: int | None, words: Callable[[int], str], blank: str = ""
) -> forms.Select:
    """The current value may have come through the API, and must not be lost by saving."""
    offered = sorted({*usual} if current is None else {*usual, current})
    choices = [(str(minutes), words(minutes)) for minutes in offered]
    return forms.Select(choices=[("", blank), *choices] if blank else choices)
