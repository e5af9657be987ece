"""Tells the hosts what a guest has done, and offers to re-plan what the booking covers."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse

from calendar_app.booking.booking import BookedTime, Booking, BookingStatus
from calendar_app.booking.hosts import active_viewers
from calendar_app.booking.repositories import booked_times
from nexus_site.core.notifications import (
    Notice,
    Notification,
    notify,
    settle_notifications,
    shortened,
)
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.availability.planned_work import planned_work
from nexus_site.reads.other_members import left_undone_on_failure
from nexus_site.web.formats import clock, full_day


def host_url(organiser_id: str, booking_id: str) -> str:
    return reverse("booking:booking", args=[booking_id, organiser_id])


def tell_hosts(work: Work, booking: Booking, deed: str) -> None:
    """The organiser's notification commits with the booking, and the others' follow at once."""
    settle_notifications(work.personal, booking)
    notify(work.personal, booking, _notice(work, booking, deed), work.now)

    def tell_the_others(_: Work) -> None:
        with left_undone_on_failure("A host was not told of a booking"):
            for host in active_viewers(list(booking.host_ids[1:])).values():
                _tell_other_host(host, booking, deed)

    if booking.host_ids[1:] and booking.status.holds_time:
        work.on_commit(tell_the_others)


@use_case
def _tell_other_host(work: Work, booking: Booking, deed: str) -> None:
    if held := booked_times.find(work, booked_times.id_for(booking)):
        notify(work.personal, held, _notice(work, booking, deed), work.now)


def _notice(host: Viewer, booking: Booking, deed: str) -> Notice:
    when = f"{full_day(booking.start_utc, host)}, {clock(booking.start_utc, host)}"
    return Notice(
        title=shortened(f"{booking.guest.name} {deed} “{booking.title}”"),
        body=f"{when}. {booking.reason}" if booking.reason else when,
        url=host_url(booking.organiser_id, booking.id),
        name=f"version {booking.version}",
    )


def alert_context(
    viewer: Viewer, about: Booking | BookedTime, notification: Notification
) -> Mapping[str, Any]:
    booking = about if isinstance(about, Booking) else None
    if booking and not booking.status.holds_time:
        return {"offer": None, "waiting": None}
    offer = planned_work().replan_offer(viewer, (about.start_utc, about.end_utc))
    waits = booking and booking.status is BookingStatus.PENDING
    return {"offer": offer, "waiting": booking if waits else None}
