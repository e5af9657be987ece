"""The dates that a VTODO states, and its alarms at a fixed time, which follow them."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, timedelta, tzinfo

from nexus_site.features.ical_originals.original import Original, moment_in, replace_lines
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.ical.alarms import fixed_time, is_snooze, set_time
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.ical.times import read_length
from nexus_site.lib.moments import (
    Moment,
    is_day,
    is_instant,
    local_date,
    normalised,
    resolve,
    wall_clock,
)
from tasks_app.models.task import Task


def stated_dates(main: Component, zones: FileZones) -> tuple[Moment | None, Moment | None]:
    start, due = (moment_in(main.first(name), zones) for name in ("DTSTART", "DUE"))
    if start and not due:
        due = _after(start, main.text("DURATION"), zone_of(main, zones))
    return start, due


def _after(start: Moment, duration: str, zone: tzinfo) -> Moment | None:
    try:
        days, seconds = read_length(duration)
        if is_instant(start):
            day = resolve(wall_clock(start, zone) + timedelta(days), zone)
            return normalised(day + timedelta(seconds=seconds))
        return normalised(start + timedelta(days, seconds))
    except (ValueError, OverflowError):
        return None


def zone_of(main: Component, zones: FileZones) -> tzinfo:
    line = main.first("DTSTART") or main.first("DUE")
    named = zones.find(tzid) if line and (tzid := line.parameter("TZID")) else None
    return named.zone if named else UTC


def date_as_sent(task: Task) -> Moment | None:
    """The due date, or else the start, that the kept alarms were set for."""
    original = task.ical or Original()
    if not original.digest:
        return original.alarms_set_for or task.due_utc or task.start_utc
    return _date_in(original.components()[0], original.zones())


def move_alarms(todo: Component, task: Task, zone: tzinfo) -> None:
    """The to-do has been given the task's dates already."""
    original = task.ical or Original()
    old = date_as_sent(task)
    new = _date_in(todo, original.zones()) if original.digest else task.due_utc or task.start_utc
    if old and old != new:
        replace_lines(todo, ["X-MOZ-SNOOZE-TIME"], [])
        todo.children = list(_moved(todo.children, old, new, zone))


def _date_in(todo: Component, zones: FileZones) -> Moment | None:
    start, due = stated_dates(todo, zones)
    return due or start


def _moved(
    children: list[Component], old: Moment, new: Moment | None, zone: tzinfo
) -> Iterator[Component]:
    """With the date gone, so are the alarms for that day. A snooze was of the old alarm."""
    for child in children:
        rings_at = fixed_time(child)
        if is_snooze(child):
            continue
        if rings_at and not new and local_date(rings_at, zone) == local_date(old, zone):
            continue
        if rings_at and new:
            with suppress(ValueError, OverflowError):
                wall = wall_clock(rings_at, zone) + _delay(old, new, zone)
                set_time(child, resolve(wall, zone) if is_instant(rings_at) else wall)
        yield child


def _delay(old: Moment, new: Moment, zone: tzinfo) -> timedelta:
    """The user's clock counts, so that 09:00 stays 09:00. A date has no time to pass on."""
    if is_day(old) or is_day(new):
        return local_date(new, zone) - local_date(old, zone)
    return wall_clock(new, zone) - wall_clock(old, zone)
