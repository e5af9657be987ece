"""Gathers what one use case writes, and lets it read that back before it is committed."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from datetime import tzinfo
from operator import itemgetter
from typing import Any, Self, TypeVar

from nexus_site.core.actor import Actor
from nexus_site.core.edit import Edit
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, kind_of
from nexus_site.core.log import AUTOSAVES_JOIN_FOR, changes_after
from nexus_site.core.partition import Partition
from nexus_site.core.revision import Revision
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotAllowed, TooLarge
from nexus_site.lib.moments import utc_now
from nexus_site.store import (
    LAST_CHARACTER,
    MAX_TRANSACTION_BYTES,
    MAX_TRANSACTION_ITEMS,
    Delete,
    Item,
    Key,
    Put,
    Query,
    Write,
)
from nexus_site.store.table import MAX_ITEM_BYTES

T = TypeVar("T")
# The partition's id, the type and the id.
_EditKey = tuple[str, str, str]

# The most entities that one use case may change. More than that is work for a job.
MAX_EDITS = 20_000
# The log's head and a page, the request key and a job's progress.
_RESERVED_WRITES = 4
# The most that one edit needs: an item and a guard that both move, an earlier value and a timer.
_WRITES_AN_EDIT = 8


class Staging(Viewer):
    """The writes of one commit, by partition. Reads of the table see what has been staged so far.

    It stores things where it is told to. `Work` adds the rules for where an entity belongs.
    """

    def __init__(
        self, actor: Actor, partition: Partition, shared: tuple[Partition, ...] = ()
    ) -> None:
        super().__init__(actor, partition, utc_now().replace(microsecond=0), shared)
        self._committed = Viewer(actor, partition, shared=shared)
        # The parts are shallow copies, so they have everything below in common.
        self._written: dict[str, Self] = {}
        self._next_heads: dict[str, Revision] = {}
        self._undone: dict[str, int | None] = {}
        self._edits: dict[_EditKey, Edit] = {}
        self._autosaved: set[str] = set()
        self._moved: set[tuple[str, str]] = set()
        self._other_writes: dict[Key, tuple[str, Write]] = {}
        self._stored: dict[Key, Item | None] = {}
        self._pending: dict[Key, Item | None] = {}
        # Every key that has been pending, in order, so that a range finds its own quickly.
        self._pending_keys: list[Key] = []
        # A failed condition on one of these means that another commit came first.
        self.contested_keys: set[Key] = set()
        self.commit_callbacks: list[Callable[[Self], None]] = []
        # It will never commit, so nothing outside it is got ready, such as a moving file's bytes.
        self.is_rehearsal = False

    @classmethod
    def of(cls, viewer: Viewer) -> Self:
        """Carries on a request or a job, with its request key and the undo that it adds to."""
        work = cls(viewer.actor, viewer.partition, viewer.shared)
        work._committed, work.request_key = viewer, viewer.request_key
        work.undo_id, work.is_sharing_undo = viewer.undo_id, viewer.is_sharing_undo
        work.shared_undo_ids = viewer.shared_undo_ids
        return work

    @classmethod
    def rehearsal(cls, viewer: Viewer) -> Self:
        """For seeing what an action would change."""
        work = cls.of(viewer)
        work.is_rehearsal = True
        return work

    def join(self, partition: Partition) -> Self:
        """A part for a partition, or a role, that the actor lacks. The caller vouches for it.

        Joining a space needs this, and so does leaving a notification for another user.
        """
        known = (*self.whole.partitions, *(part.partition for part in self._written.values()))
        same = next((each for each in known if each.id == partition.id), partition)
        return self.whole._part(replace(same, role=partition.role))

    def _part(self, partition: Partition) -> Self:
        part = copy(self)
        part.partition, part.shared, part.part_of = partition, (), self
        part._committed = self._committed._part(partition)
        if partition.id != self.partition.id:
            part.undo_id = self.shared_undo_ids.get(partition.id)
        return part

    @property
    def committed(self) -> Viewer:
        return self._committed

    @property
    def zone(self) -> tzinfo:
        """The worker must find the same due times, whoever saved the item."""
        return self.partition.zone

    @property
    def next_head(self) -> Revision:
        """What the commit builds the next head from. A use case may set more on it."""
        return self._next_heads.get(self.partition.id, self.revision)

    @next_head.setter
    def next_head(self, head: Revision) -> None:
        self._open_for_writing()
        self._next_heads[self.partition.id] = head

    @property
    def undoes(self) -> int | None:
        """The undo id, in this partition's log, of the action that this work takes back."""
        return self._undone.get(self.partition.id)

    @undoes.setter
    def undoes(self, undo_id: int | None) -> None:
        self._undone[self.partition.id] = undo_id

    def write(self, write: Write) -> None:
        """Add something that is not an entity, and that the change log does not record."""
        here = self._part_keyed(write.key.partition)
        here._open_for_writing()
        self._other_writes[write.key] = here.partition.id, write
        if isinstance(write, Put | Delete):
            self._hold(write.key, write.item if isinstance(write, Put) else None)

    def write_beside_log(self, write: Write) -> None:
        """For rows that many people write. It depends only on the actor's own head, and no role.

        If its condition fails, the use case runs again. The caller has checked the actor's right.
        """
        self._other_writes[write.key] = self.personal.partition.id, write
        self.contested_keys.add(write.key)
        if isinstance(write, Put | Delete):
            self._hold(write.key, write.item if isinstance(write, Put) else None)

    def on_commit(self, callback: Callable[[Self], None]) -> None:
        """Calls it once with the whole work, after the commit. A crash can come between the two."""
        if callback not in self.commit_callbacks:
            self.commit_callbacks.append(callback)

    @property
    def coming_undo_id(self) -> int:
        """What will take this work back, in this partition's log, once it has committed."""
        if self.is_sharing_undo and self.undo_id:
            return self.undo_id
        runs = filter(None, (edit.joined_run for edit in self.own_edits))
        return next(runs, None) or self._run_in_a_space() or self.revision.number + 1

    def _run_in_a_space(self) -> int | None:
        """What the user's own log calls a run of autosaves that goes on in a shared space."""
        if not (self._autosaved and self.whole.shared) or self.partition != self.whole.partition:
            return None
        runs = {(it.viewer.partition.id, it.joined_run) for it in self.edits if it.joined_run}
        recent = changes_after(self, self.now - AUTOSAVES_JOIN_FOR) if runs else ()
        return next((each.undo_id for each in recent if runs.intersection(each.elsewhere)), None)

    @property
    def edits(self) -> list[Edit]:
        """Of the whole commit."""
        return list(self._edits.values())

    @property
    def own_edits(self) -> list[Edit]:
        """Those in `partition`."""
        own_id = self.partition.id
        return [edit for (id_, _, _), edit in self._edits.items() if id_ == own_id]

    @property
    def writes(self) -> list[Write]:
        """Those that depend on the head of `partition`."""
        writes: dict[Key, Write] = {}
        for write in (write for edit in self.own_edits for write in edit.writes):
            writes[write.key] = _merged(writes[write.key], write) if write.key in writes else write
        others = self._other_writes.items()
        writes |= {key: write for key, (id_, write) in others if id_ == self.partition.id}
        return list(writes.values())

    @property
    def written_parts(self) -> list[Self]:
        """The actor's own comes first, written or not, since it logs all that they do."""
        own = self.personal
        return [own, *(part for id_, part in self._written.items() if id_ != own.partition.id)]

    @property
    def free_writes(self) -> int:
        used = sum(len(edit.writes) for edit in self._edits.values()) + len(self._other_writes)
        # Each further partition has a head and a page, and so may one that is yet to be written.
        further = len(self._written.keys() - {self.whole.partition.id}) + bool(self.whole.shared)
        return MAX_TRANSACTION_ITEMS - _RESERVED_WRITES - 2 * further - used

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

    def _stage(self, kind: Kind[Any], id_: str, stored: Item | None, after: Entity | None) -> None:
        self._open_for_writing()
        name = self.partition.id, kind.type, id_
        if replaced := self._edits.pop(name, None):
            for write in replaced.writes:
                self._pending.pop(write.key, None)
        if len(self._edits) == MAX_EDITS:
            raise TooLarge(f"At most {MAX_EDITS:,} items can be changed at once.")
        if stored or after:
            is_autosave = after is not None and id_ in self._autosaved
            is_move = (kind.type, id_) in self._moved
            edit = self._edits[name] = Edit(self, kind, stored, after, is_autosave, is_move)
            for write in edit.writes:
                if isinstance(write, Put):
                    self._hold(write.key, write.item)
                elif not self._pending.get(write.key):
                    # As in `_merged`, a guard that another entity has claimed stays claimed.
                    self._hold(write.key, None)

    def _part_keyed(self, partition_key: str) -> Self:
        """A key that is in no shared space, such as a timer's, is written by this part."""
        for space in self.whole.shared:
            if space.key == partition_key != self.partition.key:
                return self.within(space.id)
        return self

    def _open_for_writing(self: Self) -> None:
        """The one place where a role is checked before a write."""
        if not self.partition.role.can_edit:
            raise NotAllowed("You can view this shared space, but not change it.")
        self._written.setdefault(self.partition.id, self)

    def _edit_of(self, type_name: str, entity_id: str) -> Edit | None:
        return self._edits.get((self.partition.id, type_name, entity_id))

    def _hold(self, key: Key, item: Item | None) -> None:
        place = bisect_left(self._pending_keys, key)
        if self._pending_keys[place : place + 1] != [key]:
            self._pending_keys.insert(place, key)
        self._pending[key] = item

    def _stored_item(self, entity: Entity) -> Item | None:
        if edit := self._edit_of(entity.TYPE, entity.id):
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
