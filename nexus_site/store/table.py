"""The narrow interface that both back ends implement."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple, Self

from nexus_site.store.sizes import item_size

# Values are str, int, float, bool, bytes, None, lists, dicts, and non-empty sets of str or int.
Item = dict[str, Any]

# Attributes and the values that they must have. None means "not there", and an item whose `ttl`
# has passed has no attributes at all.
Expected = Mapping[str, str | int | None]
ABSENT: Expected = {"PK": None}

MAX_ITEM_BYTES = 400 * 1024
MAX_TRANSACTION_ITEMS = 100
MAX_TRANSACTION_BYTES = 4 * 1024 * 1024

# Sorts after every character that a key can continue with.
LAST_CHARACTER = "\U0010ffff"


class Key(NamedTuple):
    partition: str
    sort: str

    @classmethod
    def of(cls, item: Item) -> Self:
        return cls(item["PK"], item["SK"])

    def attributes(self) -> Item:
        return {"PK": self.partition, "SK": self.sort}


class Index(Enum):
    """The four sparse indexes. An item is in one when it has both of its key attributes."""

    YEAR_VIEW = "GSI1-YearView"
    RECURRENCE = "GSI2-RecurrenceLookup"
    TASK_STATUS = "GSI3-TaskStatus"
    CROSS_LINKS = "GSI4-CrossLinks"

    @property
    def partition_attribute(self) -> str:
        return f"{self.value[:4]}PK"

    @property
    def sort_attribute(self) -> str:
        return f"{self.value[:4]}SK"

    @property
    def is_keys_only(self) -> bool:
        return self is Index.CROSS_LINKS


@dataclass(frozen=True)
class Query:
    """One partition of the table or an index, between two sort keys that are both included."""

    partition: str
    low: str | None = None
    high: str | None = None
    index: Index | None = None
    descending: bool = False
    limit: int | None = None
    after: Item | None = None

    @classmethod
    def prefix(cls, partition: str, prefix: str, **options: Any) -> Self:
        return cls(partition, low=prefix, high=prefix + LAST_CHARACTER, **options)


class Page(NamedTuple):
    """At most 1 MB of items. A page can be short or empty and still have a `next`."""

    items: list[Item]
    next: Item | None


@dataclass(frozen=True)
class Put:
    item: Item
    expect: Expected = field(default_factory=dict)

    @property
    def key(self) -> Key:
        return Key.of(self.item)

    @cached_property
    def size(self) -> int:
        """A commit asks for it several times."""
        return item_size(self.item)


@dataclass(frozen=True)
class Delete:
    key: Key
    expect: Expected = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    key: Key
    expect: Expected


@dataclass(frozen=True)
class Add:
    """Adds to an item's numbers with no read. What is missing, even the item, starts at 0."""

    key: Key
    amounts: Mapping[str, int]
    # These are set as well.
    values: Item = field(default_factory=dict)
    expect: Expected = field(default_factory=dict)

    def applied_to(self, stored: Item | None) -> Item:
        item = (stored or self.key.attributes()) | self.values
        return item | {name: item.get(name, 0) + more for name, more in self.amounts.items()}


Write = Put | Delete | Check | Add


class Table(ABC):
    """One table. Safe to share between threads. Reads never return an expired item."""

    # Whether an index can miss a write that has just succeeded. Of table reads, only `peek` can.
    indexes_lag: bool

    @abstractmethod
    def prepare(self) -> None:
        """Create the table if it is missing. Safe to call from several processes at once."""

    @abstractmethod
    def get(self, key: Key) -> Item | None: ...

    @abstractmethod
    def batch_get(self, keys: Iterable[Key]) -> dict[Key, Item]:
        """The items that exist, for any number of keys."""

    @abstractmethod
    def query(self, query: Query) -> Page: ...

    @abstractmethod
    def put(self, item: Item, expect: Expected | None = None) -> None: ...

    @abstractmethod
    def delete(self, key: Key, expect: Expected | None = None) -> None: ...

    @abstractmethod
    def transact(self, writes: Sequence[Write]) -> None:
        """Apply all of the writes or none."""

    @abstractmethod
    def scan(self) -> Iterator[Item]:
        """Every item, in no order. For maintenance only."""

    @abstractmethod
    def wait_for_changes(self, partition_prefix: str, timeout: float) -> bool:
        """Block until an item may have been put under the prefix since the last call.

        Only a hint: it can wake for nothing and can miss a write. False means the time ran out.
        """

    @abstractmethod
    def purge_expired(self) -> None:
        """Free the space of expired items, where the back end does not do so itself."""

    def erase_remnants(self) -> None:  # noqa: B027 (only a back end with files has any)
        """Clear what deleted items have left in the back end's files, if nobody is in the way."""

    def modernise(self) -> None:  # noqa: B027
        """Give a table that an earlier release made the protections that a new one has."""

    def peek(self, key: Key) -> Item | None:
        """`get` at half the price, which can miss a write of the last moment. Never to decide."""
        return self.get(key)

    def query_all(self, query: Query) -> Iterator[Item]:
        """Every item that the query matches, a page at a time; `limit` sets the page size."""
        while True:
            page = self.query(query)
            yield from page.items
            if page.next is None:
                return
            query = replace(query, after=page.next)
