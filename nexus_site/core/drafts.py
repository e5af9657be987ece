"""An item that is yet to be made, in terms that every kind understands. See `PlainEnglish`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta, tzinfo
from typing import Any, NamedTuple

from nexus_site.core.reference import Target
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import Moment, is_day, resolve


@dataclass(frozen=True)
class Draft:
    """Each kind takes what it can hold. A time with no offset is on the user's clock."""

    title: str
    # Markdown: a description, or a note's body.
    text: str = ""
    # When an event or a task starts, or a reminder fires. A date is a whole day.
    start: Moment | None = None
    # Exclusive.
    end: Moment | None = None
    # A task's effort, or the length of an event that has no `end`.
    minutes: int | None = None
    due: Moment | None = None
    # The text of an RRULE.
    rule: str | None = None
    repeats_from_completion: bool = False
    # From 1, the most urgent, to 5.
    priority: int | None = None
    tags: frozenset[str] = frozenset()
    links: tuple[Target, ...] = ()
    # The note whose checklist line a task is made from.
    origin: Target | None = None
    # Set on the item by whoever asks for it, so a kind need not look.
    space_id: str | None = None
    # The member who is to do a task.
    assignee_id: str | None = None
    # Those who are to be invited, each as `@name` or an e-mail address.
    guests: tuple[str, ...] = ()
    # One of the kind's `destinations`, such as a task's project.
    destination: "Destination | None" = None
    is_someday: bool = False
    # The zones in which the times were said, if those are not the user's.
    tzid: str | None = None
    end_tzid: str | None = None
    # The days that a series leaves out.
    skipped_days: tuple[date, ...] = ()
    # Minutes before the start. None leaves it to the user's default.
    alarms: frozenset[int] | None = None
    place: str = ""
    # What only one kind understands, as the readers of its wording named it.
    extras: Mapping[str, Any] = field(default_factory=dict)

    def ending(self, zone: tzinfo) -> Moment | None:
        """Minutes are elapsed time, whatever the clocks do meanwhile."""
        if self.end or not (self.start and self.minutes) or is_day(self.start):
            return self.end
        return resolve(self.start, zone) + timedelta(minutes=self.minutes)


class Destination(NamedTuple):
    """What a new item is put in, such as a calendar."""

    name: str
    color: Color
    id: str = ""
    # What comes before its name in a phrase.
    mark: str = "+"
    shared_space_id: str | None = None


def fixed(moment: Moment | None, zone: tzinfo) -> Moment | None:
    """A draft's time as an instant, so that it is not stored as floating. A day stays a day."""
    return moment if moment is None or is_day(moment) else resolve(moment, zone)
