"""Places entries as blocks within a day, or as bars across days."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple

from calendar_app.layout.packing import Share, lanes_for, side_by_side
from calendar_app.layout.time_axis import DayScale, Stretch
from nexus_site.core.entry import Entry
from nexus_site.lib.moments import DAY, local_date, resolve

# In minutes of the axis: what a line of text needs at the least, and what it takes if it can.
SHORTEST, ONE_LINE = 15, 26
_SECOND = timedelta(seconds=1)


class Shape(StrEnum):
    EVENT = "event"
    TASK = "task"
    REMINDER = "reminder"
    TIME_BLOCK = "time-block"


_SHAPES = {"TASK": Shape.TASK, "REMINDER": Shape.REMINDER, "BLOCK": Shape.TIME_BLOCK}


# An entry with its first and last day.
Dated = tuple[Entry, date, date]


class Block(NamedTuple):
    entry: Entry
    top: int
    bottom: int
    share: Share
    # How far down its text begins, to be clear of a reminder that lies over it.
    clearance: int = 0


class Bar(NamedTuple):
    entry: Entry
    # Columns and rows count from 0, and `stop` is the column after the last.
    first: int
    stop: int
    row: int

    @property
    def columns(self) -> range:
        return range(self.first, self.stop)


def shape_of(entry: Entry) -> Shape:
    return _SHAPES.get(entry.entity.TYPE, Shape.EVENT)


def fills_a_day(entry: Entry) -> bool:
    return resolve(entry.end, UTC) - resolve(entry.start, UTC) >= DAY


def first_and_last_day(entry: Entry, zone: tzinfo) -> tuple[date, date]:
    first = local_date(entry.start, zone)
    return first, max(first, local_date(resolve(entry.end, zone) - _SECOND, zone))


def sort_by_sight(
    entries: Iterable[Entry], scale: DayScale, zone: tzinfo, visible: Stretch
) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """A day's entries that lie wholly above the visible hours, partly within, and wholly below."""
    earlier, in_sight, later = [], [], []
    for entry in entries:
        top = scale.position(resolve(entry.start, zone))
        bottom = scale.position(resolve(entry.end, zone), is_end=True)
        if top >= visible.bottom:
            later.append(entry)
        elif top < visible.top and bottom <= visible.top:
            earlier.append(entry)
        else:
            in_sight.append(entry)
    return earlier, in_sight, later


def blocks_in(
    entries: Iterable[Entry], scale: DayScale, zone: tzinfo, visible: Stretch
) -> list[Block]:
    """The part of each entry that falls within the visible hours of one day."""
    spans = []
    for entry in entries:
        least = ONE_LINE if shape_of(entry) is Shape.REMINDER else SHORTEST
        top = scale.position(resolve(entry.start, zone))
        top = min(max(top, visible.top), visible.bottom - least)
        bottom = min(scale.position(resolve(entry.end, zone), is_end=True), visible.bottom)
        spans.append((top, max(bottom, top + least), entry))
    spans.sort(key=lambda span: (span[0], -span[1]))
    # A short entry grows to a full line, but never into what follows it.
    limits = [*(top for top, _, _ in spans), visible.bottom]
    intervals = [
        (top, max(bottom, min(top + ONE_LINE, limits[bisect_left(limits, bottom)])))
        for top, bottom, _ in spans
    ]
    placed = zip(spans, intervals, side_by_side(intervals), strict=True)
    blocks = [Block(entry, *interval, share) for (_, _, entry), interval, share in placed]
    return _with_pills_laid_over(blocks)


def _with_pills_laid_over(blocks: list[Block]) -> list[Block]:
    """A lane is too narrow for a reminder's one line, so it lies over the rest where it can."""
    events = [block for block in blocks if shape_of(block.entry) is not Shape.REMINDER]
    if len(events) == len(blocks):
        return blocks
    pills = [
        pill
        for pill in _lone_reminders(blocks)
        if pill.share.width < pill.share.lanes
        and all(_can_lie_under(event, pill) for event in events)
    ]
    if not pills:
        return blocks
    pill_ids = set(map(id, pills))
    rest = [block for block in blocks if id(block) not in pill_ids]
    shares = side_by_side([(block.top, block.bottom) for block in rest])
    laid = [
        block._replace(share=share, clearance=_clearance(block, pills))
        for block, share in zip(rest, shares, strict=True)
    ]
    laid += [pill._replace(share=Share(0, 1, 1)) for pill in pills]
    return sorted(laid, key=lambda block: block.top)


def _lone_reminders(blocks: list[Block]) -> Iterator[Block]:
    """Those that no other overlaps. A day has room for few, so each can be tried on every event."""
    reminders = [block for block in blocks if shape_of(block.entry) is Shape.REMINDER]
    for index, reminder in enumerate(reminders):
        neighbours = reminders[max(index - 1, 0) : index] + reminders[index + 1 : index + 2]
        if not any(_clearance(other, [reminder]) for other in neighbours):
            yield reminder


def _can_lie_under(event: Block, pill: Block) -> bool:
    return event.top + _clearance(event, [pill]) + SHORTEST <= event.bottom


def _clearance(block: Block, pills: Iterable[Block]) -> int:
    text_top = block.top
    for pill in pills:
        if pill.top < min(text_top + ONE_LINE, block.bottom) and text_top < pill.bottom:
            text_top = pill.bottom
    return text_top - block.top


def dated(entries: Iterable[Entry], zone: tzinfo) -> list[Dated]:
    return [(entry, *first_and_last_day(entry, zone)) for entry in entries]


def dated_bars(entries: Iterable[Dated], days: Sequence[date]) -> list[Bar]:
    """`days` are in order, and need not be consecutive. Longer bars go above shorter ones."""
    spans = []
    for entry, first, last in entries:
        start, stop = bisect_left(days, first), bisect_right(days, last)
        if start < stop:
            spans.append((start, stop, entry))
    spans.sort(key=lambda span: (span[0], -span[1]))
    rows = lanes_for([(start, stop) for start, stop, _ in spans])
    return [
        Bar(entry, start, stop, row) for (start, stop, entry), row in zip(spans, rows, strict=True)
    ]
