"""A time block, a due task or a reminder as a VEVENT."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nexus_site.core.entity import Entity
from nexus_site.core.viewer import Viewer
from nexus_site.lib.ical.components import Component
from nexus_site.lib.ical.lines import Property
from nexus_site.lib.ical.times import moment_line
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.markdown.links import without_ids
from nexus_site.lib.moments import DAY, Moment, is_day
from nexus_site.lib.recurrence import Rule
from nexus_site.lib.recurrence.writing import rule_for_start
from nexus_site.lib.zones import zone_named
from tasks_app.blocks.block import TimeBlock
from tasks_app.reminders.reminder import Reminder, ReminderStatus
from tasks_app.tasks import repeats
from tasks_app.tasks.task import Task

_TICK = "✓ "
_FREE = Property("TRANSP", "TRANSPARENT")


def uid_of(type_name: str, entity_id: str) -> str:
    """Never the UID of a task's VTODO, since some clients keep one list of UIDs for an account."""
    return f"{type_name.lower()}-{entity_id}"


def events_for(viewer: Viewer, entities: Sequence[Entity], zones: ZonesInUse) -> list[Component]:
    """A block comes with its task."""
    match entities:
        case [TimeBlock() as block, Task() as task]:
            events = [Component("VEVENT", list(_block_lines(block, task)))]
        case [Task() as task]:
            events = [Component("VEVENT", list(_due_lines(viewer, task, zones)))]
        case [Reminder() as reminder]:
            events = list(_reminder_events(viewer, reminder, zones))
    changed_at = max(entity.updated_at for entity in entities)
    for event in events:
        event.properties[:0] = [
            Property("UID", uid_of(entities[0].TYPE, entities[0].id)),
            Property("SEQUENCE", str(sum(entity.version - 1 for entity in entities))),
            moment_line("DTSTAMP", changed_at),
            moment_line("LAST-MODIFIED", changed_at),
        ]
    return events


def _block_lines(block: TimeBlock, task: Task) -> Iterator[Property]:
    is_done = block.is_done_for(task)
    yield from _task_lines(task, _TICK if is_done else "")
    yield moment_line("DTSTART", block.start_utc)
    yield moment_line("DTEND", block.end_utc)
    if is_done:
        yield _FREE


def _due_lines(viewer: Viewer, task: Task, zones: ZonesInUse) -> Iterator[Property]:
    assert task.due_utc is not None
    # Nobody can tell when a repeat that counts from completion will fall.
    is_scheduled = task.status.is_open and not (task.repeats_from_completion or task.next_task_id)
    is_scheduled = is_scheduled and repeats.runs_from_its_date(viewer, task)
    rule = Rule.parse(task.rrule) if task.rrule and is_scheduled else None
    yield from _task_lines(task, _TICK if task.is_done else "Due: ")
    tzid = viewer.preferences.default_tzid if rule else None
    yield zones.line("DTSTART", task.due_utc, tzid, {})
    if is_day(task.due_utc):
        yield moment_line("DTEND", task.due_utc + DAY)
    if rule:
        yield Property("RRULE", str(rule_for_start(rule, task.due_utc, viewer.zone)))
    yield _FREE


def _task_lines(task: Task, prefix: str) -> Iterator[Property]:
    yield Property.of_text("SUMMARY", prefix + task.title)
    if task.description:
        yield Property.of_text("DESCRIPTION", without_ids(task.description))
    if task.labels:
        yield Property.of_texts("CATEGORIES", sorted(task.labels))


def _reminder_events(viewer: Viewer, reminder: Reminder, zones: ZonesInUse) -> Iterator[Component]:
    def line(name: str, moment: Moment) -> Property:
        return zones.line(name, moment, None if reminder.is_floating else reminder.tzid, {})

    if reminder.is_snoozed_early(viewer.zone):
        # An event has one start, and the reminder's own time matters more.
        reminder = reminder.changed(status=ReminderStatus.PENDING, snoozed_until=None)
    if (rule := reminder.rule) is None:
        yield _ringing(reminder, moment_line("DTSTART", reminder.due))
        return
    first = reminder.trigger_utc
    if until := reminder.snoozed_until:
        # A snooze silences the repeats within it, and the last of them moves to its end.
        awake = reminder.changed(status=ReminderStatus.PENDING, snoozed_until=None)
        first = awake.latest_by(until, viewer.zone) or first
    if rule.count:
        # The series starts here at the first time still to be dealt with, which a count cannot.
        rule = replace(rule, count=None, until=reminder.count_ends_at)
    zone = viewer.zone if reminder.is_floating else zone_named(reminder.tzid)
    rule_line = Property("RRULE", str(rule_for_start(rule, first, zone)))
    yield _ringing(reminder, line("DTSTART", first), rule_line)
    if until:
        yield _ringing(reminder, line("DTSTART", until), line("RECURRENCE-ID", first))


def _ringing(reminder: Reminder, *times: Property) -> Component:
    lines = [Property.of_text("SUMMARY", reminder.title), *times, _FREE]
    if reminder.note:
        lines.append(Property.of_text("DESCRIPTION", without_ids(reminder.note)))
    alarm = [
        Property("ACTION", "DISPLAY"),
        Property.of_text("DESCRIPTION", reminder.title),
        Property("TRIGGER", "PT0S"),
    ]
    return Component("VEVENT", lines, [Component("VALARM", alarm)])
