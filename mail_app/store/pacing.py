"""Cuts writes into transactions, with pauses that keep each partition under DynamoDB's limit.

A partition takes 1,000 write units a second. A list has one writer at a time, who pauses after each
transaction, so no second holds more than `UNITS_A_SECOND` and one transaction.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from django.conf import settings

from nexus_site.store import MAX_TRANSACTION_ITEMS, Put, Write
from nexus_site.store.capacity import TRANSACTION_FACTOR, WRITE_UNIT_BYTES

UNITS_A_SECOND = 700
UNITS_A_TRANSACTION = 200
# An item of this size fits `UNITS_A_TRANSACTION`.
PART_BYTES = 90 * 1024
# Each transaction also checks or writes the list's head.
_HEAD_UNITS = 2


class SizedWrite(NamedTuple):
    write: Write
    # Replacing or deleting an item costs as much as writing it did.
    replaced_bytes: int = 0

    @property
    def units(self) -> int:
        size = max(self.write.size if isinstance(self.write, Put) else 1, self.replaced_bytes)
        return ceil(size / WRITE_UNIT_BYTES) * TRANSACTION_FACTOR


class PacedStep(NamedTuple):
    writes: list[Write]
    # What it costs in its busiest partition.
    units: int

    def pause_before(self) -> None:
        """An item that is larger than a transaction should be has a second to itself."""
        if self.units > UNITS_A_TRANSACTION:
            _pause(1)

    def pause_after(self) -> None:
        _pause(1 if self.units > UNITS_A_TRANSACTION else self.units / UNITS_A_SECOND)


def in_steps(writes: Iterable[SizedWrite]) -> Iterator[PacedStep]:
    """In order, and each with room for one more write. Seventeen partitions stay under 4 MB."""
    step: list[Write] = []
    units: Counter[str] = Counter()
    for each in writes:
        partition, cost = each.write.key.partition, each.units
        is_full = units[partition] + cost + _HEAD_UNITS > UNITS_A_TRANSACTION
        if step and (is_full or len(step) == MAX_TRANSACTION_ITEMS - 1):
            yield PacedStep(step, max(units.values()) + _HEAD_UNITS)
            step, units = [], Counter()
        step.append(each.write)
        units[partition] += cost
    if step:
        yield PacedStep(step, max(units.values()) + _HEAD_UNITS)


def _pause(seconds: float) -> None:
    if settings.NEXUS_STORE == "dynamodb":
        time.sleep(seconds)
