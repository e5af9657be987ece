"""The head of a partition's change log. Every commit is conditional on it."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple, Self

from pydantic import Field, model_validator
from pydantic_core import from_json, to_json

from nexus_site.core.entity import Value, attributes_of, new_id
from nexus_site.core.keys import head_key
from nexus_site.lib.fields import Instant
from nexus_site.store import Expected, Item

# Whatever writes a head must expect this, or it could bring back a session that has ended.
SIGN_IN_STAMP = "signInStamp"
_TOTALS = ("counts", "marks", "markTags")


class Position(NamedTuple):
    """A place in the log that a follower remembers. Format 1's commits have no tag here."""

    revision: int
    tag: str


def tag_of(commit_id: str) -> str:
    return commit_id[-8:]


def _packed(names: list[str], columns: list[list[object]]) -> bytes:
    """One JSON list. Words and digits compress better in a block each, with codes of their own."""
    text, packer = to_json([names, *columns]), zlib.compressobj()
    words, bracket, digits = text.partition(b"]")
    first = packer.compress(words + bracket) + packer.flush(zlib.Z_BLOCK)
    return first + packer.compress(digits) + packer.flush()


def _maps_in(totals: bytes) -> Item:
    stored = from_json(zlib.decompress(totals))
    # A head holds the maps themselves until its next commit, if it was first written so.
    if isinstance(stored, dict):
        return stored
    names, *columns = stored
    return {
        field: {name: value for name, value in zip(names, column, strict=True) if value}
        for field, column in zip(_TOTALS, columns, strict=True)
    }


class Revision(Value):
    number: int = 0
    # A restore gives a new epoch, since it can reuse a number for different data.
    epoch: str = Field(default_factory=new_id)
    changed_at: Instant | None = None
    counts: dict[str, int] = Field(default_factory=dict)
    # The last revision that touched each group of items, so a cache of one outlives other edits.
    marks: dict[str, int] = Field(default_factory=dict)
    # The same commits by a part of their ids. After a point-in-time recovery the epoch is the old
    # one, and numbers are used again for other commits.
    mark_tags: dict[str, str] = Field(default_factory=dict)
    # When the first commit with a tag was made.
    tagged_since: Instant | None = None
    # On a user's own head, a new id with each change to their record or to one of their sessions.
    sign_in_stamp: str | None = None
    # On a shared space's head, the zone in which its floating times fall due.
    tzid: str | None = None
    # The latest serial that has ranked an item here, which the next must pass.
    serial: int | None = None
    # On a user's own head: whether any of their items has had comments, which no log records.
    has_threads: bool = False
    # On a shared space's head: whether a member has shown it an item from their own partition.
    has_shown_items: bool = False
    # A slow use case whose turn it is. See `use_case.reserve`.
    reserved_by: str | None = None
    reserved_until: Instant | None = None
    # The last few changes, as `log` packs them.
    recent: bytes = Field(default=b"", exclude=True, repr=False)

    @model_validator(mode="before")
    @classmethod
    def _unpacked(cls, item: Item) -> Item:
        return _maps_in(item["totals"]) | item if "totals" in item else item

    @property
    def unchanged(self) -> Expected:
        """The condition that nobody has written the head since this was read."""
        return {
            "number": self.number,
            "epoch": self.epoch,
            "reservedBy": self.reserved_by,
            SIGN_IN_STAMP: self.sign_in_stamp,
        }

    def restamped(self) -> Self:
        return self.changed(sign_in_stamp=new_id())

    def count(self, name: str) -> int:
        return self.counts.get(name, 0)

    def mark(self, group: str) -> int:
        return self.marks.get(group, 0)

    def position(self, groups: Iterable[str] | None = None) -> Position:
        """Of the last commit that touched one of the groups, or any."""
        last = max(self.marks if groups is None else groups, key=self.mark, default="")
        return Position(self.mark(last), self.mark_tags.get(last, ""))

    def may_follow(self, earlier: Self) -> bool:
        """False if the log has gone back since, as far as the two heads can tell."""
        if self.number <= earlier.number:
            return self.number == earlier.number and self.mark_tags == earlier.mark_tags
        # A group that no later commit has touched must still have the same last commit.
        return all(
            self.mark(group) > earlier.number or self.mark_tags.get(group) == tag
            for group, tag in earlier.mark_tags.items()
        )

    def following(
        self, now: datetime, commit_id: str, counted: Mapping[str, int], groups: Collection[str]
    ) -> Self:
        counts = Counter(self.counts)
        counts.update(counted)
        return self.changed(
            number=self.number + 1,
            changed_at=now,
            counts={name: count for name, count in counts.items() if count},
            marks=self.marks | dict.fromkeys(groups, self.number + 1),
            mark_tags=self.mark_tags | dict.fromkeys(groups, tag_of(commit_id)),
            tagged_since=self.tagged_since or now,
            reserved_by=None,
            reserved_until=None,
        )

    def item(self, partition_key: str) -> Item:
        """The maps repeat each other's names. As one table, they leave `recent` room in 1 KB."""
        item = head_key(partition_key).attributes() | attributes_of(self)
        maps = [item.pop(name, {}) for name in _TOTALS]
        names = sorted({name for each in maps for name in each})
        columns = [[each.get(name, 0) for name in names] for each in maps]
        item |= {"entityType": "REVISION", "totals": _packed(names, columns)}
        return item | {"recent": self.recent} if self.recent else item
