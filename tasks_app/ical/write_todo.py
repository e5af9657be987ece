"""A task as a VTODO. Lines that came in go out again for as long as they say what the task does."""

from collections.abc import Iterator
from datetime import tzinfo

from nexus_site.core.viewer import Viewer
from nexus_site.features.ical_originals.original import Original, describe, identify, replace_lines
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.ical.times import moment_line
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.moments import Moment, is_day, is_instant, local_date, resolve, wall_clock
from nexus_site.lib.recurrence import Rule
from nexus_site.lib.recurrence.writing import rule_for_start
from tasks_app.ical.parents import name_parent
from tasks_app.ical.read_todo import LABELS, STATUSES, Todo, read_todo
from tasks_app.models.task import Priority, Status, Task
from tasks_app.todo_lines.dates import move_alarms

_KEYWORDS = {status: keyword for keyword, status in STATUSES.items()}
_DATE_NAMES = ("DTSTART", "DUE", "DURATION")
# The fields that are written together, and the properties that say them.
_GROUPS = {
    ("title",): ("SUMMARY",),
    ("labels",): ("CATEGORIES",),
    ("priority",): ("PRIORITY",),
    ("status", "completed_at"): ("STATUS", "COMPLETED", "PERCENT-COMPLETE"),
    ("start_utc", "due_utc"): _DATE_NAMES,
    ("rrule",): ("RRULE",),
}


def write_todo(viewer: Viewer, task: Task, zones: ZonesInUse) -> list[Component]:
    """The main component, and then any overrides that came with it."""
    original = task.ical or Original()
    components = original.components()
    current = Component("VTODO", list(_lines(viewer, task, components[:1], original)))
    if components:
        components = _brought_up_to_date(viewer, task, components, current, original.zones())
        move_alarms(components[0], task, viewer.zone)
    else:
        components = [current]
    if components[0].text("STATUS").strip().upper() == "CANCELLED":
        _close(components[0], task)
    name_parent(viewer, components[0], task)
    describe(components[0], task.description)
    identify(components, task, original)
    original.declare_zones(components, zones)
    return components


def _brought_up_to_date(
    viewer: Viewer, task: Task, kept: list[Component], current: Component, zones: FileZones
) -> list[Component]:
    main = kept[0]
    then, now = read_todo(viewer, kept, zones), read_todo(viewer, [current], zones)
    if then.rrule and not now.rrule:
        replace_lines(main, ("RRULE", "EXDATE", "RDATE"), [])
        kept = [main]
        then = read_todo(viewer, kept, zones)
    if then.status is now.status and then.completed_at is None:
        # The sender gave no time of completion, and need not be told the one that Nexus noted.
        now = now._replace(completed_at=None)
    outdated = [
        name
        for fields, names in _GROUPS.items()
        if _differ(then, now, fields) and _differ(then, task, fields)
        for name in names
    ]
    if "RRULE" in outdated and not main.first("DTSTART"):
        outdated += _DATE_NAMES
    if (kept[1:] or main.first("EXDATE")) and {"RRULE", "DUE"}.intersection(outdated):
        # The task has moved past the repeats that were dealt with, and its COUNT with it.
        outdated += (*_DATE_NAMES, "RRULE")
    replace_lines(main, outdated, [line for line in current.properties if line.name in outdated])
    return kept


def _close(todo: Component, task: Task) -> None:
    """Tasks.org knows no CANCELLED, and shows a task as open unless it has this line."""
    if not todo.first("COMPLETED"):
        todo.properties.append(moment_line("COMPLETED", task.updated_at))


def _differ(todo: Todo, other: Todo | Task, fields: tuple[str, ...]) -> bool:
    return any(getattr(todo, field) != getattr(other, field) for field in fields)


def _lines(
    viewer: Viewer, task: Task, kept: list[Component], original: Original
) -> Iterator[Property]:
    yield Property.of_text("SUMMARY", task.title)
    if task.labels:
        yield Property("CATEGORIES", LABELS.write(task.labels))
    if task.priority is not Priority.NORMAL:
        yield Property("PRIORITY", str(2 * task.priority - 1))
    yield Property("STATUS", _KEYWORDS[Status.COMPLETED if task.is_done else task.status])
    if task.completed_at:
        yield moment_line("COMPLETED", task.completed_at)
        yield Property("PERCENT-COMPLETE", "100")
    yield from _time_lines(viewer, task, kept, original)


def _time_lines(
    viewer: Viewer, task: Task, kept: list[Component], original: Original
) -> Iterator[Property]:
    # The rule lives on in the next task. On both, a client would show every repeat twice.
    rule = None if task.next_task_id else task.rrule
    start, due = task.start_utc, task.due_utc
    if due and (start or rule):
        start = _in_form_of(due, start or due, viewer.zone)
    named = (line.parameter("TZID") for main in kept for line in main.properties)
    tzid = next((name for name in named if name and original.zones().find(name)), None)
    if rule and not tzid:
        tzid = viewer.preferences.default_tzid
    for name, moment in (("DTSTART", start), ("DUE", due)):
        if moment:
            yield ZonesInUse().line(name, moment, tzid, original.zone_definitions)
    if rule:
        written = rule_for_start(Rule.parse(rule), start, viewer.zone) if start else rule
        yield Property("RRULE", str(written))


def _in_form_of(due: Moment, start: Moment, zone: tzinfo) -> Moment:
    """iCalendar wants both to be dates, or both times."""
    if is_day(due):
        return local_date(start, zone)
    return resolve(start, zone) if is_instant(due) else wall_clock(start, zone)
