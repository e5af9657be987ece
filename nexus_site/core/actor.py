"""Who acts: the user, the channel that they came by, and what their token allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple, Self

from nexus_site.core.preferences import Preferences
from nexus_site.store import Item

# The channel of what an assistant or an AI tool does begins with this, and ends in its name.
AI_PREFIX = "ai:"


class Scope(StrEnum):
    # What it would change becomes a suggestion.
    PROPOSE = "propose"
    WRITE = "write"
    READ = "read"
    CALDAV = "caldav"

    @property
    def label(self) -> str:
        return {
            "propose": "Read and suggest",
            "write": "Read and change",
            "read": "Read only",
            "caldav": "CalDAV only",
        }[self]


class Role(StrEnum):
    """What a member may do in a shared space. In their own partition, a user is the owner."""

    OWNER = "OWNER"
    EDITOR = "EDITOR"
    VIEWER = "VIEWER"

    @property
    def label(self) -> str:
        return self.capitalize()

    @property
    def can_edit(self) -> bool:
        return self is not Role.VIEWER


class Acceptance(NamedTuple):
    """What the log keeps of an accepted suggestion. Its words stay where they can be erased."""

    # The channel by which the user accepted it. It is empty if a threshold did.
    channel: str
    confidence: float


@dataclass(frozen=True)
class Actor:
    id: str
    # The version of the user's record, which holds the preferences.
    version: int
    preferences: Preferences = field(default_factory=Preferences)
    # "web", "api", "caldav", "worker", "command", a job's name, or "ai:" and a name.
    channel: str = "web"
    scope: Scope = Scope.WRITE
    # By the id of each shared space that they have joined.
    roles: Mapping[str, Role] = field(default_factory=dict, hash=False)
    # The name of the token that they came with, if any.
    token_name: str = ""
    acceptance: Acceptance | None = None
    # False while they save something of which they want nobody to be mailed.
    sends_mail: bool = True

    @classmethod
    def from_item(cls, user: Item, channel: str = "web") -> Self:
        preferences = Preferences.model_validate(user.get("preferences", {}))
        roles = {space_id: Role(role) for space_id, role in user.get("roles", {}).items()}
        return cls(user["id"], user["version"], preferences, channel, roles=roles)

    @property
    def writes_in_nexus(self) -> bool:
        """False for a file or a phone, whose repeat rules mean what the RFC says."""
        return self.channel in ("web", "api") or self.channel.startswith(AI_PREFIX)

    @property
    def ai_channel(self) -> str:
        """What a token's suggestions and tools go by. It cannot pass for the site's own."""
        is_taken = self.token_name.casefold() in ("nexus", "model")
        return f"{AI_PREFIX}{self.token_name}{' (token)' if is_taken else ''}"

    @property
    def membership(self) -> str:
        """Changes whenever they join or leave a shared space, or get another role in one."""
        roles = " ".join(f"{id_}:{role}" for id_, role in sorted(self.roles.items()))
        return sha256(roles.encode()).hexdigest()[:12] if roles else ""

    def through(self, channel: str) -> Self:
        return replace(self, channel=channel)
