"""Where reminders are stored, and the lists that they are shown in."""

from collections.abc import Iterator
from datetime import UTC, date, timedelta, timezone
from itertools import takewhile

from nexus_site.core import catalogue
from nexus_site.core.account import Account
from nexus_site.core.cache import AccountCache
from nexus_site.core.paging import MAX_LIMIT, Listing, Paging
from nexus_site.core.repository import Repository
from nexus_site.core.timeline import span_keys, timeline_keys
from nexus_site.lib.moments import local_date
from nexus_site.store import Item
from tasks_app.reminders.reminder import Reminder, ReminderStatus

OPEN_COUNT = "REMINDER:OPEN"
_LAST_ZONE = timezone(timedelta(hours=-12))

_due_before: AccountCache[list[Reminder]] = AccountCache(capacity=20_000)


class ReminderRepository(Repository[Reminder]):
    def index_keys(self, account: Account, entity: Reminder) -> Item:
        if entity.is_finished:
            return {}
        # The keys must not depend on the user's zone, so a floating time counts at its latest.
        may_ring_twice = entity.snoozed_until and entity.is_snoozed_early(_LAST_ZONE)
        if entity.rrule or may_ring_twice:
            return span_keys(account, entity.id, entity.last_time(account.zone))
        return timeline_keys(account, entity.id, entity.due, entity.due)

    def matching(
        self,
        account: Account,
        status: ReminderStatus | None,
        about_id: str | None,
        paging: Paging,
        space_id: str | None = None,
    ) -> Listing[Reminder]:
        """By when they are due, or were finished. None matches any."""
        where = {"status": status, "about": about_id, "space": space_id}
        return catalogue.page(account, Reminder, where, paging)

    def open(
        self, account: Account, paging: Paging, space_id: str | None = None
    ) -> Listing[Reminder]:
        """The soonest first."""
        return catalogue.page(account, Reminder, {"list": "open", "space": space_id}, paging)

    def open_until(self, account: Account, day: date) -> list[Reminder]:
        """Those that are first due by the end of a day in UTC. Cached until a reminder changes."""

        def read() -> list[Reminder]:
            return list(takewhile(lambda r: local_date(r.due, UTC) <= day, self._all_open(account)))

        if not self.open_count(account):
            return []
        return _due_before.get(account, (account.revision.mark(Reminder.TYPE), day), read)

    def open_about(self, account: Account, item_id: str) -> list[Reminder]:
        if not self.open_count(account):
            return []
        where = {"list": "open", "about": item_id}
        return catalogue.page(account, Reminder, where, Paging(limit=MAX_LIMIT)).items

    def finished(
        self, account: Account, paging: Paging, space_id: str | None = None
    ) -> Listing[Reminder]:
        """The most recently finished first."""
        where = {"list": "finished", "space": space_id}
        return catalogue.page(account, Reminder, where, paging, descending=True)

    def count_in_space(self, account: Account, space_id: str, *, is_finished: bool) -> int:
        where = {"list": "finished" if is_finished else "open", "space": space_id}
        return catalogue.count(account, Reminder, where)

    def open_count(self, account: Account) -> int:
        return account.revision.count(OPEN_COUNT)

    def finished_count(self, account: Account) -> int:
        return account.revision.count(Reminder.TYPE) - self.open_count(account)

    def _all_open(self, account: Account) -> Iterator[Reminder]:
        listing = self.open(account, Paging())
        yield from listing.items
        while listing.next:
            listing = self.open(account, Paging(listing.next))
            yield from listing.items


reminders = ReminderRepository(Reminder)
