"""Places entries as blocks within a day, or as bars across days."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from typing import NamedTuple

from calendar_app.layout.packing import WHOLE, Share, lanes_for, side_by_side
from calendar_app.layout.time_axis import DayScale, Stretch
from nexus_site.core.entry import Entry
from nexus_site.lib.moments import DAY, local_date, resolve

# In minutes of the axis: what a line of text needs at the least, and what it takes if it can.
SHORTEST, ONE_LINE = 15, 26
_SECOND = timedelta(seconds=1)


# The shapes of entries, as their CSS classes name them.
EVENT, TASK, REMINDER, TIME_BLOCK = "event", "task", "reminder", "time-block"
_SHAPES = {"TASK": TASK, "REMINDER": REMINDER, "BLOCK": TIME_BLOCK}


class LocalEntry:
    """An entry on the user's calendar and clock, which are worked out here and nowhere else."""

    __slots__ = (
        *("entry", "shape", "start", "end", "first_day", "last_day"),
        *("start_minute", "end_minute", "fills_a_day"),
    )

    def __init__(self, entry: Entry, zone: tzinfo) -> None:
        self.entry, self.shape = entry, _SHAPES.get(entry.source.TYPE, EVENT)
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
class Block:
    local: LocalEntry
    top: int
    bottom: int
    share: Share
    # How far down its text begins, to be clear of a reminder that lies over it.
    clearance: int = 0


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


def blocks_in(entries: Iterable[LocalEntry], scale: DayScale, visible: Stretch) -> list[Block]:
    """The part of each entry that falls within the visible hours of one day."""
    blocks, position, highest, lowest = [], scale.position, visible.top, visible.bottom
    for local in entries:
        least = ONE_LINE if local.shape == REMINDER else SHORTEST
        top, bottom = position(local.start), position(local.end, is_end=True)
        if not highest <= top <= bottom - least <= lowest - least:
            top = min(max(top, highest), lowest - least)
            bottom = max(min(bottom, lowest), top + least)
        blocks.append(Block(local, top, bottom, WHOLE))
    blocks.sort(key=lambda block: (block.top, -block.bottom))
    # A short entry grows to a full line, but never into what follows it.
    limits = [block.top for block in blocks] + [lowest]
    for block in blocks:
        if block.bottom < block.top + ONE_LINE:
            block.bottom = min(block.top + ONE_LINE, limits[bisect_left(limits, block.bottom)])
    _share_out(blocks)
    return _with_pills_laid_over(blocks)


def _share_out(blocks: list[Block]) -> None:
    shares = side_by_side([(block.top, block.bottom) for block in blocks])
    for block, share in zip(blocks, shares, strict=True):
        block.share = share


def _with_pills_laid_over(blocks: list[Block]) -> list[Block]:
    """A lane is too narrow for a reminder's one line, so it lies over the rest where it can."""
    events = [block for block in blocks if block.local.shape != REMINDER]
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
    _share_out(rest)
    for block in rest:
        block.clearance = _clearance(block, pills)
    for pill in pills:
        pill.share = WHOLE
    return sorted(rest + pills, key=lambda block: block.top)


def _lone_reminders(blocks: list[Block]) -> Iterator[Block]:
    """Those that no other overlaps. A day has room for few, so each can be tried on every event."""
    reminders = [block for block in blocks if block.local.shape == REMINDER]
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
