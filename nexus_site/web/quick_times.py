"""The times that one click gives, when setting a reminder or snoozing it."""

from calendar import MONDAY
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, resolve, wall_clock

MORNING, EVENING = time(9), time(18)
HOUR = timedelta(hours=1)


class QuickTime(NamedTuple):
    name: str
    label: str
    at: datetime
    # Counted from the click, so a page that has been open for a while cannot say when it is.
    is_relative: bool = False


def snooze_times(viewer: Viewer) -> list[QuickTime]:
    tomorrow = _at(viewer, viewer.today + DAY, MORNING)
    monday = _at(viewer, next_weekday(viewer.today, MONDAY), MORNING)
    return [
        QuickTime(
            "10-minutes", "In 10 minutes", viewer.now + timedelta(minutes=10), is_relative=True
        ),
        QuickTime("hour", "In an hour", viewer.now + HOUR, is_relative=True),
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
    """On the user's clock."""
    return wall_clock(viewer.now + HOUR, viewer.zone).replace(minute=0, second=0, microsecond=0)


def next_weekday(after: date, weekday: int) -> date:
    return after + DAY * ((weekday - after.weekday() - 1) % 7 + 1)


def _at(viewer: Viewer, day: date, clock: time) -> datetime:
    return resolve(datetime.combine(day, clock), viewer.zone)
