"""The base of every repository: it turns entities into items, and keeps their keys to itself."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter
from typing import Generic, TypeVar

from nexus_site.core.cache import ViewerCache
from nexus_site.core.entity import Entity, attributes_of
from nexus_site.core.entry import EntrySource
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.partition import Partition
from nexus_site.core.personal_values import as_own
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.store import Item, Key, Query

E = TypeVar("E", bound=Entity)

# Ids arrive in URLs and requests. One that the server cannot have made never reaches a key.
_ID = re.compile(r"[0-9A-Za-z_-]{1,128}")


def is_possible_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


class Repository(Generic[E]):
    """Reads take a `Viewer`, or the `Work` of a use case. Writes go through that `Work`.

    A merged viewer finds items in all of its partitions, with the member's own values.
    """

    def __init__(self, entity_class: type[E]) -> None:
        self.entity_class = entity_class
        self._short_lists: ViewerCache[list[E]] = ViewerCache(capacity=5_000)

    # How entities are stored. A subclass overrides what differs.

    @property
    def stored_types(self) -> tuple[str, ...]:
        """The `entityType` values in use. Each is also the first part of its sort keys."""
        return (self.entity_class.TYPE,)

    @property
    def is_indexed(self) -> bool:
        return type(self).index_keys is not Repository.index_keys

    def sort_key(self, entity: E) -> str:
        return f"{self.entity_class.TYPE}#{entity.id}"

    def possible_sort_keys(self, entity_id: str) -> list[str]:
        return [f"{self.entity_class.TYPE}#{entity_id}"]

    def index_keys(self, viewer: Viewer, entity: E) -> Item:
        """Index attributes, and `ttl`. An index sort key ends in the id, so that it is unique."""
        return {}

    def guards(self, entity: E) -> Iterable[str]:
        """Sort keys that only one entity may hold, and that `holders` finds it by."""
        return ()

    def unique_names(self, entity: E) -> Iterable[str]:
        """Its guards, and any that another entity must not hold though this one stores none."""
        return self.guards(entity)

    def encode(self, viewer: Viewer, entity: E) -> Item:
        sort_key = self.sort_key(entity)
        return (
            viewer.key(sort_key).attributes()
            | {"entityType": sort_key.partition("#")[0]}
            | attributes_of(entity)
            | self.index_keys(viewer, entity)
        )

    def decode(self, item: Item) -> E:
        return self.entity_class.model_validate(item)

    def timeline_row(self, item: Item) -> EntrySource:
        """What the kind's `Timeline` is given for an item."""
        return self.decode(item)

    # Lookups. All of these read the table, never an index.

    def get(self, viewer: Viewer, entity_id: str, version: int | None = None) -> E:
        """The entity, which must exist and, if a version is given, still have that version."""
        entity = self.find(viewer, entity_id)
        if entity is None:
            raise NotFound
        return entity.at_version(version)

    def find(self, viewer: Viewer, entity_id: str) -> E | None:
        return self.find_many(viewer, [entity_id]).get(entity_id)

    def find_many(self, viewer: Viewer, entity_ids: Iterable[str]) -> dict[str, E]:
        keys = [key for entity_id in entity_ids for key in self.possible_keys(viewer, entity_id)]
        items = viewer.fetch(keys)
        # An import can give the user's own item the id of a shared one. Their own is then found.
        first: dict[str, Item] = {}
        for item in filter(None, map(items.get, keys)):
            first.setdefault(item["id"], item)
        return dict(zip(first, as_own(viewer, list(map(self.decode, first.values()))), strict=True))

    def possible_keys(self, viewer: Viewer, entity_id: str) -> list[Key]:
        if not is_possible_id(entity_id):
            return []
        return self._keys(viewer, self.possible_sort_keys(entity_id))

    def holders(self, viewer: Viewer, guards: Iterable[str]) -> dict[str, str]:
        """The id of the entity that holds each guard, for those that are held.

        A guard holds within one partition, so a rule about uniqueness asks the part for that one.
        """
        items = viewer.fetch(self._keys(viewer, list(guards)))
        return {key.sort: item["holderId"] for key, item in items.items()}

    def _partitions(self, viewer: Viewer) -> Sequence[Partition]:
        return viewer.partitions if self.entity_class.IS_SHAREABLE else [viewer.partition]

    def _keys(self, viewer: Viewer, sort_keys: list[str]) -> list[Key]:
        partitions = self._partitions(viewer)
        return [Key(partition.key, sort_key) for partition in partitions for sort_key in sort_keys]

    def rivals(self, viewer: Viewer, entity: E) -> list[str | None]:
        """Who holds each value that the entity needs for itself. The first identifies it."""
        guards = list(self.guards(entity))
        holders = self.holders(viewer, guards) if guards else {}
        return [holders.get(guard) for guard in guards]

    def with_prefix(self, viewer: Viewer, prefix: str) -> Iterator[E]:
        return (entity for _, entity in self._in_order(viewer, Query.prefix("", prefix)))

    def every(self, viewer: Viewer) -> Iterator[E]:
        for stored_type in self.stored_types:
            yield from self.with_prefix(viewer, f"{stored_type}#")

    def short_list(self, viewer: Viewer) -> list[E]:
        """`every`, cached, for showing a kind of which a user has few."""

        def read() -> list[E]:
            if not viewer.shared:
                return self.read_short_list(viewer)
            lists = map(self.short_list, viewer.parts_with(self.entity_class))
            return as_own(viewer, list(heapq.merge(*lists, key=attrgetter("id"))))

        return self._short_lists.get(viewer, viewer.revision.mark(self.entity_class.TYPE), read)

    def read_short_list(self, viewer: Viewer) -> list[E]:
        """From one partition."""
        return list(self.every(viewer))

    def page(self, viewer: Viewer, paging: Paging, *, descending: bool = False) -> Listing[E]:
        """In id order, which is the order of creation."""
        query = Query.prefix("", f"{self.entity_class.TYPE}#", descending=descending)
        return paging.take(self._in_order(viewer, paging.narrowed(query)))

    def _in_order(self, viewer: Viewer, query: Query) -> Iterator[tuple[str, E]]:
        """The same range of each partition, with the sort keys."""
        partitions = self._partitions(viewer)
        ranges = [viewer.read(replace(query, partition=each.key)) for each in partitions]
        for item in heapq.merge(*ranges, key=itemgetter("SK"), reverse=query.descending):
            yield item["SK"], as_own(viewer, [self.decode(item)])[0]
