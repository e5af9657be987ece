"""Shares out rows between bars that overlap."""

from collections.abc import Sequence
from heapq import heappop, heappush

# A start, and an exclusive end that is later.
Interval = tuple[int, int]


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
