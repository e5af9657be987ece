"""Gathers what one use case writes, so that it commits whole or not at all."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from datetime import tzinfo
from operator import itemgetter
from typing import Any, Self, TypeVar

from nexus_site.core.actor import Actor
from nexus_site.core.edit import Edit, commit_hooks
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, kind_of
from nexus_site.core.partition import Partition
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound, TooLarge, VersionConflict
from nexus_site.lib.moments import utc_now
from nexus_site.store import (
    LAST_CHARACTER,
    MAX_TRANSACTION_BYTES,
    MAX_TRANSACTION_ITEMS,
    Check,
    Delete,
    Item,
    Key,
    Put,
    Query,
    Write,
)
from nexus_site.store.table import MAX_ITEM_BYTES

E = TypeVar("E", bound=Entity)
T = TypeVar("T")

# The most entities that one use case may change. More than that is work for a job.
MAX_EDITS = 20_000
# The log's head and a page, the request key and a job's progress.
_RESERVED_WRITES = 4
# The most that one edit needs: an item and a guard that both move, an earlier value and a timer.
_WRITES_AN_EDIT = 8


class Work(Viewer):
    """What an actor writes to a partition. Reads of the table see what has been saved so far."""

    def __init__(self, actor: Actor, partition: Partition) -> None:
        super().__init__(actor, partition)
        # The same partition, without what this work has saved.
        self.committed = Viewer(actor, partition)
        self.now = utc_now().replace(microsecond=0)
        # What the commit builds the next head from. A use case may set more on it.
        self.next_head = partition.head
        # The undo id of the action that this work takes back.
        self.undoes: int | None = None
        self._edits: dict[tuple[str, str], Edit] = {}
        self._autosaved: set[str] = set()
        self._other_writes: dict[Key, Write] = {}
        self._stored: dict[Key, Item | None] = {}
        self._pending: dict[Key, Item | None] = {}
        # Every key that has been pending, in order, so that a range finds its own quickly.
        self._pending_keys: list[Key] = []

    @classmethod
    def of(cls, viewer: Viewer) -> Self:
        """Carries on a request or a job, with its request key and the undo that it adds to."""
        work = cls(viewer.actor, viewer.partition)
        work.committed, work.request_key = viewer, viewer.request_key
        work.undo_id, work.is_sharing_undo = viewer.undo_id, viewer.is_sharing_undo
        return work

    @property
    def zone(self) -> tzinfo:
        """The worker must find the same due times, whoever saved the item."""
        return self.partition.zone

    def save(
        self,
        entity: E,
        *,
        even_if_unchanged: bool = False,
        is_autosave: bool = False,
        keeps_time: bool = False,
    ) -> E:
        """Returns the entity as it will be stored, with its new version.

        Autosaves of one item within five minutes are one action, with one earlier version.
        With `keeps_time`, a new entity keeps the `updated_at` that it had where it came from.
        """
        if is_autosave:
            self._autosaved.add(entity.id)
        for hook in commit_hooks:
            entity = hook.checked(self, entity)
        earlier = self._edits.get((entity.TYPE, entity.id))
        if earlier is None and entity.version == 0:
            return self._save(entity, None, version=1, keeps_time=keeps_time)
        stored = self._stored_item(entity)
        if earlier and earlier.after:
            return self._save(entity, stored, earlier.after.version)
        if stored is None:
            raise NotFound
        current = kind_of(entity).repository.decode(stored).at_version(entity.version)
        if not (earlier or even_if_unchanged or entity.fields_differing_from(current)):
            return current
        return self._save(entity, stored, current.version + 1)

    def bring_back(self, entity: E) -> E:
        """Save an entity that was deleted, carrying on from its last version."""
        return self._save(entity, None, entity.version + 1)

    def delete(self, entity: Entity) -> None:
        stored = self._stored_item(entity)
        is_edited = (entity.TYPE, entity.id) in self._edits
        if stored and not is_edited and stored["version"] != entity.version:
            raise VersionConflict(kind_of(entity).repository.decode(stored))
        self._stage(kind_of(entity), entity.id, stored, None)

    def write(self, write: Write) -> None:
        """Add something that is not an entity, and that the change log does not record."""
        self._other_writes[write.key] = write
        if not isinstance(write, Check):
            self._hold(write.key, write.item if isinstance(write, Put) else None)

    @property
    def coming_undo_id(self) -> int:
        """What will take this work back, once it has committed."""
        if self.is_sharing_undo and self.undo_id:
            return self.undo_id
        runs = filter(None, (edit.joined_run for edit in self._edits.values()))
        return next(runs, self.revision.number + 1)

    @property
    def edits(self) -> list[Edit]:
        return list(self._edits.values())

    @property
    def writes(self) -> list[Write]:
        writes: dict[Key, Write] = {}
        for write in (write for edit in self._edits.values() for write in edit.writes):
            writes[write.key] = _merged(writes[write.key], write) if write.key in writes else write
        return list((writes | self._other_writes).values())

    @property
    def free_writes(self) -> int:
        used = sum(len(edit.writes) for edit in self._edits.values())
        return MAX_TRANSACTION_ITEMS - _RESERVED_WRITES - used - len(self._other_writes)

    @property
    def has_room(self) -> bool:
        """Whether one more entity fits in one transaction, which is cheaper than an intent."""
        free_bytes = MAX_TRANSACTION_BYTES - sum(edit.size for edit in self._edits.values())
        return self.free_writes >= _WRITES_AN_EDIT and free_bytes >= 3 * MAX_ITEM_BYTES

    def consistently(self, read: Callable[[], T]) -> T:
        """A work that another commit has overtaken runs again as a whole."""
        return read()

    def fetch(self, keys: Iterable[Key]) -> dict[Key, Item]:
        keys = list(keys)
        self._load(keys)
        items = ((key, self._pending.get(key, self._stored[key])) for key in keys)
        return {key: item for key, item in items if item}

    def read(self, query: Query) -> Iterator[Item]:
        pending = self._pending_in(query)
        stored = (item for item in self._read_stored(query) if Key.of(item) not in pending)
        saved = sorted(filter(None, pending.values()), key=Key.of, reverse=query.descending)
        return heapq.merge(stored, saved, key=itemgetter("SK"), reverse=query.descending)

    def _read_stored(self, query: Query) -> Iterator[Item]:
        for item in super().read(query):
            self._stored.setdefault(Key.of(item), item)
            yield item

    def _pending_in(self, query: Query) -> dict[Key, Item | None]:
        """An index, or a later page, shows only what is stored."""
        if query.index or query.after:
            return {}
        low = Key(query.partition, query.low or "")
        high = Key(query.partition, query.high or LAST_CHARACTER)
        keys = self._pending_keys
        within = keys[bisect_left(keys, low) : bisect_right(keys, high)]
        return {key: self._pending[key] for key in within if key in self._pending}

    def _save(self, entity: E, stored: Item | None, version: int, keeps_time: bool = False) -> E:
        for hook in commit_hooks:
            entity = hook.completed(self, entity, stored)
        updated_at = entity.updated_at if keeps_time else self.now
        saved = entity.model_copy(update={"version": version, "updated_at": updated_at})
        self._stage(kind_of(entity), entity.id, stored, saved)
        return saved

    def _stage(self, kind: Kind[Any], id_: str, stored: Item | None, after: Entity | None) -> None:
        if replaced := self._edits.pop((kind.type, id_), None):
            for write in replaced.writes:
                self._pending.pop(write.key, None)
        if len(self._edits) == MAX_EDITS:
            raise TooLarge(f"At most {MAX_EDITS:,} items can be changed at once.")
        if stored or after:
            is_autosave = after is not None and id_ in self._autosaved
            edit = self._edits[kind.type, id_] = Edit(self, kind, stored, after, is_autosave)
            for write in edit.writes:
                if isinstance(write, Put):
                    self._hold(write.key, write.item)
                elif not self._pending.get(write.key):
                    # As in `_merged`, a guard that another entity has claimed stays claimed.
                    self._hold(write.key, None)

    def _hold(self, key: Key, item: Item | None) -> None:
        place = bisect_left(self._pending_keys, key)
        if self._pending_keys[place : place + 1] != [key]:
            self._pending_keys.insert(place, key)
        self._pending[key] = item

    def _stored_item(self, entity: Entity) -> Item | None:
        if edit := self._edits.get((entity.TYPE, entity.id)):
            return edit.stored_item
        keys = kind_of(entity).repository.possible_keys(self, entity.id)
        if not any(self._stored.get(key) for key in keys):
            self._load(keys)
        return next(filter(None, map(self._stored.get, keys)), None)

    def _load(self, keys: list[Key]) -> None:
        if unread := [key for key in keys if key not in self._stored]:
            found = super().fetch(unread)
            self._stored.update({key: found.get(key) for key in unread})


def _merged(first: Write, second: Write) -> Write:
    """A transaction takes each key once, so a guard that passes between entities is one put."""
    for released, claimed in ((first, second), (second, first)):
        if isinstance(released, Delete) and isinstance(claimed, Put):
            return Put(claimed.item)
    return second
