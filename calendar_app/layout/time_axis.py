"""The hours down the side of a time grid, which its days share even when the clocks change.

The axis holds every clock hour of any of the days, so an hour that passes twice has two rows.
A day has a gap wherever the axis shows time that it lacks. Positions are minutes down the axis.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import NamedTuple, Self

from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.lib.moments import DAY, resolve, wall_clock

MINUTE = timedelta(minutes=1)


class Stretch(NamedTuple):
    top: int
    length: int

    @property
    def bottom(self) -> int:
        return self.top + self.length


class DayScale(NamedTuple):
    day: date
    start: datetime
    end: datetime
    gaps: tuple[Stretch, ...]
    # Minutes that the clocks go forward on this day, or back if negative.
    clock_change: int

    def position(self, instant: datetime, *, is_end: bool = False) -> int:
        """What ends as a gap begins stops above it, and what starts then goes below it."""
        if instant <= self.start:
            position = 0
        else:
            elapsed = (instant if instant < self.end else self.end) - self.start
            position = elapsed.days * MINUTES_A_DAY + elapsed.seconds // 60
        for gap in self.gaps:
            if position > gap.top or (position == gap.top and not is_end):
                position += gap.length
        return position

    def instant_at(self, position: int) -> datetime | None:
        """None within a gap."""
        if any(gap.top <= position < gap.bottom for gap in self.gaps):
            return None
        skipped = sum(gap.length for gap in self.gaps if gap.top < position)
        return self.start + MINUTE * (position - skipped)


@dataclass(frozen=True)
class TimeAxis:
    scales: list[DayScale]
    # Where the hour that passes twice has its second row.
    repeat: Stretch | None

    @classmethod
    def of(cls, days: Sequence[date], zone: tzinfo) -> Self:
        bounds = [(day, resolve(day, zone), resolve(day + DAY, zone)) for day in days]
        changes = [_clock_change(*each, zone) for each in bounds]
        repeat = next((Stretch(at, -by) for at, by in changes if by < 0), None)
        scales = [
            DayScale(*each, _gaps(at, by, repeat), by)
            for each, (at, by) in zip(bounds, changes, strict=True)
        ]
        return cls(scales, repeat)

    @property
    def length(self) -> int:
        return MINUTES_A_DAY + (self.repeat.length if self.repeat else 0)

    @cached_property
    def hours(self) -> list[tuple[int, time]]:
        """The position of each whole hour, and what the clock shows there."""
        top, length = self.repeat or (MINUTES_A_DAY, 0)
        minutes = range(0, MINUTES_A_DAY, 60)
        marks = [(minute, minute) for minute in minutes if minute < top]
        marks += [(minute + length, minute) for minute in minutes if minute >= top - length]
        return [(position, time(minute // 60)) for position, minute in marks]

    def between(self, first_hour: int, stop_hour: int) -> Stretch:
        """From when the clock first shows one hour until it first shows another, or 24."""
        hours = self.hours
        top, bottom = (
            next((position for position, shown in hours if shown.hour == hour), self.length)
            for hour in (first_hour, stop_hour)
        )
        return Stretch(top, bottom - top)


def _clock_change(day: date, start: datetime, end: datetime, zone: tzinfo) -> tuple[int, int]:
    """How many minutes into the day the clocks change, and by how many."""
    if end - start == DAY:
        return 0, 0
    length, midnight = (end - start) // MINUTE, wall_clock(day, zone)

    def has_changed(minute: int) -> bool:
        return wall_clock(start + MINUTE * minute, zone) != midnight + MINUTE * minute

    return bisect_left(range(length), True, key=has_changed), MINUTES_A_DAY - length


def _gaps(at: int, by: int, repeat: Stretch | None) -> tuple[Stretch, ...]:
    if by < 0:
        return ()
    gaps = [repeat] if repeat else []
    if by:
        gaps.append(Stretch(at + sum(gap.length for gap in gaps if gap.top <= at), by))
    return tuple(sorted(gaps))
