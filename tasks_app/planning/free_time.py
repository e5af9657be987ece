"""The hours in which each task may be planned, and what is still free of them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, tzinfo

from nexus_site.core.entry import Entry
from nexus_site.core.preferences import WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window, resolve
from nexus_site.reads.spaces import spaces
from tasks_app.models.task import Task
from tasks_app.planning.intervals import MINUTE, Interval, joined, on_quarters, without
from tasks_app.repositories.projects import projects


class SpaceHours:
    """Finds the space whose hours a task takes. Without any such space, it reads no project."""

    def __init__(self, viewer: Viewer) -> None:
        # The working hours are under None.
        self.hours: dict[str | None, WorkingHours] = {None: viewer.preferences.working_hours}
        self.hours |= {space.id: space.hours for space in spaces.by_title(viewer) if space.hours}
        self._projects = projects.by_id(viewer) if len(self.hours) > 1 else {}

    def key_of(self, task: Task) -> str | None:
        space_id = task.space_id_given(self._projects)
        return space_id if space_id in self.hours else None

    def free(self, window: Window, taken: Iterable[Interval]) -> dict[str | None, list[Interval]]:
        """In whole quarter hours, since that is what a plan can use."""
        holes = joined(taken)
        return {
            key: on_quarters(without(working_time(hours, window), holes))
            for key, hours in self.hours.items()
        }


def busy_time(
    viewer: Viewer, entries: Iterable[Entry], *, with_buffers: bool = False
) -> Iterator[Interval]:
    """Only what has a time and is not a block gets a buffer."""
    zone, buffer = viewer.zone, MINUTE * (viewer.preferences.buffer_minutes if with_buffers else 0)
    for entry in entries:
        if entry.is_busy:
            start, end = span_of(entry, zone)
            is_meeting = start < end and not (entry.is_all_day or entry.is_block)
            yield Interval(start - buffer, end + buffer) if is_meeting else Interval(start, end)


def span_of(entry: Entry, zone: tzinfo) -> Interval:
    return Interval(resolve(entry.start, zone), resolve(entry.end, zone))


def working_time(hours: WorkingHours, window: Window) -> list[Interval]:
    return joined(
        Interval(_at(day, period.from_minute, window), _at(day, period.until_minute, window))
        for day in window.dates
        for period in hours
        if period.weekday == day.weekday()
    )


def whole_days(window: Window) -> Sequence[Interval]:
    return [Interval(_at(day, 0, window), _at(day, 24 * 60, window)) for day in window.dates]


def minutes_within(spans: Iterable[Interval], outer: Interval) -> int:
    parts = (Interval(max(start, outer.start), min(end, outer.end)) for start, end in spans)
    return sum(part.minutes for part in parts if part.start < part.end)


def _at(day: date, minute: int, window: Window) -> datetime:
    return resolve(datetime.combine(day, time.min) + minute * MINUTE, window.zone)
