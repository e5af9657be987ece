"""A table that reports each call, with what it would cost on DynamoDB, on either back end."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from time import perf_counter
from typing import NamedTuple, TypeVar

from nexus_site.store import capacity
from nexus_site.store.errors import ConditionFailed, StoreError
from nexus_site.store.sizes import item_size
from nexus_site.store.table import (
    Delete,
    Expected,
    Index,
    Item,
    Key,
    Page,
    Put,
    Query,
    Table,
    Write,
)

T = TypeVar("T")
# Units by partition key.
Charges = dict[str, float]

WRITES = frozenset({"put", "delete", "transact"})
_SAMPLED_ITEMS = 2


class Call(NamedTuple):
    operation: str
    seconds: float
    charges: Charges
    # The index that was read. What a write costs in indexes is charged to the item's partition.
    read_index: Index | None = None
    # The class of the error that it raised.
    error: str | None = None

    @property
    def is_write(self) -> bool:
        return self.operation in WRITES

    @property
    def units(self) -> float:
        return sum(self.charges.values())


Observer = Callable[[Call], None]


class ObservedTable(Table):
    """With `is_exact` it sizes every item, and reads what each write replaces, unreported.

    Without, it makes no call of its own and costs microseconds: it sizes a sample of what was
    read, and takes every put for a new item.
    """

    def __init__(self, inner: Table, observer: Observer, *, is_exact: bool = False) -> None:
        self.inner = inner
        self.indexes_lag = inner.indexes_lag
        self._observer = observer
        self._is_exact = is_exact

    def prepare(self) -> None:
        self.inner.prepare()

    def get(self, key: Key) -> Item | None:
        item, seconds = self._timed("get", lambda: self.inner.get(key))
        units = capacity.read_units(item_size(item or {}))
        self._observer(Call("get", seconds, {key.partition: units}))
        return item

    def peek(self, key: Key) -> Item | None:
        item, seconds = self._timed("get", lambda: self.inner.peek(key))
        units = capacity.read_units(item_size(item or {}), is_consistent=False)
        self._observer(Call("get", seconds, {key.partition: units}))
        return item

    def batch_get(self, keys: Iterable[Key]) -> dict[Key, Item]:
        wanted = list(dict.fromkeys(keys))
        if not wanted:
            return {}
        found, seconds = self._timed("batch_get", lambda: self.inner.batch_get(wanted))
        sample = self._sample(wanted)
        each = {key: capacity.read_units(item_size(found.get(key, {}))) for key in sample}
        mean = sum(each.values()) / len(each)
        charges = _summed((key.partition, each.get(key, mean)) for key in wanted)
        self._observer(Call("batch_get", seconds, charges))
        return found

    def query(self, query: Query) -> Page:
        page, seconds = self._timed("query", lambda: self.inner.query(query))
        sample = self._sample(page.items)
        size = sum(map(item_size, sample)) * len(page.items) // max(len(sample), 1)
        units = capacity.read_units(size, is_consistent=query.index is None)
        self._observer(Call("query", seconds, {query.partition: units}, query.index))
        return page

    def put(self, item: Item, expect: Expected | None = None) -> None:
        self._write("put", [Put(item)], lambda: self.inner.put(item, expect))

    def delete(self, key: Key, expect: Expected | None = None) -> None:
        self._write("delete", [Delete(key)], lambda: self.inner.delete(key, expect))

    def transact(self, writes: Sequence[Write]) -> None:
        if writes:
            self._write("transact", writes, lambda: self.inner.transact(writes))

    def scan(self) -> Iterator[Item]:
        """Reported as one call when it ends, with the time that its caller took."""
        started, size = perf_counter(), 0
        for item in self.inner.scan():
            size += item_size(item)
            yield item
        self._observer(Call("scan", perf_counter() - started, {"SCAN": capacity.read_units(size)}))

    def wait_for_changes(self, partition_prefix: str, timeout: float) -> bool:
        return self.inner.wait_for_changes(partition_prefix, timeout)

    def purge_expired(self) -> None:
        self.inner.purge_expired()

    def erase_remnants(self) -> None:
        self.inner.erase_remnants()

    def _sample(self, population: list[T]) -> list[T]:
        if self._is_exact or len(population) <= _SAMPLED_ITEMS:
            return population
        return random.choices(population, k=_SAMPLED_ITEMS)

    def _timed(self, operation: str, call: Callable[[], T]) -> tuple[T, float]:
        started = perf_counter()
        try:
            return call(), perf_counter() - started
        except ConditionFailed:
            raise  # It has a cost, which the caller reports.
        except StoreError as error:
            seconds = perf_counter() - started
            self._observer(Call(operation, seconds, {}, error=type(error).__name__))
            raise

    def _write(self, operation: str, writes: Sequence[Write], call: Callable[[], None]) -> None:
        before = self.inner.batch_get(write.key for write in writes) if self._is_exact else {}
        started = perf_counter()

        def report(error: str | None) -> None:
            seconds = perf_counter() - started
            how = {"in_transaction": operation == "transact", "is_applied": error is None}
            charges = _summed(
                (write.key.partition, capacity.write_units(write, before.get(write.key), **how))
                for write in writes
            )
            self._observer(Call(operation, seconds, charges, error=error))

        try:
            self._timed(operation, call)
        except ConditionFailed:
            report(ConditionFailed.__name__)
            raise
        report(None)


def _summed(parts: Iterable[tuple[str, float]]) -> Charges:
    charges: Charges = {}
    for partition, units in parts:
        charges[partition] = charges.get(partition, 0) + units
    return charges
