"""Secrets that name their user, so that one batch read checks one and loads the account."""

import re
import secrets
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple, Self

from nexus_site.accounts import users
from nexus_site.accounts.user import User
from nexus_site.core.account import Account
from nexus_site.core.actor import Actor, Scope
from nexus_site.core.connection import table
from nexus_site.core.keys import revision_key, user_partition
from nexus_site.core.partition import Partition
from nexus_site.core.turns import wait_for_share
from nexus_site.store import Item, Key

_SHAPE = re.compile(r"([0-9a-f]{1,64})_([0-9a-f]{48})")
# Each user's latest good credential. With it a request can wait for its share before it reads, and
# need not read twice. Any other could be a stranger's, who must not use that share up.
_proven: dict[str, Key] = {}


def new_secret() -> str:
    return secrets.token_hex(24)


def digest(text: str) -> str:
    """Unsalted and quick, which suits secrets that are random and not chosen."""
    return sha256(text.encode(errors="replace")).hexdigest()


class Holder(NamedTuple):
    user: User
    account: Account
    # What is stored under the credential.
    item: Item


@dataclass(frozen=True)
class Credential:
    """A session key, an API token or a password link. Only its digest is stored."""

    entity_type: str
    user_id: str
    secret: str = field(default_factory=new_secret, repr=False)

    @classmethod
    def parse(cls, entity_type: str, text: str | None) -> Self | None:
        match = _SHAPE.fullmatch(text or "")
        return cls(entity_type, match[1], match[2]) if match else None

    @property
    def text(self) -> str:
        return f"{self.user_id}_{self.secret}"

    @property
    def key(self) -> Key:
        return Key(user_partition(self.user_id), f"{self.entity_type}#{digest(self.secret)}")

    def item(self, attributes: Item) -> Item:
        return self.key.attributes() | {"entityType": self.entity_type} | attributes

    def holder(self, channel: str = "web") -> Holder | None:
        """None if the credential is unknown or expired, or its user is disabled or deleted."""
        key = self.key
        if _proven.get(self.user_id) == key:
            wait_for_share(self.user_id)
        items = table().batch_get([key, *Account.keys(self.user_id)])
        user = users.among(self.user_id, items)
        if user is None or key not in items:
            return None
        _proven[user.id] = key
        if wait_for_share(user.id):
            # The user's other requests have changed things meanwhile.
            return self.holder(channel)
        scope = Scope(items[key].get("scope", Scope.WRITE))
        actor = Actor(user.id, user.version, user.preferences, channel, scope)
        account = Account(actor, Partition.personal(actor, items[revision_key(user.id)]))
        return Holder(user, account, items[key])
