"""Where lists, their items and people's progress are stored."""

from collections.abc import Iterable, Iterator

from lists_app.models import CuratedList, ListItem, TitleProgress
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.reads.index_reads import read_index
from nexus_site.store import Index, Item, Query

# The index of dragged orders, which board columns use too.
_INDEX = Index.TASK_STATUS


class ListItemRepository(Repository[ListItem]):
    """`there` is the part of a viewer that holds the list."""

    def index_keys(self, viewer: Viewer, entity: ListItem) -> Item:
        return {
            _INDEX.partition_attribute: _order_of(viewer, entity.list_id),
            _INDEX.sort_attribute: entity.place,
        }

    def get_in(
        self, viewer: Viewer, list_id: str, item_id: str, version: int | None = None
    ) -> ListItem:
        item = self.get(viewer, item_id)
        if item.list_id != list_id:
            raise NotFound
        return item.at_version(version)

    def rows_in_order(
        self,
        there: Viewer,
        list_id: str,
        *,
        start: str | None = None,
        descending: bool = False,
        limit: int | None = None,
    ) -> Iterator[Item]:
        """From the place `start` on, which is included. `limit` is how many one query reads."""
        low, high = (None, start) if descending else (start, None)
        query = Query(_order_of(there, list_id), low, high, descending=descending, limit=limit)
        return read_index(there.committed, _INDEX, query)

    def of_list(self, there: Viewer, list_id: str) -> Iterator[ListItem]:
        """Oldest first, from the table and not the index."""
        return self.with_prefix(there, f"{ListItem.TYPE}#{list_id}-")


class TitleProgressRepository(Repository[TitleProgress]):
    def guards(self, entity: TitleProgress) -> Iterable[str]:
        return map(_guard, entity.keys)

    def by_key(self, viewer: Viewer, keys: Iterable[str]) -> dict[str, TitleProgress]:
        holder_ids = self.holders(viewer, map(_guard, dict.fromkeys(keys)))
        found = self.find_many(viewer, set(holder_ids.values())) if holder_ids else {}
        return {key: record for record in found.values() for key in record.keys}


def _order_of(there: Viewer, list_id: str) -> str:
    return f"{there.partition}#LIST#{list_id}"


def _guard(key: str) -> str:
    return f"TITLE_KEY#{key}"


curated_lists = Repository(CuratedList)
list_items = ListItemRepository(ListItem)
title_progress = TitleProgressRepository(TitleProgress)
