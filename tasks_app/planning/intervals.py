"""Intervals of time, and the arithmetic of sets of them. `joined` makes a set disjoint."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

MINUTE = timedelta(minutes=1)
QUARTER = 15 * MINUTE
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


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


def overlaps(span: Interval, disjoint: Sequence[Interval]) -> bool:
    index = bisect_right(disjoint, span.start, key=attrgetter("end"))
    return index < len(disjoint) and disjoint[index].start < span.end


def without(spans: Iterable[Interval], disjoint: Sequence[Interval]) -> list[Interval]:
    return [part for span in joined(spans) for part in _around(span, disjoint)]


def on_quarters(spans: Iterable[Interval]) -> list[Interval]:
    """The whole quarter hours that lie inside them."""
    return joined(Interval(quarter_after(start), quarter_before(end)) for start, end in spans)


def minutes_in(spans: Iterable[Interval]) -> int:
    return sum(span.minutes for span in spans)


def _around(span: Interval, holes: Sequence[Interval]) -> Iterator[Interval]:
    start = span.start
    for index in range(bisect_right(holes, start, key=attrgetter("end")), len(holes)):
        if (hole := holes[index]).start >= span.end:
            break
        if hole.start > start:
            yield Interval(start, hole.start)
        start = hole.end
    if start < span.end:
        yield Interval(start, span.end)
