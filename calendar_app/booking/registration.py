"""What booking adds to the site at start-up."""

from calendar_app.booking import exporter  # noqa: F401 (it registers itself)
from calendar_app.booking.kinds import register_kinds
from calendar_app.booking.polls.registration import register_meeting_polls
from nexus_site.accounts.subnav import SubnavEntry, settings_pages


def register_booking() -> None:
    register_kinds()
    register_meeting_polls()
    settings_pages.add(SubnavEntry("Booking pages", "calendar-plus", "booking:list", 13))
