"""What the alarms of events and of to-dos have in common."""

from contextlib import suppress

from nexus_site.core.ical.components import Component
from nexus_site.core.ical.times import moment_text, read_moment
from nexus_site.core.moments import Moment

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


def set_time(alarm: Component, moment: Moment) -> None:
    alarm.properties = [
        line._replace(value=moment_text(moment)) if line.name == "TRIGGER" else line
        for line in alarm.properties
        if line.name != "ACKNOWLEDGED"
    ]
