"""What happens to a task with time alone: it wakes from a snooze, or is archived."""

from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, resolve
from tasks_app.tasks.task import Status, Task

_SATURDAY = 5


def changes_by_itself_at(viewer: Viewer, task: Task) -> datetime | None:
    if task.snoozed_until:
        return resolve(task.snoozed_until, viewer.zone)
    days = viewer.preferences.archive_after_days
    if days is None or task.status is not Status.COMPLETED or task.completed_at is None:
        return None
    return max(task.completed_at, task.unarchived_at or task.completed_at) + timedelta(days)


def once_its_time_has_come(task: Task, now: datetime) -> Task:
    if task.snoozed_until:
        return task.changed(snoozed_until=None)
    return task.moved_to(Status.ARCHIVED, now=now)


def snooze_presets(today: date, first_weekday: int) -> dict[str, date]:
    presets = {"Tomorrow": today + DAY}
    if today.weekday() < _SATURDAY - 1:
        presets["This weekend"] = today + relativedelta(weekday=_SATURDAY)
    presets["Next week"] = today + relativedelta(days=1, weekday=first_weekday)
    presets["Next month"] = today + relativedelta(months=1, day=1)
    return presets
