from typing import Any

from django import forms

from nexus_site.web.fields import ColorField, Switch
from nexus_site.web.forms import EditForm, Form


class CalendarForm(Form):
    name = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    color = ColorField(blank="Choose for me")

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}


class EditCalendarForm(CalendarForm, EditForm):
    color = ColorField()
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
