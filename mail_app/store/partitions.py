"""The keys of a list's mail. docs/data-model.md describes the rows."""

import zlib

from mail_app.mailing_list import MailingList
from nexus_site.core.keys import ordered
from nexus_site.store import Key

PREFIX = "MAIL#"
SHARDS = 16


def head_partition(store_id: str) -> str:
    return f"{PREFIX}{store_id}"


def shard_partitions(store_id: str) -> list[str]:
    return [f"{PREFIX}{store_id}#{shard}" for shard in range(SHARDS)]


def store_id_of(partition: str) -> str | None:
    return partition.split("#")[1] if partition.startswith(PREFIX) else None


def head_key(store_id: str) -> Key:
    return Key(head_partition(store_id), "HEAD")


def place_key(store_id: str) -> Key:
    return Key(head_partition(store_id), "PLACE")


def log_key(store_id: str, position: int) -> Key:
    return Key(head_partition(store_id), f"ARRIVED#{ordered(position)}")


def row_key(mailing_list: MailingList, spread_by: str, sort_key: str) -> Key:
    """Rows with the same `spread_by` share a partition, so that one query reads them."""
    shard = zlib.crc32(spread_by.encode(errors="replace")) % SHARDS
    return Key(f"{PREFIX}{mailing_list.store_id}#{shard}", sort_key)


def id_key(mailing_list: MailingList, key: str) -> Key:
    return row_key(mailing_list, key, f"ID#{key}")


def bytes_key(mailing_list: MailingList, key: str, part: int = 0) -> Key:
    name = f"{key}#{part}" if part else key
    return row_key(mailing_list, name, f"MESSAGE#{name}")


def discussion_key(mailing_list: MailingList, key: str) -> Key:
    return row_key(mailing_list, key, f"DISCUSSION#{key}")


def outline_key(mailing_list: MailingList, key: str, page: int) -> Key:
    return row_key(mailing_list, key, f"OUTLINE#{key}#{page:03d}")
