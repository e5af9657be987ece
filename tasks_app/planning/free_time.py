"""The working time that is still to come, and that nothing has taken."""

from collections.abc import Iterable
from datetime import date, datetime, time

from nexus_site.core.entry import Entry
from nexus_site.core.preferences import WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window, resolve
from tasks_app.planning.intervals import MINUTE, Interval, joined, on_quarters, without


def free_minutes(viewer: Viewer, window: Window, entries: Iterable[Entry]) -> int:
    return sum(span.minutes for span in free_time(viewer, window, entries))


def free_time(viewer: Viewer, window: Window, entries: Iterable[Entry]) -> list[Interval]:
    """In whole quarter hours, since that is what a plan can use."""
    busy = [
        Interval(resolve(entry.start, window.zone), resolve(entry.end, window.zone))
        for entry in entries
        if entry.is_busy
    ]
    working = working_time(viewer.preferences.working_hours, window)
    return on_quarters(without(working, [Interval(window.start, viewer.now), *busy]))


def working_time(hours: WorkingHours, window: Window) -> list[Interval]:
    def instant(day: date, minute: int) -> datetime:
        return resolve(datetime.combine(day, time.min) + minute * MINUTE, window.zone)

    return joined(
        Interval(instant(day, period.from_minute), instant(day, period.until_minute))
        for day in window.dates
        for period in hours
        if period.weekday == day.weekday()
    )
