"""A meeting is all the events of one UID. This says what of it guests see, and what is private."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime
from hashlib import sha256
from typing import Any

from calendar_app.actions.whole_series import existing_event, put_event
from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.merging import assembled
from calendar_app.ical.storing import stored_bundle
from calendar_app.kept_lines.guests import (
    USER_PARAMETER,
    Attendee,
    with_attendees_edited,
    without_proposal,
)
from calendar_app.kept_lines.outdated import with_owners
from calendar_app.occurrences import last_end
from calendar_app.repositories import calendars, events
from calendar_app.series import plain_occurrence
from nexus_site.core.linkable import DERIVED_FIELDS
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import NotFound
from nexus_site.lib.markdown.links import WRITTEN_LINK, links_as_words
from nexus_site.lib.moments import Moment, format_moment, resolve

PRIVATE_LINK = "(private link)"

_WHEN = (
    *("start_utc", "end_utc", "start_tzid", "end_tzid", "skipped_start", "duration"),
    *("zone_definitions", "rrule", "count_ends_at", "rdates", "exdates"),
    *("recurrence_id", "is_this_and_future"),
)
_WHICH = ("id", "master_id", "uid", "sequence", "updated_at", "split_from_id", "moves")
DETAIL_LINES = {
    *("URL", "GEO", "EXRULE", "CONFERENCE", "X-GOOGLE-CONFERENCE"),
    *("X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK"),
}
# RFC 6638 (7.1 to 7.3) keeps these between a client and its server.
_UNSENT = ("SCHEDULE-AGENT", "SCHEDULE-STATUS", "SCHEDULE-FORCE-SEND", USER_PARAMETER)
# The values that are copied onto this have been checked already.
_BLANK = Event(calendar_id="", start_utc=date(2000, 1, 1), end_utc=date(2000, 1, 2))


def meeting_id(event: Event) -> str:
    return event.master_id or event.id


def find_meeting(viewer: Viewer, id_: str) -> Bundle:
    """Empty if it is gone. A guest of single occurrences has overrides with no master."""
    try:
        return stored_bundle(viewer, existing_event(viewer, id_))
    except NotFound:
        lone = (each for each in events.overrides_of(viewer, id_) if not each.is_attached)
        return as_meeting(each for each in lone if calendars.find(viewer, each.calendar_id))


def as_meeting(parts: Iterable[Event]) -> Bundle:
    ordered = sorted(parts, key=lambda each: each.id)
    master = next((each for each in ordered if not each.is_override), None)
    overrides = (it for it in ordered if it.is_override and (not master or master.lists(it)))
    return Bundle(ordered[0].uid if ordered else "", master, tuple(overrides))


def with_events(meeting: Bundle, changed: Iterable[Event]) -> Bundle:
    parts = {each.id: each for each in (*meeting.events, *changed)}
    master = next((each for each in parts.values() if not each.is_override), None)
    return assembled(meeting.uid, master, {id_: it for id_, it in parts.items() if it.is_override})


def store_meeting(work: Work, stored: Bundle, wanted: Bundle) -> bool:
    """False if there was nothing to change."""
    before = {each.id: each for each in stored.events}
    gone = before.keys() - {each.id for each in wanted.events}
    changed = [each for each in wanted.events if _differs(each, before.get(each.id))]
    for event in events.find_many(work, gone).values():
        work.delete(event)
    if wanted.master and stored.master and (gone or changed):
        # A page knows a whole series by its master's version.
        version = events.get(work, wanted.master.id).version
        work.save(wanted.master.model_copy(update={"version": version}), even_if_unchanged=True)
    for event in changed:
        if event.is_override or not stored.master:
            put_event(work, event)
    return bool(gone or changed)


def _differs(event: Event, stored: Event | None) -> bool:
    ignored = {*DERIVED_FIELDS, "version", "updated_at"}
    return stored is None or not ignored.issuperset(event.fields_differing_from(stored))


def organiser_id_of(meeting: Bundle) -> str | None:
    """Of a meeting that is organised from here, and not of a guest's copy."""
    ids = (each.organiser_id for each in meeting.events if not each.invited_as)
    return next(filter(None, ids), None)


