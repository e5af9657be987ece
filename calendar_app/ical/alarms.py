"""VALARMs as minutes before the start. The alarms themselves are kept as they came."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, timedelta

from calendar_app.event import MAX_ALARM_MINUTES, MAX_ALARMS, Event
from nexus_site.core.ical.alarms import is_snooze
from nexus_site.core.ical.components import Component
from nexus_site.core.ical.lines import Property
from nexus_site.core.ical.times import Length, length_text, read_length, read_moment
from nexus_site.core.moments import Moment, is_instant, resolve


def reminder_minutes(children: list[Component], start: Moment, end: Moment) -> frozenset[int]:
    found = {_minutes_before(child, start, end) for child in children}
    return frozenset(sorted(minutes for minutes in found if minutes is not None)[:MAX_ALARMS])


def with_current_alarms(children: list[Component], event: Event) -> Iterator[Component]:
    """The kept components, less the alarms that the user removed, plus those that they added."""
    start, end = event.start_utc, event.end_utc
    imported = reminder_minutes(children, start, end)
    removed = imported - event.reminder_minutes
    yield from (child for child in children if _minutes_before(child, start, end) not in removed)
    # Format 1 took a snooze for one of the event's alarms.
    snoozed = {_trigger_minutes(child, start, end) for child in children if is_snooze(child)}
    for minutes in sorted(event.reminder_minutes - imported - snoozed):
        lines = [
            Property("ACTION", "DISPLAY"),
            Property.of_text("DESCRIPTION", event.title or "Reminder"),
            Property("TRIGGER", length_text(Length(0, -60 * minutes))),
        ]
        yield Component("VALARM", lines)


def _minutes_before(alarm: Component, start: Moment, end: Moment) -> int | None:
    return None if is_snooze(alarm) else _trigger_minutes(alarm, start, end)


def _trigger_minutes(alarm: Component, start: Moment, end: Moment) -> int | None:
    trigger = alarm.first("TRIGGER")
    # Apple writes ACTION:NONE to say that an event has no default alarm.
    if alarm.name != "VALARM" or not trigger or alarm.text("ACTION").strip().upper() == "NONE":
        return None
    delay = _delay(trigger, start, end)
    minutes = None if delay is None else -delay // timedelta(minutes=1)
    return minutes if minutes is not None and abs(minutes) <= MAX_ALARM_MINUTES else None


def _delay(trigger: Property, start: Moment, end: Moment) -> timedelta | None:
    with suppress(ValueError):
        delay = timedelta(*read_length(trigger.value))
        length = resolve(end, UTC) - resolve(start, UTC)
        return delay + length if trigger.parameter("RELATED").upper() == "END" else delay
    with suppress(ValueError):
        if is_instant(start) and is_instant(moment := read_moment(trigger.value)):
            return resolve(moment, UTC) - resolve(start, UTC)
    return None
