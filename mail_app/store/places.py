"""Ties a list's mail to the partition that holds the list, wherever a commit takes it.

A pointer there names the mail, also while the list is in the trash. The place leads back to it.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from mail_app.mailing_list import MailingList
from mail_app.store.partitions import place_key
from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.log import PRIOR_LIFETIME
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.store import Delete, Item, Key, Put, Query, Write

POINTER_PREFIX = "MAIL_STORE#"
SWEEP_TIMER = "MAIL_SWEEP"
EXPIRY_TIMER = "MAIL_EXPIRY"
# By then the earlier version that a deletion kept has expired.
KEPT_FOR = PRIOR_LIFETIME + timedelta(minutes=1)


class MailPlaces(CommitHook):
    def writes(self, edit: Edit) -> Iterator[Write]:
        if edit.kind.model is not MailingList:
            return
        here, before, after = edit.viewer, edit.before, edit.after
        if isinstance(after, MailingList):
            if before is None:
                yield from map(Put, placing_rows(here, after))
            if after.keep_days and after.keep_days != getattr(before, "keep_days", None):
                yield Put(mail_timer(here, EXPIRY_TIMER, after.store_id, here.now).item())
        elif isinstance(before, MailingList):
            if edit.is_move:
                yield Delete(pointer_key(here, before.store_id))
            else:
                # Not every deletion leaves an entry in the trash to purge.
                due_at = here.now + KEPT_FOR
                yield Put(mail_timer(here, SWEEP_TIMER, before.store_id, due_at).item())


def pointer_key(here: Viewer, store_id: str) -> Key:
    return here.key(f"{POINTER_PREFIX}{store_id}")


def pointers_in(here: Viewer) -> list[Item]:
    return list(here.read(Query.prefix(here.partition.key, POINTER_PREFIX)))


def placing_rows(here: Viewer, mailing_list: MailingList) -> tuple[Item, Item]:
    """The pointer and the place."""
    store_id = mailing_list.store_id
    names = {"storeId": store_id, "listId": mailing_list.id, "partitionId": here.partition.id}
    return (
        pointer_key(here, store_id).attributes() | {"entityType": "MAIL_STORE"} | names,
        place_key(store_id).attributes() | {"entityType": "MAIL_PLACE"} | names,
    )


def mail_timer(here: Viewer, purpose: str, store_id: str, due_at: datetime) -> Timer:
    """A timer's key has no type in it, so the subject tells a list's timers apart."""
    subject_id = f"{purpose}.{store_id}"
    return Timer(
        due_at=due_at, partition_id=here.partition.id, subject_type=purpose, subject_id=subject_id
    )


def pointer_for(here: Viewer, timer: Timer) -> Item | None:
    key = pointer_key(here, timer.subject_id.partition(".")[2])
    return here.fetch([key]).get(key)


def holder_of(store_id: str) -> str | None:
    """The id of the user or the shared space that has the list."""
    place = table().get(place_key(store_id))
    return place["partitionId"] if place else None
