"""Brings the catalogue up to the account's revision, one kind at a time."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from sqlite3 import Connection
from typing import Any

from nexus_site.core.capabilities import Searchable
from nexus_site.core.entity import Entity, json_of
from nexus_site.core.kinds import Kind, lender_id_of
from nexus_site.core.log import changes_since, is_in_log
from nexus_site.core.repository import E
from nexus_site.core.revision import Position
from nexus_site.core.space import SPACE_FACET, SpaceMember
from nexus_site.core.viewer import Viewer
from nexus_site.lib.markdown.links import links_as_words
from nexus_site.lib.moments import is_instant, resolve
from nexus_site.lib.tags import TAG_FACETS, tag_key
from nexus_site.reads.catalogue.files import T, mark_remnants, with_file
from nexus_site.reads.catalogue.folding import fold_title, spaced
from nexus_site.reads.index_reads import wait_until_visible

_IDS_A_READ = 500


def with_kinds(viewer: Viewer, kinds: Sequence[Kind[Any]], use: Callable[[Connection], T]) -> T:
    """Use the file of `viewer.partition` once these kinds have been caught up."""
    # A work shows what it has saved so far, which must not be copied: it may never commit.
    committed = viewer.committed.within(viewer.partition.id) if viewer.shared else viewer.committed

    def ask(file: Connection) -> T:
        for kind in kinds:
            _catch_up(file, committed, kind)
        return use(file)

    return with_file(viewer, ask)


def _catch_up(file: Connection, viewer: Viewer, kind: Kind[E]) -> None:
    if _is_up_to_date(_synced_to(file, kind), viewer, kind):
        return
    with file:
        file.execute("BEGIN IMMEDIATE")
        # A series that a commit overtakes is read again, which must not move the caller's account.
        own = replace(viewer, newest_seen=0)
        own.consistently(lambda: _bring_up_to_date(file, own, kind))


def _bring_up_to_date(file: Connection, viewer: Viewer, kind: Kind[E]) -> None:
    # Another process may have done the work while this one waited for the lock.
    synced, wanted = _synced_to(file, kind), viewer.revision.position(_types_behind(kind))
    if _is_up_to_date(synced, viewer, kind):
        return
    if synced and synced.revision < wanted.revision and is_in_log(viewer, synced):
        has_lost_items = _apply_changes(file, viewer, kind, synced.revision)
    else:
        has_lost_items = file.execute("DELETE FROM items WHERE type = ?", (kind.type,)).rowcount > 0
        wait_until_visible(viewer)
        _add(file, viewer, kind, kind.repository.every(viewer))
    file.execute("REPLACE INTO synced VALUES (?, ?, ?)", (kind.type, *wanted))
    if has_lost_items:
        mark_remnants(file)


def _synced_to(file: Connection, kind: Kind[E]) -> Position | None:
    row = file.execute("SELECT revision, tag FROM synced WHERE type = ?", (kind.type,)).fetchone()
    return Position(*row) if row else None


def _is_up_to_date(synced: Position | None, viewer: Viewer, kind: Kind[E]) -> bool:
    wanted = viewer.revision.position(_types_behind(kind))
    if synced is None or synced.revision <= wanted.revision:
        return synced == wanted
    # Either a later request has been here first, or the table has gone back in time.
    return is_in_log(viewer, synced)


def _types_behind(kind: Kind[E]) -> set[str]:
    return {kind.type, (kind.search and kind.search.companion_type) or kind.type}


def _apply_changes(file: Connection, viewer: Viewer, kind: Kind[E], since: int) -> bool:
    changes, types = list(changes_since(viewer, since)), _types_behind(kind)
    ids = list({item.id for change in changes for item in change.items if item.type in types})
    wait_until_visible(viewer)
    remove = "DELETE FROM items WHERE type = ? AND id = ?"
    removed = {id_ for id_ in ids if file.execute(remove, (kind.type, id_)).rowcount}
    for start in range(0, len(ids), _IDS_A_READ):
        found = kind.repository.find_many(viewer, ids[start : start + _IDS_A_READ])
        _add(file, viewer, kind, found.values())
        removed -= found.keys()
    return bool(removed)


def _add(file: Connection, viewer: Viewer, kind: Kind[E], entities: Iterable[E]) -> None:
    for entity in entities:
        position = f"{kind.lists.position(entity)}#{entity.id}"
        row = file.execute(
            "REPLACE INTO items (type, id, position, json) VALUES (?, ?, ?, ?)",
            (kind.type, entity.id, position, json_of(entity)),
        ).lastrowid
        file.executemany(
            "INSERT OR IGNORE INTO facets VALUES (?, ?, ?, ?)",
            [(row, kind.type, name, value) for name, value in _facets(kind, entity)],
        )
        if kind.search:
            searchable = kind.search.text(entity)
            if more := kind.search.companion_text(viewer, entity):
                searchable = replace(searchable, text=f"{more} {searchable.text}")
            _add_text(file, row, kind.search.whole_type or kind.type, entity, searchable)


def _facets(kind: Kind[E], entity: E) -> Iterator[tuple[str, str]]:
    """A borrower is filed under its lender, so that it needs no change when the lender moves."""
    for name, value in kind.lists.facets(entity):
        yield name, value
        if name in TAG_FACETS:
            yield as_filtered(name, value)
    own_space = entity.space_id if isinstance(entity, SpaceMember) else None
    if holder_id := lender_id_of(entity) or own_space:
        yield SPACE_FACET, holder_id


def as_filtered(name: str, value: str) -> tuple[str, str]:
    """A tag is counted as it is spelt, and found by its key."""
    return (f"{name} key", tag_key(value)) if name in TAG_FACETS else (name, value)


def _add_text(
    file: Connection, row: int | None, type_name: str, entity: Entity, text: Searchable
) -> None:
    """Dates and floating times are kept as if in UTC, so that a change of zone outdates nothing."""
    times = [int(resolve(moment, UTC).timestamp()) for moment in (text.at, text.until or text.at)]
    identity = type_name, text.part_of or entity.id, bool(text.part_of), text.container
    names = fold_title(text.title), json.dumps([fold_title(tag) for tag in text.tags])
    file.execute(
        "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (row, *identity, *names, *times, not is_instant(text.at), entity.updated_at.timestamp()),
    )
    file.execute(
        "INSERT INTO words (rowid, title, rest) VALUES (?, ?, ?)",
        (row, spaced(text.title), spaced(" ".join([links_as_words(text.text), *text.tags]))),
    )
