"""Reads a table that is being written to, so that what comes out belongs together."""

import logging
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from nexus_site.core import intents
from nexus_site.core.keys import (
    USERS_PARTITION,
    head_key,
    id_of_partition,
    space_partition,
    user_key,
    user_partition,
)
from nexus_site.core.kinds import kind_named
from nexus_site.core.log import ChangedItem, LogPage, pages_between
from nexus_site.core.revision import Revision
from nexus_site.features.comments.threads import is_pointer, thread_id_of, thread_partition
from nexus_site.features.row_groups import RowGroups, row_groups
from nexus_site.reads.members import Member
from nexus_site.store import Item, Key, Query, Table
from nexus_site.store.sqlite import SqliteTable
from nexus_site.store.sqlite.rows import from_body, to_body

logger = logging.getLogger(__name__)

READS_OF_A_PARTITION = 4
_MOST_ROUNDS = 10


def is_one_instant(table: Table) -> bool:
    return isinstance(table, SqliteTable)


def items_of(table: Table) -> Generator[Item]:
    return table.snapshot() if isinstance(table, SqliteTable) else _partition_by_partition(table)


def is_user(item: Item) -> bool:
    return bool(item["SK"].startswith("USER_META#"))


def _partition_by_partition(table: Table) -> Generator[Item]:
    """DynamoDB has no snapshot, so each user and shared space is copied by itself."""
    partitions: set[str] = set()
    groups: dict[str, RowGroups] = {}
    for item in table.scan():
        if id_of_partition(item["PK"]):
            partitions.add(item["PK"])
        elif named := {name: each for each in row_groups if (name := each.name_of(item))}:
            groups |= named
        elif item["PK"] != USERS_PARTITION and not thread_id_of(item):
            yield item
    # Read apart from the scan, which can see only half of a new user.
    yield from (entries := list(table.query_all(Query(USERS_PARTITION))))
    listed = {user_partition(entry["userId"]) for entry in entries}
    # One who has joined since has no entry above, and is left for the next backup.
    joined = {user_partition(it["userId"]) for it in table.query_all(Query(USERS_PARTITION))}
    with closing(sqlite3.connect("")) as spool:
        copies = _Copies(table, spool)
        waiting = listed | (partitions - joined)
        for _ in range(_MOST_ROUNDS):
            for partition in sorted(waiting):
                copies.make(partition)
            if not (waiting := copies.out_of_step()):
                break
        else:
            logger.warning("Items kept moving between spaces, so some may be missing or doubled.")
        yield from _with_threads(table, copies.items())
    for name, each in groups.items():
        yield from each.read(table, name)


def _with_threads(table: Table, items: Iterable[Item]) -> Iterator[Item]:
    """A thread is copied after its pointer, so that no pointer leads to nothing."""
    copied: set[str] = set()
    for item in items:
        yield item
        if is_pointer(item) and item["threadId"] not in copied:
            copied.add(item["threadId"])
            yield from table.query_all(Query(thread_partition(item["threadId"])))


class _Copies:
    """A move or a change of membership spans two partitions, and must be in both copies or none."""

    def __init__(self, table: Table, spool: sqlite3.Connection) -> None:
        self._table, self._spool = table, spool
        self._heads: dict[str, Item | None] = {}
        self._roles: dict[str, dict[str, str]] = {}
        spool.executescript("CREATE TABLE items (pk, body); CREATE INDEX by_pk ON items (pk);")

    def make(self, partition: str) -> None:
        """A read during which the head stood still shows the partition at one instant."""
        after = _head(self._table, partition)
        for _ in range(READS_OF_A_PARTITION):
            self._spool.execute("DELETE FROM items WHERE pk = ?", [partition])
            self._keep(partition, self._table.query_all(Query(partition)))
            before, after = after, _head(self._table, partition)
            if before == after:
                break
        if before and after and before != after:
            logger.warning("%s kept changing, so was copied over several changes.", partition)
            self._catch_up(before["number"], after)
        self._heads[partition] = after

    def out_of_step(self) -> set[str]:
        named = {space_partition(id_) for roles in self._roles.values() for id_ in roles}
        heads = self._table.batch_get(map(head_key, self._heads))
        changed = (it for it, head in self._heads.items() if heads.get(head_key(it)) != head)
        return (named - self._heads.keys()) | set(filter(self._has_crossed, changed))

    def items(self) -> Iterator[Item]:
        return (from_body(body) for (body,) in self._spool.execute("SELECT body FROM items"))

    def _keep(self, partition: str, items: Iterable[Item]) -> None:
        for item in items:
            self._spool.execute("INSERT INTO items VALUES (?, ?)", [partition, to_body(item)])
            if is_user(item):
                self._roles[partition] = item.get("roles", {})

    def _has_crossed(self, partition: str) -> bool:
        """Whether a commit since its copy has also changed another partition's entities."""
        copied, head = self._heads[partition], _head(self._table, partition)
        if not (copied and head):
            return True
        if partition in self._roles:
            user = self._table.get(user_key(id_of_partition(partition) or "")) or {}
            if user.get("roles", {}) != self._roles[partition]:
                return True
        _, changed = _log_since(self._table, copied["number"], head)
        return any(each.is_move or each.type == Member.TYPE for each in changed)

    def _catch_up(self, since: int, head: Item) -> None:
        """For a partition that never rests: reads again each entity that changed meanwhile.

        Its guards, links and counts may then disagree with it, which the restore repairs.
        """
        partition = head["PK"]
        pages, changed = _log_since(self._table, since, head)
        keys = {
            Key(partition, sort_key)
            for each in changed
            for sort_key in kind_named(each.type).repository.possible_sort_keys(each.id)
        }
        fresh = [head, *pages, *self._table.batch_get(keys).values()]
        keys |= set(map(Key.of, fresh))
        rows = self._spool.execute("SELECT rowid, body FROM items WHERE pk = ?", [partition])
        outdated = [(row,) for row, body in rows if Key.of(from_body(body)) in keys]
        self._spool.executemany("DELETE FROM items WHERE rowid = ?", outdated)
        self._keep(partition, fresh)


def _head(table: Table, partition: str) -> Item | None:
    """The revision stands still while a large change is applied, so that is finished first."""
    return intents.settled(table, partition, table.get(head_key(partition)))


def _log_since(table: Table, since: int, head: Item) -> tuple[list[Item], list[ChangedItem]]:
    """The log's pages after a revision, and what they and the head name."""
    recent = LogPage.in_head(Revision.model_validate(head))
    pages = list(table.query_all(pages_between(head["PK"], since, recent)))
    changes = (it for page in (*map(LogPage.from_item, pages), recent) for it in page.since(since))
    return pages, [each for change in changes for each in change.items]
