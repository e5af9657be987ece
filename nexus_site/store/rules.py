"""DynamoDB's rules, checked by both back ends so that what works on a laptop works on AWS."""

import time
from collections.abc import Sequence

from nexus_site.store.errors import RuleBroken, TooBig
from nexus_site.store.sizes import item_size
from nexus_site.store.table import (
    MAX_ITEM_BYTES,
    MAX_TRANSACTION_BYTES,
    MAX_TRANSACTION_ITEMS,
    Add,
    Check,
    Index,
    Item,
    Key,
    Put,
    Query,
    Write,
)

MAX_PARTITION_KEY_BYTES = 2048
MAX_SORT_KEY_BYTES = 1024
MAX_PAGE_BYTES = 1024 * 1024

TTL = "ttl"
INDEX_KEYS = {index: (index.partition_attribute, index.sort_attribute) for index in Index}


def check_writes(writes: Sequence[Write]) -> list[int]:
    """Refuse what DynamoDB would refuse, and return the size of each write."""
    if len(writes) > MAX_TRANSACTION_ITEMS:
        raise TooBig(f"A transaction holds at most {MAX_TRANSACTION_ITEMS} items")
    sizes = [_check_write(write) for write in writes]
    if len({write.key for write in writes}) < len(writes):
        raise RuleBroken("A transaction names the same item twice")
    if sum(sizes) > MAX_TRANSACTION_BYTES:
        raise TooBig("A transaction holds at most 4 MB")
    return sizes


def check_query(query: Query) -> None:
    if query.limit is not None and query.limit < 1:
        raise RuleBroken("A query's limit is at least 1")
    for bound in (query.low, query.high):
        if bound and not _fits(bound, MAX_SORT_KEY_BYTES):
            raise RuleBroken("A query's bound is not a valid sort key")
    if query.after is not None and not _is_within(query, query.after):
        raise RuleBroken("A query can continue only from a place inside its range")


def is_possible(key: Key) -> bool:
    """Whether an item can have this key. Reading any other finds nothing, and is no error."""
    return _fits(key.partition, MAX_PARTITION_KEY_BYTES) and _fits(key.sort, MAX_SORT_KEY_BYTES)


def can_match(query: Query) -> bool:
    """False for the queries that can find nothing, which DynamoDB would refuse."""
    if not _fits(query.partition, MAX_PARTITION_KEY_BYTES) or query.high == "":
        return False
    return query.high is None or (query.low or "") <= query.high


def key_attributes(index: Index | None) -> tuple[str, str]:
    return INDEX_KEYS[index] if index else ("PK", "SK")


def position(item: Item, index: Index | None) -> Item:
    """An item's place in the table or an index, which is also all that a keys-only index holds."""
    return {name: item[name] for name in (*key_attributes(index), "PK", "SK")}


def is_in(index: Index, item: Item) -> bool:
    partition, sort = INDEX_KEYS[index]
    return partition in item and sort in item


def is_expired(item: Item) -> bool:
    expiry = item.get(TTL)
    return expiry is not None and expiry <= time.time()


def _check_write(write: Write) -> int:
    if isinstance(write, Check) and not write.expect:
        raise RuleBroken("A check needs something to expect")
    if isinstance(write, Add) and not write.amounts:
        raise RuleBroken("An addition needs something to add")
    item = write.item if isinstance(write, Put) else write.key.attributes()
    _check_keys(item)
    _check_expiry(item)
    item_size(write.expect)
    size = write.size if isinstance(write, Put) else item_size(item)
    if size > MAX_ITEM_BYTES:
        raise TooBig("An item holds at most 400 KB")
    return size


def _check_keys(item: Item) -> None:
    if "PK" not in item or "SK" not in item:
        raise RuleBroken("An item needs PK and SK")
    for partition, sort in (("PK", "SK"), *INDEX_KEYS.values()):
        for name, limit in ((partition, MAX_PARTITION_KEY_BYTES), (sort, MAX_SORT_KEY_BYTES)):
            if name in item and not _fits(item[name], limit):
                raise RuleBroken(f"{name} must be a string of 1 to {limit} bytes")


def _check_expiry(item: Item) -> None:
    expiry = item.get(TTL)
    if expiry is None:
        return
    if isinstance(expiry, bool) or not isinstance(expiry, int | float):
        raise RuleBroken("ttl must be a number of seconds since 1970")
    if any(index.is_keys_only and is_in(index, item) for index in Index):
        raise RuleBroken("An item in a keys-only index cannot expire, as reads there see no ttl")


def _fits(key: object, limit: int) -> bool:
    try:
        return isinstance(key, str) and 0 < len(key.encode()) <= limit
    except UnicodeEncodeError:
        return False


def _is_within(query: Query, place: Item) -> bool:
    partition, sort = key_attributes(query.index)
    return (
        place.get(partition) == query.partition
        and _fits(place.get("PK"), MAX_PARTITION_KEY_BYTES)
        and all(_fits(place.get(name), MAX_SORT_KEY_BYTES) for name in ("SK", sort))
        and (query.low or "") <= place[sort] <= (query.high or place[sort])
    )
