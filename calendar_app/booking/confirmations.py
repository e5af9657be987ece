"""The event that a booking makes, and what the mail about it tells the guest."""

from typing import Any, NamedTuple

from calendar_app.booking.booking import Booking, BookingStatus, ids_in_uid
from calendar_app.booking.guest_links import guest_path
from calendar_app.booking.page import BookingPage
from calendar_app.booking.repositories import bookings
from calendar_app.event import EventStatus
from calendar_app.invitations.addresses import as_attendee, claimed_addresses_of
from calendar_app.kept_lines.guests import Attendance, Attendee, GuestList
from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.markdown.escaping import literal


class BookingMail(NamedTuple):
    """What a message to a booking's guest says in place of an invitation's words and links."""

    # Such as "Confirmed: Intro call".
    subject: str
    lead: str
    # Where the guest can see, move or cancel it.
    path: str
    # The guest's zone, if they gave one.
    tzid: str | None
    title: str
    # Whoever waits for approval, or was declined, has not been let in.
    shows_place: bool


_WORDS = {
    BookingStatus.PENDING: ("Requested", "Your request waits for your host’s approval."),
    BookingStatus.CONFIRMED: ("Confirmed", "Your booking is confirmed."),
    BookingStatus.CANCELLED: ("Cancelled", "Your booking has been cancelled."),
    BookingStatus.DECLINED: ("Declined", "Your host cannot take this booking."),
}


def booking_mail(
    organiser: Viewer, uid: str, email: str, told: EventStatus | None = None
) -> BookingMail | None:
    """None for any other event, and for anyone else whom the host has invited to it.

    `told` is the event's status in the message, which may have waited while the booking ended.
    """
    ids = ids_in_uid(uid)
    booking = bookings.find(organiser, ids[0]) if ids else None
    if booking is None or booking.guest.email.lower() != email.lower():
        return None
    status = booking.status
    if told and told is not EventStatus.CANCELLED and not status.holds_time:
        status = BookingStatus.PENDING if told is EventStatus.TENTATIVE else BookingStatus.CONFIRMED
    state, lead = _WORDS[status]
    if status is BookingStatus.DECLINED:
        lead = f"{lead} {booking.reason}".strip()
    return BookingMail(
        subject=f"{state}: {booking.title}",
        lead=lead,
        path=guest_path(booking),
        tzid=booking.guest.tzid,
        title=booking.title,
        shows_place=not booking.awaits_approval,
    )


def event_fields(work: Work, page: BookingPage, booking: Booking) -> dict[str, Any]:
    return {
        "guests": GuestList(_attendees(booking), as_attendee(work), claimed_addresses_of(work)),
        "id": booking.event_id,
        "uid": booking.uid,
        "title": f"{booking.guest.name}: {page.title}"[:MAX_TITLE_LENGTH],
        "description": _description(booking),
        "location": page.location,
        # A published calendar must not show the guest's name, address and answers.
        "is_private": True,
        "start_utc": booking.start_utc,
        "end_utc": booking.end_utc,
        "status": EventStatus.TENTATIVE if booking.awaits_approval else EventStatus.CONFIRMED,
    }


def _attendees(booking: Booking) -> tuple[Attendee, ...]:
    """The guest has chosen the time and the other hosts have offered it, so nobody is asked."""
    hosts = users.find_many(booking.host_ids[1:]).values()
    people = [Attendee.of_email(booking.guest.email, booking.guest.name)]
    people += (Attendee.of_user(host.id, host.name) for host in hosts)
    return tuple(each.changed(status=Attendance.ACCEPTED) for each in people)


def _description(booking: Booking) -> str:
    """A guest's words make no link to the host's items, no picture and no checklist."""
    guest = booking.guest
    said = [("Booked by", f"{guest.name} ({guest.email})"), ("Note", guest.note)]
    said += ((answer.question, answer.text) for answer in booking.answers)
    return "\n\n".join(f"{literal(label)}: {literal(text)}" for label, text in said if text)
