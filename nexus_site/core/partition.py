"""Where data lives: the items under one partition key, with a change log of their own."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Self

from nexus_site.core import intents
from nexus_site.core.actor import Actor
from nexus_site.core.connection import table
from nexus_site.core.keys import head_key, user_partition
from nexus_site.core.revision import Revision
from nexus_site.lib.errors import NotFound
from nexus_site.lib.zones import zone_named
from nexus_site.store import Item, Key


@dataclass(frozen=True)
class Partition:
    # Timers, caches, catalogues and stored files are named by this.
    id: str
    key: str
    head: Revision
    # Floating times fall due in this zone, whoever saved them.
    zone: tzinfo
    # A change that names no author was made by this user.
    owner_id: str

    @classmethod
    def personal(cls, owner: Actor, head: Item | None) -> Self:
        """A user's own partition. A large change that its head names is applied first."""
        key = user_partition(owner.id)
        head = intents.settled(table(), key, head)
        if head is None:
            raise NotFound("This account does not exist.")
        zone = zone_named(owner.preferences.default_tzid)
        return cls(owner.id, key, Revision.model_validate(head), zone, owner.id)

    def __str__(self) -> str:
        """The partition keys of the indexes start with this."""
        return self.key

    @property
    def head_key(self) -> Key:
        return head_key(self.key)

    def at(self, head: Revision) -> Self:
        return replace(self, head=head)
