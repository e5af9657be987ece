"""Intervals of time: the arithmetic of sets of them, and cutting work into blocks that fit."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from math import ceil
from operator import attrgetter
from typing import NamedTuple

MINUTE = timedelta(minutes=1)
QUARTER = 15 * MINUTE
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

LONGEST = 120 * MINUTE
# The least that a split leaves on either side: by choice, and when time is short.
COMFORTABLE, SHORTEST = 60, 30
_QUARTER_MINUTES = QUARTER // MINUTE


class Interval(NamedTuple):
    """It is in UTC, so that its length is right when the clocks change. The end is exclusive."""

    start: datetime
    end: datetime

    @property
    def minutes(self) -> int:
        return (self.end - self.start) // MINUTE


def quarter_before(instant: datetime) -> datetime:
    """Every zone's offset is whole quarter hours, so UTC's quarters are everyone's."""
    return instant - (instant - _EPOCH) % QUARTER


def quarter_after(instant: datetime) -> datetime:
    return instant + (_EPOCH - instant) % QUARTER


def joined(spans: Iterable[Interval]) -> list[Interval]:
    """Sorts them, joins those that touch, and drops the empty ones."""
    result: list[Interval] = []
    for span in sorted(span for span in spans if span.start < span.end):
        if result and span.start <= result[-1].end:
            result[-1] = Interval(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(span)
    return result


def without(spans: Iterable[Interval], taken: Iterable[Interval]) -> list[Interval]:
    holes = joined(taken)
    return [part for span in joined(spans) for part in _around(span, holes)]


def on_quarters(spans: Iterable[Interval]) -> list[Interval]:
    """The whole quarter hours that lie inside them."""
    return joined(Interval(quarter_after(start), quarter_before(end)) for start, end in spans)


def _around(span: Interval, holes: Iterable[Interval]) -> Iterator[Interval]:
    start = span.start
    for hole in holes:
        if hole.start >= span.end:
            break
        if hole.start > start:
            yield Interval(start, hole.start)
        start = max(start, hole.end)
    if start < span.end:
        yield Interval(start, span.end)


def earliest_pieces(
    minutes: int, free: Sequence[Interval], after: datetime, least: int
) -> list[Interval]:
    """Places as much of the work as fits, rounded up to a quarter hour."""
    left, after = ceil(minutes / _QUARTER_MINUTES) * _QUARTER_MINUTES, quarter_after(after)
    pieces: list[Interval] = []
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


def minutes_in(pieces: Iterable[Interval]) -> int:
    return sum(piece.minutes for piece in pieces)


def _even_parts(start: datetime, quarters: int) -> Iterable[Interval]:
    if (length := quarters * QUARTER) <= LONGEST:
        return [Interval(start, start + length)]
    parts = ceil(length / LONGEST)
    edges = (start + ceil(quarters * part / parts) * QUARTER for part in range(parts + 1))
    return (Interval(*pair) for pair in pairwise(edges))
