"""Sets of quarter hours as the bits of an integer, so that a fortnight's union is one step."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from math import ceil

from tasks_app.planning.intervals import MINUTE, QUARTER, Interval, quarter_after

# Bit n stands for the nth quarter hour of a `QuarterGrid`.
Quarters = int

QUARTER_MINUTES = QUARTER // MINUTE


class QuarterGrid:
    """Numbers the whole quarter hours between two instants."""

    def __init__(self, start: datetime, end: datetime) -> None:
        self.start = quarter_after(start)
        self.size = max(0, (end - self.start) // QUARTER)

    def floor(self, instant: datetime) -> int:
        return min(max(0, (instant - self.start) // QUARTER), self.size)

    def ceiling(self, instant: datetime) -> int:
        return min(max(0, -((self.start - instant) // QUARTER)), self.size)

    def instant(self, number: int) -> datetime:
        return self.start + number * QUARTER

    def span(self, run: Quarters) -> Interval:
        return Interval(self.instant(start_of(run)), self.instant(run.bit_length()))

    def within(self, spans: Iterable[Interval]) -> Quarters:
        found = 0
        for start, end in spans:
            found |= between(self.ceiling(start), self.floor(end))
        return found


def quarters_for(minutes: int) -> int:
    return ceil(minutes / QUARTER_MINUTES)


def between(start: int, end: int) -> Quarters:
    return (1 << end) - (1 << start) if start < end else 0


def before(end: int) -> Quarters:
    return (1 << end) - 1


def start_of(quarters: Quarters) -> int:
    return (quarters & -quarters).bit_length() - 1


def earliest(quarters: Quarters, count: int) -> Quarters:
    if quarters.bit_count() <= count:
        return quarters
    rest = quarters
    for _ in range(count):
        rest &= rest - 1
    return quarters ^ rest


def latest(quarters: Quarters, count: int) -> Quarters:
    if quarters.bit_count() <= count:
        return quarters
    rest = quarters
    for _ in range(count):
        rest ^= 1 << (rest.bit_length() - 1)
    return quarters ^ rest


def runs(quarters: Quarters) -> Iterator[Quarters]:
    """The unbroken stretches, the earliest first."""
    while quarters:
        # Adding the lowest bit carries through its whole run.
        rest = quarters & (quarters + (quarters & -quarters))
        yield quarters ^ rest
        quarters = rest
