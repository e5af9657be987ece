"""Choosing when to be reminded: by one click on a usual time, or in a dialog."""

from calendar import MONDAY
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from typing import Any, ClassVar, NamedTuple

from django.http import HttpResponse

from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import DAY, resolve, wall_clock
from nexus_site.web.fields import ClockField, DayField
from nexus_site.web.formats import duration
from nexus_site.web.forms import Form
from nexus_site.web.pages import render_dialog
from nexus_site.web.request import UserRequest

MORNING, EVENING = time(9), time(18)
HOUR = timedelta(hours=1)


class WhenForm(Form):
    """A date and a time on the user's clock."""

    field_for: ClassVar[Mapping[str, str]] = {"trigger_utc": "date", "until": "time"}

    date = DayField()
    time = ClockField()

    @staticmethod
    def showing(wall_time: datetime) -> dict[str, Any]:
        return {"date": wall_time.date(), "time": wall_time.time()}

    @property
    def wall_time(self) -> datetime:
        return datetime.combine(self.cleaned_data["date"], self.cleaned_data["time"])


class QuickTime(NamedTuple):
    name: str
    label: str
    at: datetime
    # Counted from the click, so a page that has been open for a while cannot say when it is.
    is_relative: bool = False


def snooze_time_named(viewer: Viewer, name: str) -> datetime:
    times = {quick.name: quick.at for quick in snooze_times(viewer)}
    if name not in times:
        raise NotFound("There is no such way to snooze.")
    return times[name]


def snooze_dialog(
    request: UserRequest, title: str, behind: str, snooze: Callable[[datetime], HttpResponse]
) -> HttpResponse:
    """Asks for a time, and hands it to `snooze` as a floating one."""
    viewer = request.viewer
    form = WhenForm(request.POST or None, initial=WhenForm.showing(next_whole_hour(viewer)))
    if form.is_valid():
        with form.catching_refusals():
            return snooze(form.wall_time)
    later = [quick for quick in snooze_times(viewer) if not quick.is_relative]
    context = {"title": title, "form": form, "quick_times": as_chips(later, viewer)}
    return render_dialog(request, "shared/snooze.html", context, behind=behind)


def snooze_times(viewer: Viewer) -> list[QuickTime]:
    tomorrow = _at(viewer, viewer.today + DAY, MORNING)
    monday = _at(viewer, next_weekday(viewer.today, MONDAY), MORNING)
    return [
        QuickTime(
            "10-minutes", f"In {duration(10)}", viewer.now + timedelta(minutes=10), is_relative=True
        ),
        QuickTime("hour", f"In {duration(60)}", viewer.now + HOUR, is_relative=True),
        QuickTime("tomorrow", "Tomorrow morning", tomorrow),
        QuickTime("next-week", "Next week", monday),
    ]


def starting_times(viewer: Viewer) -> list[QuickTime]:
    times = snooze_times(viewer)
    evening = _at(viewer, viewer.today, EVENING)
    if evening > viewer.now + HOUR:
        times.append(QuickTime("evening", "This evening", evening))
    return sorted(times, key=lambda quick: quick.at)


def as_chips(times: Iterable[QuickTime], viewer: Viewer) -> list[tuple[str, datetime]]:
    """What `shared/quick_times.html` takes."""
    return [(quick.label, wall_clock(quick.at, viewer.zone)) for quick in times]


def next_whole_hour(viewer: Viewer) -> datetime:
    """The hour is on the user's clock."""
    return wall_clock(viewer.now + HOUR, viewer.zone).replace(minute=0, second=0, microsecond=0)


def next_weekday(after: date, weekday: int) -> date:
    return after + DAY * ((weekday - after.weekday() - 1) % 7 + 1)


def _at(viewer: Viewer, day: date, clock: time) -> datetime:
    return resolve(datetime.combine(day, clock), viewer.zone)
