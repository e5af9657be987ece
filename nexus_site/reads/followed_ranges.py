"""Cached ranges of an index that follow the change log, and answer any query that they cover."""

from dataclasses import dataclass, replace
from datetime import datetime
from operator import itemgetter

from nexus_site.core.cache import LIFETIME_SECONDS, MOST_REVISIONS_FOLLOWED, ViewerCache
from nexus_site.core.connection import table
from nexus_site.core.kinds import all_kinds
from nexus_site.core.log import changes_since
from nexus_site.core.viewer import Viewer
from nexus_site.reads.changed_items import changed_items
from nexus_site.reads.index_reads import matches, read_index
from nexus_site.store import Index, Item, Key, Query

_RANGES_A_PARTITION = 4


@dataclass(frozen=True)
class _Range:
    low: str
    high: str
    items: list[Item]
    revision: int
    # Following the log does not renew this, as the index may have lagged when it was read.
    read_at: datetime

    def is_usable(self, viewer: Viewer) -> bool:
        is_near = viewer.revision.number - self.revision <= MOST_REVISIONS_FOLLOWED
        return is_near and (viewer.now - self.read_at).total_seconds() <= LIFETIME_SECONDS


@dataclass(frozen=True)
class _Ranges:
    latest_first: list[_Range]

    def __len__(self) -> int:
        return sum(len(each.items) + 1 for each in self.latest_first)


class FollowedRanges:
    """For showing. The items are shared between requests, and must not be altered."""

    def __init__(self, index: Index, capacity: int) -> None:
        self._index = index
        self._kept: ViewerCache[_Ranges] = ViewerCache(capacity)

    def between(self, viewer: Viewer, partition: str, low: str, high: str) -> list[Item]:
        query = Query(partition, low, high)
        if not table().indexes_lag:
            # An embedded table's index is exact and free to read, so a copy would only take room.
            return list(read_index(viewer, self._index, query))
        kept = self._kept.find(viewer, partition) or _Ranges([])
        usable = [each for each in kept.latest_first if each.is_usable(viewer)]
        covering = next((each for each in usable if each.low <= low and high <= each.high), None)
        if covering:
            current = self._caught_up(viewer, partition, covering)
        else:
            items = list(read_index(viewer, self._index, query))
            current = _Range(low, high, items, viewer.revision.number, viewer.now)
        others = [each for each in usable if each is not covering]
        self._kept.keep(viewer, partition, _Ranges([current, *others][:_RANGES_A_PARTITION]))
        return [item for item in current.items if matches(item, self._index, query)]

    def _caught_up(self, viewer: Viewer, partition: str, known: _Range) -> _Range:
        if known.revision >= viewer.revision.number:
            return known
        types = {kind.type for kind in all_kinds() if kind.repository.is_indexed}
        changed = changed_items(viewer, changes_since(viewer, known.revision), types)
        whole = Query(partition, known.low, known.high)
        items = [item for item in known.items if Key.of(item) not in changed]
        items += (item for item in changed.values() if item and matches(item, self._index, whole))
        items.sort(key=itemgetter(self._index.sort_attribute))
        return replace(known, items=items, revision=viewer.revision.number)
