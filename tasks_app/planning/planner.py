"""Places tasks in free time. It reads no clock and no store, so the same input gives one plan.

First it settles which due dates can be kept, and promises those. Then tasks take the earliest free
time in order of urgency, except that none may go ahead if that would break a promise.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from tasks_app.planning.intervals import COMFORTABLE, SHORTEST, Interval, minutes_in
from tasks_app.planning.plan import NEVER, Need, PartialPlan, Placement, Reason, Shortfall, WeekPlan


class Promises(NamedTuple):
    # The instant by which each task is to be finished.
    aims: Mapping[str, datetime]
    # What keeping them takes, the earliest first.
    needs: list[Need]


class _Due(NamedTuple):
    """What the promises need by one instant, and the free time that this leaves before it."""

    by: datetime
    task_ids: set[str]
    spare_minutes: int


def make_plan(
    needs: Sequence[Need], free: Sequence[Interval], period: Interval, horizon: datetime
) -> WeekPlan:
    """Plan a period. Needs that are otherwise equal keep their order.

    `free` runs on to the horizon, with no span across the period's end. The time beyond the period
    shows which later due dates need work now, and nothing is proposed in it.
    """
    planner = _Planner(needs, period)
    empty = PartialPlan(period.start, list(free))
    draft = planner.fill(empty, planner.promises(empty, horizon))
    placements = [
        Placement(piece, task_id)
        for task_id, pieces in draft.pieces.items()
        for piece in pieces
        if piece.end <= period.end
    ]
    shortfalls = [each for need in needs for each in shortfalls_of(need, draft, period, horizon)]
    return WeekPlan(sorted(placements), shortfalls)


class _Planner:
    def __init__(self, needs: Sequence[Need], period: Interval) -> None:
        self._period = period
        by_priority = sorted(needs, key=lambda need: (need.priority, need.deadline or NEVER))
        self._needs = {need.task_id: need for need in by_priority}

    def promises(self, empty: PartialPlan, horizon: datetime) -> Promises:
        """Where not every date can be kept, the higher priority keeps its own."""
        promises, aims = Promises({}, []), self._aims(horizon)
        chains = self._chains(minutes_in(empty.free))
        due: list[_Due] = []
        kept = empty
        for task_id in filter(chains.__contains__, aims):
            for aim in aims[task_id]:
                more_due = self._with_due(due, chains[task_id], aim, empty)
                if more_due is None:
                    continue
                more = {**promises.aims, task_id: aim}
                needs = list(self._with_dependencies(sorted(more, key=more.__getitem__)))
                # A trial goes as the last good one did, as far as their needs are the same.
                trial = empty.copy()
                for need, former in zip(needs, promises.needs, strict=False):
                    if need is not former:
                        break
                    trial.take_over(need, kept)
                if _kept_in(trial, Promises(more, needs)):
                    promises, due, kept = Promises(more, needs), more_due, trial
                    break
        return promises

    def fill(self, draft: PartialPlan, promises: Promises) -> PartialPlan:
        for need in self._by_urgency(promises):
            while need.task_id not in draft.pieces:
                if placed := self._try(need, draft, promises):
                    draft = placed
                else:
                    draft = self._with_most_pressing(draft, promises)
        return draft

    def _chains(self, free_minutes: int) -> dict[str, set[str]]:
        """Each task with all the work that it waits for, unless that outgrows the free time."""
        chains: dict[str, set[str]] = {}
        for need in self._with_dependencies(self._needs):
            if all(each in chains for each in need.waits_for):
                own = {need.task_id} if need.minutes else set()
                chain = own.union(*(chains[each] for each in need.waits_for))
                if self._minutes_of(chain) <= free_minutes:
                    chains[need.task_id] = chain
        return chains

    def _with_due(
        self, due: Sequence[_Due], chain: set[str], aim: datetime, empty: PartialPlan
    ) -> list[_Due] | None:
        """Returns None with no trial if sums alone show that the chain cannot end by then."""
        earlier = [each for each in due if each.by < aim]
        later = list(due[len(earlier) :])
        if not later or later[0].by > aim:
            free = (Interval(gap.start, min(gap.end, aim)) for gap in empty.free if gap.start < aim)
            before = earlier[-1].task_ids if earlier else set()
            later.insert(0, _Due(aim, before, minutes_in(free) - self._minutes_of(before)))
        for by, task_ids, spare in later:
            if (left := spare - self._minutes_of(chain - task_ids)) < 0:
                return None
            earlier.append(_Due(by, task_ids | chain, left))
        return earlier

    def _minutes_of(self, task_ids: Iterable[str]) -> int:
        return sum(self._needs[each].minutes for each in task_ids)

    def _aims(self, horizon: datetime) -> dict[str, list[datetime]]:
        """A task should end by its due date, and before the blocks of what waits for it."""
        aims = defaultdict(set)
        for need in self._needs.values():
            aims[need.task_id].add(need.deadline or NEVER)
            if need.booked:
                for task_id in need.waits_for:
                    aims[task_id].add(need.booked.start)
        return {
            task_id: sorted(
                aim
                for aim in aims[task_id]
                if self._period.start < aim <= min(horizon, need.deadline or NEVER)
            )
            for task_id, need in self._needs.items()
        }

    def _by_urgency(self, promises: Promises) -> Iterator[Need]:
        def is_late(task_id: str) -> bool:
            deadline = self._needs[task_id].deadline or NEVER
            return deadline <= self._period.end and task_id not in promises.aims

        return self._with_dependencies(sorted(self._needs, key=lambda each: not is_late(each)))

    def _try(self, need: Need, draft: PartialPlan, promises: Promises) -> PartialPlan | None:
        """Short pieces are used only to keep a promise, or to finish within the period."""
        for least in (COMFORTABLE, SHORTEST):
            trial = draft.copy()
            trial.place(need, least)
            if least == COMFORTABLE and trial.finish_of(need.task_id) > self._period.end:
                continue
            if not trial.pieces[need.task_id] or _kept_in(trial.copy(), promises):
                return trial
        return None

    def _with_most_pressing(self, draft: PartialPlan, promises: Promises) -> PartialPlan:
        """This is the first step that `_kept_in` took, so it always succeeds."""
        placed = self._try(next(_pressing(promises, draft)), draft, promises)
        assert placed
        return placed

    def _with_dependencies(self, task_ids: Iterable[str]) -> Iterator[Need]:
        """Each comes straight after what it waits for, which thereby inherits its urgency."""
        opened: set[str] = set()
        given: set[str] = set()
        stack = list(task_ids)[::-1]
        while stack:
            need = self._needs[stack[-1]]
            if need.task_id not in opened:
                opened.add(need.task_id)
                if not opened.issuperset(need.waits_for):
                    stack += [each for each in reversed(need.waits_for) if each not in opened]
            elif stack.pop() not in given:
                given.add(need.task_id)
                yield need


def _kept_in(trial: PartialPlan, promises: Promises) -> bool:
    """Places what the promises still need, and says whether that keeps them all."""
    for need in _pressing(promises, trial):
        trial.place(need, SHORTEST)
        finish = trial.finish_of(need.task_id)
        if finish == NEVER or finish > promises.aims.get(need.task_id, NEVER):
            return False
    return all(trial.finish_of(task_id) <= aim for task_id, aim in promises.aims.items())


def _pressing(promises: Promises, draft: PartialPlan) -> Iterator[Need]:
    """What the promises still need, the earliest first."""
    return (need for need in promises.needs if need.task_id not in draft.pieces)


def shortfalls_of(
    need: Need, draft: PartialPlan, period: Interval, horizon: datetime
) -> Iterator[Shortfall]:
    task_id = need.task_id
    blocker_id = max(need.waits_for, key=draft.finish_of, default="")
    unblocked = draft.finish_of(blocker_id) if blocker_id else period.start
    planned = [piece for piece in draft.pieces[task_id] if piece.end <= period.end]
    if (left_out := need.minutes - minutes_in(planned)) > 0:
        yield Shortfall(
            task_id, _why_left_out(need, planned, unblocked, period), left_out, blocker_id
        )
    if need.deadline and _is_late(need, need.deadline, draft, horizon):
        yield Shortfall(task_id, _why_late(need, need.deadline, unblocked, draft), 0, blocker_id)
    if need.booked and blocker_id and need.booked.start < unblocked:
        yield Shortfall(task_id, Reason.OUT_OF_ORDER, 0, blocker_id)


def _why_left_out(
    need: Need, planned: list[Interval], unblocked: datetime, period: Interval
) -> Reason:
    if need.not_before >= period.end:
        return Reason.STARTS_LATER
    if unblocked >= period.end:
        return Reason.WAITS
    return Reason.TOO_MANY_BLOCKS if len(planned) == need.most_pieces else Reason.NO_ROOM


def _is_late(need: Need, deadline: datetime, draft: PartialPlan, horizon: datetime) -> bool:
    pieces = draft.pieces[need.task_id]
    if any(span and span.end > deadline for span in (*pieces, need.booked)):
        return True
    return deadline <= horizon and minutes_in(pieces) < need.minutes


def _why_late(need: Need, deadline: datetime, unblocked: datetime, draft: PartialPlan) -> Reason:
    if deadline <= draft.now:
        return Reason.OVERDUE
    if need.booked and need.booked.end > deadline:
        return Reason.LATE_BLOCK
    if need.not_before >= deadline:
        return Reason.LATE_START
    return Reason.LATE_DEPENDENCY if unblocked >= deadline else Reason.LATE
