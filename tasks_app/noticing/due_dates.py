"""A due date that the planner cannot keep, and the first later one that it can."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from itertools import islice

from nexus_site.core.viewer import Viewer
from nexus_site.features.noticing.rules import NoticingRule, Observation
from nexus_site.features.suggestions.suggestion import ActionStep
from nexus_site.lib.moments import (
    Moment,
    Window,
    format_moment,
    is_day,
    is_floating,
    local_date,
    resolve,
    wall_clock,
)
from nexus_site.reads.agenda import entries_in
from nexus_site.web import formats
from tasks_app.models.block import TimeBlock
from tasks_app.models.task import Task
from tasks_app.planning.free_time import SpaceHours, busy_time, minutes_within, whole_days
from tasks_app.planning.intervals import Interval
from tasks_app.planning.plan import Problem, Reason, Shortfall
from tasks_app.planning.planner import make_plan
from tasks_app.planning.proposal import week_to_plan
from tasks_app.planning.situation import PlanScope, Situation
from tasks_app.planning.workload import open_tasks

# Each costs a plan for every day that is tried.
_MOST_TASKS = 3
_LOOK_AHEAD_DAYS = 120
_CAUSES = {
    Reason.LATE: "Your free hours before then are too few for it and what else is due.",
    Reason.LATE_START: "It cannot start before then.",
    Reason.LATE_DEPENDENCY: "What it waits for will not be done by then.",
}


def _late_tasks(viewer: Viewer) -> Iterator[Observation]:
    if not any(_can_move(viewer, each.task) for each in open_tasks(viewer)):
        return
    situation = Situation(viewer, PlanScope(week_to_plan(viewer, viewer.today)))
    problem = situation.problem
    late = _late_in(problem)
    movable = (
        (situation.tasks[task_id], shortfall)
        for task_id, shortfall in list(late.items())
        if shortfall.reason in _CAUSES and _can_move(viewer, situation.tasks[task_id])
    )
    for task, shortfall in islice(movable, _MOST_TASKS):
        if task.id in late and (due := _date_that_fits(situation, problem, task, late)):
            # The next task's date must fit beside this one's.
            problem = _with_due(viewer, problem, task, due)
            late = _late_in(problem)
            yield _observation(viewer, task, shortfall, due)


def _can_move(viewer: Viewer, task: Task) -> bool:
    """A guessed effort proves nothing, and a repeat or an anchor sets its own date."""
    is_free = not (task.rrule or task.anchor) and viewer.can_edit(task)
    is_ahead = task.due_utc is not None and not task.is_overdue(viewer.now, viewer.zone)
    return is_free and is_ahead and bool(task.effort_minutes)


def _late_in(problem: Problem) -> dict[str, Shortfall]:
    return {each.task_id: each for each in make_plan(problem).shortfalls if each.reason.is_late}


def _with_due(viewer: Viewer, problem: Problem, task: Task, due: Moment) -> Problem:
    deadline = task.model_copy(update={"due_utc": due}).deadline(viewer.zone)
    needs = [
        replace(it, deadline=deadline) if it.task_id == task.id else it for it in problem.needs
    ]
    return problem._replace(needs=needs)


def _date_that_fits(
    situation: Situation, problem: Problem, task: Task, late: dict[str, Shortfall]
) -> Moment | None:
    viewer = situation.viewer
    assert task.due_utc is not None
    for day in _days_with_room(situation, problem, task):
        due = _on_day(viewer, task.due_utc, day)
        # The planner sees two weeks ahead. Past those, the sums stand alone.
        if resolve(day, viewer.zone) >= problem.horizon:
            return due
        if _late_in(_with_due(viewer, problem, task, due)).keys() <= late.keys() - {task.id}:
            return due
    return None


def _days_with_room(situation: Situation, problem: Problem, task: Task) -> Iterator[date]:
    """The working days after its date by which the free hours cover it and all that is due."""
    viewer, hours = situation.viewer, SpaceHours(situation.viewer)
    assert task.due_utc is not None
    window = Window(viewer.today, _LOOK_AHEAD_DAYS, viewer.zone)
    events = (it for it in entries_in(viewer, window, only_bookings=True) if not it.is_block)
    standing = (span for its in situation.blocks.values() for span in its.standing)
    taken = [Interval(window.start, viewer.now), *busy_time(viewer, events, with_buffers=True)]
    key = hours.key_of(task)
    free = hours.free(window, [*taken, *standing])[key]
    own = next(need for need in problem.needs if need.task_id == task.id)
    others = [
        need
        for need in problem.needs
        if need is not own and need.minutes and hours.key_of(situation.tasks[need.task_id]) == key
    ]
    cap, total, since_start = viewer.preferences.daily_cap_minutes, 0, 0
    for day, span in zip(window.dates, whole_days(window), strict=True):
        minutes = minutes_within(free, span)
        minutes = minutes if cap is None else min(minutes, cap)
        total += minutes
        since_start += minutes if span.end > own.not_before else 0
        before = sum(
            need.minutes
            for need in others
            if need.task_id in own.waits_for or (need.deadline and need.deadline <= span.end)
        )
        has_room = minutes and own.minutes <= min(since_start, total - before)
        if has_room and day > local_date(task.due_utc, viewer.zone):
            yield day


def _on_day(viewer: Viewer, due: Moment, day: date) -> Moment:
    if is_day(due):
        return day
    moved = datetime.combine(day, wall_clock(due, viewer.zone).time())
    return moved if is_floating(due) else resolve(moved, viewer.zone)


def _observation(viewer: Viewer, task: Task, shortfall: Shortfall, due: Moment) -> Observation:
    assert task.due_utc is not None
    was, day = formats.full_day(task.due_utc, viewer), formats.full_day(due, viewer)
    effort = formats.duration(task.minutes_needed)
    return Observation(
        cause=(task.id, format_moment(task.due_utc)),
        summary=f"Move “{task.title}” to {day}",
        steps=[
            ActionStep(action="edit_task", input={"taskId": task.id, "dueUtc": format_moment(due)})
        ],
        confidence=0.75,
        reasoning=f"It takes {effort} and is due on {was}. {_CAUSES[shortfall.reason]} "
        f"{day} is the first day that fits.",
        source=task,
    )


DUE_DATES = NoticingRule("due-date", "reschedule", [Task.TYPE, TimeBlock.TYPE], _late_tasks)
