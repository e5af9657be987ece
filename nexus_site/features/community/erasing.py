"""Clears what a user or a shared space has left outside its partition, as that is erased."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.keys import id_of_partition
from nexus_site.features.community import keys as rows
from nexus_site.features.community.marks import SHARDS, counting, mark_counts
from nexus_site.features.community.moderation import close_reports, hiding_keys
from nexus_site.store import Check, ConditionFailed, Delete, Index, Key, Put, Query, Write


def erase_among(keys: Sequence[Key], checks: Sequence[Check], **signal: Any) -> None:
    """For the keys of one partition that are about to go."""
    for key in keys:
        if key.sort.startswith(rows.MARK_PREFIX):
            _take_back(key)
    partition_id = id_of_partition(keys[0].partition) or ""
    placed = Query(rows.places_partition(partition_id), index=Index.CROSS_LINKS)
    for place in table().batch_get(map(Key.of, table().query_all(placed))).values():
        if place["partitionId"] == partition_id:
            _give_up(rows.placed_id(place), place["itemType"], checks)


def erase_person(user: User, **signal: Any) -> None:
    close_reports(user.id)
    table().transact([Delete(key) for key in hiding_keys(user.id)])


def _take_back(mark_key: Key) -> None:
    mark, subject_id = rows.mark_in(mark_key)
    lowered = counting(subject_id, mark, -1, table().get(rows.count_key(subject_id)))
    with suppress(ConditionFailed):
        table().transact([Delete(mark_key, {"entityType": "MARK"}), lowered])


def _give_up(item_id: str, type_name: str, checks: Sequence[Check]) -> None:
    """An id that others have marked stays taken, or an import could inherit their marks."""
    close_reports(item_id)
    place = rows.place_key(item_id)
    if any(mark_counts(None, [item_id])[item_id].values()):
        nowhere = {"entityType": "PLACE", "itemType": type_name, "partitionId": ""}
        last: list[Write] = [Put(place.attributes() | nowhere | {"partitionKey": ""})]
    else:
        counts = (rows.count_key(item_id, shard) for shard in range(SHARDS + 1))
        last = [Delete(place), *map(Delete, table().batch_get(counts))]
    table().transact([*last, *map(Delete, hiding_keys(item_id)), *checks])
