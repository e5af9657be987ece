"""Moving a task to another day, or putting it aside. A repeating task's series stays put."""

from datetime import date, datetime, timedelta, tzinfo
from typing import Any

from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import (
    DAY,
    Moment,
    is_day,
    is_instant,
    local_date,
    resolve,
    wall_clock,
    week_start,
)
from tasks_app.models.task import Task
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import edit_task


@use_case
def postpone(
    work: Work, task_id: str, *, to_next_week: bool = False, today: date | None = None
) -> Task:
    """To the day after its date, or the start of the week after. A past date counts as today."""
    task = tasks.get(work, task_id)
    if not task.status.is_open:
        raise InvalidInput("Only an open task can be postponed.")
    today = today or work.today
    day = max(local_date(task.when or today, work.zone), today)
    if to_next_week:
        day = week_start(day, work.preferences.first_weekday) + timedelta(weeks=1)
    else:
        day += DAY
    if task.start_utc and not task.due_utc:
        return edit_task(work, task_id, start_utc=_on_day(task.start_utc, day, work.zone))
    return move_to_day(work, task_id, day)


@use_case
def move_to_day(work: Work, task_id: str, day: date | None, version: int | None = None) -> Task:
    """Makes it due on that day, at the time of day that it had. None takes its dates away."""
    task = tasks.get(work, task_id, version)
    if day is None:
        return edit_task(work, task_id, due_utc=None, start_utc=None)
    return move_to_moment(work, task_id, _on_day(task.due_utc or day, day, work.zone))


@use_case
def move_to_moment(work: Work, task_id: str, due: Moment, version: int | None = None) -> Task:
    """A start or a snooze that would lie beyond the new date gives way."""
    task, day = tasks.get(work, task_id, version), local_date(due, work.zone)
    changes: dict[str, Any] = {"due_utc": due, "is_someday": False}
    if task.start_utc:
        start = resolve(task.start_utc, work.zone)
        if local_date(start, work.zone) > day if is_day(due) else start > resolve(due, work.zone):
            changes["start_utc"] = _start_before(task, due, work.zone)
    if task.is_snoozed(day):
        changes["snoozed_until"] = None
    return edit_task(work, task_id, **changes)


@use_case
def move_chip(work: Work, task_id: str, start: Moment, end: Moment, version: int) -> Task:
    """As the calendar has drawn it: at a time, or over days of which `end` is the one after."""
    task = tasks.get(work, task_id, version)
    if not (is_day(start) and is_day(end)):
        return move_to_moment(work, task_id, start)
    if end <= start:
        raise InvalidInput("A task cannot be due before it starts.", "due_utc")
    last = end - DAY
    task = move_to_day(work, task_id, last)
    if task.start_utc or start < last:
        first = _on_day(task.start_utc or start, start, work.zone)
        deadline = task.deadline(work.zone)
        is_too_late = deadline is not None and resolve(first, work.zone) > deadline
        task = edit_task(work, task_id, start_utc=None if is_too_late else first)
    return task


@use_case
def set_someday(work: Work, task_id: str, is_someday: bool = True) -> Task:
    """Its dates go, or it would come back overdue. A series needs its own, and keeps them."""
    task = tasks.get(work, task_id)
    if not is_someday:
        return edit_task(work, task_id, is_someday=False)
    if not task.status.is_open:
        raise InvalidInput("Only an open task can be put aside for Someday.")
    dates: dict[str, Any] = {} if task.rrule else {"due_utc": None, "start_utc": None}
    return edit_task(work, task_id, is_someday=True, snoozed_until=None, **dates)


def _on_day(moment: Moment, day: date, zone: tzinfo) -> Moment:
    if is_day(moment):
        return day
    moved = datetime.combine(day, wall_clock(moment, zone).time())
    return resolve(moved, zone) if is_instant(moment) else moved


def _start_before(task: Task, due: Moment, zone: tzinfo) -> Moment | None:
    """As many days ahead of the new date as it was of the old, if that is a start at all."""
    if not (task.start_utc and task.due_utc):
        return None
    lead = local_date(task.due_utc, zone) - local_date(task.start_utc, zone)
    start = _on_day(task.start_utc, local_date(due, zone) - lead, zone)
    return start if is_day(due) or resolve(start, zone) <= resolve(due, zone) else None
