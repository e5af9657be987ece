"""Copies a list's mail for a backup of DynamoDB, while its writers wait."""

from collections.abc import Iterator

from mail_app.store.head import MailLease
from mail_app.store.partitions import head_key, head_partition, shard_partitions, store_id_of
from nexus_site.features.row_groups import RowGroups
from nexus_site.lib.errors import NotFound
from nexus_site.store import Item, Key, Query, Table


def _rows_of(table: Table, store_id: str) -> Iterator[Item]:
    try:
        lease = MailLease(store_id, table=table)
    except NotFound:
        return
    try:
        head = lease.head.changed(held_until=None, is_unfinished=lease.was_cut_short)
        yield head.item(store_id)
        for partition in (head_partition(store_id), *shard_partitions(store_id)):
            for item in table.query_all(Query(partition)):
                lease.renew_if_due()
                if Key.of(item) != head_key(store_id):
                    yield item
    finally:
        lease.release(is_finished=not lease.was_cut_short)


MAIL_GROUPS = RowGroups(lambda item: store_id_of(item["PK"]), _rows_of)
