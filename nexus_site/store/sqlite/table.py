"""The table's operations in SQL."""

import sqlite3
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from nexus_site.store import rules
from nexus_site.store.errors import ConditionFailed
from nexus_site.store.sizes import item_size
from nexus_site.store.sqlite import rows
from nexus_site.store.sqlite.connection import Connection, Pool
from nexus_site.store.sqlite.watcher import Watcher
from nexus_site.store.table import Add, Delete, Expected, Item, Key, Page, Put, Query, Table, Write

# Maintenance works in steps of this many rows, so that it never holds the file for long.
STEP_ROWS = 200
# Writers wait while a checkpoint waits for a reader, such as a backup, so it soon gives up.
_CHECKPOINT_SECONDS = 0.1


class SqliteTable(Table):
    """A write waits at most `lock_timeout` seconds for its turn."""

    indexes_lag = False

    def __init__(self, path: Path, *, lock_timeout: float = 4.0) -> None:
        self.path = path.absolute()
        self._lock_timeout = lock_timeout
        self._pool = Pool(self.path, lock_timeout)
        self._watcher = Watcher(Connection(self.path, lock_timeout))

    def prepare(self) -> None:
        with self._pool.lend() as connection:
            connection.create_file()
        with self._pool.transaction() as database:
            for statement in rows.SCHEMA:
                database.execute(statement)

    def get(self, key: Key) -> Item | None:
        return self.batch_get([key]).get(key)

    def batch_get(self, keys: Iterable[Key]) -> dict[Key, Item]:
        wanted = list(filter(rules.is_possible, keys))
        with self._pool.use() as database:
            found = {Key.of(item): item for item in _read_many(database, wanted)}
        return {key: found[key] for key in wanted if key in found}

    def query(self, query: Query) -> Page:
        if not rules.can_match(query):
            return Page([], None)
        rules.check_query(query)
        with (
            self._pool.use() as database,
            closing(database.execute(*rows.select(query))) as found,
        ):
            items, is_full = _fill_page(found, query)
        # As on DynamoDB, expired items take up room, and a full page always has a `next`.
        following = rules.position(items[-1], query.index) if is_full else None
        return Page([item for item in items if not rules.is_expired(item)], following)

    def put(self, item: Item, expect: Expected | None = None) -> None:
        self.transact([Put(item, expect or {})])

    def delete(self, key: Key, expect: Expected | None = None) -> None:
        self.transact([Delete(key, expect or {})])

    def transact(self, writes: Sequence[Write]) -> None:
        sizes = rules.check_writes(writes)
        deletes = [write.key for write in writes if isinstance(write, Delete)]
        puts = [
            rows.to_row(write.item, size)
            for write, size in zip(writes, sizes, strict=True)
            if isinstance(write, Put)
        ]
        with self._pool.transaction() as database:
            if failed := [write.key for write in writes if not _is_allowed(database, write)]:
                raise ConditionFailed(failed)
            sums = [it.applied_to(_read(database, it.key)) for it in writes if isinstance(it, Add)]
            puts += [rows.to_row(item, item_size(item)) for item in sums]
            database.executemany("DELETE FROM items WHERE PK = ? AND SK = ?", deletes)
            database.executemany(rows.PUT, puts)

    def scan(self) -> Iterator[Item]:
        last = Key("", "")
        while items := self._items_after(last):
            last = Key.of(items[-1])
            yield from (item for item in items if not rules.is_expired(item))

    def snapshot(self) -> Generator[Item]:
        """Every item as of one instant, since it is one statement. Writers do not wait for it."""
        with (
            closing(Connection(self.path, self._lock_timeout)) as own,
            own.use() as database,
            closing(database.execute("SELECT body FROM items ORDER BY PK, SK")) as found,
        ):
            items = (rows.from_body(body) for (body,) in found)
            yield from (item for item in items if not rules.is_expired(item))

    def wait_for_changes(self, partition_prefix: str, timeout: float) -> bool:
        return self._watcher.wait(partition_prefix, timeout)

    def purge_expired(self) -> None:
        purged = STEP_ROWS
        while purged == STEP_ROWS:
            with self._pool.transaction() as database:
                purged = database.execute(
                    "DELETE FROM items WHERE sequence IN "
                    "(SELECT sequence FROM items WHERE ttl <= ? LIMIT ?)",
                    (time.time(), STEP_ROWS),
                ).rowcount

    def erase_remnants(self) -> None:
        """The write-ahead log keeps earlier copies of pages until it is cut."""
        with closing(Connection(self.path, _CHECKPOINT_SECONDS)) as own, own.use() as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def modernise(self) -> None:
        """Earlier releases did not overwrite what they deleted."""
        self.compact()

    def compact(self) -> None:
        """Write the file afresh, with nothing but its rows. Writers wait until it is done."""
        with self._pool.use() as database:
            database.execute("VACUUM")
        self.erase_remnants()

    def _items_after(self, key: Key) -> list[Item]:
        with self._pool.use() as database:
            found = database.execute(
                "SELECT body FROM items WHERE (PK, SK) > (?, ?) ORDER BY PK, SK LIMIT ?",
                (*key, STEP_ROWS),
            )
            return [rows.from_body(body) for (body,) in found]


def _read(database: sqlite3.Connection, key: Key) -> Item | None:
    row = database.execute("SELECT body FROM items WHERE PK = ? AND SK = ?", key).fetchone()
    item = rows.from_body(row[0]) if row else None
    return None if item is None or rules.is_expired(item) else item


def _read_many(database: sqlite3.Connection, keys: list[Key]) -> Iterator[Item]:
    """In few statements, since each takes the file's lock anew and lets another thread run."""
    for start in range(0, len(keys), STEP_ROWS):
        some = keys[start : start + STEP_ROWS]
        # CROSS JOIN keeps this order, so each key is looked up in the index.
        statement = (
            f"SELECT body FROM (VALUES {', '.join(['(?, ?)'] * len(some))}) "
            "CROSS JOIN items ON PK = column1 AND SK = column2"
        )
        for (body,) in database.execute(statement, [*chain.from_iterable(some)]).fetchall():
            if not rules.is_expired(item := rows.from_body(body)):
                yield item


def _is_allowed(database: sqlite3.Connection, write: Write) -> bool:
    if not write.expect:
        return True
    stored = _read(database, write.key) or {}
    return all(_is_same(stored.get(name), value) for name, value in write.expect.items())


def _is_same(stored: object, expected: object) -> bool:
    # Python takes True for 1, and DynamoDB does not.
    return stored == expected and isinstance(stored, bool) == isinstance(expected, bool)


def _fill_page(found: Iterable[tuple[int, str]], query: Query) -> tuple[list[Item], bool]:
    """The items that fit in one page, and whether they filled it."""
    is_keys_only = query.index is not None and query.index.is_keys_only
    items: list[Item] = []
    room = rules.MAX_PAGE_BYTES
    for size, body in found:
        item = rows.from_body(body)
        if is_keys_only:
            item = rules.position(item, query.index)
        room -= item_size(item) if is_keys_only else size
        if room < 0:
            return items, True
        items.append(item)
        if len(items) == query.limit:
            return items, True
    return items, False
