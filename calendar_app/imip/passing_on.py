"""What a user can hand over themselves when Nexus cannot mail it: links and files."""

from collections.abc import Iterator
from typing import NamedTuple

from calendar_app.booking.confirmations import booking_mail
from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.imip.booking_file import for_booking_guest
from calendar_app.imip.links import AnswerLink
from calendar_app.imip.senders import organiser_email, with_sender
from calendar_app.imip.sending import NO_MAIL_SERVER, UNVERIFIED
from calendar_app.invitations.answering import own_address_in
from calendar_app.invitations.meeting import (
    meeting_id,
    organiser_id_of,
    top_sequence,
)
from calendar_app.invitations.messages import exchange_message, is_outside, organisers_messages
from calendar_app.invitations.updates import Version
from calendar_app.kept_lines.guests import Attendance, Attendee, attendee_at
from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.lib import mail
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import format_moment


class GuestsLink(NamedTuple):
    guest: Attendee
    path: str
    # The event, or the one occurrence, to which they are invited.
    event: Event


def why_unmailed(viewer: Viewer, event: Event) -> str:
    """Empty if mail goes out, or if this user has nobody outside to tell."""
    if event.organiser_id == viewer.user_id and not event.invited_as:
        is_stuck = not mail.is_configured() and any(map(is_outside, event.attendees))
        return f"{NO_MAIL_SERVER} Pass the invitation on yourself." if is_stuck else ""
    if not (address := _outside_invitee(viewer, event)):
        return ""
    if not mail.is_configured():
        return f"{NO_MAIL_SERVER} Pass your answer on yourself."
    own = users.get(viewer.user_id).verified_email.lower()
    return "" if address == f"mailto:{own}" else UNVERIFIED


def _outside_invitee(viewer: Viewer, event: Event) -> str | None:
    is_from_outside = not event.organiser_id and event.organiser and is_outside(event.organiser)
    return own_address_in(viewer, event) if is_from_outside else None


def guests_links(viewer: Viewer, meeting: Bundle) -> Iterator[GuestsLink]:
    """Only for the organiser, since a link answers for its guest."""
    if organiser_id_of(meeting) != viewer.user_id:
        return
    linked, sequence = set[str](), top_sequence(meeting)
    for event in meeting.events:
        slot = format_moment(event.recurrence_id) if event.recurrence_id else None
        for guest in (it for it in event.attendees if is_outside(it) and it.address not in linked):
            email = guest.email or ""
            link = AnswerLink(viewer.user_id, meeting_id(event), email, slot, sequence)
            yield GuestsLink(guest, (booking_mail(viewer, event.uid, email) or link).path, event)
            linked |= set() if slot else {guest.address}


def invitation_file(viewer: Viewer, meeting: Bundle, part_id: str, email: str) -> bytes:
    """What that guest would be mailed if they were invited now."""
    address, organiser = f"mailto:{email.lower()}", meeting.events[0].organiser
    files = (
        message.calendar
        for message in organisers_messages(Bundle(""), meeting, top_sequence(meeting), viewer.now)
        if message.subject.id == part_id and any(it.address == address for it in message.recipients)
    )
    is_own = organiser_id_of(meeting) == viewer.user_id
    if not (is_own and organiser and (calendar := next(files, None))):
        raise InvalidInput("That address has no open invitation from you to this event.")
    user = users.get(viewer.user_id)
    sender = organiser_email(viewer, user, meeting_id(meeting.events[0]))
    # The user sends this themselves, and with no mail server the site has no address.
    sender = sender if mail.is_configured() else user.email or sender
    if booking := booking_mail(viewer, meeting.uid, email):
        calendar = for_booking_guest(calendar, booking, email, user.name)
    return with_sender(calendar, organiser.address, sender)


def own_answers(viewer: Viewer, meeting: Bundle) -> list[tuple[Event, Attendee]]:
    """To an outside organiser: for the series, and for each occurrence that differs from it."""
    address = _outside_invitee(viewer, meeting.events[0]) or ""
    found = [(it, me) for it in meeting.events if (me := attendee_at(it.ical_lines, address))]
    usual = next((me.answer for it, me in found if not it.is_override), None)
    return [
        (event, me)
        for event, me in found
        if me.status is not Attendance.NEEDS_ACTION or me.proposal
        if not event.is_override or me.answer != usual
    ]


def reply_file(viewer: Viewer, meeting: Bundle, part_id: str) -> bytes:
    for event, me in own_answers(viewer, meeting):
        if event.id == part_id:
            method, sequence = "COUNTER" if me.proposal else "REPLY", Version.of(event).sequence
            return exchange_message(
                method, event, meeting.master, me, sequence, viewer.now
            ).calendar
    raise InvalidInput("Answer the invitation first.")
