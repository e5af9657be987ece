"""Shares out room between things that overlap: blocks in a day, and bars across days."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from operator import itemgetter
from typing import NamedTuple

# A start, and an exclusive end that is later.
Interval = tuple[int, int]


_END = itemgetter(1)


class Share(NamedTuple):
    """`width` lanes from `lane` on, out of `lanes`."""

    lane: int
    width: int
    lanes: int


WHOLE = Share(0, 1, 1)
# Most clusters are this small, and need no working out.
_EVEN_SHARES = {1: [WHOLE], 2: [Share(0, 1, 2), Share(1, 1, 2)]}


def lanes_for(intervals: Sequence[Interval]) -> list[int]:
    """The first lane that is free for each interval. They must be in order of their starts."""
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    lanes = []
    for start, end in intervals:
        while busy and busy[0][0] <= start:
            heappush(free, heappop(busy)[1])
        lane = heappop(free) if free else len(busy)
        heappush(busy, (end, lane))
        lanes.append(lane)
    return lanes


def side_by_side(intervals: Sequence[Interval]) -> Iterator[Share]:
    """As `lanes_for`, with each interval widened over the lanes that are empty beside it."""
    for cluster in _clusters(intervals):
        if len(cluster) in _EVEN_SHARES:
            yield from _EVEN_SHARES[len(cluster)]
            continue
        lanes = lanes_for(cluster)
        members: list[list[Interval]] = [[] for _ in range(max(lanes) + 1)]
        for interval, lane in zip(cluster, lanes, strict=True):
            members[lane].append(interval)
        for interval, lane in zip(cluster, lanes, strict=True):
            stop = lane + 1
            while stop < len(members) and _has_room(members[stop], interval):
                stop += 1
            yield Share(lane, stop - lane, len(members))


def _clusters(intervals: Sequence[Interval]) -> Iterator[Sequence[Interval]]:
    """Runs of intervals that are chained together by overlaps."""
    first, reach = 0, 0
    for index, (start, end) in enumerate(intervals):
        if index > first and start >= reach:
            yield intervals[first:index]
            first = index
        reach = end if end > reach else reach
    if intervals:
        yield intervals[first:]


def _has_room(lane: list[Interval], interval: Interval) -> bool:
    start, end = interval
    following = bisect_right(lane, start, key=_END)
    return following == len(lane) or lane[following][0] >= end
