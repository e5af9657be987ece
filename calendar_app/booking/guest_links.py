"""The signed link with which a guest sees, moves and cancels their booking."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from calendar_app.booking.booking import Booking, BookingStatus
from calendar_app.booking.hosts import active_viewers
from calendar_app.booking.repositories import bookings
from calendar_app.event import Event
from calendar_app.repositories import calendars, events
from nexus_site.core.repository import is_possible_id
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.web.concurrency import wait_for_share

DEAD_LINK = "This link has expired or been withdrawn. Ask your host about the meeting."


class GuestBooking(NamedTuple):
    """The guest may be shown the booking, and of the event only its place."""

    booking: Booking
    organiser: Viewer
    # None once it has been deleted.
    event: Event | None


def token_of(booking: Booking) -> str:
    named = f"{booking.organiser_id}-{booking.id}"
    signature = salted_hmac("booking link", f"{named}-{booking.link_stamp}", algorithm="sha256")
    return f"{named}-{signature.hexdigest()[:32]}"


def guest_path(booking: Booking) -> str:
    return reverse("booking:guest:booking", args=[token_of(booking)])


def find_booking(token: str) -> GuestBooking:
    """Every dead link gets the same `NotFound`."""
    organiser_id = token.partition("-")[0]
    if is_possible_id(token) and (organiser := active_viewers([organiser_id]).get(organiser_id)):
        wait_for_share(f"readers of {organiser_id}")
        return with_event(organiser, booking_at(organiser, token))
    raise NotFound(DEAD_LINK)


def booking_at(organiser: Viewer, token: str) -> Booking:
    booking = bookings.find(organiser, token.partition("-")[2].partition("-")[0])
    if booking is None or not constant_time_compare(token_of(booking), token):
        raise NotFound(DEAD_LINK)
    return booking


def with_event(organiser: Viewer, booking: Booking) -> GuestBooking:
    """A deleted calendar's events count as gone, though its job may not have reached them."""
    event = events.find(organiser, booking.event_id)
    if event and calendars.find(organiser, event.calendar_id):
        return GuestBooking(booking, organiser, event)
    if booking.status.holds_time:
        booking = booking.changed(status=BookingStatus.CANCELLED)
    return GuestBooking(booking, organiser, None)
