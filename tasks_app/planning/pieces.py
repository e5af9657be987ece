"""Cutting work into blocks of a sensible length."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

from tasks_app.planning.quarters import Quarters, between, runs, start_of

# In quarter hours: the longest block, and the least that a split leaves on either side, by choice
# and when time is short. A single quarter is used only to keep a promise.
LONGEST, COMFORTABLE, SHORTEST = 8, 4, 2
# Work up to this long is split only for the sake of a due date.
LONGEST_WHOLE = 4


def earliest_pieces(
    size: int, free: Quarters, least: int, days: Sequence[Quarters], room: Sequence[int]
) -> Quarters:
    """As much of the work as fits, in pieces no shorter than `least`."""
    found = 0
    for day, left_of_day in zip(days, room, strict=True) if days else [(free, size)]:
        for gap in runs(free & day):
            taken = min(size, gap.bit_count(), left_of_day)
            if taken < size:
                taken = min(taken, size - least)
            if taken >= min(least, size):
                found |= between(start := start_of(gap), start + taken)
                size, left_of_day = size - taken, left_of_day - taken
            if not size:
                return found
    return found


def blocks_in(quarters: Quarters) -> Iterator[Quarters]:
    """A long stretch is cut into even parts."""
    for run in runs(quarters):
        start, length = start_of(run), run.bit_count()
        parts = ceil(length / LONGEST)
        edges = (start + ceil(length * part / parts) for part in range(parts + 1))
        yield from (between(*pair) for pair in pairwise(edges))
