"""The properties of a VEVENT that each map to one field, and its alarms as minutes."""

import hashlib
from collections.abc import Iterator

from calendar_app.event import MAX_ALARM_MINUTES, MAX_ALARMS, Event, EventStatus
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property, escaped
from nexus_site.lib.fields import MAX_TITLE_LENGTH, plain_text
from nexus_site.lib.ical.alarms import is_snooze, rings_once, trigger_minutes
from nexus_site.lib.ical.descriptions import EVENT_DESCRIPTION
from nexus_site.lib.ical.facets import (
    Facet,
    color_facet,
    keyword_facet,
    one_line_facet,
    tags_facet,
)
from nexus_site.lib.ical.times import Length, length_text

MAX_PLAIN_UID_LENGTH = 500
MAX_LOCATION_LENGTH = 2000

_STATUSES = {"TENTATIVE": EventStatus.TENTATIVE, "CANCELLED": EventStatus.CANCELLED}


def read_uid(lines: list[Property]) -> str:
    uid = plain_text(lines[0].text).strip()
    return uid if len(uid) <= MAX_PLAIN_UID_LENGTH else hashlib.sha256(uid.encode()).hexdigest()


def reminder_minutes(children: list[Component], event: Event) -> frozenset[int]:
    found = {_minutes_before(child, event) for child in children}
    return frozenset(sorted(minutes for minutes in found if minutes is not None)[:MAX_ALARMS])


def with_current_alarms(children: list[Component], event: Event) -> Iterator[Component]:
    """The kept components, less the alarms that the user removed, plus those that they added."""
    if not (children or event.reminder_minutes):
        return
    imported = reminder_minutes(children, event)
    removed = imported - event.reminder_minutes
    yield from (child for child in children if _minutes_before(child, event) not in removed)
    # Format 1 took a snooze for one of the event's alarms.
    snoozed = {_trigger_minutes(child, event) for child in children if is_snooze(child)}
    for minutes in sorted(event.reminder_minutes - imported - snoozed):
        lines = [
            Property("ACTION", "DISPLAY"),
            Property.of_text("DESCRIPTION", event.title or "Reminder"),
            Property("TRIGGER", length_text(Length(0, -60 * minutes))),
        ]
        yield Component("VALARM", lines)


def _minutes_before(alarm: Component, event: Event) -> int | None:
    return None if rings_once(alarm, event.is_recurring) else _trigger_minutes(alarm, event)


def _trigger_minutes(alarm: Component, event: Event) -> int | None:
    minutes = trigger_minutes(alarm, event.start_utc, event.end_utc)
    return minutes if minutes is not None and abs(minutes) <= MAX_ALARM_MINUTES else None


DESCRIPTION = EVENT_DESCRIPTION
FACETS = (
    Facet("uid", "UID", read_uid, escaped),
    one_line_facet("title", "SUMMARY", MAX_TITLE_LENGTH),
    DESCRIPTION,
    one_line_facet("location", "LOCATION", MAX_LOCATION_LENGTH),
    keyword_facet("status", "STATUS", _STATUSES, EventStatus.CONFIRMED),
    keyword_facet("is_transparent", "TRANSP", {"TRANSPARENT": True}, False),
    color_facet("color"),
    tags_facet("tags"),
)
