"""Hours for each weekday, in a form and in words."""

from calendar import day_abbr, day_name
from collections.abc import Iterator
from datetime import time
from itertools import groupby, pairwise
from typing import Any

from django import forms
from django.http import QueryDict

from nexus_site.core.preferences import MINUTES_A_DAY, NINE_TO_FIVE, WorkingHours, WorkingPeriod
from nexus_site.core.viewer import Viewer
from nexus_site.web.fields import ClockField, Switch, TimeInput
from nexus_site.web.formats import clock
from nexus_site.web.forms import EditForm

# A working day's times, in the order in which they pass.
_TIMES = {"from": "from", "pause": "break from", "resume": "break until", "until": "until"}


class HoursForm(EditForm):
    """A switch, a start, an end and a break for each weekday. It cleans to `hours`."""

    def __init__(
        self, data: QueryDict | None, viewer: Viewer, hours: WorkingHours, version: int
    ) -> None:
        initial = dict(pair for day in range(7) for pair in _initial(hours, day))
        super().__init__(data, initial=initial, version=version)
        self._weekdays = [(viewer.preferences.first_weekday + offset) % 7 for offset in range(7)]
        for day in self._weekdays:
            name = day_name[day]
            self.fields[f"works_{day}"] = forms.BooleanField(
                label=name, required=False, widget=Switch
            )
            for part, words in _TIMES.items():
                label = f"{name} {words}"
                self.fields[f"{part}_{day}"] = ClockField(
                    label=label, required=False, widget=TimeInput({"aria-label": label})
                )

    @property
    def days(self) -> list[dict[str, forms.BoundField]]:
        parts = ("works", *_TIMES)
        return [{part: self[f"{part}_{day}"] for part in parts} for day in self._weekdays]

    def clean(self) -> dict[str, Any]:
        days = [day for day in self._weekdays if self.cleaned_data.get(f"works_{day}")]
        periods = [period for day in days for period in self._periods(day)]
        return self.cleaned_data | {"hours": periods}

    def _periods(self, day: int) -> list[WorkingPeriod]:
        start, pause, resume, end = (self.cleaned_data.get(f"{part}_{day}") for part in _TIMES)
        times = [start, pause, resume, end] if pause or resume else [start, end]
        if None in times:
            self.add_error(f"works_{day}", "Give the day, and any break, a start and an end.")
            return []
        minutes = [each.hour * 60 + each.minute for each in times if each]
        minutes[-1] = minutes[-1] or MINUTES_A_DAY
        if any(earlier >= later for earlier, later in pairwise(minutes)):
            self.add_error(f"works_{day}", "End the day after it starts, with any break inside it.")
            return []
        return [
            WorkingPeriod(weekday=day, from_minute=first, until_minute=last)
            for first, last in zip(minutes[::2], minutes[1::2], strict=True)
        ]


def _initial(hours: WorkingHours, day: int) -> Iterator[tuple[str, object]]:
    """A day off holds the usual hours, ready for when it is switched on."""
    periods = [period for period in hours if period.weekday == day]
    yield f"works_{day}", bool(periods)
    shown = periods or NINE_TO_FIVE[:1]
    start, *pause, end = (edge for each in shown for edge in (each.from_minute, each.until_minute))
    minutes = {"from": start, "until": end} | dict(zip(("pause", "resume"), pause, strict=False))
    for part, minute in minutes.items():
        yield f"{part}_{day}", time(*divmod(minute % MINUTES_A_DAY, 60))


def hours_in_words(hours: WorkingHours, viewer: Viewer) -> str:
    """Days that have the same hours are named together."""

    def at(minute: int) -> str:
        return clock(time(*divmod(minute % MINUTES_A_DAY, 60)), viewer)

    days: dict[str, list[str]] = {}
    for weekday, periods in groupby(hours, lambda period: period.weekday):
        times = " and ".join(f"{at(each.from_minute)}–{at(each.until_minute)}" for each in periods)
        days.setdefault(times, []).append(day_abbr[weekday])
    return "; ".join(f"{', '.join(names)} {times}" for times, names in days.items())
