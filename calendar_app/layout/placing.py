"""Places entries as blocks within a day, or as bars across days."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from typing import NamedTuple

from calendar_app.layout.cascade import ONE_LINE, SHORTEST, Box, cascade
from calendar_app.layout.packing import lanes_for
from calendar_app.layout.time_axis import DayScale, Stretch
from nexus_site.core.entry import Entry
from nexus_site.lib.moments import DAY, local_date, resolve

# What a view shows more often than this is a routine. A month can show a monthly event twice.
_MOST_TIMES_IF_RARE = 2
_SECOND = timedelta(seconds=1)


# The shapes of entries, as their CSS classes name them.
EVENT, TASK, REMINDER, TIME_BLOCK = "event", "task", "reminder", "time-block"
_SHAPES = {"TASK": TASK, "REMINDER": REMINDER}


class LocalEntry:
    """An entry on the user's calendar and clock, which are worked out here and nowhere else."""

    __slots__ = (
        *("entry", "shape", "start", "end", "first_day", "last_day"),
        *("start_minute", "end_minute", "fills_a_day"),
    )

    def __init__(self, entry: Entry, zone: tzinfo) -> None:
        self.entry = entry
        self.shape = TIME_BLOCK if entry.is_block else _SHAPES.get(entry.source.TYPE, EVENT)
        self.start, self.end = resolve(entry.start, zone), resolve(entry.end, zone)
        start, end = self.start.astimezone(zone), self.end.astimezone(zone)
        self.start_minute = start.hour * 60 + start.minute
        self.end_minute = end.hour * 60 + end.minute
        self.first_day = self.last_day = start.date()
        if end.date() != self.first_day:
            self.last_day = max(self.first_day, local_date(self.end - _SECOND, zone))
        self.fills_a_day = (entry.end - entry.start).days > 0  # type: ignore[operator]

    def days(self, first: date, last: date) -> list[date]:
        """Those that it touches, from the first to the last."""
        if first <= self.first_day == self.last_day <= last:
            return [self.first_day]
        first, last = max(first, self.first_day), min(last, self.last_day)
        return [first + DAY * offset for offset in range((last - first).days + 1)]


@dataclass(slots=True)
class Block(Box):
    local: LocalEntry


class Bar(NamedTuple):
    local: LocalEntry
    # Columns and rows count from 0, and `stop` is the column after the last.
    first: int
    stop: int
    row: int

    @property
    def columns(self) -> range:
        return range(self.first, self.stop)


def localised(entries: Iterable[Entry], zone: tzinfo) -> list[LocalEntry]:
    return [LocalEntry(entry, zone) for entry in entries]


def sort_by_sight(
    entries: Iterable[LocalEntry], scale: DayScale, visible: Stretch
) -> tuple[list[LocalEntry], list[LocalEntry], list[LocalEntry]]:
    """A day's entries that lie wholly above the visible hours, partly within, and wholly below."""
    earlier, in_sight, later = [], [], []
    for local in entries:
        top, bottom = scale.position(local.start), scale.position(local.end, is_end=True)
        if top >= visible.bottom:
            later.append(local)
        elif top < visible.top and bottom <= visible.top:
            earlier.append(local)
        else:
            in_sight.append(local)
    return earlier, in_sight, later


def blocks_in(
    entries: Iterable[LocalEntry], scale: DayScale, visible: Stretch, abreast: int = 1
) -> list[Block]:
    """The part of each entry that falls within the visible hours of one day."""
    blocks, position, highest, lowest = [], scale.position, visible.top, visible.bottom
    for local in entries:
        has_bar = local.shape != REMINDER
        least = SHORTEST if has_bar else ONE_LINE
        top, bottom = position(local.start), position(local.end, is_end=True)
        if not highest <= top <= bottom - least <= lowest - least:
            top = min(max(top, highest), lowest - least)
            bottom = max(min(bottom, lowest), top + least)
        blocks.append(Block(top, bottom, has_bar, None, local))
    blocks.sort(key=lambda block: (block.top, -block.bottom))
    # A short entry grows to a full line, but never into what follows it.
    limits = [block.top for block in blocks] + [lowest]
    for block in blocks:
        if block.bottom < block.top + ONE_LINE:
            block.bottom = min(block.top + ONE_LINE, limits[bisect_left(limits, block.bottom)])
    cascade(blocks, lowest, abreast)
    return blocks


def routines_last(entries: Sequence[LocalEntry]) -> list[LocalEntry]:
    """Bars that do not fit are hidden from the end, so time blocks and then routines go there."""
    times = Counter([local.entry.id for local in entries if local.entry.is_repeating])
    routines = {id_ for id_, count in times.items() if count > _MOST_TIMES_IF_RARE}
    return sorted(
        entries, key=lambda local: 2 if local.entry.id in routines else local.shape == TIME_BLOCK
    )


def bars_in(entries: Iterable[LocalEntry], days: Sequence[date]) -> list[Bar]:
    """`days` are in order, and need not be consecutive. Longer bars go above shorter ones."""
    spans, first, last = [], days[0], days[-1]
    for local in entries:
        if local.first_day <= last and local.last_day >= first:
            start, stop = bisect_left(days, local.first_day), bisect_right(days, local.last_day)
            if start < stop:
                spans.append((start, stop, local))
    spans.sort(key=lambda span: (span[0], -span[1]))
    rows = lanes_for([(start, stop) for start, stop, _ in spans])
    return [
        Bar(local, start, stop, row) for (start, stop, local), row in zip(spans, rows, strict=True)
    ]
