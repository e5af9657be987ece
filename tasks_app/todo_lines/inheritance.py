"""What the next task of a series inherits from the VTODO of the one before it."""

from collections.abc import Iterator
from datetime import tzinfo
from itertools import filterfalse, islice

from nexus_site.features.ical_originals.original import STAMP_NAMES, Original
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.ical.alarms import is_snooze
from nexus_site.lib.ical.exclusions import exclusion_rules
from nexus_site.lib.moments import Moment, is_instant, wall_clock
from nexus_site.lib.recurrence.schedule import MAX_RULED_OUT, Schedule
from tasks_app.models.task import Task
from tasks_app.todo_lines.dates import date_as_sent

_OF_ONE_TASK = {
    *STAMP_NAMES,
    *("UID", "CREATED", "RECURRENCE-ID", "EXDATE", "RDATE", "COMPLETED", "PERCENT-COMPLETE"),
    *("ACKNOWLEDGED", "X-WR-ALARMUID", "X-MOZ-LASTACK", "X-MOZ-SNOOZE-TIME", "X-MOZ-GENERATION"),
}


def handed_on(task: Task) -> Original | None:
    """Its collection, zones, alarms and other properties, but not its identity."""
    if (original := task.ical) is None:
        return None
    mains = map(_renewed, original.components()[:1])
    return Original(
        collection_id=original.collection_id,
        lines=tuple(line for main in mains for line in main.lines()),
        zone_definitions=original.zone_definitions,
        alarms_set_for=date_as_sent(task),
        is_parent_linked=original.is_parent_linked,
    )


def first_not_excluded(task: Task, dates: Iterator[Moment], zone: tzinfo) -> Moment | None:
    """Of the series' next dates. An EXRULE counts from the date that its to-do was sent with."""
    mains = task.ical.components()[:1] if task.ical else []
    rules = exclusion_rules(line for main in mains for line in main.properties)
    if not (rules and (first := date_as_sent(task))):
        return next(dates, None)
    schedule = Schedule(
        wall_clock(first, zone) if is_instant(first) else first, zone, exrules=rules
    )
    return next(filterfalse(schedule.is_ruled_out, islice(dates, MAX_RULED_OUT)), None)


def _renewed(component: Component) -> Component:
    lines = [line for line in component.properties if line.name not in _OF_ONE_TASK]
    children = [_renewed(child) for child in component.children if not is_snooze(child)]
    return Component(component.name, lines, children)
