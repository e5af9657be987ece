"""The head of a list's mail: its counts, and the lease of its one writer."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from secrets import token_hex
from typing import Self

from tenacity import stop_after_delay

from mail_app.store.pacing import PacedStep, SizedWrite, in_steps
from mail_app.store.partitions import head_key, place_key
from nexus_site.core import connection
from nexus_site.core.entity import Value, attributes_of
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import Instant
from nexus_site.lib.moments import utc_now
from nexus_site.store import Check, ConditionFailed, Contended, Item, Put, Table, Unavailable, Write
from nexus_site.store.retries import rerunning

LEASE = timedelta(seconds=12)
_WAIT_SECONDS = 60
_POLL_SECONDS = 0.02


class MailHead(Value):
    message_count: int = 0
    discussion_count: int = 0
    # Of the messages as they are stored, in bytes.
    size: int = 0
    # The latest message's.
    serial: int = 0
    # How many messages have gone because their import was undone.
    undone_count: int = 0
    # The latest entry in the log of what has arrived and expired, and the last that was announced.
    position: int = 0
    announced: int = 0
    # Every write to the list's mail is conditional on its writer's stamp.
    stamp: str | None = None
    held_until: Instant | None = None
    # It stays set if a writer is cut short, which tells the next one to tidy up.
    is_unfinished: bool = False
    # How many rows hold a batch that has been committed, and not yet applied.
    intent_parts: int = 0

    @classmethod
    def read(cls, store_id: str, table: Table | None = None) -> Self:
        return cls.model_validate((table or connection.table()).get(head_key(store_id)) or {})

    @property
    def is_held(self) -> bool:
        return self.held_until is not None and self.held_until > utc_now()

    def item(self, store_id: str) -> Item:
        return head_key(store_id).attributes() | {"entityType": "MAIL_HEAD"} | attributes_of(self)


class MailLease:
    """The right to write a list's mail. Once another writer has taken it, every write fails."""

    def __init__(
        self, store_id: str, *, is_erasing: bool = False, table: Table | None = None
    ) -> None:
        """Waits for its turn. Whoever erases the mail does not, and needs no list."""
        self.store_id, self._table = store_id, table or connection.table()
        deadline = time.monotonic() + _WAIT_SECONDS
        while time.monotonic() < deadline:
            found = MailHead.read(store_id, self._table)
            if (is_erasing or not found.is_held) and self._take(found, is_erasing):
                self.was_cut_short = found.is_unfinished
                return
            time.sleep(_POLL_SECONDS)
        raise Unavailable("This list is busy with other mail.")

    def _take(self, found: MailHead, is_erasing: bool) -> bool:
        until = utc_now() + LEASE
        self.head = found.changed(stamp=token_hex(8), held_until=until, is_unfinished=True)
        place = place_key(self.store_id)
        checks = [] if is_erasing else [Check(place, {"storeId": self.store_id})]
        try:
            self._table.transact(
                [Put(self.head.item(self.store_id), {"stamp": found.stamp}), *checks]
            )
        except Contended:
            return False
        except ConditionFailed as failure:
            if place in failure.keys:
                raise NotFound("This mailing list has been deleted.") from None
            return False
        PacedStep([], 2).pause_after()
        return True

    def write(self, writes: Iterable[SizedWrite]) -> None:
        """In as many transactions as it takes."""
        for step in in_steps(writes):
            self.renew_if_due()
            self._send(step, Check(head_key(self.store_id), {"stamp": self.head.stamp}))

    def renew_if_due(self) -> None:
        if self.head.held_until and self.head.held_until - utc_now() < LEASE / 2:
            self.commit(self.head)

    def commit(self, head: MailHead, step: PacedStep | None = None) -> None:
        """Stores the head, with any writes, and renews the lease."""
        self._put(head.changed(held_until=utc_now() + LEASE), step)

    def release(self, *, is_finished: bool) -> None:
        """After a failure the stored head is what counts, since a reply may have been lost."""
        if is_finished:
            self._put(self.head.changed(held_until=None, is_unfinished=False))
            return
        with suppress(Unavailable):
            self._put(MailHead.read(self.store_id, self._table).changed(held_until=None))

    def _put(self, head: MailHead, step: PacedStep | None = None) -> None:
        put = Put(head.item(self.store_id), {"stamp": self.head.stamp})
        self._send(step or PacedStep([], 2), put)
        self.head = head

    def _send(self, step: PacedStep, fence: Write) -> None:
        writes: Sequence[Write] = [*step.writes, fence]
        step.pause_before()
        try:
            rerun = rerunning(lambda error: isinstance(error, Contended), stop_after_delay(5))
            rerun(self._table.transact, writes)
        except ConditionFailed:
            raise Unavailable("Another writer has taken this list over.") from None
        step.pause_after()
