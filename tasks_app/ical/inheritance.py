"""What the next task of a series inherits from the VTODO of the one before it."""

from nexus_site.core.ical.alarms import is_snooze
from nexus_site.core.ical.components import Component
from nexus_site.core.ical.originals import STAMP_NAMES, Original
from tasks_app.ical.alarms import date_of_alarms
from tasks_app.tasks.task import Task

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
        alarms_set_for=date_of_alarms(task),
        is_parent_linked=original.is_parent_linked,
    )


def _renewed(component: Component) -> Component:
    lines = [line for line in component.properties if line.name not in _OF_ONE_TASK]
    children = [_renewed(child) for child in component.children if not is_snooze(child)]
    return Component(component.name, lines, children)
