"""Spreads the blocks of routines over a week's free time, at most one a day for each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import date, datetime, time, tzinfo
from itertools import combinations, pairwise
from typing import NamedTuple

from nexus_site.features.availability.routines import DayQuota, Routine
from nexus_site.lib.moments import local_date, resolve
from tasks_app.planning.intervals import (
    MINUTE,
    Interval,
    joined,
    on_quarters,
    overlaps,
    quarter_before,
    without,
)
from tasks_app.planning.plan import Placement
from tasks_app.planning.planner import SpareTime
from tasks_app.planning.routine_hours import LEEWAY


class RoutineNeed(NamedTuple):
    routine: Routine
    # What the blocks that cannot move leave of its quotas.
    quotas: Sequence[DayQuota]
    # The days that are done, or have such a block.
    taken_days: Set[date]
    # Its blocks that stay where they are if they can.
    movable: Sequence[Interval]
    # The free time within its hours, in the period that is planned.
    free: Sequence[Interval]


class Spreader:
    """It holds one attempt, whose outcome is `placements`."""

    def __init__(
        self,
        zone: tzinfo,
        spare: SpareTime,
        closed: Iterable[Interval],
        avoided: Iterable[Interval],
    ) -> None:
        """`closed` time is never used, and `avoided` time is used last."""
        self._zone, self._spare = zone, spare
        self._closed, self._avoided = joined(closed), joined(avoided)
        self._load: Counter[date] = Counter()
        self._days: dict[str, set[date]] = {}
        self.placements: list[Placement] = []

    def keep(self, needs: Sequence[RoutineNeed]) -> None:
        for need in needs:
            days = self._days[need.routine.id] = set()
            for span in need.movable:
                day = local_date(span.start, self._zone)
                is_wanted = any(day in it.days and self._lacking(need, it) for it in need.quotas)
                is_free = not (without([span], need.free) or overlaps(span, self._closed))
                is_right = span.minutes == need.routine.minutes and day not in days
                if is_wanted and is_free and is_right:
                    self._take(need, span)

    def fill(self, needs: Sequence[RoutineNeed]) -> None:
        """Those that have the least choice of days go first."""
        quotas = [(need, quota) for need in needs for quota in need.quotas]
        quotas.sort(key=lambda it: (len(it[1].days) - it[1].wanted, -it[0].routine.minutes))
        for need, quota in quotas:
            while lacking := self._lacking(need, quota):
                slots = dict(self._slots(need, quota.days - self._days[need.routine.id]))
                # Each can be spared alone, but perhaps not all of them together.
                if all(self._take(need, slots[it]) for it in self._best_days(need, slots, lacking)):
                    break

    def _lacking(self, need: RoutineNeed, quota: DayQuota) -> int:
        return quota.wanted - len(self._days[need.routine.id] & quota.days)

    def _take(self, need: RoutineNeed, span: Interval) -> bool:
        if not self._spare.take(span):
            return False
        day = local_date(span.start, self._zone)
        self.placements.append(Placement(span, need.routine.id))
        self._closed = joined([*self._closed, span])
        self._days[need.routine.id].add(day)
        self._load[day] += span.minutes
        return True

    def _slots(self, need: RoutineNeed, days: Set[date]) -> Iterator[tuple[date, Interval]]:
        """Each day's best time, if it has any."""
        free = on_quarters(without(need.free, self._closed))
        unused = on_quarters(without(free, self._avoided))
        liked = need.routine.liked_time or time.min
        for day in sorted(days):
            # What is due early in a day leaves only its end.
            tries = (unused, liked), (free, liked), (free, time.max)
            slots = dict.fromkeys(self._nearest(need, day, gaps, at) for gaps, at in tries)
            if slot := next((it for it in slots if it and self._spare.has(it)), None):
                yield day, slot

    def _nearest(
        self, need: RoutineNeed, day: date, gaps: Sequence[Interval], at: time
    ) -> Interval | None:
        length = MINUTE * need.routine.minutes
        liked = resolve(datetime.combine(day, at), self._zone)
        starts = [
            quarter_before(min(max(liked, start), end - length))
            for start, end in gaps
            if end - start >= length
        ]
        that_day = (start for start in starts if local_date(start, self._zone) == day)
        best = min(that_day, key=lambda start: abs(start - liked), default=None)
        return Interval(best, best + length) if best else None

    def _best_days(
        self, need: RoutineNeed, slots: Mapping[date, Interval], count: int
    ) -> Sequence[date]:
        others = need.taken_days | self._days[need.routine.id]

        unliked = {day for day, slot in slots.items() if self._is_unliked(need.routine, day, slot)}

        def cost(days: Sequence[date]) -> tuple[int, ...]:
            return (
                len(unliked.intersection(days)),
                _bunching(others | set(days)),
                sum(overlaps(slots[day], self._avoided) for day in days),
                sum(self._load[day] for day in days),
            )

        return min(combinations(slots, min(count, len(slots))), key=cost)

    def _is_unliked(self, routine: Routine, day: date, slot: Interval) -> bool:
        if routine.liked_time is None:
            return False
        liked = resolve(datetime.combine(day, routine.liked_time), self._zone)
        return abs(slot.start - liked) > LEEWAY


def _bunching(days: Set[date]) -> int:
    """It is least when the gaps are even. The last gap runs on to the same plan a week later."""
    numbers = sorted(day.weekday() for day in days)
    ring = [*numbers, *(first + 7 for first in numbers[:1])]
    return sum((later - earlier) ** 2 for earlier, later in pairwise(ring))
