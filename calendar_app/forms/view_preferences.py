from datetime import time
from typing import cast

from django import forms
from django.http import QueryDict

from nexus_site.core.preferences import HOURS_A_DAY
from nexus_site.core.viewer import Viewer
from nexus_site.lib.zones import zone_names
from nexus_site.web.fields import Switch
from nexus_site.web.formats import clock
from nexus_site.web.forms import EditForm


class ViewPreferencesForm(EditForm):
    visible_from_hour = forms.TypedChoiceField(label="From", coerce=int)
    visible_until_hour = forms.TypedChoiceField(label="Until", coerce=int)
    shows_weekends = forms.BooleanField(label="Show weekends", required=False, widget=Switch)
    second_tzid = forms.TypedChoiceField(label="Second time zone", required=False, empty_value=None)

    def __init__(self, data: QueryDict | None, viewer: Viewer) -> None:
        stored = viewer.preferences
        super().__init__(data, initial=dict(stored), version=viewer.user_version)
        hours = [(str(hour), clock(time(hour), viewer)) for hour in range(HOURS_A_DAY)]
        self._offer("visible_from_hour", hours)
        self._offer("visible_until_hour", [*hours[1:], (str(HOURS_A_DAY), "Midnight")])
        # A name that the list lacks may have come through the API, and must survive saving.
        zones = sorted({*zone_names(), stored.second_tzid or "UTC"})
        self._offer("second_tzid", [("", "None"), *((z, z.replace("_", " ")) for z in zones)])

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices
