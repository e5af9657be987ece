"""Turns a finished draft into blocks, and says what they leave undone or late, and why."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from tasks_app.planning.intervals import Interval
from tasks_app.planning.jobs import JobList
from tasks_app.planning.plan import NEVER, Need, Placement, Problem, Reason, Shortfall, WeekPlan
from tasks_app.planning.quarters import QUARTER_MINUTES, Quarters


class JobOutcome(NamedTuple):
    blocks: list[Quarters]
    # The blocks, and the time after the period that it counts on.
    held: Quarters


class _Result(NamedTuple):
    spans: list[Interval]
    # Where its work ends, and whether that is all of it.
    end: datetime
    is_whole: bool
    # The last to finish of the tasks that it waits for.
    unblocked: datetime
    blocker_id: str


def week_plan(problem: Problem, jobs: JobList, outcomes: Mapping[str, JobOutcome]) -> WeekPlan:
    grid, start = jobs.grid, problem.period.start
    plan = WeekPlan([], [])
    finishes = dict.fromkeys(jobs.needs, NEVER)
    blockers: dict[tuple[str, ...], str] = {(): ""}
    for need in jobs.in_order:
        if (blocker_id := blockers.get(need.waits_for)) is None:
            blocker_id = blockers[need.waits_for] = max(need.waits_for, key=finishes.__getitem__)
        unblocked = finishes[blocker_id] if blocker_id else start
        # What it waits for can have run into the limit on a task's blocks.
        blocks, held = (unblocked < NEVER and outcomes.get(need.task_id)) or JobOutcome([], 0)
        if len(blocks) > len(allowed := blocks[: need.most_pieces]):
            blocks, held = allowed, sum(allowed)
        end = grid.instant(held.bit_length()) if held else start
        is_whole = held.bit_count() * QUARTER_MINUTES >= need.minutes and not need.is_partial
        if is_whole:
            finishes[need.task_id] = max(end, unblocked, need.booked.end if need.booked else start)
        result = _Result([grid.span(each) for each in blocks], end, is_whole, unblocked, blocker_id)
        plan.placements.extend(Placement(span, need.task_id) for span in result.spans)
        plan.shortfalls.extend(_shortfalls(need, result, problem))
    plan.placements.sort()
    return plan


def _shortfalls(need: Need, result: _Result, problem: Problem) -> Iterator[Shortfall]:
    task_id, blocker_id = need.task_id, result.blocker_id
    if (left_out := need.minutes - sum(span.minutes for span in result.spans)) > 0:
        yield Shortfall(task_id, _why_left_out(need, result, problem.period), left_out, blocker_id)
    if need.deadline and (reason := _why_late(need, need.deadline, result, problem)):
        yield Shortfall(task_id, reason, 0, blocker_id)
    if need.booked and blocker_id and need.booked.start < result.unblocked > problem.period.start:
        yield Shortfall(task_id, Reason.OUT_OF_ORDER, 0, blocker_id)


def _why_left_out(need: Need, result: _Result, period: Interval) -> Reason:
    if need.not_before >= period.end:
        return Reason.STARTS_LATER
    if result.unblocked >= period.end:
        return Reason.WAITS
    return Reason.TOO_MANY_BLOCKS if len(result.spans) == need.most_pieces else Reason.NO_ROOM


def _why_late(need: Need, deadline: datetime, result: _Result, problem: Problem) -> Reason | None:
    is_booked_late = need.booked is not None and need.booked.end > deadline
    # A task that the user left out can still be done in time once the period is over.
    last_chance = problem.period.end if need.is_partial else problem.horizon
    is_unfinished = not result.is_whole and deadline <= last_chance
    if not (is_booked_late or is_unfinished or (need.minutes and result.end > deadline)):
        return None
    if deadline <= problem.period.start:
        return Reason.OVERDUE
    if is_booked_late:
        return Reason.LATE_BLOCK
    if need.is_partial:
        return Reason.LATE_UNTICKED
    if need.not_before >= deadline:
        return Reason.LATE_START
    return Reason.LATE_DEPENDENCY if result.unblocked >= deadline else Reason.LATE
