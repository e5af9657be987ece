"""A problem in quarter hours, without the tasks that wait for more than could ever be done."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from tasks_app.planning.draft import PlanJob
from tasks_app.planning.intervals import Interval
from tasks_app.planning.pieces import LONGEST
from tasks_app.planning.plan import NEVER, Need, Problem
from tasks_app.planning.quarters import (
    QUARTER_MINUTES,
    QuarterGrid,
    Quarters,
    between,
    quarters_for,
)


class Gate(NamedTuple):
    """What must be over before something can start, or can count as finished."""

    jobs: tuple[int, ...] = ()
    # The end of the last block among them that cannot move.
    opens_at: int = 0
    # A bit for each quarter of the work in and before those jobs, so that shared work counts once.
    work: int = 0


class JobList:
    def __init__(self, problem: Problem) -> None:
        self.grid = grid = QuarterGrid(problem.period.start, problem.horizon)
        self.caps = [
            (grid.within([day]), max(0, minutes // QUARTER_MINUTES))
            for day, minutes in problem.caps
        ]
        by_priority = sorted(problem.needs, key=lambda n: (n.priority, n.deadline or NEVER))
        self.needs = {need.task_id: need for need in by_priority}
        self.in_order = list(with_dependencies(self.needs, self.needs))
        # Many needs share one list, so each list is converted once.
        lists = {id(each): each for each in (problem.free, *(n.free or () for n in by_priority))}
        self._free = {key: grid.within(spans) for key, spans in lists.items()}
        self._usual = problem.free
        self.free = reduce(or_, self._free.values())
        self.jobs: list[PlanJob] = []
        self.numbers: dict[str, int] = {}
        # What each task waits for, if that can be done. And the same with the task's own work.
        self.starts: dict[str, Gate] = {}
        self.ends: dict[str, Gate] = {}
        self._joined: dict[tuple[str, ...], Gate | None] = {(): Gate()}
        self._bits_used = 0
        self._awaited = set[str]().union(*{need.waits_for for need in by_priority})
        for need in self.in_order:
            if (gate := self._gate_of(need.waits_for)) is not None:
                self._add(need, gate)

    def work_in(self, task_id: str) -> int:
        """Its quarters, with those of all that it waits for."""
        own = quarters_for(self.needs[task_id].minutes)
        return own + self.starts[task_id].work.bit_count()

    def exactly(self, span: Interval) -> Quarters:
        """Nothing, unless the span is made of the grid's own quarters."""
        quarters = self.grid.within([span])
        return quarters if quarters and self.grid.span(quarters) == span else 0

    def _gate_of(self, task_ids: tuple[str, ...]) -> Gate | None:
        if task_ids not in self._joined:
            self._joined[task_ids] = None
            if all(map(self.ends.__contains__, task_ids)):
                jobs, times, work = zip(*map(self.ends.__getitem__, task_ids), strict=True)
                joined = tuple(sorted(set[int]().union(*jobs)))
                self._joined[task_ids] = Gate(joined, max(times), reduce(or_, work))
        return self._joined[task_ids]

    def _add(self, need: Need, gate: Gate) -> None:
        grid, task_id, size = self.grid, need.task_id, quarters_for(need.minutes)
        self.starts[task_id] = gate
        most = size if need.most_pieces is None else min(size, need.most_pieces * LONGEST)
        if most:
            start = max(gate.opens_at, grid.ceiling(need.not_before))
            free = self._free[id(self._usual if need.free is None else need.free or ())]
            self.numbers[task_id] = number = len(self.jobs)
            self.jobs.append(PlanJob(most, free >> start << start, gate.jobs))
            for earlier in gate.jobs:
                self.jobs[earlier].awaited_by.append(number)
        if need.is_partial or most < size or self.work_in(task_id) > self.free.bit_count():
            return
        if need.booked:
            gate = gate._replace(opens_at=max(gate.opens_at, grid.ceiling(need.booked.end)))
        if size:
            own = self._new_bits(size) if task_id in self._awaited else 0
            gate = Gate((self.numbers[task_id],), gate.opens_at, gate.work | own)
        self.ends[task_id] = gate

    def _new_bits(self, count: int) -> int:
        self._bits_used += count
        return between(self._bits_used - count, self._bits_used)


def with_dependencies(task_ids: Iterable[str], needs: Mapping[str, Need]) -> Iterator[Need]:
    """Each comes straight after what it waits for, which thereby inherits its urgency."""
    opened: set[str] = set()
    given: set[str] = set()
    lists_opened: set[Sequence[str]] = {()}
    stack = list(task_ids)[::-1]
    while stack:
        need = needs[stack[-1]]
        if need.task_id not in opened:
            opened.add(need.task_id)
            if need.waits_for not in lists_opened and not given.issuperset(need.waits_for):
                stack += [each for each in reversed(need.waits_for) if each not in opened]
        elif stack.pop() not in given:
            given.add(need.task_id)
            lists_opened.add(need.waits_for)
            yield need
