"""The head of a user's change log. Every commit is conditional on it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Self

from pydantic import Field

from nexus_site.core.attributes import attributes_of
from nexus_site.core.entity import Value, new_id
from nexus_site.core.fields import Instant
from nexus_site.core.keys import revision_key
from nexus_site.store import Expected, Item


class Revision(Value):
    number: int = 0
    # A restore gives a new epoch, since it can reuse a number for different data.
    epoch: str = Field(default_factory=new_id)
    changed_at: Instant | None = None
    counts: dict[str, int] = Field(default_factory=dict)
    # The last revision that touched each group of items, so a cache of one outlives other edits.
    marks: dict[str, int] = Field(default_factory=dict)
    # A slow use case whose turn it is. See `reservations`.
    reserved_by: str | None = None
    reserved_until: Instant | None = None

    @property
    def unchanged(self) -> Expected:
        """The condition that nobody has committed, or reserved a turn, since this was read."""
        return {"number": self.number, "epoch": self.epoch, "reservedBy": self.reserved_by}

    def count(self, name: str) -> int:
        return self.counts.get(name, 0)

    def mark(self, group: str) -> int:
        return self.marks.get(group, 0)

    def following(self, now: datetime, counted: Mapping[str, int], groups: Iterable[str]) -> Self:
        counts = Counter(self.counts)
        counts.update(counted)
        return self.changed(
            number=self.number + 1,
            changed_at=now,
            counts={name: count for name, count in counts.items() if count},
            marks=self.marks | dict.fromkeys(groups, self.number + 1),
            reserved_by=None,
            reserved_until=None,
        )

    def item(self, user_id: str) -> Item:
        return revision_key(user_id).attributes() | {"entityType": "REVISION"} | attributes_of(self)
