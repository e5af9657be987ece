"""A batch of changes to a list's mail, which is whole or absent at any size.

One that exceeds a transaction is stored as an intent, committed by a write of the head, and then
applied. The bytes of messages are written once, ahead of that, since nothing leads to them yet.
The next writer applies what a kill has left of a committed batch, or removes an uncommitted one.
"""

import heapq
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from mail_app.mailing_list import MailingList
from mail_app.store.head import MailHead, MailLease
from mail_app.store.pacing import PART_BYTES, SizedWrite, in_steps
from mail_app.store.partitions import head_partition, log_key, store_id_of
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.keys import ordered
from nexus_site.store import LAST_CHARACTER, Delete, Item, Key, Put, Query, item_size
from nexus_site.store.rules import check_writes
from nexus_site.store.sqlite.rows import from_body, to_body

_INTENT = "INTENT#"
_WRITTEN_AHEAD = "WRITTEN_AHEAD"
# A reader that comes in the middle of a batch finds whatever a row leads to.
_ORDER = {"OUTLINE": 0, "DISCUSSION": 1, "ID": 2, "FILED": 4, "ARRIVED": 5}


class MailBatch:
    """Its reads see what it has staged."""

    def __init__(self, mailing_list: MailingList, lease: MailLease) -> None:
        self.mailing_list = mailing_list
        self.head: MailHead = lease.head
        self._lease = lease
        self._stored: dict[Key, Item | None] = {}
        self._staged: dict[Key, Item | None] = {}
        self._ahead: list[Item] = []
        self._sizes: dict[Key, int] = {}

    def get(self, key: Key) -> Item | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[Key]) -> dict[Key, Item]:
        keys = list(keys)
        if unread := [key for key in keys if key not in self._stored and key not in self._staged]:
            found = table().batch_get(sorted(set(unread)))
            self._stored |= {key: found.get(key) for key in unread}
        items = ((key, self._staged.get(key, self._stored.get(key))) for key in keys)
        return {key: item for key, item in items if item}

    def query(self, query: Query) -> Iterator[Item]:
        """Every item in the range."""
        low, high = query.low or "", query.high or LAST_CHARACTER
        staged = {
            key: item
            for key, item in self._staged.items()
            if key.partition == query.partition and low <= key.sort <= high
        }
        stored = (item for item in self._read(query) if Key.of(item) not in staged)
        new = sorted(filter(None, staged.values()), key=Key.of, reverse=query.descending)
        return heapq.merge(stored, new, key=itemgetter("SK"), reverse=query.descending)

    def put(self, item: Item) -> None:
        self._stage(Key.of(item), item)

    def delete(self, key: Key, size: int = 0) -> None:
        """Pacing needs the `size` of a large item that the batch has not read."""
        self._sizes[key] = size
        self._stage(key, None)

    def put_ahead(self, item: Item) -> None:
        """For a new row that is large, and that only this batch's other rows lead to."""
        self._ahead.append(item)

    def log(self, **entry: Any) -> None:
        """Adds to the log that the search index and `mail_arrived` follow."""
        self.head = self.head.changed(position=(position := self.head.position + 1))
        place = log_key(self.mailing_list.store_id, position).attributes()
        self.put(place | {"entityType": "MAIL_LOG", "id": new_id(), "position": position} | entry)

    def commit(self) -> None:
        """`writing` does this at its end. The batch can go on afterwards, as a new one."""
        lease, writes = self._lease, self._writes()
        ahead = [SizedWrite(Put(item)) for item in self._ahead]
        # What the table would refuse must never become an intent, which nobody could then apply.
        for each in writes:
            check_writes([each.write])
        steps = list(in_steps([*ahead, *writes]))
        if len(steps) > 1:
            _commit_as_intent(lease, self.head, ahead, writes)
        elif steps or self.head != lease.head:
            lease.commit(self.head, *steps)
        self.head, self._stored, self._staged, self._ahead = lease.head, {}, {}, []

    def _read(self, query: Query) -> Iterator[Item]:
        for item in table().query_all(query):
            self._stored.setdefault(Key.of(item), item)
            yield item

    def _stage(self, key: Key, item: Item | None) -> None:
        if store_id_of(key.partition) != self.mailing_list.store_id:
            raise ValueError("A batch writes only in the partitions of its own list.")
        self._staged[key] = item

    def _writes(self) -> list[SizedWrite]:
        def order(key: Key) -> int:
            return _ORDER.get(key.sort.partition("#")[0], 3) if self._staged[key] else 6

        writes = []
        for key in sorted(self._staged, key=order):
            item, stored = self._staged[key], self._stored.get(key)
            if key not in self._stored or item != stored:
                write = Put(item) if item else Delete(key)
                size = item_size(stored) if stored else self._sizes.get(key, 0)
                writes.append(SizedWrite(write, size))
        return writes


@contextmanager
def writing(mailing_list: MailingList) -> Iterator[MailBatch]:
    """Waits to be the list's one writer. The caller has checked the actor's right to write."""
    lease = MailLease(mailing_list.store_id)
    try:
        if lease.was_cut_short:
            _recover(lease)
        batch = MailBatch(mailing_list, lease)
        yield batch
        batch.commit()
    except BaseException:
        lease.release(is_finished=False)
        raise
    lease.release(is_finished=True)


def _commit_as_intent(
    lease: MailLease, head: MailHead, ahead: list[SizedWrite], writes: list[SizedWrite]
) -> None:
    partition = head_partition(lease.store_id)
    packed = _packed(writes)
    parts = [
        _blob(Key(partition, f"{_INTENT}{ordered(start)}"), packed[start : start + PART_BYTES])
        for start in range(0, len(packed), PART_BYTES)
    ]
    removals = _packed(SizedWrite(Delete(it.write.key), it.units * 512) for it in ahead)
    note = _blob(Key(partition, _WRITTEN_AHEAD), removals)
    lease.write([SizedWrite(Put(note)), *ahead, *(SizedWrite(Put(each)) for each in parts)])
    lease.commit(head.changed(intent_parts=len(parts)), *in_steps([_removal(note)]))
    _apply(lease, writes, parts)


def _recover(lease: MailLease) -> None:
    partition = head_partition(lease.store_id)
    parts = list(table().query_all(Query.prefix(partition, _INTENT)))
    if lease.head.intent_parts:
        _apply(lease, _unpacked(b"".join(each["writes"] for each in parts)), parts)
        return
    note = table().get(Key(partition, _WRITTEN_AHEAD))
    removals = [*_unpacked(note["writes"]), _removal(note)] if note else []
    lease.write([*map(_removal, parts), *removals])


def _apply(lease: MailLease, writes: list[SizedWrite], parts: list[Item]) -> None:
    lease.write(writes)
    lease.commit(lease.head.changed(intent_parts=0))
    lease.write(map(_removal, parts))


def _blob(key: Key, writes: bytes) -> Item:
    return key.attributes() | {"entityType": "MAIL_INTENT", "writes": writes}


def _removal(item: Item) -> SizedWrite:
    return SizedWrite(Delete(Key.of(item)), item_size(item))


def _packed(writes: Iterable[SizedWrite]) -> bytes:
    rows = [
        [write.item if isinstance(write, Put) else list(write.key), replaced]
        for write, replaced in writes
    ]
    return zlib.compress(to_body({"rows": rows}).encode(), 1)


def _unpacked(packed: bytes) -> list[SizedWrite]:
    rows = from_body(zlib.decompress(packed).decode())["rows"]
    return [
        SizedWrite(Put(row) if isinstance(row, dict) else Delete(Key(*row)), replaced)
        for row, replaced in rows
    ]
