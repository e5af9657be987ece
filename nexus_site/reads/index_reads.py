"""Index queries that show the user's own latest writes, however far the index lags."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from operator import itemgetter

from nexus_site.core.cache import ViewerCache
from nexus_site.core.connection import table
from nexus_site.core.log import changes_after
from nexus_site.core.viewer import Viewer
from nexus_site.reads.changed_items import changed_items
from nexus_site.store import Index, Item, Key, Query

# DynamoDB's indexes usually catch up within a second. The rest allows for clocks that differ.
CORRECTED_FOR = timedelta(seconds=10)

_recent: ViewerCache[dict[Key, Item | None]] = ViewerCache(capacity=10_000)


def read_index(viewer: Viewer, index: Index, query: Query) -> Iterator[Item]:
    """The account's items that match, in the index's order. For showing, not for deciding."""
    changed = recently_changed(viewer)
    position = itemgetter(index.sort_attribute)
    indexed = (
        viewer.noticed(item)
        for item in table().query_all(replace(query, index=index))
        if item["PK"] == viewer.partition.key and Key.of(item) not in changed
    )
    fresh = [item for item in changed.values() if item and matches(item, index, query)]
    fresh.sort(key=position, reverse=query.descending)
    return heapq.merge(indexed, fresh, key=position, reverse=query.descending)


def matches(item: Item, index: Index, query: Query) -> bool:
    if item.get(index.partition_attribute) != query.partition:
        return False
    position: str = item[index.sort_attribute]
    return (query.low or position) <= position <= (query.high or position)


def wait_until_visible(viewer: Viewer) -> None:
    """For a reader that will remember having seen all of the account's revision."""
    recently_changed(viewer)


def recently_changed(viewer: Viewer) -> dict[Key, Item | None]:
    """What the table now holds, or None, under each key that was changed a moment ago."""
    since, changed_at = viewer.now - CORRECTED_FOR, viewer.revision.changed_at
    if not table().indexes_lag or changed_at is None or changed_at < since:
        return {}

    def read_again() -> dict[Key, Item | None]:
        return changed_items(viewer, reversed(list(changes_after(viewer, since))))

    return _recent.get(viewer, viewer.revision.number, read_again)
