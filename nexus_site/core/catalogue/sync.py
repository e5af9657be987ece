"""Brings the catalogue up to the account's revision, one kind at a time."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC
from sqlite3 import Connection

from nexus_site.core.account import Account
from nexus_site.core.catalogue.folding import fold_title, spaced
from nexus_site.core.changes import changes_since
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind
from nexus_site.core.markdown.links import links_as_words
from nexus_site.core.moments import is_instant, resolve
from nexus_site.core.repository import E
from nexus_site.core.searchable import Searchable
from nexus_site.core.spaces.space import SPACE_FACET, SpaceMember

_IDS_A_READ = 500


def catch_up(file: Connection, account: Account, kind: Kind[E]) -> None:
    if not _is_behind(_synced_to(file, kind), account, kind):
        return
    with file:
        file.execute("BEGIN IMMEDIATE")
        # Another process may have done the work while this one waited for the lock.
        synced = _synced_to(file, kind)
        if not _is_behind(synced, account, kind):
            return
        has_lost_items = False
        if synced is None:
            _add(file, account, kind, kind.repository.every(account))
        else:
            has_lost_items = _apply_changes(file, account, kind, synced)
        if has_lost_items and kind.search_heading:
            # FTS5 only marks words as deleted, until its segments are merged.
            file.execute("INSERT INTO words (words) VALUES ('optimize')")
        file.execute("REPLACE INTO synced VALUES (?, ?)", (kind.type, account.revision.number))
    if has_lost_items:
        file.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _synced_to(file: Connection, kind: Kind[E]) -> int | None:
    row = file.execute("SELECT revision FROM synced WHERE type = ?", (kind.type,)).fetchone()
    return row[0] if row else None


def _is_behind(synced: int | None, account: Account, kind: Kind[E]) -> bool:
    return synced is None or synced < max(map(account.revision.mark, _types_behind(kind)))


def _types_behind(kind: Kind[E]) -> set[str]:
    return {kind.type, kind.companion_type or kind.type}


def _apply_changes(file: Connection, account: Account, kind: Kind[E], since: int) -> bool:
    """Whether any item that was in the file is gone."""
    changed = (item for change in changes_since(account, since) for item in change.items)
    types = _types_behind(kind)
    ids = list({item.id for item in changed if item.type in types})
    remove = "DELETE FROM items WHERE type = ? AND id = ?"
    removed = {id_ for id_ in ids if file.execute(remove, (kind.type, id_)).rowcount}
    for start in range(0, len(ids), _IDS_A_READ):
        found = kind.repository.find_many(account, ids[start : start + _IDS_A_READ])
        _add(file, account, kind, found.values())
        removed -= found.keys()
    return bool(removed)


def _add(file: Connection, account: Account, kind: Kind[E], entities: Iterable[E]) -> None:
    for entity in entities:
        position = f"{kind.list_position(entity)}#{entity.id}"
        row = file.execute(
            "REPLACE INTO items (type, id, position, json) VALUES (?, ?, ?, ?)",
            (kind.type, entity.id, position, entity.model_dump_json()),
        ).lastrowid
        file.executemany(
            "INSERT OR IGNORE INTO facets VALUES (?, ?, ?, ?)",
            [(row, kind.type, name, value) for name, value in _facets(kind, entity)],
        )
        if searchable := kind.searchable(entity):
            if more := kind.companion_text(account, entity):
                searchable = replace(searchable, text=f"{more} {searchable.text}")
            _add_text(file, row, entity, searchable)


def _facets(kind: Kind[E], entity: E) -> Iterator[tuple[str, str]]:
    """A borrower is filed under its lender, so that it needs no change when the lender moves."""
    yield from kind.facets(entity)
    own_space = entity.space_id if isinstance(entity, SpaceMember) else None
    if holder_id := kind.space_lender(entity) or own_space:
        yield SPACE_FACET, holder_id


def _add_text(file: Connection, row: int | None, entity: Entity, text: Searchable) -> None:
    """Dates and floating times are kept as if in UTC, so that a change of zone outdates nothing."""
    times = [int(resolve(moment, UTC).timestamp()) for moment in (text.at, text.until or text.at)]
    identity = entity.TYPE, text.part_of or entity.id, bool(text.part_of), text.container
    names = fold_title(text.title), json.dumps([fold_title(tag) for tag in text.tags])
    file.execute(
        "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (row, *identity, *names, *times, not is_instant(text.at), entity.updated_at.timestamp()),
    )
    file.execute(
        "INSERT INTO words (rowid, title, rest) VALUES (?, ?, ?)",
        (row, spaced(text.title), spaced(" ".join([links_as_words(text.text), *text.tags]))),
    )
