"""Whether a message is news. Edits made here raise an event's sequence, and must not count."""

from typing import NamedTuple, Self

from calendar_app.event import Event
from calendar_app.ical.stamps import read_sequence, stamp_in
from nexus_site.lib.content_lines.components import Component


class Version(NamedTuple):
    """What the organiser last said, as RFC 5546 (2.1.5) orders it."""

    sequence: int
    stamp: str

    @classmethod
    def of_message(cls, component: Component) -> Self:
        return cls(read_sequence(component), stamp_in(component, "DTSTAMP"))

    @classmethod
    def of(cls, event: Event) -> Self:
        if not event.ical_lines:  # It was made here, so its own sequence is the organiser's.
            return cls(event.sequence, "")
        return cls.of_message(Component.parse("VEVENT", event.ical_lines))

    def is_before(self, other: Self) -> bool:
        if self.sequence != other.sequence:
            return self.sequence < other.sequence
        return "" < self.stamp < other.stamp
