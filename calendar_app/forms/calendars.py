"""The forms of a calendar, and of the calendar's settings."""

from datetime import time
from typing import Any, cast

from django import forms
from django.http import QueryDict

from nexus_site.core.preferences import HOURS_A_DAY
from nexus_site.core.viewer import Viewer
from nexus_site.web.fields import ColorField, Switch, ZoneField
from nexus_site.web.formats import clock
from nexus_site.web.forms import EditForm, Form


class CalendarForm(Form):
    name = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    color = ColorField(blank="Choose for me")

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}


class EditCalendarForm(CalendarForm, EditForm):
    color = ColorField()
    blocks_time = forms.BooleanField(
        label="Blocks time",
        required=False,
        widget=Switch(),
        help_text="Tasks are planned around its events, whether or not it is shown.",
    )
    alarms_muted = forms.BooleanField(label="Mute its alarms", required=False, widget=Switch())


class SubscribeForm(CalendarForm):
    feed_url = forms.CharField(
        label="Address",
        help_text="An iCal (.ics) or webcal link. Its events are read-only, and refreshed hourly.",
        widget=forms.TextInput(
            {"autofocus": True, "autocomplete": "off", "inputmode": "url", "spellcheck": "false"}
        ),
    )
    name = forms.CharField(
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "The calendar’s own name"}),
    )


class LostAddressForm(Form):
    feed_url = forms.CharField(
        label="Address",
        help_text="It did not move with your data. Enter it again to keep the events fresh.",
        required=False,
        widget=SubscribeForm.base_fields["feed_url"].widget,
    )


class ViewPreferencesForm(EditForm):
    visible_from_hour = forms.TypedChoiceField(label="From", coerce=int)
    visible_until_hour = forms.TypedChoiceField(label="Until", coerce=int)
    shows_weekends = forms.BooleanField(label="Show weekends", required=False, widget=Switch)
    second_tzid = ZoneField(label="Second time zone", blank="None", empty_value=None)

    def __init__(self, data: QueryDict | None, viewer: Viewer) -> None:
        stored = viewer.preferences
        super().__init__(data, initial=dict(stored), version=viewer.user_version)
        hours = [(str(hour), clock(time(hour), viewer)) for hour in range(HOURS_A_DAY)]
        self._offer("visible_from_hour", hours)
        self._offer("visible_until_hour", [*hours[1:], (str(HOURS_A_DAY), "Midnight")])
        self.fields["second_tzid"].widget.stored = stored.second_tzid

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices
