from collections.abc import Callable, Iterable

from nexus_site.store import (
    MAX_TRANSACTION_BYTES,
    MAX_TRANSACTION_ITEMS,
    Item,
    Put,
    Table,
    Write,
    item_size,
)


def write_all(table: Table, writes: Iterable[Write]) -> None:
    """Any number of writes, in order, in as few transactions as hold them."""
    batch: list[Write] = []
    room = MAX_TRANSACTION_BYTES
    for write in writes:
        size = item_size(write.item if isinstance(write, Put) else write.key.attributes())
        if size > room or len(batch) == MAX_TRANSACTION_ITEMS:
            table.transact(batch)
            batch, room = [], MAX_TRANSACTION_BYTES
        batch.append(write)
        room -= size
    table.transact(batch)


def rewrite_all(table: Table, rewritten: Callable[[Item], Item]) -> None:
    """Stores each item for which the function returns a different one, under the same key."""
    write_all(table, (Put(new) for item in table.scan() if (new := rewritten(item)) != item))
