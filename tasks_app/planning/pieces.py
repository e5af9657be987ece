"""Cuts a length of work into blocks that fit free time."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from math import ceil
from operator import attrgetter

from tasks_app.planning.spans import MINUTE, QUARTER, Span, quarter_after

LONGEST = 120 * MINUTE
# The least that a split leaves on either side: by choice, and when time is short.
COMFORTABLE, SHORTEST = 60, 30
_QUARTER_MINUTES = QUARTER // MINUTE


def earliest_pieces(minutes: int, free: Sequence[Span], after: datetime, least: int) -> list[Span]:
    """As much of the work as fits, rounded up to a quarter hour."""
    left, after = ceil(minutes / _QUARTER_MINUTES) * _QUARTER_MINUTES, quarter_after(after)
    pieces: list[Span] = []
    shortest = min(least, left) * MINUTE
    for gap in free[bisect_right(free, after, key=attrgetter("end")) :]:
        if not left:
            break
        if gap.end - gap.start < shortest:
            continue
        start = max(gap.start, after)
        taken = min(left, (gap.end - start) // MINUTE)
        if taken < left:
            taken = min(taken, left - least)
        if taken >= min(least, left):
            pieces += _even_parts(start, taken // _QUARTER_MINUTES)
            left -= taken
            shortest = min(least, left) * MINUTE
    return pieces


def minutes_in(pieces: Iterable[Span]) -> int:
    return sum(piece.minutes for piece in pieces)


def _even_parts(start: datetime, quarters: int) -> Iterable[Span]:
    if (length := quarters * QUARTER) <= LONGEST:
        return [Span(start, start + length)]
    parts = ceil(length / LONGEST)
    edges = (start + ceil(quarters * part / parts) * QUARTER for part in range(parts + 1))
    return (Span(*pair) for pair in pairwise(edges))
