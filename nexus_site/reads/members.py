"""The members of a shared space, and the directory of all shared spaces."""

from enum import StrEnum
from typing import ClassVar, Self

from django.dispatch import Signal
from django.utils.text import get_text_list

from nexus_site.core.actor import Role
from nexus_site.core.connection import table
from nexus_site.core.entity import Entity
from nexus_site.core.keys import USERS_PARTITION
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotAllowed
from nexus_site.store import Item, Key, Query

# Lists every shared space, by id.
SPACES_PARTITION = "SPACES"

# Sent inside the use case that ends a membership, with `user_id` and `here`, the space's part of
# the work. That part may write, though the actor may be a viewer who leaves, or an admin.
member_left = Signal()
# Sent with `here` inside the use case in which the actor joins a space, just before they do.
member_joining = Signal()


class MemberStatus(StrEnum):
    INVITED = "INVITED"
    ACTIVE = "ACTIVE"
    # The record stays, so that what they wrote keeps their name.
    FORMER = "FORMER"


class SharingStage(StrEnum):
    """What the directory says of a shared space."""

    OPEN = "OPEN"
    # An owner has stopped sharing it, and its contents are moving to them.
    ENDING = "ENDING"
    # It has no members, and its partition is being erased.
    CLOSED = "CLOSED"

    @classmethod
    def of(cls, entry: Item) -> Self:
        return cls(entry["stage"])


class Member(Entity):
    """Its id is the user's. Always read it through the part for one space."""

    TYPE: ClassVar[str] = "MEMBER"
    IS_SHAREABLE = True

    username: str
    role: Role
    status: MemberStatus = MemberStatus.ACTIVE
    # Who sent the latest invitation, and whether they had been a member before it.
    invited_by: str | None = None
    is_returning: bool = False

    @property
    def is_former(self) -> bool:
        return self.status is MemberStatus.FORMER

    @property
    def is_owner(self) -> bool:
        return self.is_active and self.role is Role.OWNER

    @property
    def is_active(self) -> bool:
        return self.status is MemberStatus.ACTIVE


members = Repository(Member)


def everyone_of(viewer: Viewer, space_id: str | None) -> dict[str, Member]:
    """By user id, with invited and former members. It is empty for a space that is not shared."""
    if not viewer.is_member_of(space_id):
        return {}
    return {member.id: member for member in members.short_list(viewer.within(space_id).committed)}


def active_members(viewer: Viewer, space_id: str | None) -> list[Member]:
    """By name."""
    active = (member for member in everyone_of(viewer, space_id).values() if member.is_active)
    return sorted(active, key=lambda member: member.username.casefold())


def other_members(viewer: Viewer, space_id: str | None) -> list[Member]:
    """The active ones besides the actor, by name."""
    return [each for each in active_members(viewer, space_id) if each.id != viewer.user_id]


def others_in_words(viewer: Viewer, space_id: str | None, most: int = 3) -> str:
    """As "ada and bob", or "ada, bob and 7 others". It is empty if the actor is alone."""
    names = [member.username for member in other_members(viewer, space_id)]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} others"]
    return str(get_text_list([*names], "and"))


def check_owner(viewer: Viewer, space_id: str | None, deed: str) -> None:
    if not viewer.owns(space_id):
        raise NotAllowed(f"Only an owner of a shared space can {deed}.")


def directory_key(space_id: str) -> Key:
    return Key(SPACES_PARTITION, f"SPACE#{space_id}")


def all_shared_space_ids() -> list[str]:
    """Of the whole server, oldest first. It is for the worker, maintenance and the admin page."""
    entries = table().query_all(Query(SPACES_PARTITION))
    return [each["spaceId"] for each in entries if SharingStage.of(each) is not SharingStage.CLOSED]


def all_user_ids() -> list[str]:
    return [entry["userId"] for entry in table().query_all(Query(USERS_PARTITION))]


def all_partition_ids() -> list[str]:
    """Of every user and every shared space."""
    return all_user_ids() + all_shared_space_ids()
