"""The occurrences of events in a range of days. They are computed, never stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from heapq import merge
from typing import NamedTuple, TypeVar

from calendar_app.event import Event
from nexus_site.core.entry import MAX_ENTRIES, TimelineRow, days_taken
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import (
    DAY,
    Moment,
    Window,
    is_day,
    is_instant,
    resolve,
    stored_moment,
    wall_clock,
)
from nexus_site.lib.recurrence.budget import limited_work, spend
from nexus_site.store import Item

# The most by which a change of the clocks sets wall-clock and elapsed time apart.
_CLOCK_CHANGE = timedelta(hours=2)


class Occurrence(NamedTuple):
    # What gives the title and other details, and what it is an occurrence of.
    event: Event
    series: Event
    start: Moment
    end: Moment
    recurrence_id: Moment | None


class EventRow(TimelineRow):
    """What the calendar draws of an event. It is read from the item, which was checked when saved.

    A view has hundreds, and an `Event` takes five times as long to make.
    """

    TYPE = Event.TYPE
    __slots__ = (
        *("id", "version", "calendar_id", "title", "location", "color", "status", "tags"),
        *("is_transparent", "start_utc", "end_utc", "is_master", "master_id", "recurrence_id"),
        *("is_attached", "is_busy_all_day", "answer", "_repeats", "_whole"),
    )

    def __init__(self, item: Item) -> None:
        self._whole: Item | Event = item
        item = _OMITTED | item
        self.id: str = item["id"]
        self.version: int = item["version"]
        self.calendar_id: str = item["calendarId"]
        self.title: str = item["title"]
        self.location: str = item["location"]
        self.color: Color | None = item["color"] and Color(item["color"])
        self.status: str = item["status"]
        self.tags: frozenset[str] = frozenset(item["tags"])
        self.is_transparent: bool = item["isTransparent"]
        self.is_busy_all_day: bool = item["isBusyAllDay"]
        self.start_utc = stored_moment(item["startUtc"])
        self.end_utc = stored_moment(item["endUtc"])
        self.is_master: bool = item["entityType"] == "MASTER"
        self.master_id: str | None = item["masterId"]
        original = item["recurrenceId"]
        self.recurrence_id: Moment | None = original and stored_moment(original)
        self.is_attached: bool = item["isAttached"]
        self.answer: str | None = item["answer"]
        self._repeats: Repeats | None = None

    @property
    def entity(self) -> Event:
        if isinstance(whole := self._whole, dict):
            whole = self._whole = Event.model_validate(whole)
        return whole

    def shows(self, override: "EventRow") -> bool:
        return self.entity.shows(override)

    def repeats(self, zone: tzinfo) -> "Repeats":
        """A master's row lasts until a series changes, so its rule is made ready only once."""
        repeats = self._repeats
        if repeats is None or repeats.viewer_zone is not zone:
            repeats = Repeats(self.entity, zone)
            # A frequent rule gathers the times of its days, which can be megabytes.
            is_small = not (repeats.is_frequent or self.entity.exclusion_rules)
            self._repeats = repeats if is_small else None
        return repeats


# The defaults of what an `EventRow` reads, for the attributes that an item can leave out.
_OMITTED: Item = {
    field.alias or name: field.default
    for name, field in Event.model_fields.items()
    if name in EventRow.__slots__ and not (field.is_required() or field.default_factory)
}
AnyEvent = TypeVar("AnyEvent", Event, EventRow)


def occurrences_in(events: Sequence[Event], window: Window) -> list[Occurrence]:
    """All of them or a refusal, in no order. Any attached override's master must be given too."""
    masters = {event.id: event for event in events if event.is_master}
    found = [
        Occurrence(event, series, event.start_utc, event.end_utc, event.recurrence_id)
        for event, series in stored_within(events, window)
    ]
    room = MAX_ENTRIES - len(found)
    costs: Counter[str] = Counter()

    def too_much_work() -> InvalidInput:
        costs[master.id] = budget.spent - costs.total()
        return _too_intricate(masters, costs)

    with limited_work(too_much_work) as budget:
        for master in masters.values():
            spent_before = budget.spent
            for occurrence in Repeats(master, window.zone).within(window):
                room -= days_taken(occurrence.start, occurrence.end, window)
                if room < 0:
                    raise InvalidInput(f"These days hold more than {MAX_ENTRIES:,} occurrences.")
                found.append(occurrence)
            costs[master.id] = budget.spent - spent_before
    return found


def original_occurrence(master: Event, recurrence_id: Moment) -> Occurrence:
    """The occurrence as it is without an override of its own."""
    spend(4 * len(master.onward_overrides))
    earlier = [each for each in master.onward_overrides if _begins(master, each) <= recurrence_id]
    return _occurrence(master, earlier[-1] if earlier else master, recurrence_id, _periods(master))


def last_end(master: Event) -> Moment | None:
    """Nothing of the series, its overrides included, ends later. None if it is endless."""
    if (bound := master.schedule().upper_bound) is None:
        return None
    ends = [
        *(_occurrence(master, shape, bound, {}).end for shape in _shapes(master)),
        *(extra.end for extra in master.rdates),
        master.overrides_end_at,
    ]
    return max(resolve(end, UTC) for end in ends if end) + DAY


