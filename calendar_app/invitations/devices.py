"""What a phone's upload asks of the scheduler (RFC 6638), and when it is only an old calendar."""

from datetime import timedelta
from hashlib import sha256

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.stamps import stamp
from calendar_app.invitations.addresses import addresses_of, as_attendee, claimed_addresses_of
from calendar_app.invitations.meeting import guests_of_meeting, is_over, with_events
from calendar_app.kept_lines.guests import (
    Attendance,
    Attendee,
    address_of,
    with_attendees_edited,
)
from calendar_app.kept_lines.outdated import with_owners
from nexus_site.core.work import Work
from nexus_site.lib.content_lines.lines import Property
from nexus_site.store import Key, Put

FORCE_SEND = "SCHEDULE-FORCE-SEND"
# A phone can be out of reach for a weekend before it uploads what its user has done.
RECENT = timedelta(days=3)
_WITHDRAWN = "WITHDRAWN"
_FORCED_METHODS = {"ATTENDEE": "REQUEST", "ORGANIZER": "REPLY"}


def invites(work: Work, before: Bundle, after: Bundle, *, is_forced: bool = False) -> bool:
    """Whether an upload makes a meeting of an event that has told nobody so far."""
    organiser = after.events[0].organiser if after.events else None
    if not organiser or is_over(after, work.now):
        return False
    own = claimed_addresses_of(work)
    if organiser.address not in own:
        return False
    if is_forced:
        return True
    if not guests_of_meeting(after).keys() - guests_of_meeting(before).keys():
        return False
    # An address of this server was never invited from anywhere else.
    others = (it for it in guests_of_meeting(after).values() if it.address not in own)
    outside = (each for each in others if each.is_scheduled and each.username is None)
    is_answered = any(each.status is not Attendance.NEEDS_ACTION for each in outside)
    is_old = not before.events and (is_answered or was_written_long_ago(work, after))
    return not is_old or _was_withdrawn(work, after)


def was_written_long_ago(work: Work, meeting: Bundle) -> bool:
    """DTSTAMP says nothing, since an export renews it."""
    last = max(stamp(it, "LAST-MODIFIED") or stamp(it, "CREATED") for it in meeting.events)
    return "" < last < f"{work.now - RECENT:%Y%m%d%H%M%S}"


def note_withdrawal(work: Work, meeting: Bundle) -> None:
    """A phone moves a meeting by deleting and uploading it, and its guests must get it back."""
    key, expiry = _withdrawal_key(work, meeting), int((work.now + RECENT).timestamp())
    work.personal.write(Put(key.attributes() | {"entityType": _WITHDRAWN, "ttl": expiry}))


def _was_withdrawn(work: Work, meeting: Bundle) -> bool:
    rows = work.personal.fetch([_withdrawal_key(work, meeting)]).values()
    return any(row["ttl"] > work.now.timestamp() for row in rows)


def _withdrawal_key(work: Work, meeting: Bundle) -> Key:
    digest = sha256(meeting.uid.encode(errors="replace")).hexdigest()[:32]
    return work.personal.key(f"{_WITHDRAWN}#{digest}")


def with_proven_address(work: Work, meeting: Bundle) -> Bundle:
    """An organiser who attends under an unverified address must not be mailed as a guest."""
    unproven = claimed_addresses_of(work) - addresses_of(work)
    if unproven.isdisjoint(guests_of_meeting(meeting)):
        return meeting
    me = as_attendee(work)

    def proven(line: Property, guest: Attendee) -> Property:
        if guest.address not in unproven:
            return line
        return line._replace(value=me.address).with_parameter("CN", me.name)

    edited = ((each, with_attendees_edited(each.ical_lines, proven)) for each in meeting.events)
    return with_events(meeting, (each.changed(ical_lines=lines) for each, lines in edited))


def forced_addresses(meeting: Bundle) -> set[str]:
    """The attendees who are to be asked again, or the organiser who is to be answered again."""
    lines = (_forcing(*pair) for each in meeting.events for pair in with_owners(each.ical_lines))
    return {
        address_of(line)
        for line in lines
        if line and line.parameter(FORCE_SEND).upper() == _FORCED_METHODS[line.name]
    }


def without_forcing(meeting: Bundle) -> Bundle:
    """The parameter is never stored (7.2)."""

    def plain(event: Event) -> tuple[str, ...]:
        lines = ((text, _forcing(owner, text)) for owner, text in with_owners(event.ical_lines))
        return tuple(str(line.without(FORCE_SEND)) if line else text for text, line in lines)

    edited = ((each, plain(each)) for each in meeting.events)
    changed = [each.changed(ical_lines=lines) for each, lines in edited if lines != each.ical_lines]
    return with_events(meeting, changed) if changed else meeting


def _forcing(owner: str, text: str) -> Property | None:
    return Property.parse(text) if owner in _FORCED_METHODS and FORCE_SEND in text.upper() else None
