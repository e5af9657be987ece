"""Reads a table that is being written to, so that what comes out belongs together."""

import logging
from collections.abc import Generator, Iterator
from tempfile import SpooledTemporaryFile

from nexus_site.core import intents
from nexus_site.core.keys import USERS_PARTITION, revision_key, user_partition
from nexus_site.core.kinds import kind_named
from nexus_site.core.log import LogPage, pages_between
from nexus_site.core.revision import Revision
from nexus_site.store import Item, Key, Query, Table
from nexus_site.store.sqlite import SqliteTable
from nexus_site.store.sqlite.rows import from_body, to_body

logger = logging.getLogger(__name__)

READS_OF_AN_ACCOUNT = 4
_SPOOLED_BYTES = 16 * 2**20


def is_one_instant(table: Table) -> bool:
    return isinstance(table, SqliteTable)


def items_of(table: Table) -> Generator[Item]:
    return table.snapshot() if isinstance(table, SqliteTable) else _account_by_account(table)


def owner_of(item: Item) -> str | None:
    partition: str = item["PK"]
    prefix = user_partition("")
    return partition.removeprefix(prefix) if partition.startswith(prefix) else None


def is_user(item: Item) -> bool:
    return bool(item["SK"].startswith("USER_META#"))


def _account_by_account(table: Table) -> Generator[Item]:
    """DynamoDB has no snapshot, but no commit spans two accounts' entities."""
    owners: set[str] = set()
    for item in table.scan():
        if owner := owner_of(item):
            owners.add(owner)
        elif item["PK"] != USERS_PARTITION:
            yield item
    # Read apart from the scan, which can see only half of a new user.
    for entry in table.query_all(Query(USERS_PARTITION)):
        owners.discard(entry["userId"])
        yield entry
        yield from _viewer(table, entry["userId"])
    for owner in owners:
        # One who has joined since has no entry above, and is left for the next backup.
        if not _has_joined(table, owner):
            yield from _viewer(table, owner)


def _has_joined(table: Table, user_id: str) -> bool:
    return any(entry["userId"] == user_id for entry in table.query_all(Query(USERS_PARTITION)))


def _viewer(table: Table, user_id: str) -> Iterator[Item]:
    """A read during which the revision stood still shows the account at one instant."""
    with SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
        after = _head(table, user_id)
        for _ in range(READS_OF_AN_ACCOUNT):
            spool.seek(0)
            spool.truncate()
            for item in table.query_all(Query(user_partition(user_id))):
                spool.write(f"{to_body(item)}\n".encode())
            before, after = after, _head(table, user_id)
            if before == after:
                break
        spool.seek(0)
        items = (from_body(line.decode()) for line in spool)
        if before and after and before != after:
            logger.warning("User %s kept writing, so was copied over several changes.", user_id)
            items = _caught_up(table, items, before["number"], after)
        yield from items


def _head(table: Table, user_id: str) -> Item | None:
    """The revision stands still while a large change is applied, so that is finished first."""
    return intents.settled(table, user_partition(user_id), table.get(revision_key(user_id)))


def _caught_up(table: Table, items: Iterator[Item], since: int, head: Item) -> Generator[Item]:
    """For an account that never rests: reads again each entity that changed meanwhile.

    Its guards, links and counts may then disagree with it, which the restore repairs.
    """
    partition, recent = head["PK"], LogPage.in_head(Revision.model_validate(head))
    pages = list(table.query_all(pages_between(partition, since, recent)))
    changed = {
        Key(partition, sort_key)
        for page in (*map(LogPage.from_item, pages), recent)
        for change in page.since(since)
        for each in change.items
        for sort_key in kind_named(each.type).repository.possible_sort_keys(each.id)
    }
    fresh = [head, *pages, *table.batch_get(changed).values()]
    replaced = changed | set(map(Key.of, fresh))
    yield from (item for item in items if Key.of(item) not in replaced)
    yield from fresh
