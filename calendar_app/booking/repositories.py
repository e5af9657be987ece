"""Where booking pages, bookings and the times that they hold are kept."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from calendar_app.booking.booking import BookedTime, Booking, HostAgreement
from calendar_app.booking.page import BookingPage
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import DAY
from nexus_site.store import LAST_CHARACTER, Item, Query

# After this only the event is left, and the guest's link stops working.
KEPT_AFTER_END = timedelta(days=90)


class BookingPageRepository(Repository[BookingPage]):
    def owned(self, viewer: Viewer) -> list[BookingPage]:
        return [page for page in self.short_list(viewer) if page.is_owned_by(viewer.user_id)]

    def at_slug(self, owner: Viewer, slug: str) -> BookingPage | None:
        """A page that has the slug now comes before one that once had it."""
        fitting = (it for it in self.owned(owner) if slug == it.slug or slug in it.former_slugs)
        return min(fitting, key=lambda page: page.slug != slug, default=None)


class BookingRepository(Repository[Booking]):
    def index_keys(self, viewer: Viewer, entity: Booking) -> Item:
        return _expiry(viewer, entity.end_utc)


class BookedTimeRepository(Repository[BookedTime]):
    def index_keys(self, viewer: Viewer, entity: BookedTime) -> Item:
        return _expiry(viewer, entity.end_utc)

    def id_for(self, booking: Booking) -> str:
        return f"{moment_text(booking.start_utc)}_{booking.id}"

    def around(
        self, host: Viewer, start: datetime, end: datetime | None = None
    ) -> Iterator[BookedTime]:
        """By start, from a day before `start`. None lasts longer than that."""
        prefix = f"{BookedTime.TYPE}#"
        high = prefix + (moment_text(end) if end else "") + LAST_CHARACTER
        query = Query(host.personal.partition.key, prefix + moment_text(start - DAY), high)
        return map(self.decode, host.read(query))


def _expiry(viewer: Viewer, end: datetime) -> Item:
    return {"ttl": int((max(end, viewer.now) + KEPT_AFTER_END).timestamp())}


booking_pages = BookingPageRepository(BookingPage)
bookings = BookingRepository(Booking)
booked_times = BookedTimeRepository(BookedTime)
agreements = Repository(HostAgreement)