def stored_within(
    events: Sequence[AnyEvent], window: Window
) -> Iterator[tuple[AnyEvent, AnyEvent]]:
    """Single events and overrides, each with its series. Any master must be among the events."""
    masters = {event.id: event for event in events if event.is_master}
    for event in events:
        if event.is_master or not window.overlaps(event.start_utc, event.end_utc):
            continue
        master = masters.get(event.master_id) if event.master_id else None
        if master.shows(event) if master else not event.is_attached:
            yield event, master or event


class Repeats:
    """The occurrences that a master gives, without the overridden ones."""

    def __init__(self, master: Event, viewer_zone: tzinfo) -> None:
        self.viewer_zone = viewer_zone
        self.is_frequent = bool(master.rule and master.rule.is_frequent)
        self._master, self._schedule = master, master.schedule(viewer_zone)
        self._periods = _periods(master) if master.rdates else {}
        self._overridden = set(master.overridden)
        self._has_one_shape = not (self._periods or master.onward_overrides)
        # The clocks may change within the first occurrence, and within the one that is wanted.
        self._lead = master.end_utc - master.start_utc + 2 * _CLOCK_CHANGE

    def surely_miss(self, window: Window) -> bool:
        """Most monthly and yearly series miss a week, and this tells so for little."""
        return self._has_one_shape and self._schedule.is_surely_empty(
            (window.start - self._lead).date(), window.end.date()
        )

    def within(self, window: Window) -> Iterator[Occurrence]:
        """By start."""
        master, schedule = self._master, self._schedule
        if self._has_one_shape:
            return self._ruled(window, master, window.start - self._lead, window.end)
        listed = (
            Occurrence(master, master, start, end, start)
            for start, end in sorted(self._periods.items())
            if start not in self._overridden
            and window.overlaps(start, end)
            and schedule.includes(start)
        )
        runs = (self._ruled(window, *stretch) for stretch in _stretches(master, window))
        return merge(listed, *runs, key=lambda occurrence: resolve(occurrence.start, window.zone))

    def _ruled(
        self, window: Window, shape: Event, low: datetime, high: datetime
    ) -> Iterator[Occurrence]:
        for start in self._schedule.between(low, high):
            if start not in self._overridden and start not in self._periods:
                occurrence = _occurrence(self._master, shape, start, self._periods)
                if window.overlaps(occurrence.start, occurrence.end):
                    yield occurrence


def _stretches(master: Event, window: Window) -> Iterator[tuple[Event, datetime, datetime]]:
    """The master shapes the series up to its first onward override, and each of those in turn."""
    shapes = _shapes(master)
    cuts = [resolve(_begins(master, shape), window.zone) for shape in master.onward_overrides]
    for index, shape in enumerate(shapes):
        shift, length = _shift(master, shape), shape.end_utc - shape.start_utc
        # The clocks may change within the first occurrence, within this one, and over the shift.
        low = window.start - shift - length - 2 * _CLOCK_CHANGE
        high = window.end - shift + (_CLOCK_CHANGE if shape is not master else timedelta())
        yield (
            shape,
            max([low, *cuts[max(index - 1, 0) : index]]),
            min([high, *cuts[index : index + 1]]),
        )


def _shapes(master: Event) -> list[Event]:
    return [master, *master.onward_overrides]


def _begins(master: Event, onward: Event) -> Moment:
    return master.as_recurrence_id(onward.recurrence_id or onward.start_utc)


def _shift(master: Event, shape: Event) -> timedelta:
    if shape is master:
        return timedelta()
    zone = master.zone
    return wall_clock(shape.start_utc, zone) - wall_clock(_begins(master, shape), zone)


def _occurrence(
    master: Event, shape: Event, recurrence_id: Moment, periods: dict[Moment, Moment]
) -> Occurrence:
    start = recurrence_id
    if shape is not master:
        start = wall = wall_clock(start, master.zone) + _shift(master, shape)
        if is_day(shape.start_utc):
            start = wall.date()
        elif is_instant(shape.start_utc):
            start = resolve(wall, master.zone)
    end = periods.get(start) or shape.end_from(start)
    return Occurrence(shape, master, start, end, recurrence_id)


def _periods(master: Event) -> dict[Moment, Moment]:
    spend(len(master.rdates) // 10 + 3 * sum(bool(extra.end) for extra in master.rdates))
    in_form = master.as_recurrence_id
    ends = ((in_form(extra.start), in_form(extra.end)) for extra in master.rdates if extra.end)
    return {start: end for start, end in ends if end > start}


def _too_intricate(masters: dict[str, Event], costs: Counter[str]) -> InvalidInput:
    [(costliest, _)] = costs.most_common(1)
    return InvalidInput(
        "The repeats in these days take too long to work out. Choose fewer days, or simplify how "
        f"“{masters[costliest].title or 'an untitled event'}” repeats."
    )
