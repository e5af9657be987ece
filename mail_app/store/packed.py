"""Values of any size in a list's store, each as compressed JSON under a name."""

import zlib
from collections.abc import Iterable
from functools import cached_property
from hashlib import sha256
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from mail_app.mailing_list import MailingList
from mail_app.store.batches import MailBatch
from mail_app.store.pacing import PART_BYTES
from mail_app.store.partitions import row_key
from nexus_site.core.connection import table
from nexus_site.store import Item, Key, Unavailable

T = TypeVar("T")

_TRIES = 3


class PackedRows(Generic[T]):
    """A large value's further parts are named by its digest, so a reader never mixes two values."""

    def __init__(self, prefix: str, value_type: type[T]) -> None:
        self._prefix, self._value_type = prefix, value_type

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._value_type)

    def key(self, mailing_list: MailingList, name: str) -> Key:
        return row_key(mailing_list, name, f"{self._prefix}#{name}")

    def read(self, source: MailingList | MailBatch, names: Iterable[str]) -> dict[str, T]:
        """Those that exist. Through a batch, it sees what that has staged."""
        mailing_list = source.mailing_list if isinstance(source, MailBatch) else source
        fetch = source.get_many if isinstance(source, MailBatch) else table().batch_get
        wanted = {self.key(mailing_list, name): name for name in names}
        for _ in range(_TRIES):
            firsts = fetch(sorted(wanted)) if wanted else {}
            more = {key: _further_keys(item) for key, item in firsts.items()}
            further = [each for keys in more.values() for each in keys]
            parts = fetch(further) if further else {}
            if len(parts) == len(further):
                return {
                    wanted[key]: self._unpacked([item, *(parts[each] for each in more[key])])
                    for key, item in firsts.items()
                }
        raise Unavailable("This list is busy with other mail.")

    def put(self, batch: MailBatch, name: str, value: T) -> None:
        key = self.key(batch.mailing_list, name)
        packed = zlib.compress(self._adapter.dump_json(value, exclude_defaults=True), 1)
        first, *rest = (packed[at : at + PART_BYTES] for at in range(0, len(packed), PART_BYTES))
        entity_type = {"entityType": f"MAIL_{self._prefix}"}
        item = key.attributes() | entity_type | {"packed": first}
        if rest:
            item |= {"parts": len(rest), "digest": sha256(packed).hexdigest()[:12]}
        for each in _further_keys(batch.get(key) or {}):
            batch.delete(each, PART_BYTES)
        # A batch writes in the order of staging, so the parts are there before what names them.
        for part_key, part in zip(_further_keys(item), rest, strict=True):
            batch.put(part_key.attributes() | entity_type | {"packed": part})
        batch.put(item)

    def delete(self, batch: MailBatch, name: str) -> None:
        key = self.key(batch.mailing_list, name)
        for each in _further_keys(batch.get(key) or {}):
            batch.delete(each, PART_BYTES)
        batch.delete(key)

    def _unpacked(self, items: list[Item]) -> T:
        packed = b"".join(each["packed"] for each in items)
        return self._adapter.validate_json(zlib.decompress(packed))


def _further_keys(first: Item) -> list[Key]:
    return [
        Key(first["PK"], f"{first['SK']}#{first['digest']}#{part}")
        for part in range(first.get("parts", 0))
    ]
