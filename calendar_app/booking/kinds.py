"""Declares booking pages and bookings to shared code."""

from calendar_app.booking import page_actions
from calendar_app.booking.booking import BookedTime, Booking
from calendar_app.booking.following import BookedEvents
from calendar_app.booking.hosts import end_agreement
from calendar_app.booking.notices import alert_context
from calendar_app.booking.repositories import agreements, booked_times, booking_pages, bookings
from nexus_site.core import capabilities as can
from nexus_site.core import kinds
from nexus_site.core.edit import add_commit_hook
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.reads.members import member_left
from nexus_site.web.formats import duration

_ALERT = "booking/alert.html"
_HAS_AN_EVENT = "Its event is exported, and its guest's link holds only on this server."

page_kind = Kind(
    booking_pages,
    icon="calendar-plus",
    route="booking:page",
    commands=(
        can.PaletteCommand("Booking pages", "calendar-plus", "booking:list", 85),
        can.PaletteCommand("Copy my free times", "copy", "booking:free-times", 86, "dialog"),
    ),
    pill=lambda viewer, page: can.Pill(f"Booking page, {duration(page.minutes)}"),
    actions=can.Actions(create=page_actions.create_page, edit=page_actions.edit_page),
    search=can.Search(text=lambda it: can.Searchable(it.title, it.description, it.updated_at)),
)
booking_kind = Kind[Booking](
    bookings,
    keeps_history=False,
    not_exported=_HAS_AN_EVENT,
    counts=uncounted,
    alerts=can.Alerts(_ALERT, alert_context),
)
booked_time_kind = Kind[BookedTime](
    booked_times,
    keeps_history=False,
    not_exported=_HAS_AN_EVENT,
    counts=uncounted,
    alerts=can.Alerts(_ALERT, alert_context),
)
agreement_kind = Kind(agreements, keeps_history=False, not_exported="It ends with the membership.")


def register_kinds() -> None:
    kinds.register(page_kind, booking_kind, booked_time_kind, agreement_kind)
    add_commit_hook(page_actions.PageOwners())
    add_commit_hook(BookedEvents())
    member_left.connect(end_agreement)
