"""What the alarms of events and of to-dos have in common."""

from contextlib import suppress
from datetime import UTC, timedelta

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import moment_text, read_length, read_moment
from nexus_site.lib.moments import Moment, is_instant, resolve

# Apple gives this trigger to an alarm that no time sets off, such as one for a place.
_NO_TIME = "19760401T005545Z"


def is_snooze(alarm: Component) -> bool:
    """One that puts another alarm off, once (RFC 9074, section 7). Its drafts had no RELTYPE."""
    kinds = (line.parameter("RELTYPE").upper() for line in alarm.every("RELATED-TO"))
    return alarm.name == "VALARM" and any(kind in ("SNOOZE", "") for kind in kinds)


def fixed_time(alarm: Component) -> Moment | None:
    trigger = alarm.first("TRIGGER")
    with suppress(ValueError):
        return read_moment(trigger.value) if trigger and trigger.token != _NO_TIME else None
    return None


def rings_once(alarm: Component, is_recurring: bool) -> bool:
    """Whether it is not for every occurrence, as one at a fixed time is not (RFC 5545, 3.8.6.3)."""
    return is_snooze(alarm) or (is_recurring and fixed_time(alarm) is not None)


def trigger_minutes(alarm: Component, start: Moment, end: Moment) -> int | None:
    """How long before the start it rings."""
    trigger = alarm.first("TRIGGER")
    # Apple writes ACTION:NONE to say that an event has no default alarm.
    if alarm.name != "VALARM" or not trigger or alarm.text("ACTION").strip().upper() == "NONE":
        return None
    delay = _delay(trigger, start, end)
    return None if delay is None else -delay // timedelta(minutes=1)


def set_time(alarm: Component, moment: Moment) -> None:
    alarm.properties = [
        line._replace(value=moment_text(moment)) if line.name == "TRIGGER" else line
        for line in alarm.properties
        if line.name != "ACKNOWLEDGED"
    ]


def _delay(trigger: Property, start: Moment, end: Moment) -> timedelta | None:
    with suppress(ValueError):
        delay = timedelta(*read_length(trigger.value))
        length = resolve(end, UTC) - resolve(start, UTC)
        return delay + length if trigger.parameter("RELATED").upper() == "END" else delay
    with suppress(ValueError):
        if is_instant(start) and is_instant(moment := read_moment(trigger.value)):
            return resolve(moment, UTC) - resolve(start, UTC)
    return None
