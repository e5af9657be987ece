"""The viewer: an actor with the partition that they read, as one request or job sees it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime, tzinfo
from typing import NamedTuple, Self, TypeVar

from nexus_site.core.actor import Actor
from nexus_site.core.connection import table
from nexus_site.core.keys import revision_key, user_key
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
    # Spent by the next commit.
    request_key: RequestKey | None = None
    # What to pass to `undo` to take back the last commit.
    undo_id: int | None = None
    is_sharing_undo: bool = False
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
        actor = Actor.from_item(user, channel)
        return cls(actor, Partition.personal(actor, head))

    @classmethod
    def load(cls, user_id: str, channel: str = "web") -> Self:
        """The user, in their own partition."""
        return cls.from_items(user_id, table().batch_get(cls.keys(user_id)), channel)

    def refresh(self) -> None:
        owner = Viewer.load(self.partition.owner_id)
        user = owner.actor if self.is_owner else Viewer.load(self.actor.id).actor
        self.actor = replace(self.actor, version=user.version, preferences=user.preferences)
        self.partition, self.now, self.newest_seen = owner.partition, owner.now, 0

    def refreshed(self) -> "Viewer":
        """The same viewer at the latest revision. This one stays where it is."""
        viewer = Viewer(self.actor, self.partition)
        viewer.refresh()
        return viewer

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
            self.newest_seen = max(self.newest_seen, item[CHANGED_IN])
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
        if self.is_sharing_undo and undo_id is None:
            yield
            return
        self.undo_id, self.is_sharing_undo = undo_id, True
        try:
            yield
        finally:
            self.is_sharing_undo = False
