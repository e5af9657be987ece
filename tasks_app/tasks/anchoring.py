"""An anchor sets a task's due date."""

from datetime import timedelta, tzinfo

from nexus_site.core.capabilities import Anchoring
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, is_day, local_date, wall_clock
from tasks_app.models.task import Task
from tasks_app.tasks import repeats


def _moved_task(work: Work, task: Task, due: Moment) -> Task:
    """Its start keeps its lead. A start or a snooze that would lie beyond the date gives way."""
    moved = task.changed(
        due_utc=due,
        start_utc=repeats.delayed(task.start_utc, _start_delay(task, due, work.zone), work.zone),
        snoozed_until=None if task.is_snoozed(local_date(due, work.zone)) else task.snoozed_until,
    )
    try:
        moved.check_dates(work.zone)
    except InvalidInput:
        moved = moved.changed(start_utc=None)
    return repeats.rescheduled(work, moved, task)


def _start_delay(task: Task, due: Moment, zone: tzinfo) -> timedelta:
    if not (task.start_utc and task.due_utc):
        return timedelta()
    if any(map(is_day, (task.start_utc, task.due_utc, due))):
        return local_date(due, zone) - local_date(task.due_utc, zone)
    return wall_clock(due, zone) - wall_clock(task.due_utc, zone)


task_anchoring: Anchoring[Task] = Anchoring(
    date=lambda task: task.due_utc, is_open=lambda task: task.status.is_open, moved=_moved_task
)