def guests_of_meeting(meeting: Bundle) -> dict[str, Attendee]:
    """By address, as the first event that has them names them."""
    found: dict[str, Attendee] = {}
    for attendee in (each for event in meeting.events for each in event.attendees):
        found.setdefault(attendee.address, attendee)
    return found


def occurrence_in(meeting: Bundle, slot: Moment | None) -> Event | None:
    """The master for None, and otherwise an override, stored or not."""
    master = meeting.master
    if slot is None:
        return master
    if own := next((each for each in meeting.overrides if each.recurrence_id == slot), None):
        return own if not master or master.shows(own) else None
    if master and master.is_master and master.schedule().includes(slot):
        return plain_occurrence(master, slot)
    return None


def top_sequence(meeting: Bundle) -> int:
    return max((each.sequence for each in meeting.events), default=0)


def is_over(meeting: Bundle, now: datetime) -> bool:
    ends = (last_end(each) if each.is_master else each.end_utc for each in meeting.events)
    return all(end is not None and resolve(end, UTC) < now for end in ends)


def pattern_of(event: Event) -> str:
    """Its rule, whenever that ends."""
    return str(replace(event.rule, count=None, until=None)) if event.rule else ""


def times_mark(event: Event) -> str:
    """An answer holds for as long as this stays the same."""
    zone = event.start_tzid if event.is_recurring else ""
    times = f"{format_moment(event.start_utc)} {format_moment(event.end_utc)} {zone}"
    return sha256(f"{times} {pattern_of(event)}".encode()).hexdigest()[:16]


def content_for_guests(event: Event) -> tuple[object, ...]:
    """What is the organiser's to say, but for the guests and the occurrences that are left out."""
    zones = (event.start_tzid, event.end_tzid or event.start_tzid)
    when = (event.start_utc, event.end_utc, zones, event.rule, event.rdates)
    details = sorted(text for owner, text in with_owners(event.ical_lines) if owner in DETAIL_LINES)
    words = (event.title, _description(event).strip(), event.location)
    return (*when, event.is_this_and_future, event.status, *words, *details)


def as_guests_see(event: Event, address: str = "") -> Event:
    """Built anew from what may go out. Only the guest at that address sees their own proposal."""

    def sent(line: Property, attendee: Attendee) -> Property:
        is_plain = not attendee.proposal or attendee.address == address
        return (line if is_plain else without_proposal(line)).without(*_UNSENT)

    lines = []
    for owner, text in with_owners(event.ical_lines):
        if owner == "ORGANIZER" and (line := Property.parse(text)):
            lines.append(str(line.without(*_UNSENT)))
        elif owner == "ATTENDEE" or owner in DETAIL_LINES:
            lines.append(text)
    names = (*_WHICH, *_WHEN, "title", "location", "status", "is_private", "is_busy_all_day")
    fields: dict[str, Any] = {name: getattr(event, name) for name in names}
    fields |= {"description": _description(event), "ical_lines": with_attendees_edited(lines, sent)}
    return _BLANK.model_copy(update=fields)


def view_for(meeting: Bundle, address: str, *, with_cancelled: bool = True) -> Bundle:
    """Only the occurrences to which that guest is invited. The others are excluded."""

    def is_seen(event: Event) -> bool:
        is_on = with_cancelled or event.status is not EventStatus.CANCELLED
        return is_on and any(each.address == address for each in event.attendees)

    master = meeting.master
    if master and master.status is EventStatus.CANCELLED and not with_cancelled:
        return Bundle(meeting.uid)
    is_in_series = master and is_seen(master)
    seen = {
        each.id: as_guests_see(each, address)
        for each in meeting.overrides
        # An excluded one stays for the sake of the later occurrences that it shapes.
        if is_seen(each) and (is_in_series or not master or master.shows(each))
    }
    if not (master and is_in_series):
        return assembled(meeting.uid, None, seen)
    master = as_guests_see(master, address)
    if hidden := [each.recurrence_id for each in meeting.overrides if each.id not in seen]:
        master = master.changed(exdates=(*master.exdates, *hidden))
    return assembled(meeting.uid, master, seen)


def _description(event: Event) -> str:
    """A link names an item that guests cannot see. Words that were chosen to show for it stay."""

    def shown(link: re.Match[str]) -> str:
        return link["name"].partition("|")[2].strip() or PRIVATE_LINK

    return links_as_words(WRITTEN_LINK.sub(shown, event.description))
