"""When an event's alarms ring. A master gives those of its occurrences that have no override."""

import heapq
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import takewhile
from typing import NamedTuple

from calendar_app.event import MAX_ALARMS, Event, EventStatus
from calendar_app.occurrences import original_occurrence
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.alarms import fixed_time, is_snooze, trigger_minutes
from nexus_site.lib.moments import LAST_YEAR, Moment, is_instant, resolve, wall_clock
from nexus_site.lib.recurrence import Frequency
from nexus_site.lib.recurrence.budget import limited_work

# No timer can be stored for later.
_LAST_INSTANT = datetime(LAST_YEAR, 12, 31, tzinfo=UTC)
# The most by which a change of the clocks sets wall-clock and elapsed time apart.
_CLOCK_CHANGE = timedelta(hours=2)


class Alarm(NamedTuple):
    at: datetime
    minutes: int
    start: Moment
    recurrence_id: Moment | None


class _Stretch(NamedTuple):
    """The original starts that take their details from the master, or from one onward override."""

    shape: Event
    begins: datetime | None
    ends: datetime | None


def next_alarm(event: Event, after: datetime, zone: tzinfo) -> Alarm | None:
    """A rule too intricate to work out has none, rather than stop its event being saved."""
    with suppress(InvalidInput), limited_work():
        return next(_alarms_from(event, after + timedelta.resolution, zone), None)
    return None


def latest_alarm(event: Event, low: datetime, high: datetime, zone: tzinfo) -> Alarm | None:
    """The last from `low` to `high`, both included. Of two at once, that for the sooner start."""
    # Looking back in growing steps spares a walk through years of missed repeats.
    reach = timedelta(hours=1)
    with suppress(InvalidInput), limited_work():
        while True:
            since = high - min(reach, high - low)
            rung = takewhile(lambda alarm: alarm.at <= high, _alarms_from(event, since, zone))
            last = deque(rung, maxlen=1)
            if last or since == low:
                return last[0] if last else None
            reach *= 8
    return None


def ringing_order(alarm: Alarm) -> tuple[datetime, int]:
    return alarm.at, -alarm.minutes


def slot_for(master: Event, rings_at: Moment) -> Moment | None:
    """The occurrence that an alarm at a fixed time is for: the first that is not over by then."""
    length = master.end_utc - master.start_utc
    return master.schedule().first_from(resolve(rings_at, master.zone) - length)


def _fixed(event: Event) -> list[Alarm]:
    """Those of a timed series. A single event has its own among its `reminder_minutes`."""
    if not event.is_recurring or event.status is EventStatus.CANCELLED:
        return []
    found = []
    for alarm in Component.parse("VEVENT", event.ical_lines).children[:MAX_ALARMS]:
        at = None if is_snooze(alarm) else fixed_time(alarm)
        if at and (slot := event.recurrence_id or slot_for(event, at)):
            start = original_occurrence(event, slot).start if event.is_master else event.start_utc
            if (minutes := trigger_minutes(alarm, start, start)) is not None:
                found.append(_alarm(start, slot, minutes, UTC))
    return sorted(found, key=ringing_order)


def _alarms_from(event: Event, low: datetime, zone: tzinfo) -> Iterator[Alarm]:
    streams = [
        _repeated(event, stretch, minutes, low, zone)
        if event.is_master
        else iter([_alarm(event.start_utc, event.recurrence_id, minutes, zone)])
        for stretch in _stretches(event, zone)
        if stretch.shape.status is not EventStatus.CANCELLED
        for minutes in stretch.shape.reminder_minutes
    ]
    in_order = heapq.merge(*streams, _fixed(event), key=ringing_order)
    return (alarm for alarm in in_order if low <= alarm.at < _LAST_INSTANT)


def _stretches(event: Event, zone: tzinfo) -> Iterator[_Stretch]:
    onward = event.onward_overrides
    slots = (event.as_recurrence_id(each.recurrence_id or each.start_utc) for each in onward)
    cuts = [resolve(slot, zone) for slot in slots]
    return map(_Stretch, (event, *onward), (None, *cuts), (*cuts, None))


def _repeated(
    master: Event, stretch: _Stretch, minutes: int, low: datetime, zone: tzinfo
) -> Iterator[Alarm]:
    """One alarm of each occurrence, from about `low` on. Never oftener than once a minute."""
    if (rule := master.rule) and (rule.frequency is Frequency.SECONDLY or len(rule.seconds) > 1):
        return
    earliest = low + timedelta(minutes=minutes)
    if stretch.begins:
        shift = resolve(stretch.shape.start_utc, zone) - stretch.begins
        earliest = max(earliest - shift - _CLOCK_CHANGE, stretch.begins)
    elif not is_instant(master.start_utc):
        earliest -= _CLOCK_CHANGE
    overridden = set(master.overridden)
    for slot in master.schedule(zone).onwards(min(earliest, _LAST_INSTANT)):
        if stretch.ends and resolve(slot, zone) >= stretch.ends:
            return
        if slot not in overridden:
            yield _alarm(original_occurrence(master, slot).start, slot, minutes, zone)


def _alarm(start: Moment, recurrence_id: Moment | None, minutes: int, zone: tzinfo) -> Alarm:
    """All-day and floating events count back on the user's clock, so 09:00 stays 09:00."""
    begins = resolve(start, zone) if is_instant(start) else wall_clock(start, zone)
    return Alarm(resolve(begins - timedelta(minutes=minutes), zone), minutes, start, recurrence_id)
