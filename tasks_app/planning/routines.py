"""The routines' part of a plan. They take time from tasks only where no task suffers for it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.features.availability.routines import (
    DayQuota,
    Routine,
)
from nexus_site.lib.moments import local_date
from tasks_app.planning.free_time import minutes_within
from tasks_app.planning.intervals import Interval, joined, overlaps, without
from tasks_app.planning.plan import NEVER, DayCap, Placement, Problem, Reason, WeekPlan
from tasks_app.planning.planner import make_plan
from tasks_app.planning.spreading import RoutineNeed, Spreader

# Each is a whole plan of the tasks. After these, routines get only the time that no task wanted.
_MOST_TRIES = 3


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

    def needs(self, free: Mapping[str | None, list[Interval]]) -> list[RoutineNeed]:
        """`free` is by the space whose hours it lies in."""
        later = [Interval(self._period.end, NEVER)]
        needs = []
        for routine in self.by_id.values():
            if routine.id not in self._unticked:
                fixed = self._fixed_days(routine)
                movable = [_span(block) for block in routine.blocks if self._is_movable(block)]
                its_free = without(free.get(routine.space_id, free[None]), later)
                quotas = list(self._open_quotas(routine, fixed))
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
    alone = make_plan(problem)
    if not needs:
        return alone, []
    used = joined(span for span, _ in alone.placements)

    def spread(closed: Sequence[Interval]) -> list[Placement]:
        caps = _caps_without(problem.caps, closed)
        room = {local_date(day.start, viewer.zone): minutes for day, minutes in caps}
        spreader = Spreader(viewer.zone, room, closed, used)
        spreader.keep(needs)
        spreader.fill(needs)
        return spreader.placements

    closed: list[Interval] = []
    for _ in range(_MOST_TRIES):
        placements = spread(closed)
        spans = joined(span for span, _ in placements)
        is_over_cap = any(it.minutes < 0 for it in _caps_without(problem.caps, [*used, *spans]))
        if not (spans and (is_over_cap or any(overlaps(span, used) for span in spans))):
            return alone, placements
        around = make_plan(_without(problem, spans))
        if not (harmed := _harmed(alone, around)):
            return around, placements
        deadline = max(need.deadline or NEVER for need in problem.needs if need.task_id in harmed)
        before = without(used, [Interval(deadline, NEVER)])
        if before in (closed, used):
            break
        closed = joined([*closed, *before])
    return alone, spread(used)


def _harmed(alone: WeekPlan, around: WeekPlan) -> set[str]:
    """The tasks that become late or out of order, and the late ones that get less time."""
    late = {each.task_id for each in alone.shortfalls if each.reason.is_late}
    was_out_of_order = {it.task_id for it in alone.shortfalls if it.reason is Reason.OUT_OF_ORDER}
    lost: Counter[str] = Counter()
    for sign, plan in ((1, alone), (-1, around)):
        for span, task_id in plan.placements:
            lost[task_id] += sign * span.minutes
    return {task_id for task_id in late if lost[task_id] > 0} | {
        each.task_id
        for each in around.shortfalls
        if (each.reason.is_late and each.task_id not in late)
        or (each.reason is Reason.OUT_OF_ORDER and each.task_id not in was_out_of_order)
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
        caps=_caps_without(problem.caps, spans),
    )


def _caps_without(caps: Sequence[DayCap], spans: Sequence[Interval]) -> list[DayCap]:
    return [DayCap(day, max(0, minutes) - minutes_within(spans, day)) for day, minutes in caps]


def _span(block: ReservedTime) -> Interval:
    return Interval(*block.span)
