"""What an item looks like on a calendar or an agenda, whatever its kind."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from heapq import heappop, heappush
from typing import Any, ClassVar, NamedTuple

from nexus_site.core.entity import Entity
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import Moment, Window, format_moment, is_day, resolve
from nexus_site.lib.recurrence.budget import limited_work


class TimelineRow:
    """Stands for an entity of a numerous kind, with only what its entries need."""

    __slots__ = ()
    TYPE: ClassVar[str]

    @property
    def entity(self) -> Entity:
        """The whole of it, which is decoded when it is first asked for."""
        raise NotImplementedError


# What the timeline gives for a stored item. See `Repository.timeline_row`.
EntrySource = Entity | TimelineRow


def entity_of(source: EntrySource) -> Entity:
    return source.entity if isinstance(source, TimelineRow) else source


class EntryMark(StrEnum):
    """What is wrong with time that was set aside. An entry has the first of these that is true."""

    MISSED = "missed"
    CLASHING = "clashing"
    LATE = "late"


# Not frozen, since that makes each of a page's hundreds five times as slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Entry:
    source: EntrySource
    # What the entry opens. For a changed occurrence this is the series' id, not the entity's.
    id: str
    title: str
    # Instants in UTC, or dates with an exclusive end. Floating times are already resolved.
    start: Moment
    end: Moment
    url: str
    color: Color
    recurrence_id: str | None = None
    location: str = ""
    calendar_id: str = ""
    tags: frozenset[str] = frozenset()
    is_repeating: bool = False
    is_done: bool = False
    is_cancelled: bool = False
    is_tentative: bool = False
    # For an invitation that is not accepted: "unanswered", "maybe" or "declined".
    answer: str = ""
    # In a calendar that the user has switched off.
    is_hidden: bool = False
    # It takes up its time, so nothing is planned there.
    is_busy: bool = False
    # Where a POST ticks or unticks it, for entries that have a checkbox.
    tick_url: str = ""
    # Where a POST gives it new times, for entries that can be dragged.
    move_url: str = ""
    # What that POST must name. For an occurrence it is the series' version, not the entity's.
    move_version: int = 0
    # Where a POST takes it off the calendar, for entries that have no panel of their own.
    remove_url: str = ""
    # The time of a repeat that comes next, if that is passed over with the rest of its day.
    first_skipped: Moment | None = None
    mark: EntryMark | None = None
    shared_space_id: str | None = None
    # It is time that was set aside for an item, and its entity has `is_pinned`.
    is_block: bool = False

    @property
    def entity(self) -> Entity:
        return entity_of(self.source)

    @property
    def is_all_day(self) -> bool:
        return is_day(self.start)

    def as_json(self) -> dict[str, Any]:
        return {
            "type": self.source.TYPE,
            "id": self.id,
            "recurrenceId": self.recurrence_id,
            "title": self.title,
            "isAllDay": self.is_all_day,
            "startUtc": format_moment(self.start),
            "endUtc": format_moment(self.end),
        }


# What lasts several days counts once for each, since a view shows it on each.
MAX_ENTRIES = 20_000
# Of what repeats within a day, on a page that draws every entry.
MAX_FREQUENT_DRAWN = 2_500
_MOST_LISTED = 100
_MOST_NAMED = 3


class Item(NamedTuple):
    """What one or more entries belong to."""

    type: str
    id: str
    title: str
    url: str
    is_busy: bool


class Repeat(NamedTuple):
    item: Item
    # By start, and worked out only as they are asked for.
    entries: Iterator[Entry]
    # It can occur more than once a day.
    is_frequent: bool = False


class TruncatedItem(NamedTuple):
    """An item that lacks entries. Those before `since` are all there."""

    since: datetime
    item: Item


@dataclass(frozen=True)
class LeftOut:
    """False if nothing is."""

    # The first few, by `since`.
    cuts: tuple[TruncatedItem, ...] = ()
    count: int = 0
    # One whose missing times are not free.
    busy: Item | None = None

    def __bool__(self) -> bool:
        return bool(self.count)

    @property
    def named(self) -> list[Item]:
        return [cut.item for cut in self.cuts[:_MOST_NAMED]]

    @property
    def unnamed_count(self) -> int:
        return self.count - len(self.named)

    def as_json(self) -> dict[str, Any]:
        """To add to an answer of the API, which has no such key when it is complete."""
        items = [
            {"type": item.type, "id": item.id, "title": item.title, "from": format_moment(since)}
            for since, item in self.cuts
        ]
        return {"leftOut": {"count": self.count, "items": items}} if self else {}


class _TooMuchWorkError(Exception):
    pass


def within_limit(
    singles: Iterable[Entry], repeats: Sequence[Repeat], window: Window, most_frequent: int | None
) -> tuple[list[Entry], LeftOut]:
    """Short single entries go first, and what repeats within a day takes only what is left."""
    room = _Room(window)
    others = [repeat for repeat in repeats if not repeat.is_frequent]
    for entry in singles:
        if room.left and days_taken(entry.start, entry.end, window) == 1:
            room.entries.append(entry)
            room.left -= 1
        else:
            others.append(Repeat(_item_of(entry), iter([entry])))
    room.share(others)
    room.left = min(room.left, most_frequent or room.left)
    room.share([repeat for repeat in repeats if repeat.is_frequent])
    return room.entries, room.left_out()


def days_taken(start: date, end: date, window: Window) -> int:
    return min((end - start).days, window.days) or 1


class _Room:
    def __init__(self, window: Window) -> None:
        self.left = MAX_ENTRIES
        self.entries: list[Entry] = []
        self._window = window
        self._cuts: dict[Item, datetime] = {}

    def share(self, repeats: Sequence[Repeat]) -> None:
        """Whichever has had least goes next, so a repeat is cut only if it is among the largest."""
        # For each that may have more, how far it is known to be complete.
        unfinished: dict[int, Moment] = dict.fromkeys(range(len(repeats)), self._window.start)
        waiting: list[tuple[int, int, int, Entry]] = []

        def line_up(index: int, had: int) -> None:
            if (entry := next(repeats[index].entries, None)) is None:
                del unfinished[index]
                return
            unfinished[index] = entry.start
            days = days_taken(entry.start, entry.end, self._window)
            heappush(waiting, (had + days, index, days, entry))

        with suppress(_TooMuchWorkError), limited_work(_TooMuchWorkError):
            for index in range(len(repeats)):
                line_up(index, 0)
            while waiting:
                had, index, days, entry = heappop(waiting)
                if days <= self.left:
                    self.left -= days
                    self.entries.append(entry)
                    if entry.first_skipped:
                        self._cut(repeats[index].item, entry.first_skipped)
                    line_up(index, had)
        for index, since in unfinished.items():
            self._cut(repeats[index].item, since)

    def left_out(self) -> LeftOut:
        cuts = sorted(TruncatedItem(since, item) for item, since in self._cuts.items())
        busy = next((cut.item for cut in cuts if cut.item.is_busy), None)
        return LeftOut(tuple(cuts[:_MOST_LISTED]), len(cuts), busy)

    def _cut(self, item: Item, since: Moment) -> None:
        self._cuts.setdefault(item, max(self._window.start, resolve(since, self._window.zone)))


def _item_of(entry: Entry) -> Item:
    return Item(entry.source.TYPE, entry.id, entry.title, entry.url, entry.is_busy)
