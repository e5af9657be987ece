"""The viewer: an actor with the partitions that they may read, as one request or job sees them.

A request's viewer is merged: it reads the user's own partition and their shared spaces as one.
Each of its `parts` reads a single partition, for whatever is about keys, revisions or the log.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime, tzinfo
from typing import NamedTuple, Self, TypeVar

from nexus_site.core.actor import Actor, Role
from nexus_site.core.connection import table
from nexus_site.core.entity import Entity, Shareable
from nexus_site.core.keys import revision_key, space_head_key, user_key
from nexus_site.core.partition import Partition
from nexus_site.core.preferences import Preferences
from nexus_site.core.revision import Position, Revision
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import local_date, utc_now
from nexus_site.lib.zones import zone_named
from nexus_site.store import Item, Key, Query

T = TypeVar("T")

# The attribute in which a series' master and overrides name the revision that last changed them.
CHANGED_IN = "changedIn"
# The type of a member's own values for a shared item.
PERSONAL_VALUES = "PERSONAL_VALUES"
_REREADS = 5


class RequestKey(NamedTuple):
    """Names one request, so that sending it again applies nothing twice."""

    key: str
    # A digest of what was asked, to catch a key that is reused for something else.
    fingerprint: str = ""
    # Where the log stood before the request was first sent, if the sender says.
    made_at: Position | None = None


@dataclass
class Viewer:
    actor: Actor
    partition: Partition
    now: datetime = field(default_factory=utc_now)
    # The shared spaces that are merged with `partition`.
    shared: tuple[Partition, ...] = ()
    # The merged viewer, if this is one of its parts.
    part_of: Self | None = None
    # Spent by the next commit.
    request_key: RequestKey | None = None
    # What to pass to `undo` to take back the last commit.
    undo_id: int | None = None
    is_sharing_undo: bool = False
    # What the same action is called in the logs of shared spaces, by their ids.
    shared_undo_ids: Mapping[str, int] = field(default_factory=dict)
    # The latest revision that is stamped on an item that has been read. See `consistently`.
    newest_seen: int = 0
    # For a request that only shows: what this host knows to be under some of these keys.
    known_among: Callable[["Viewer", list[Key]], Mapping[Key, Item | None]] | None = None

    @staticmethod
    def keys(user_id: str) -> list[Key]:
        """What `from_items` needs, for a caller that adds them to a batch read of its own."""
        return [user_key(user_id), revision_key(user_id)]

    @classmethod
    def from_items(cls, user_id: str, items: Mapping[Key, Item], channel: str = "web") -> Self:
        user, head = (items.get(key) for key in cls.keys(user_id))
        if user is None:
            raise NotFound("This account does not exist.")
        return cls.opened(Actor.from_item(user, channel), head, items)

    @classmethod
    def opened(cls, actor: Actor, head: Item | None, items: Mapping[Key, Item]) -> Self:
        """Access is checked here, once. The heads of shared spaces are read unless in `items`."""
        keys = {space_id: space_head_key(space_id) for space_id in sorted(actor.roles)}
        if unread := [key for key in keys.values() if key not in items]:
            items = {**items, **table().batch_get(unread)}
        shared = (
            Partition.shared(space_id, actor.roles[space_id], items[key])
            for space_id, key in keys.items()
            if key in items
        )
        return cls(actor, Partition.personal(actor, head), shared=tuple(shared))

    @classmethod
    def load(cls, user_id: str, channel: str = "web") -> Self:
        """The user, with their own partition and their shared spaces."""
        return cls.from_items(user_id, table().batch_get(cls.keys(user_id)), channel)

    @classmethod
    def steward(cls, space_id: str, channel: str = "worker", head: Item | None = None) -> Self:
        """Nexus itself, in a shared space alone. It is for the worker and for maintenance."""
        head = head or table().get(space_head_key(space_id))
        partition = Partition.shared(space_id, Role.OWNER, head)
        preferences = Preferences.checked(default_tzid=partition.head.tzid)
        return cls(Actor(space_id, 0, preferences, channel), partition)

    @classmethod
    def keeper_of(cls, partition_id: str, channel: str = "worker") -> Self:
        """The user whose partition it is, or the steward of a shared space."""
        try:
            return cls.load(partition_id, channel)
        except NotFound:
            return cls.steward(partition_id, channel)

    def refresh(self) -> None:
        """A part of a space that the actor has left raises `NotFound`."""
        fresh = (Viewer.steward if self.is_steward else Viewer.load)(self.actor.id)
        user = fresh.actor
        if not (self.is_owner or self.partition.is_shared):
            fresh = Viewer.load(self.partition.owner_id).personal
        elif self.part_of or self.partition.is_shared:
            fresh = fresh.within(self.partition.id)
        self.actor = replace(
            self.actor, version=user.version, preferences=user.preferences, roles=user.roles
        )
        self.partition, self.shared = fresh.partition, fresh.shared
        self.now, self.newest_seen = fresh.now, 0

    def refreshed(self) -> "Viewer":
        """The same viewer at the latest revision. This one stays where it is."""
        viewer = Viewer(self.actor, self.partition, part_of=self.part_of)
        viewer.refresh()
        return viewer

    def advance(self, partition: Partition) -> None:
        """Takes a newer head of one of its partitions."""
        if partition.id == self.partition.id:
            self.partition = self.partition.at(partition.head)
        self.shared = tuple(
            each.at(partition.head) if each.id == partition.id else each for each in self.shared
        )

    # The partitions, merged and one by one.

    @property
    def partitions(self) -> tuple[Partition, ...]:
        return self.partition, *self.shared

    @property
    def parts(self) -> list[Self]:
        """One for each partition, the user's own first. With nothing shared, it is this viewer."""
        return [self._part(each) for each in self.partitions] if self.shared else [self]

    def parts_with(self, model: type[Entity], space_id: str | None = None) -> list[Self]:
        """The parts that can hold items of this type, in that space if one is given."""
        if not self.shared:
            return [self]
        spaces = (each for each in self.shared if space_id in (None, each.id))
        used = (each for each in spaces if model.IS_SHAREABLE and each.head.mark(model.TYPE))
        return [self._part(each) for each in (self.partition, *used)]

    @property
    def whole(self) -> Self:
        return self.part_of or self

    @property
    def personal(self) -> Self:
        return self.within(None)

    def within(self, space_id: str | None) -> Self:
        """The part for a shared space, or with None for the user's own partition."""
        whole = self.whole
        for partition in whole.partitions:
            if space_id in (None, partition.id):
                return whole._part(partition) if whole.shared else whole
        raise NotFound

    def visiting(self, partition: Partition) -> Self:
        """A part that reads someone else's partition. The caller vouches for what it reads."""
        return self.whole._part(replace(partition, role=Role.VIEWER))

    def home_of(self, entity: Entity) -> Self:
        """The part from which an entity was read."""
        return self.within(entity.shared_space_id if isinstance(entity, Shareable) else None)

    def role_in(self, space_id: str | None) -> Role:
        """Whatever is not a shared space of theirs counts as their own."""
        return self.actor.roles.get(space_id or "", Role.OWNER)

    def is_member_of(self, space_id: str | None) -> bool:
        """Whether that is a shared space which it can read, as a steward can read its own."""
        return any(each.is_shared and each.id == space_id for each in self.whole.partitions)

    def shared_id_of(self, space_id: str | None) -> str | None:
        """The `shared_space_id` of an item in that space, which is None if the space is private."""
        return space_id if space_id in self.actor.roles else None

    def owns(self, space_id: str | None) -> bool:
        return self.role_in(space_id) is Role.OWNER

    def can_edit(self, entity: Entity) -> bool:
        return not isinstance(entity, Shareable) or self.role_in(entity.shared_space_id).can_edit

    def count(self, name: str) -> int:
        """One of the counts that the heads keep, over all of its partitions."""
        return sum(partition.head.count(name) for partition in self.partitions)

    @property
    def change_count(self) -> int:
        """With `user_version`, it tells an open page whether anything has changed."""
        return sum(partition.head.number for partition in self.partitions)

    @property
    def shared_state(self) -> Hashable:
        """Whatever is drawn from the merged partitions holds only while this is the same."""
        if not self.shared:
            return None
        heads = (
            (each.id, each.role.value, each.head.epoch, each.head.number, each.head.position())
            for each in self.shared
        )
        return self.revision.mark(PERSONAL_VALUES), *heads

    def _part(self, partition: Partition) -> Self:
        return type(self)(
            self.actor, partition, self.now, part_of=self, known_among=self.known_among
        )

    # Who is acting.

    @property
    def is_steward(self) -> bool:
        return self.partition.is_shared and self.is_owner

    @property
    def is_owner(self) -> bool:
        return self.actor.id == self.partition.owner_id

    @property
    def user_id(self) -> str:
        """Who is acting. No key of the partition's data is built from this."""
        return self.actor.id

    @property
    def user_version(self) -> int:
        return self.actor.version

    @property
    def preferences(self) -> Preferences:
        return self.actor.preferences

    @property
    def revision(self) -> Revision:
        """Of `partition` alone, which on a merged viewer is the user's own."""
        return self.partition.head

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.preferences.default_tzid)

    @property
    def today(self) -> date:
        return local_date(self.now, self.zone)

    @property
    def minute(self) -> int:
        """For the key of a cache whose values show the time, or what is past or overdue."""
        return int(self.now.timestamp()) // 60

    def key(self, sort_key: str) -> Key:
        return Key(self.partition.key, sort_key)

    # Reading.

    @property
    def committed(self) -> "Viewer":
        """A work's is without what it has saved."""
        return self

    def fetch(self, keys: Iterable[Key]) -> dict[Key, Item]:
        keys = list(keys)
        known = self.known_among(self, keys) if self.known_among else {}
        items = table().batch_get(key for key in keys if key not in known)
        items |= {key: item for key, item in known.items() if item}
        for item in items.values():
            self.noticed(item)
        return items

    def read(self, query: Query) -> Iterator[Item]:
        return map(self.noticed, table().query_all(query))

    def noticed(self, item: Item) -> Item:
        if CHANGED_IN in item:
            if item["PK"] == self.partition.key:
                self.newest_seen = max(self.newest_seen, item[CHANGED_IN])
            elif any(
                each.key == item["PK"] and each.head.number < item[CHANGED_IN]
                for each in self.shared
            ):
                self.newest_seen = self.revision.number + 1
        return item

    @property
    def is_overtaken(self) -> bool:
        """Whether a commit has come between reading the revision and reading a series."""
        return self.newest_seen > self.revision.number

    def consistently(self, read: Callable[[], T]) -> T:
        """Reads again if what was read may be half from before a commit and half from after."""
        for _ in range(_REREADS):
            result = read()
            if not self.is_overtaken:
                return result
            self.refresh()
        return read()

    @contextmanager
    def one_undo(self, undo_id: int | None = None) -> Iterator[None]:
        """Let one undo take back every commit made inside, or add them to an earlier one."""
        whole = self.whole
        if whole.is_sharing_undo and undo_id is None:
            yield
            return
        whole.undo_id, whole.is_sharing_undo, whole.shared_undo_ids = undo_id, True, {}
        try:
            yield
        finally:
            whole.is_sharing_undo = False
