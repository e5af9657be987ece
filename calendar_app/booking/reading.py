"""A host's bookings, among them those that another host organises."""

from collections import defaultdict
from itertools import islice

from calendar_app.booking.booking import Booking
from calendar_app.booking.guest_links import GuestBooking, with_event
from calendar_app.booking.hosts import active_viewers
from calendar_app.booking.repositories import booked_times, bookings
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound

MOST_UPCOMING = 500


def upcoming_bookings(viewer: Viewer) -> list[Booking]:
    """Those that have not ended and hold time, the earliest first."""
    ahead = (each for each in booked_times.around(viewer, viewer.now) if each.end_utc > viewer.now)
    by_organiser = defaultdict(list)
    for held in islice(ahead, MOST_UPCOMING):
        by_organiser[held.organiser_id].append(held.booking_id)
    organisers = _organisers(viewer, list(by_organiser))
    found = (
        booking
        for id_, organiser in organisers.items()
        for booking in bookings.find_many(organiser, by_organiser[id_]).values()
    )
    return sorted(found, key=lambda booking: (booking.start_utc, booking.id))


def booking_for_host(viewer: Viewer, organiser_id: str, booking_id: str) -> GuestBooking:
    organiser = _organisers(viewer, [organiser_id]).get(organiser_id)
    booking = bookings.find(organiser, booking_id) if organiser else None
    if organiser is None or booking is None or viewer.user_id not in booking.host_ids:
        raise NotFound
    return with_event(organiser, booking)


def _organisers(viewer: Viewer, ids: list[str]) -> dict[str, Viewer]:
    others = [id_ for id_ in ids if id_ != viewer.user_id]
    return active_viewers(others) | {viewer.user_id: viewer}
