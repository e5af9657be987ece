"""Whom a user has blocked. One block covers invitations, and all that they show to the site."""

from typing import ClassVar

from django.dispatch import Signal

from nexus_site.core.entity import Entity
from nexus_site.core.keys import user_partition
from nexus_site.core.repository import Repository
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.store import Delete, Key, Put

# Sent with the `viewer` and the `user_id`, once the block is stored.
blocked = Signal()
# Sent inside the commit with the `work` and the `user_id`.
unblocked = Signal()


class BlockedSender(Entity):
    """Its id is the sender's. It bypasses the log, and so takes no room on the user's head."""

    TYPE: ClassVar[str] = "BLOCKED_SENDER"

    username: str


blocked_senders = Repository(BlockedSender)


def block(viewer: Viewer, user_id: str, username: str) -> BlockedSender:
    sender = BlockedSender(id=user_id, username=username)
    use_case(lambda work: work.write(Put(blocked_senders.encode(work, sender))))(viewer)
    blocked.send(BlockedSender, viewer=viewer, user_id=user_id)
    return sender


@use_case
def unblock(work: Work, user_id: str) -> None:
    for key in work.fetch(blocked_senders.possible_keys(work, user_id)):
        work.write(Delete(key))
    unblocked.send(BlockedSender, work=work, user_id=user_id)


def block_key(blocker_id: str, blocked_id: str) -> Key:
    return Key(user_partition(blocker_id), blocked_senders.possible_sort_keys(blocked_id)[0])


def has_blocked(viewer: Viewer, user_id: str) -> bool:
    return bool(viewer.fetch([block_key(viewer.user_id, user_id)]))


def is_blocked_by(viewer: Viewer, user_id: str) -> bool:
    return bool(viewer.fetch([block_key(user_id, viewer.user_id)]))
