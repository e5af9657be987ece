"""The routines' part of a plan. They take time from tasks only if none is late for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from nexus_site.core.preferences import WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.features.availability.routines import (
    DayQuota,
    Routine,
)
from nexus_site.lib.moments import Window, local_date
from tasks_app.planning.free_time import minutes_within
from tasks_app.planning.intervals import Interval, joined, on_quarters, without
from tasks_app.planning.plan import DayCap, Placement, Problem, Reason, WeekPlan
from tasks_app.planning.planner import SpareTime, make_plan
from tasks_app.planning.routine_hours import routine_time
from tasks_app.planning.spreading import RoutineNeed, Spreader


class RoutineChange(NamedTuple):
    """A new block has no `block`, and one that goes has no `span`."""

    routine_id: str
    block: ReservedTime | None
    span: Interval | None
    is_pinned: bool = False


class RoutineWeek:
    """A week's routines, with their blocks sorted by what a plan may do with them."""

    def __init__(
        self,
        viewer: Viewer,
        routines: Iterable[Routine],
        period: Interval,
        pins: Iterable[Placement],
        unticked: frozenset[str],
    ) -> None:
        self._now, self._zone, self._period = viewer.now, viewer.zone, period
        self._unticked = unticked
        self.by_id = {routine.id: routine for routine in routines}
        # The proposed blocks that the user has dragged.
        self.pins = [
            pin
            for pin in dict.fromkeys(pins)
            if pin.task_id in self.by_id and pin.task_id not in unticked
            if period.start < pin.span.end and pin.span.start < period.end
        ]

    def needs(
        self, week: Window, hours: Mapping[str | None, WorkingHours], taken: Sequence[Interval]
    ) -> list[RoutineNeed]:
        """`hours` is by space, with the working hours under None."""
        needs = []
        for routine in self.by_id.values():
            if routine.id not in self._unticked:
                fixed = self._fixed_days(routine)
                movable = [_span(block) for block in routine.blocks if self._is_movable(block)]
                quotas = list(self._open_quotas(routine, fixed))
                its_free = on_quarters(without(routine_time(routine, quotas, week, hours), taken))
                needs.append(
                    RoutineNeed(routine, quotas, fixed | routine.done_days, movable, its_free)
                )
        return needs

    def changes(self, placements: Sequence[Placement]) -> Iterator[RoutineChange]:
        """A block that cannot stay is moved rather than replaced, so that it keeps its id."""
        for routine in self.by_id.values():
            new = [span for span, its_id in placements if its_id == routine.id]
            going = []
            for block in filter(self._is_movable, routine.blocks):
                if (old := _span(block)) in new and (old, routine.id) not in self.pins:
                    new.remove(old)
                else:
                    going.append(block)
            missed = [block for block in routine.blocks if block.end_utc <= self._now]
            going += missed[::-1][: max(0, len(new) - len(going))]
            for gone, placed in zip_longest(going, new):
                yield RoutineChange(routine.id, gone, placed, (placed, routine.id) in self.pins)

    def lacking(self, placements: Sequence[Placement]) -> Iterator[tuple[Routine, int]]:
        """Each routine that gets too few blocks, with how many more it needs."""
        for routine in self.by_id.values():
            days = self._fixed_days(routine) | set(self._days_of(routine, placements))
            count = sum(quota.wanted for quota in self._open_quotas(routine, days))
            if count and routine.id not in self._unticked:
                yield routine, count

    def standing(self) -> Iterator[tuple[Routine, ReservedTime]]:
        """The blocks still to end that no plan moves."""
        for routine in self.by_id.values():
            for block in routine.blocks:
                if block.end_utc > self._now and not self._is_movable(block):
                    yield routine, block

    def _is_movable(self, block: ReservedTime) -> bool:
        return not block.is_pinned and self._period.start <= block.start_utc

    def _fixed_days(self, routine: Routine) -> set[date]:
        ahead = (it for it in routine.blocks if it.end_utc > self._now and not self._is_movable(it))
        days = {local_date(block.start_utc, self._zone) for block in ahead}
        return days | set(self._days_of(routine, self.pins))

    def _days_of(self, routine: Routine, placements: Iterable[Placement]) -> Iterator[date]:
        return (local_date(it.start, self._zone) for it, id_ in placements if id_ == routine.id)

    def _open_quotas(self, routine: Routine, taken: set[date]) -> Iterator[DayQuota]:
        first = local_date(self._period.start, self._zone)
        for days, wanted in routine.quotas:
            left = {day for day in days if day >= first} - taken
            yield DayQuota(left, max(0, min(wanted - len(days & taken), len(left))))


def plan_with_routines(
    problem: Problem, needs: Sequence[RoutineNeed], viewer: Viewer
) -> tuple[WeekPlan, list[Placement]]:
    """The plan for the tasks, and where the routines' blocks go."""
    if not needs:
        return make_plan(problem), []

    def spread(spare: SpareTime, closed: Sequence[Interval]) -> list[Placement]:
        task_blocks = (span for need in problem.needs for span in need.movable)
        spreader = Spreader(viewer.zone, spare, closed, task_blocks)
        spreader.keep(needs)
        spreader.fill(needs)
        return spreader.placements

    placements = spread(SpareTime(problem), [])
    around = make_plan(_without(problem, joined(span for span, _ in placements)))
    if not (placements and _troubles(around)):
        return around, placements
    # Among dependencies the planner can miss a way that exists, so the outcome is checked too.
    alone = make_plan(problem)
    if _troubles(around) <= _troubles(alone):
        return around, placements
    used = joined(span for span, _ in alone.placements)
    return alone, spread(SpareTime(_without(problem._replace(needs=()), used)), used)


def _troubles(plan: WeekPlan) -> set[tuple[str, bool]]:
    """The tasks that are out of order or late, each with whether it is the latter."""
    return {
        (each.task_id, each.reason.is_late)
        for each in plan.shortfalls
        if each.reason.is_late or each.reason is Reason.OUT_OF_ORDER
    }


def _without(problem: Problem, spans: Sequence[Interval]) -> Problem:
    # Many needs share one list, and the planner converts each list once.
    lists = {id(need.free): need.free for need in problem.needs if need.free is not None}
    left = {key: without(free, spans) for key, free in lists.items()}
    return problem._replace(
        needs=[
            need if need.free is None else replace(need, free=left[id(need.free)])
            for need in problem.needs
        ],
        free=without(problem.free, spans),
        caps=[DayCap(day, left - minutes_within(spans, day)) for day, left in problem.caps],
    )


def _span(block: ReservedTime) -> Interval:
    return Interval(*block.span)
