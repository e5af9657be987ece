"""The items that a run of commits changed, each at least as new as the log says."""

from collections.abc import Container, Iterable
from functools import partial

from nexus_site.core.connection import table
from nexus_site.core.kinds import kind_named
from nexus_site.core.log import VISIBLE_WITHIN, Action, Change, ChangedItem, once_visible
from nexus_site.core.viewer import Viewer
from nexus_site.store import Item, Key


def changed_items(
    viewer: Viewer, changes: Iterable[Change], types: Container[str] | None = None
) -> dict[Key, Item | None]:
    """What the table holds, or None, under each key that they may have touched. Oldest first.

    On DynamoDB a batch read can see part of a transaction. Whoever remembered that would never
    learn of the rest, so an item that is behind its entry in the log is read again by itself.
    """
    latest = {
        (item.type, item.id): (item, change.at)
        for change in changes
        for item in change.items
        if types is None or item.type in types
    }
    keys = {name: kind_named(name[0]).repository.possible_keys(viewer, name[1]) for name in latest}
    found = viewer.fetch(key for own in keys.values() for key in own)
    items: dict[Key, Item | None] = {}
    for name, (logged, at) in latest.items():
        own = {key: found.get(key) for key in keys[name]}
        if viewer.now - at < VISIBLE_WITHIN and _is_behind(logged, own.values()):
            own = once_visible(partial(_read_singly, viewer, logged, keys[name]))
        items |= own
    return items


def _read_singly(
    viewer: Viewer, logged: ChangedItem, keys: list[Key]
) -> dict[Key, Item | None] | None:
    items = {key: table().get(key) for key in keys}
    if not _is_behind(logged, items.values()):
        return items
    # A commit after the account's own revision may have deleted it, or it has expired.
    is_gone = not any(items.values()) and (
        not kind_named(logged.type).keeps_history
        or viewer.refreshed().revision.mark(logged.type) > viewer.revision.number
    )
    return items if is_gone else None


def _is_behind(logged: ChangedItem, items: Iterable[Item | None]) -> bool:
    versions = [item["version"] for item in items if item]
    if logged.action is Action.DELETED:
        return logged.version in versions
    return len(versions) != 1 or versions[0] < logged.version
