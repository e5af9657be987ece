from datetime import time
from typing import cast

from django import forms
from django.http import QueryDict

from nexus_site.core.preferences import HOURS_A_DAY
from nexus_site.core.viewer import Viewer
from nexus_site.web.fields import Switch, ZoneField
from nexus_site.web.formats import clock
from nexus_site.web.forms import EditForm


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
