"""The occurrences of events in a range of days. They are computed, never stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from heapq import merge
from itertools import starmap
from typing import NamedTuple

from calendar_app.event import Event
from nexus_site.core.entry import MAX_ENTRIES, days_taken
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import (
    DAY,
    Moment,
    Window,
    is_day,
    is_instant,
    resolve,
    wall_clock,
)
from nexus_site.lib.recurrence.budget import limited_work, spend

# The most by which a change of the clocks sets wall-clock and elapsed time apart.
_CLOCK_CHANGE = timedelta(hours=2)


class Occurrence(NamedTuple):
    # What gives the title and other details, and what it is an occurrence of.
    event: Event
    series: Event
    start: Moment
    end: Moment
    recurrence_id: Moment | None


def occurrences_in(events: Sequence[Event], window: Window) -> list[Occurrence]:
    """All of them or a refusal, in no order. Any attached override's master must be given too."""
    masters = {event.id: event for event in events if event.is_master}
    found = list(stored_occurrences(events, window))
    room = MAX_ENTRIES - len(found)
    costs: Counter[str] = Counter()

    def too_much_work() -> InvalidInput:
        costs[master.id] = budget.spent - costs.total()
        return _too_intricate(masters, costs)

    with limited_work(too_much_work) as budget:
        for master in masters.values():
            spent_before = budget.spent
            for occurrence in repeats_of(master, window):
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


def stored_occurrences(events: Sequence[Event], window: Window) -> Iterator[Occurrence]:
    """Single events and overrides. Any attached override's master must be among the events."""
    masters = {event.id: event for event in events if event.is_master}
    for event in events:
        if event.is_master or not window.overlaps(event.start_utc, event.end_utc):
            continue
        master = masters.get(event.master_id or "")
        if master.shows(event) if master else not event.is_attached:
            yield Occurrence(
                event, master or event, event.start_utc, event.end_utc, event.recurrence_id
            )


def repeats_of(master: Event, window: Window) -> Iterator[Occurrence]:
    """By start, without the overridden ones."""
    schedule, periods = master.schedule(window.zone), _periods(master) if master.rdates else {}
    overridden = set(master.overridden)
    left_out = {*overridden, *periods}

    def ruled(shape: Event, low: datetime, high: datetime) -> Iterator[Occurrence]:
        for start in schedule.between(low, high):
            if start not in left_out:
                occurrence = _occurrence(master, shape, start, periods)
                if window.overlaps(occurrence.start, occurrence.end):
                    yield occurrence

    if not (periods or master.onward_overrides):
        return ruled(*next(_stretches(master, window)))
    listed = (
        Occurrence(master, master, start, end, start)
        for start, end in sorted(periods.items())
        if start not in overridden and window.overlaps(start, end) and schedule.includes(start)
    )
    runs = starmap(ruled, _stretches(master, window))
    return merge(listed, *runs, key=lambda occurrence: resolve(occurrence.start, window.zone))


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
