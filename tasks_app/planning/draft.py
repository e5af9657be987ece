"""A plan in the making, which always holds one way of keeping all that it has promised.

A job's time is either fixed, as the blocks that the user will see, or loose. Loose time proves that
there is room, and gives way along an augmenting path, as in bipartite matching. That is exact for
hours, starts, due dates and caps. Dependencies make the problem hard, so where they stand in the
way it starts again in other orders, for as long as its allowance lasts.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import or_
from typing import NamedTuple, Self

from tasks_app.planning.quarters import Quarters, before, earliest, latest, start_of


@dataclass(slots=True)
class PlanJob:
    """A need in quarter hours. Jobs go by their places in a list, each after what it waits for."""

    size: int
    # Its free time, from when it may start.
    allowed: Quarters
    waits_for: tuple[int, ...] = ()
    awaited_by: list[int] = field(default_factory=list)


@dataclass
class StepAllowance:
    """How many more steps may go into starting again. It keeps the time linear, with no clock."""

    steps: int = 0


class _Step(NamedTuple):
    """On an augmenting path, a job gives up a quarter so that the `taker` can have one."""

    gives: Quarters
    taker: int
    takes: Quarters


class PlanDraft:
    def __init__(
        self,
        jobs: Sequence[PlanJob],
        size: int,
        free: Quarters,
        caps: Sequence[tuple[Quarters, int]],
    ) -> None:
        self.jobs, self.allowance = jobs, StepAllowance()
        self.days = [day for day, _ in caps]
        # What each capped day can still take.
        self.room = [room for _, room in caps]
        # Neither fixed nor loose; and not fixed.
        self.free = self.unfixed = free
        # For each job, how much it is promised, by when, and all that it holds.
        self.quota, self.limit, self.held = [0] * len(jobs), [size] * len(jobs), [0] * len(jobs)
        self.loose: dict[int, Quarters] = {}
        # All that the last search could reach, if it found no room.
        self.exhausted = 0

    def copy(self) -> Self:
        other = copy(self)
        other.room, other.quota, other.limit = self.room[:], self.quota[:], self.limit[:]
        other.held, other.loose = self.held[:], self.loose.copy()
        return other

    def fixed(self, job: int) -> Quarters:
        return self.held[job] ^ self.loose.get(job, 0)

    def lacks(self, job: int) -> int:
        return self.quota[job] - self.held[job].bit_count()

    @property
    def spare(self) -> int:
        return self.spare_in(self.free)

    def spare_in(self, quarters: Quarters) -> int:
        """How many of them are free, as far as the caps allow."""
        free = self.free & quarters
        if not self.days:
            return free.bit_count()
        rooms = zip(self.days, self.room, strict=True)
        return sum(min(room, (free & day).bit_count()) for day, room in rooms)

    def window(self, job: int) -> Quarters:
        """Where it may be, given where the jobs that it waits for are now."""
        ready = self._held_by(self.jobs[job].waits_for).bit_length()
        return (self.jobs[job].allowed & before(self.limit[job])) >> ready << ready

    def promise(self, aims: Iterable[tuple[int, int]]) -> list[int] | None:
        """Promises whole jobs by their limits. Returns what to mend, or None if that is useless."""
        touched = set()
        for job, limit in aims:
            self.quota[job], self.limit[job] = self.jobs[job].size, min(limit, self.limit[job])
            touched.add(job)
        return self._pass_limits_back(touched)

    def fix(self, job: int, quarters: Quarters) -> list[int] | None:
        """Makes these its own for good. Returns what to mend, or None if that is useless."""
        fixed = self.fixed(job)
        usable = self.jobs[job].allowed & self.unfixed & before(self.limit[job])
        if quarters & ~usable or (fixed | quarters).bit_count() > self.quota[job]:
            return None
        self.release(job, self.held[job] ^ fixed)
        evicted = self._evict(quarters) if quarters & ~self.free else []
        self._take(job, quarters)
        self.settle(job, quarters)
        if (over := self._evict_over_caps()) is None:
            return None
        touched = self._pass_limits_back({job})
        return None if touched is None else touched + evicted + over

    def give_away(self, quarters: Quarters) -> list[int] | None:
        """Takes these from every job. Returns what to mend, or None if that is useless."""
        evicted = self.close(quarters)
        self._count(quarters, -1)
        over = self._evict_over_caps()
        return None if over is None else evicted + over

    def close(self, quarters: Quarters) -> list[int]:
        """As `give_away`, for time that counts towards no cap."""
        evicted = self._evict(quarters)
        self.free &= ~quarters
        self.unfixed &= ~quarters
        return evicted

    def settle(self, job: int, quarters: Quarters) -> None:
        """Fixes loose time where it is."""
        self.unfixed ^= quarters
        if rest := self.loose.pop(job, 0) ^ quarters:
            self.loose[job] = rest

    def release(self, job: int, quarters: Quarters) -> None:
        if not quarters:
            return
        self.held[job] ^= quarters
        self.free |= quarters
        if rest := self.loose.pop(job) ^ quarters:
            self.loose[job] = rest
        self._count(quarters, 1)

    def mend(self, touched: Iterable[int]) -> bool:
        """Gives the jobs what they lack, and moves on whatever then starts too early."""
        queued = set(touched)
        waiting = [(self.limit[job], job) for job in queued]
        heapify(waiting)
        for job in queued:
            self.release(job, self.loose.get(job, 0) & ~before(self.limit[job]))
        while waiting:
            queued.remove(job := heappop(waiting)[1])
            if not self.fill(job):
                return False
            ended = before(self.held[job].bit_length())
            for later in self.jobs[job].awaited_by:
                if self.held[later] & ended and later not in queued:
                    queued.add(later)
                    heappush(waiting, (self.limit[later], later))
        return True

    def start_again(self, tries: int) -> bool:
        """Earliest limit first. A job that finds no room goes to the front for the next try."""
        jobs = self.jobs
        order = [job for job, quota in enumerate(self.quota) if quota]
        edges = sum(len(jobs[job].waits_for) for job in order)
        order.sort(key=self.limit.__getitem__)
        for _ in range(tries):
            self.allowance.steps -= len(order) + edges // 4
            for job, quarters in list(self.loose.items()):
                self.release(job, quarters)
            stuck = next((job for job in order if not self.fill(job)), None)
            if stuck is None:
                return True
            if not edges or self.allowance.steps <= 0:
                break
            first = self._with_ancestors(stuck)
            order.sort(key=lambda job: job not in first)
        return False

    def fill(self, job: int) -> bool:
        """Gives the job as much of its quota as can be had. Returns whether that is all."""
        window = self.window(job)
        if outside := self.held[job] & ~window:
            if outside & self.fixed(job):
                return False
            self.release(job, outside)
        if lacking := self.lacks(job):
            # Time at the start is worth most to a job that others wait for.
            self._take_free(job, window, lacking, is_early=bool(self.jobs[job].awaited_by))
        return all(self._augment(job, window) for _ in range(self.lacks(job)))

    def _pass_limits_back(self, touched: set[int]) -> list[int] | None:
        """What a job waits for must end before the latest time at which the job could start."""
        waiting = [-job for job in touched]
        heapify(waiting)
        passed: dict[tuple[int, ...], int] = {}
        while waiting:
            its = self.jobs[job := -heappop(waiting)]
            fixed, in_time = self.fixed(job), before(self.limit[job])
            usable = its.allowed & self.unfixed & in_time
            lacking = self.quota[job] - fixed.bit_count()
            if fixed & ~in_time or usable.bit_count() < lacking:
                return None
            if not its.waits_for:
                continue
            start = start_of(fixed | latest(usable, lacking))
            if passed.get(its.waits_for, start + 1) <= start:
                continue
            passed[its.waits_for] = start
            for earlier in its.waits_for:
                if self.limit[earlier] > start or self.quota[earlier] < self.jobs[earlier].size:
                    self.limit[earlier] = min(start, self.limit[earlier])
                    self.quota[earlier] = self.jobs[earlier].size
                    if earlier not in touched:
                        touched.add(earlier)
                        heappush(waiting, -earlier)
        return list(touched)

    def _take_free(self, job: int, window: Quarters, count: int, *, is_early: bool) -> None:
        pick = earliest if is_early else latest
        if not self.days:
            self._take(job, pick(window & self.free, count))
            return
        for number in range(len(self.days))[:: 1 if is_early else -1]:
            if count and (there := window & self.free & self.days[number]):
                self._take(job, taken := pick(there, min(count, self.room[number])))
                count -= taken.bit_count()

    def _augment(self, job: int, window: Quarters) -> bool:
        """Finds the job one more quarter, by a chain of jobs that each give way to the last."""
        full = sum(day for day, room in zip(self.days, self.room, strict=True) if room <= 0)
        awaited, too_late = set(self.jobs[job].waits_for), ~before(max(0, start_of(window)))
        unseen = {other: loose for other, loose in self.loose.items() if other != job}
        steps: dict[int, _Step] = {}
        queue, seen = [job], 0
        for taker in queue:
            if not self.jobs[taker].allowed & before(self.limit[taker]) & ~seen:
                continue
            wanted = (window if taker == job else self._leeway(taker)) & ~seen
            if taker in awaited:
                wanted &= ~too_late
            if found := wanted & self.free & ~full:
                return self._shift(taker, latest(found, 1), steps)
            # A free quarter of a full day can be had once anything else leaves that day.
            days = [day for day in self.days if day & wanted & self.free]
            reach = reduce(or_, days, wanted) & ~seen
            seen |= reach
            givers = [other for other, loose in unseen.items() if loose & reach]
            for giver in givers:
                gives = takes = latest(unseen.pop(giver) & reach, 1)
                if not gives & wanted:
                    takes = latest(next(day for day in days if day & gives) & wanted & self.free, 1)
                steps[giver] = _Step(gives, taker, takes)
            queue += sorted(givers, key=self.limit.__getitem__, reverse=True)
        self.exhausted = seen
        return False

    def _shift(self, job: int, found: Quarters, steps: dict[int, _Step]) -> bool:
        """Two jobs that each kept to their leeway can still have crossed, which undoes it all."""
        moves = []
        while job in steps:
            moves.append((job, steps[job].gives, found))
            job, found = steps[job].taker, steps[job].takes
        for mover, gives, takes in moves:
            self.release(mover, gives)
            self._take(mover, takes)
        if len(moves) < 2 or all(takes & self._leeway(mover) for mover, _, takes in moves):
            self._take(job, found)
            return True
        for mover, gives, takes in reversed(moves):
            self.release(mover, takes)
            self._take(mover, gives)
        return False

    def _leeway(self, job: int) -> Quarters:
        """Where it may be without moving any job that waits for it."""
        later = self._held_by(self.jobs[job].awaited_by)
        return self.window(job) & ((later & -later) - 1)

    def _held_by(self, jobs: Sequence[int]) -> Quarters:
        return reduce(or_, map(self.held.__getitem__, jobs)) if jobs else 0

    def _with_ancestors(self, job: int) -> set[int]:
        found, waiting = {job}, [job]
        while waiting:
            waiting += (new := set(self.jobs[waiting.pop()].waits_for) - found)
            found |= new
        return found

    def _evict(self, quarters: Quarters) -> list[int]:
        holders = [job for job, loose in self.loose.items() if loose & quarters]
        for job in holders:
            self.release(job, self.loose[job] & quarters)
        return holders

    def _evict_over_caps(self) -> list[int] | None:
        evicted = []
        for number, day in enumerate(self.days):
            while self.room[number] < 0:
                if not (loose := day & self.unfixed & ~self.free):
                    return None
                evicted += self._evict(latest(loose, -self.room[number]))
        return evicted

    def _take(self, job: int, quarters: Quarters) -> None:
        if quarters:
            self.held[job] |= quarters
            self.loose[job] = self.loose.get(job, 0) | quarters
            self.free ^= quarters
            self._count(quarters, -1)

    def _count(self, quarters: Quarters, sign: int) -> None:
        for number, day in enumerate(self.days):
            if there := day & quarters:
                self.room[number] += sign * there.bit_count()
