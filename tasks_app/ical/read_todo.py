"""What a VTODO says, in the terms of a task. Nothing is refused: what is unusable reads as none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.features.ical_originals.original import DESCRIPTION, moment_in
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped, tags_facet
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.moments import Moment, is_day, is_instant, normalised, resolve, wall_clock
from nexus_site.lib.recurrence import Rule, Schedule
from nexus_site.lib.recurrence.budget import limited_work
from tasks_app.models.task import Priority, Status, Task
from tasks_app.tasks import repeats
from tasks_app.todo_lines.dates import stated_dates, zone_of

UNTITLED = "(No title)"
LABELS = tags_facet("labels")
STATUSES = {
    "NEEDS-ACTION": Status.BACKLOG,
    "IN-PROCESS": Status.IN_PROGRESS,
    "COMPLETED": Status.COMPLETED,
    "CANCELLED": Status.ARCHIVED,
}
# RFC 5545, 3.8.1.9: 1 to 4 are high, 5 is medium, and 6 to 9 are low.
_PRIORITIES = (
    {"1": Priority.URGENT, "9": Priority.LOWEST}
    | dict.fromkeys("234", Priority.HIGH)
    | dict.fromkeys("678", Priority.LOW)
)


class Todo(NamedTuple):
    """Each is named as the task's field is."""

    title: str
    description: str
    labels: frozenset[str]
    priority: Priority
    status: Status
    completed_at: datetime | None
    start_utc: Moment | None
    due_utc: Moment | None
    rrule: str | None


class _TodoTimes(NamedTuple):
    start_utc: Moment | None
    due_utc: Moment | None
    rrule: str | None


def read_todo(viewer: Viewer, components: Sequence[Component], zones: FileZones) -> Todo:
    """The main component comes first, and then its overrides."""
    main = components[0]
    status, descriptions = _status(main), main.every("DESCRIPTION")
    completed = moment_in(main.first("COMPLETED"), zones) if status is Status.COMPLETED else None
    timing = _stated_timing(main, zones)
    if timing.rrule and status.is_open:
        if following := _first_open(timing, components, zones, viewer.zone):
            timing = following
        else:
            status, timing = Status.COMPLETED, timing._replace(rrule=None)
    return Todo(
        title=clipped(main.text("SUMMARY"), MAX_TITLE_LENGTH) or UNTITLED,
        description=DESCRIPTION.read(descriptions) if descriptions else "",
        labels=LABELS.read(main.every("CATEGORIES")),
        priority=_PRIORITIES.get(main.text("PRIORITY").strip().lstrip("+0"), Priority.NORMAL),
        status=status,
        completed_at=resolve(completed, UTC) if completed else None,
        **_usable(viewer, timing)._asdict(),
    )


def remarks_on(viewer: Viewer, components: Sequence[Component], zones: FileZones) -> Iterator[str]:
    """What the task goes without, as sentences."""
    main, todo = components[0], read_todo(viewer, components, zones)
    for name in ("DTSTART", "DUE"):
        if (line := main.first(name)) and line.value.strip() and not moment_in(line, zones):
            yield f"Its {name} “{clipped(line.value, 40)}” cannot be read."
    stated = _stated_timing(main, zones)
    if stated.start_utc not in (None, stated.due_utc) and not todo.start_utc:
        yield "It is due before it starts, so it was imported without its start."
    if main.text("RRULE").strip() and todo.status.is_open and not todo.rrule:
        yield "It was imported without its repeat rule, which cannot be used."


def _status(component: Component) -> Status:
    if stated := STATUSES.get(component.text("STATUS").strip().upper()):
        return stated
    is_done = component.first("COMPLETED") or component.text("PERCENT-COMPLETE").strip() == "100"
    return Status.COMPLETED if is_done else Status.BACKLOG


def _stated_timing(main: Component, zones: FileZones) -> _TodoTimes:
    start, due = stated_dates(main, zones)
    try:
        rule = str(Rule.parse(main.text("RRULE").strip())) if main.first("RRULE") else None
    except InvalidInput:
        rule = None
    return _TodoTimes(start, due, rule)


def _first_open(
    timing: _TodoTimes, components: Sequence[Component], zones: FileZones, user_zone: tzinfo
) -> _TodoTimes | None:
    """Thunderbird ticks a repeat by overriding it. None if every repeat has been dealt with."""
    main, first = components[0], timing.start_utc or timing.due_utc
    lines = [each.first("RECURRENCE-ID") for each in components[1:] if not _status(each).is_open]
    for line in main.every("EXDATE"):
        lines += (line._replace(value=value) for value in line.value.split(","))
    passed = [moment for line in lines if (moment := moment_in(line, zones))]
    if not (passed and first and timing.rrule):
        return timing
    rule, zone = Rule.parse(timing.rrule), zone_of(main, zones) if is_instant(first) else user_zone
    try:
        with limited_work():
            schedule = Schedule(first, zone, rule, exdates=passed)
            if (moment := schedule.first_from(first)) is None:
                return None
            if rule.count and moment != first:
                used = schedule.count_before(wall_clock(moment, zone))
                rule = replace(rule, count=rule.count - used)
        delay = wall_clock(moment, zone) - wall_clock(first, zone)
        start, due = (each and _delayed(each, delay, zone) for each in timing[:2])
    except (InvalidInput, ValueError, OverflowError):
        return timing
    return _TodoTimes(start, due, str(rule))


def _delayed(moment: Moment, delay: timedelta, zone: tzinfo) -> Moment:
    wall = wall_clock(moment, zone) + delay
    if is_instant(moment):
        return normalised(resolve(wall, zone))
    return normalised(wall.date() if is_day(moment) else wall)


def _usable(viewer: Viewer, timing: _TodoTimes) -> _TodoTimes:
    # A rule needs a DTSTART, so programs repeat the due date there when a task has no start.
    if timing.start_utc == timing.due_utc:
        timing = timing._replace(start_utc=None)
    task = Task.checked(title=UNTITLED, **timing._asdict())
    try:
        task.check_dates(viewer.zone)
    except InvalidInput:
        timing = timing._replace(start_utc=None)
    try:
        repeats.check_rule(viewer, task)
    except InvalidInput:
        timing = timing._replace(rrule=None)
    return timing
