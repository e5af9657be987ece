"""The iTIP messages (RFC 5546, 3.2) that take outside addresses from one state to the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.stamps import is_edited_here
from calendar_app.ical.write_event import write_event
from calendar_app.invitations.meeting import (
    as_guests_see,
    content_for_guests,
    guests_of_meeting,
    occurrence_in,
    view_for,
)
from calendar_app.kept_lines.guests import Attendee, address_of, without_proposal
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import moment_line
from nexus_site.lib.ical.writing import ZonesInUse, write_file

# Mail programs act on only the first event of a message. Past this, the whole series is sent.
_MOST_OCCURRENCES_TOLD_APART = 10
_OF_A_REPLY = {"UID", "SUMMARY", "DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "ORGANIZER"}


class ItipMessage(NamedTuple):
    method: str
    recipients: Sequence[Attendee]
    # The event or occurrence that it is about, as its recipients may see it.
    subject: Event
    calendar: bytes
    # For a REQUEST, that they have been invited to this before.
    is_update: bool = False


class _News(NamedTuple):
    method: str
    parts: Sequence[Event]
    # It gives the zone of a RECURRENCE-ID.
    master: Event | None
    is_update: bool = False


def is_outside(guest: Attendee) -> bool:
    """Whether mail from here is what reaches them."""
    return guest.is_scheduled and not guest.user_id and guest.address.startswith("mailto:")


def organisers_messages(
    before: Bundle, after: Bundle, sequence: int, now: datetime
) -> Iterator[ItipMessage]:
    """Guests who see the same share one message, so the work does not grow with their square."""
    guests = guests_of_meeting(before) | guests_of_meeting(after)
    lists = [{it.address for it in each.attendees} for each in (*before.events, *after.events)]
    alike: defaultdict[tuple[bool, ...], list[Attendee]] = defaultdict(list)
    for guest in filter(is_outside, guests.values()):
        alike[tuple(guest.address in each for each in lists)].append(guest)
    for group in alike.values():
        yield from messages_to(group, before, after, sequence, now)


def messages_to(
    group: Sequence[Attendee], before: Bundle, after: Bundle, sequence: int, now: datetime
) -> Iterator[ItipMessage]:
    """For guests who all see the same."""
    old, new = (view_for(it, group[0].address, with_cancelled=False) for it in (before, after))
    for method, parts, master, is_update in _news(old, new):
        zones = ZonesInUse()
        written = [_component(each, zones, master, now) for each in parts]
        for part, component in zip(parts, written, strict=True) if method == "CANCEL" else ():
            left = occurrence_in(after, part.recurrence_id)
            is_on = left is not None and left.status is not EventStatus.CANCELLED
            _cancel(component, sequence, group if is_on else None)
        yield ItipMessage(method, group, parts[0], _file(method, written, zones), is_update)


def _news(old: Bundle, new: Bundle) -> Iterator[_News]:
    if old.master and not new.master:
        yield _News("CANCEL", [old.master], old.master)
        old = Bundle(old.uid)
    if new.master and not _is_same_series(old, new):
        yield _News("REQUEST", new.events, new.master, is_update=bool(old.events))
        return
    single = list(_news_of_occurrences(old, new))
    if new.master and len(single) > _MOST_OCCURRENCES_TOLD_APART:
        yield _News("REQUEST", new.events, new.master, is_update=True)
    else:
        yield from single


def _is_same_series(old: Bundle, new: Bundle) -> bool:
    """Whether messages about single occurrences can say all that has changed."""
    if not (old.master and new.master):
        return False
    if content_for_guests(old.master) != content_for_guests(new.master):
        return False
    was_out, is_out = set(old.master.exdates), set(new.master.exdates)
    overridden = {each.recurrence_id for each in new.overrides}
    # An exclusion can also be a whole day, which names no occurrence.
    if was_out - is_out - overridden or not all(occurrence_in(old, it) for it in is_out - was_out):
        return False
    return not any(
        (plain := occurrence_in(new, each.recurrence_id))
        and content_for_guests(plain) != content_for_guests(each)
        for each in old.overrides
        if each.recurrence_id not in overridden
    )


def _news_of_occurrences(old: Bundle, new: Bundle) -> Iterator[_News]:
    slots = [each.recurrence_id for each in (*old.overrides, *new.overrides)]
    if old.master and new.master:
        slots += sorted(set(new.master.exdates) - set(old.master.exdates), key=str)
    for slot in dict.fromkeys(slots):
        was, now = occurrence_in(old, slot), occurrence_in(new, slot)
        if was and not now:
            yield _News("CANCEL", [was], old.master)
        elif now and not (was and content_for_guests(was) == content_for_guests(now)):
            yield _News("REQUEST", [now], new.master, is_update=bool(was))


def _cancel(component: Component, sequence: int, removed: Sequence[Attendee] | None) -> None:
    """One that only takes guests off names just them, and has no STATUS (3.2.5)."""
    addresses = {each.address for each in removed or ()}
    component.properties = [
        *(
            line
            for line in component.properties
            if line.name not in ("SEQUENCE", "STATUS")
            and not (removed and line.name == "ATTENDEE" and address_of(line) not in addresses)
        ),
        Property("SEQUENCE", str(sequence)),
        *([] if removed else [Property("STATUS", "CANCELLED")]),
    ]


def exchange_message(
    method: str,
    event: Event,
    master: Event | None,
    guest: Attendee,
    sequence: int,
    now: datetime,
    along: Iterable[tuple[Event, int]] = (),
) -> ItipMessage:
    """A REPLY or a COUNTER from that guest, or a DECLINECOUNTER to them. None raises SEQUENCE.

    `along` are the changed occurrences that get their series' answer, each with its SEQUENCE.
    """
    to_tell = as_guests_see if method == "DECLINECOUNTER" else _without_guests_words
    subject, zones = to_tell(event), ZonesInUse()
    proposal = guest.proposal if method == "COUNTER" else None
    if proposal:
        times = {"start_utc": proposal.start_utc, "end_utc": proposal.end_utc}
        subject = subject.changed(**times, duration=None, skipped_start=None)
    comment, components = proposal.comment if proposal else "", []
    for part, number in ((subject, sequence), *((to_tell(it), own) for it, own in along)):
        component = _component(part, zones, master, now)
        kept = (
            line
            for line in component.properties
            if line.name in _OF_A_REPLY or (proposal and line.name in ("RRULE", "LOCATION"))
        )
        component.properties = [
            *kept,
            without_proposal(guest.line()).without("RSVP", "SCHEDULE-AGENT"),
            Property("SEQUENCE", str(number)),
            moment_line("DTSTAMP", now),
            *([Property.of_text("COMMENT", comment)] if comment else []),
        ]
        components.append(component)
    recipient = guest if method == "DECLINECOUNTER" else event.organiser
    assert recipient is not None
    return ItipMessage(method, [recipient], subject, _file(method, components, zones))


def _without_guests_words(event: Event) -> Event:
    """A guest can rename an invitation from outside, and its organiser must not read that."""
    seen = as_guests_see(event)
    if event.source_id or not is_edited_here(event):
        return seen
    return seen.changed(title="Your invitation", location="", description="")


def _component(event: Event, zones: ZonesInUse, master: Event | None, now: datetime) -> Component:
    component = write_event(event, zones, master)
    stamps = ("SEQUENCE", "DTSTAMP", "LAST-MODIFIED")
    component.properties = [
        *(without_proposal(line) for line in component.properties if line.name not in stamps),
        Property("SEQUENCE", str(event.sequence)),
        moment_line("DTSTAMP", now),
    ]
    if not component.first("SUMMARY"):
        component.properties.append(Property("SUMMARY", ""))
    return component


def _file(method: str, components: Iterable[Component], zones: ZonesInUse) -> bytes:
    return b"".join(write_file(components, zones, [Property("METHOD", method)]))
