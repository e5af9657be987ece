"""Giving a task time from its panel."""

from datetime import UTC, datetime, timedelta

from django import forms
from django.http import QueryDict

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve
from nexus_site.web.fields import DateInput, DayField, TimeInput
from nexus_site.web.forms import Form

_STEP = timedelta(minutes=15)
_MINUTES_A_DAY = 24 * 60


class ScheduleForm(Form):
    """It opens at the next quarter of an hour."""

    day = DayField(widget=DateInput({"autofocus": True}))
    time = forms.TimeField(widget=TimeInput)
    minutes = forms.IntegerField(min_value=1, max_value=_MINUTES_A_DAY)

    def __init__(self, data: QueryDict | None, viewer: Viewer, minutes: int) -> None:
        hour = viewer.now.replace(minute=0, second=0, microsecond=0)
        start = (hour + _STEP * ((viewer.now - hour) // _STEP + 1)).astimezone(viewer.zone)
        initial = {"day": start.date(), "time": start.time(), "minutes": minutes}
        super().__init__(data, initial=initial)
        self.zone = viewer.zone

    @property
    def times(self) -> dict[str, datetime]:
        typed = datetime.combine(self.cleaned_data["day"], self.cleaned_data["time"])
        start = resolve(typed, self.zone).astimezone(UTC)
        length = timedelta(minutes=self.cleaned_data["minutes"])
        return {"start_utc": start, "end_utc": start + length}
