"""Cuts a length of work into blocks that fit free time."""

from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise
from math import ceil

from tasks_app.planning.spans import MINUTE, QUARTER, Span, quarter_after

LONGEST = 120 * MINUTE
# The least that a split leaves on either side: by choice, and when time is short.
COMFORTABLE, SHORTEST = 60, 30
_QUARTER_MINUTES = QUARTER // MINUTE


def earliest_pieces(minutes: int, free: Iterable[Span], after: datetime, least: int) -> list[Span]:
    """As much of the work as fits, rounded up to a quarter hour."""
    left, after = ceil(minutes / _QUARTER_MINUTES) * _QUARTER_MINUTES, quarter_after(after)
    pieces: list[Span] = []
    for gap in free:
        if not left:
            break
        if gap.end <= after:
            continue
        start = max(gap.start, after)
        taken = min(left, (gap.end - start) // MINUTE)
        if taken < left:
            taken = min(taken, left - least)
        if taken >= min(least, left):
            pieces += _even_parts(start, taken // _QUARTER_MINUTES)
            left -= taken
    return pieces


def minutes_in(pieces: Iterable[Span]) -> int:
    return sum(piece.minutes for piece in pieces)


def _even_parts(start: datetime, quarters: int) -> Iterable[Span]:
    if (length := quarters * QUARTER) <= LONGEST:
        return [Span(start, start + length)]
    parts = ceil(length / LONGEST)
    edges = (start + ceil(quarters * part / parts) * QUARTER for part in range(parts + 1))
    return (Span(*pair) for pair in pairwise(edges))
