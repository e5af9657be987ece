"""Small rows that change outside every log, so that reading and fetching outdate no page."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self

from tenacity import stop_after_delay

from nexus_site.core.connection import table
from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.keys import head_key, id_of_partition
from nexus_site.core.use_case import RERUN_FOR_SECONDS
from nexus_site.lib.errors import NotFound
from nexus_site.store import ConditionFailed, Contended, Key, Put, Write
from nexus_site.store.retries import rerunning


class SideRow(Value):
    """One that is not stored reads as its defaults."""

    TYPE: ClassVar[str]

    version: int = 0

    @classmethod
    def read(cls, key: Key) -> Self:
        return cls.read_many([key])[0]

    @classmethod
    def read_many(cls, keys: Sequence[Key]) -> list[Self]:
        items = table().batch_get(keys) if keys else {}
        return [cls.model_validate(items.get(key, {})) for key in keys]

    @classmethod
    def update(cls, key: Key, change: Callable[[Self], Self], *together: Write) -> Self:
        """Runs `change` again if another writer comes first. No change writes nothing."""
        clashes = (ConditionFailed, Contended)
        stop = stop_after_delay(RERUN_FOR_SECONDS)
        for attempt in rerunning(lambda error: isinstance(error, clashes), stop):
            with attempt:
                before = cls.read(key)
                if (after := change(before)) != before:
                    after = after.model_copy(update={"version": before.version + 1})
                    after._write(key, together)
        return after

    def _write(self, key: Key, together: Sequence[Write]) -> None:
        is_first = self.version == 1
        if is_first and id_of_partition(key.partition) and not table().get(head_key(key.partition)):
            raise NotFound("This account does not exist.")
        item = key.attributes() | {"entityType": self.TYPE} | attributes_of(self)
        put = Put(item, {"version": None if is_first else self.version - 1})
        if together:
            table().transact([put, *together])
        else:
            table().put(put.item, put.expect)
