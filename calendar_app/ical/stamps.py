"""What SEQUENCE, LAST-MODIFIED and DTSTAMP say about which version of an event is the later."""

import re
from collections.abc import Iterator

from calendar_app.event import Event
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import moment_line

STAMP_NAMES = ("SEQUENCE", "LAST-MODIFIED", "DTSTAMP")


def read_sequence(component: Component) -> int:
    digits = re.fullmatch(r"\+?([0-9]{1,18})", component.text("SEQUENCE").strip())
    return int(digits[1]) if digits else 0


def rank(event: Event) -> tuple[int, str, str]:
    """Orders the versions of an event that one file holds."""
    return event.sequence, stamp(event, "LAST-MODIFIED"), stamp(event, "DTSTAMP")


def is_older(event: Event, other: Event) -> bool:
    if event.sequence != other.sequence:
        return event.sequence < other.sequence
    return "" < stamp(event, "LAST-MODIFIED") < stamp(other, "LAST-MODIFIED")


def stamp(event: Event, name: str) -> str:
    """The digits of a stamp that came in with the event, which sort as the times do."""
    return stamp_in(_kept(event), name)


def stamp_in(component: Component, name: str) -> str:
    return re.sub(r"\D", "", component.text(name))


def is_edited_here(event: Event) -> bool:
    """Every edit raises the sequence above the one that came in."""
    return event.sequence != read_sequence(_kept(event))


def stamp_lines(event: Event, kept: Component) -> Iterator[Property]:
    """The file's own stamps hold until the event is edited."""
    is_edited = event.sequence != read_sequence(kept)
    if is_edited:
        yield Property("SEQUENCE", str(event.sequence))
        yield moment_line("LAST-MODIFIED", event.updated_at)
    else:
        yield from (line for line in kept.properties if line.name in STAMP_NAMES)
    if is_edited or not kept.first("DTSTAMP"):
        yield moment_line("DTSTAMP", event.updated_at)


def _kept(event: Event) -> Component:
    return Component.parse("VEVENT", event.ical_lines)
