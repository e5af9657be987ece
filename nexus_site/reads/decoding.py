"""Spares a list that is read again after each write from validating its unchanged items again."""

from collections.abc import Callable
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from nexus_site.core.entity import Entity
from nexus_site.store import Item

E = TypeVar("E", bound=Entity)


class _Decoded(NamedTuple, Generic[E]):
    item: Item
    entity: E
    length: int


class RememberingDecoder(Generic[E]):
    """An entity is reused only for an item equal to the one it came from, so none is ever stale.

    `capacity` bounds the summed length of the items as text.
    """

    def __init__(self, decode: Callable[[Item], E], capacity: int) -> None:
        self._decode = decode
        self._known: LRUCache[tuple[str, str], _Decoded[E]] = LRUCache(
            capacity, getsizeof=lambda decoded: decoded.length
        )
        self._lock = Lock()

    def __call__(self, item: Item) -> E:
        key = item["PK"], item["SK"]
        with self._lock:
            known = self._known.get(key)
        if known is None or known.item != item:
            known = _Decoded(item, self._decode(item), len(repr(item)))
            if known.length <= self._known.maxsize:
                with self._lock:
                    self._known[key] = known
        return known.entity
