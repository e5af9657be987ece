"""Erases a list's mail once the list cannot come back."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, zip_longest
from typing import Any

from django.dispatch import Signal

from mail_app.mailing_list import mailing_lists
from mail_app.store.head import MailHead, MailLease
from mail_app.store.pacing import SizedWrite
from mail_app.store.partitions import head_key, head_partition, place_key, shard_partitions
from mail_app.store.places import (
    KEPT_FOR,
    POINTER_PREFIX,
    SWEEP_TIMER,
    holder_of,
    mail_timer,
    pointer_for,
    pointers_in,
)
from nexus_site.core.connection import table
from nexus_site.core.log import priors_of, replaced_at
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.store import Check, Delete, Item, Key, Query, Unavailable, item_size

# A request erases no more messages than this. More are the worker's.
_ERASED_AT_ONCE = 300

# Sent with the `store_id` and any `holder_id` once its rows have gone, and perhaps twice.
mail_erased = Signal()


def erase_purged(here: Viewer, list_id: str) -> None:
    """For a list that has left the trash for good."""
    for pointer in pointers_in(here):
        if pointer["listId"] != list_id:
            continue
        if _is_small(pointer):
            _erase_with_pointer(pointer)
        else:
            table().put(mail_timer(here, SWEEP_TIMER, pointer["storeId"], here.now).item())


@timer_handler(SWEEP_TIMER, lane="jobs")
def _sweep(viewer: Viewer, timer: Timer) -> datetime | None:
    here = viewer.personal
    pointer = pointer_for(here, timer)
    if pointer is None:
        return None
    if mailing_list := mailing_lists.find(here, pointer["listId"]):
        # An export that is imported again gives a deleted list's id to one with new mail.
        if mailing_list.store_id == pointer["storeId"]:
            return None
    elif newest := next(priors_of(here, pointer["listId"], limit=1), None):
        return replaced_at(newest) + KEPT_FOR
    _erase_with_pointer(pointer)
    return None


def erase_mail_among(
    keys: Iterable[Key], checks: Sequence[Check], is_hurried: bool = False, **signal: Any
) -> None:
    """For the keys of a user or a shared space that are about to be erased."""
    pointers = [key for key in keys if key.sort.startswith(POINTER_PREFIX)]
    for pointer in table().batch_get(pointers).values():
        if is_hurried and not _is_small(pointer):
            raise Unavailable("There is too much mail to erase at once.")
        if checks:
            table().transact(checks)
        _erase_with_pointer(pointer)


def erase_store(store_id: str) -> None:
    """Without its place it takes no more mail, and taking the lease stops a batch under way."""
    holder_id = holder_of(store_id)
    table().delete(place_key(store_id))
    lease, head = MailLease(store_id, is_erasing=True), head_key(store_id)
    lease.write(_removals([*shard_partitions(store_id), head_partition(store_id)], head))
    mail_erased.send(MailHead, store_id=store_id, holder_id=holder_id)
    table().delete(head)


def _is_small(pointer: Item) -> bool:
    return MailHead.read(pointer["storeId"]).message_count <= _ERASED_AT_ONCE


def _erase_with_pointer(pointer: Item) -> None:
    """A list that came back from the trash into another partition has taken its mail along."""
    place = table().get(place_key(pointer["storeId"]))
    if place is None or place["partitionId"] == pointer["partitionId"]:
        erase_store(pointer["storeId"])
    table().delete(Key.of(pointer))


def _removals(partitions: list[str], spared: Key) -> Iterator[SizedWrite]:
    """From each partition in turn, which spreads the writes."""
    rows = (table().query_all(Query(each, limit=100)) for each in partitions)
    for item in filter(None, chain.from_iterable(zip_longest(*rows))):
        if Key.of(item) != spared:
            yield SizedWrite(Delete(Key.of(item)), item_size(item))
