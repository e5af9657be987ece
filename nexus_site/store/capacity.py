"""What a call costs in DynamoDB's read and write units, by the rules in AWS's developer guide.

Reads of the table are strongly consistent here, except `peek`. Reads of an index never can be.
"""

from math import ceil

from nexus_site.store import rules
from nexus_site.store.sizes import item_size
from nexus_site.store.table import Add, Check, Index, Item, Put, Write

READ_UNIT_BYTES = 4096
WRITE_UNIT_BYTES = 1024
TRANSACTION_FACTOR = 2
# Billed as storage for each item and each index entry, and not counted in units.
STORAGE_OVERHEAD_BYTES = 100


def read_units(size: int, *, is_consistent: bool = True) -> float:
    """For one item, or for a query's or scan's items together. Finding nothing costs a unit too."""
    units = max(ceil(size / READ_UNIT_BYTES), 1)
    return units if is_consistent else units / 2


def write_units(
    write: Write, before: Item | None, *, in_transaction: bool = False, is_applied: bool = True
) -> float:
    """For one write over the item that was there, with what it changes in the indexes.

    A failed condition or a cancelled transaction costs the same in the table, and nothing in the
    indexes. A transaction doubles only the table's part, as indexes follow after the commit.
    """
    after = write.item if isinstance(write, Put) else None
    after = write.applied_to(before) if isinstance(write, Add) else after
    old_size = item_size(before) if before else 0
    new_size = old_size if after is before else item_size(after or {})
    units = _rounded(max(old_size, new_size)) * (TRANSACTION_FACTOR if in_transaction else 1)
    if not is_applied or isinstance(write, Check):
        return units
    return units + sum(_index_units(index, before, old_size, after, new_size) for index in Index)


def stored_bytes(item: Item) -> tuple[int, int]:
    """What an item is billed for in the table, and in the indexes."""
    entries = [
        rules.position(item, index) if index.is_keys_only else item
        for index in Index
        if rules.is_in(index, item)
    ]
    sizes = [item_size(each) + STORAGE_OVERHEAD_BYTES for each in (item, *entries)]
    return sizes[0], sum(sizes[1:])


def _index_units(
    index: Index, before: Item | None, old_size: int, after: Item | None, new_size: int
) -> int:
    old = rules.position(before, index) if before and rules.is_in(index, before) else None
    new = rules.position(after, index) if after and rules.is_in(index, after) else None
    if old is None and new is None:
        return 0
    if index.is_keys_only:
        old_size, new_size = item_size(old or {}), item_size(new or {})
    if old != new:
        # An entry that moves is deleted and put again.
        return (_rounded(old_size) if old else 0) + (_rounded(new_size) if new else 0)
    return 0 if index.is_keys_only or before == after else _rounded(max(old_size, new_size))


def _rounded(size: int) -> int:
    return max(ceil(size / WRITE_UNIT_BYTES), 1)
