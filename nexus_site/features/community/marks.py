"""Likes, follows and favourites.

A mark is a row in its giver's partition. The same transaction adds to its subject's count, so a
count is exact under any race and no log or head of the subject's owner is written.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.dispatch import Signal

from nexus_site.accounts import users
from nexus_site.accounts.blocks import is_blocked_by
from nexus_site.core.connection import table
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community import keys
from nexus_site.features.community.placing import ID_IS_TAKEN
from nexus_site.features.community.showing import Shown
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound
from nexus_site.lib.moments import format_moment
from nexus_site.store import ABSENT, Add, Delete, Item, Put, Query

# The subject type of a mark on a person.
PERSON = "USER"
# A partition takes 1,000 write units a second, and a mark costs its counter two.
SHARDS = 16
# A count stays in one row, which one read finds, until that row has been written this often.
SPREAD_AFTER = 64
MOST_READ = 1000
_NOT_COUNTS = frozenset({"PK", "SK", "entityType", "writes"})

# Sent inside the use case with `work`, `found`, `mark` and `is_on`.
mark_changed = Signal()


class GivenMark(NamedTuple):
    mark: str
    type: str
    subject_id: str
    at: datetime


@use_case
def set_mark(work: Work, found: Shown[Any], mark: str, is_on: bool) -> bool:
    """Returns whether that changed anything."""
    if not found.is_placed:
        raise InvalidInput(ID_IS_TAKEN)
    if is_on and not found.can_take_part:
        raise NotAllowed("You cannot take part in this.")
    has_changed = write_mark(work, mark, found.item.TYPE, found.item.id, is_on)
    if has_changed:
        mark_changed.send(Shown, work=work, found=found, mark=mark, is_on=is_on)
    return has_changed


@use_case
def set_person_mark(work: Work, user_id: str, mark: str, is_on: bool) -> bool:
    if is_on and user_id == work.user_id:
        raise InvalidInput(f"You cannot {mark} yourself.")
    if is_on and (not users.get(user_id).is_active or is_blocked_by(work, user_id)):
        raise NotFound
    return write_mark(work, mark, PERSON, user_id, is_on)


def write_mark(work: Work, mark: str, type_name: str, subject_id: str, is_on: bool) -> bool:
    """With no check of the subject. It also takes back a mark on what is no longer shown."""
    key = keys.mark_key(work.personal.partition.key, mark, type_name, subject_id)
    first = keys.count_key(subject_id)
    rows = work.fetch([key, first])
    if (key in rows) == is_on:
        return False
    row = key.attributes() | {"entityType": "MARK", "at": format_moment(work.now)}
    work.write_beside_log(Put(row, ABSENT) if is_on else Delete(key, {"entityType": "MARK"}))
    work.write_beside_log(counting(subject_id, mark, 1 if is_on else -1, rows.get(first)))
    return True


def counting(subject_id: str, mark: str, amount: int, first_row: Item | None) -> Add:
    """`writes` only grows, so a reader of the first row always knows whether there are more."""
    shard = random.randint(1, SHARDS) if _is_spread(first_row) else 0
    return Add(
        keys.count_key(subject_id, shard), {mark: amount, "writes": 1}, {"entityType": "COUNT"}
    )


def mark_counts(viewer: Viewer | None, subject_ids: Iterable[str]) -> dict[str, Counter[str]]:
    """Of subjects that the caller has found to be visible. A work's own marks are not yet in it."""
    counts = {id_: Counter[str]() for id_ in subject_ids}
    rows = table().batch_get(map(keys.count_key, counts))
    spread = [keys.counted_id(key) for key, row in rows.items() if _is_spread(row)]
    if spread:
        shards = range(1, SHARDS + 1)
        rows |= table().batch_get(keys.count_key(id_, shard) for id_ in spread for shard in shards)
    for key, row in rows.items():
        counts[keys.counted_id(key)].update(amounts_in(row))
    return counts


def amounts_in(count_row: Item) -> dict[str, int]:
    return {name: amount for name, amount in count_row.items() if name not in _NOT_COUNTS}


def marks_of(viewer: Viewer | None, mark: str, type_name: str, ids: Iterable[str]) -> set[str]:
    """Those of the subjects that the viewer has marked."""
    if viewer is None:
        return set()
    own = viewer.personal.partition.key
    wanted = {keys.mark_key(own, mark, type_name, id_): id_ for id_ in ids}
    return {wanted[key] for key in viewer.fetch(wanted)}


def marked_ids(viewer: Viewer, mark: str, type_name: str) -> list[str]:
    """The newest subjects first. Some may no longer be shown."""
    own = viewer.personal.partition.key
    prefix = keys.mark_key(own, mark, type_name).sort
    rows = viewer.read(Query.prefix(own, prefix, descending=True))
    return [row["SK"].removeprefix(prefix) for row in islice(rows, MOST_READ)]


def given_marks(viewer: Viewer) -> Iterator[GivenMark]:
    for row in viewer.read(Query.prefix(viewer.personal.partition.key, keys.MARK_PREFIX)):
        _, mark, type_name, subject_id = row["SK"].split("#")
        yield GivenMark(mark, type_name, subject_id, datetime.fromisoformat(row["at"]))


def _is_spread(first_row: Item | None) -> bool:
    return first_row is not None and first_row["writes"] >= SPREAD_AFTER
