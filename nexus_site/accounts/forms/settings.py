"""The forms of the settings pages."""

import calendar

from django import forms
from django.http import QueryDict

from nexus_site.accounts.forms.fields import email_field, minutes_widget, zone_field
from nexus_site.accounts.user import User
from nexus_site.core.actor import Scope
from nexus_site.core.preferences import MINUTES_A_DAY, Theme
from nexus_site.web.fields import Segmented
from nexus_site.web.formats import duration
from nexus_site.web.forms import EditForm, Form

_EVENT_MINUTES = (15, 25, 30, 45, 50, 60, 90, 120)
_ALARM_MINUTES = (0, 5, 10, 15, 30, 60, 120, MINUTES_A_DAY)


class PreferencesForm(EditForm):
    default_tzid = zone_field()
    first_weekday = forms.TypedChoiceField(
        label="First day of the week", choices=list(enumerate(calendar.day_name)), coerce=int
    )
    uses_24_hours = forms.TypedChoiceField(
        label="Clock",
        choices=[(True, "24 hours"), (False, "12 hours")],
        coerce=lambda posted: posted == "True",
        widget=Segmented,
    )
    theme = forms.ChoiceField(
        choices=[(theme.value, theme.capitalize()) for theme in Theme], widget=Segmented
    )
    default_event_minutes = forms.IntegerField(label="Length")
    default_alarm_minutes = forms.IntegerField(label="Alarm", required=False)

    def __init__(self, data: QueryDict | None, user: User) -> None:
        stored = user.preferences
        super().__init__(data, initial=dict(stored), version=user.version)
        self.fields["default_event_minutes"].widget = minutes_widget(
            _EVENT_MINUTES, stored.default_event_minutes, duration
        )
        self.fields["default_alarm_minutes"].widget = minutes_widget(
            _ALARM_MINUTES, stored.default_alarm_minutes, _before_start, blank="None"
        )
        self.fields["default_tzid"].widget.stored = stored.default_tzid


class EmailForm(EditForm):
    email = email_field()

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data, initial={"email": user.email}, version=user.version)


class TokenForm(Form):
    name = forms.CharField(
        max_length=60,
        help_text="What will use it, so that you know which one to revoke.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )
    scope = forms.TypedChoiceField(
        label="Access",
        choices=[(scope.value, scope.label) for scope in Scope],
        coerce=Scope,
        required=False,
        empty_value=Scope.WRITE,
    )


class DeviceForm(Form):
    name = forms.CharField(
        max_length=60,
        help_text="So that you know which one to disconnect if you lose it.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )


def _before_start(minutes: int) -> str:
    return f"{duration(minutes)} before" if minutes else "At the start"
