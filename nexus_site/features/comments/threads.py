"""Where comments are stored. Only this module knows their keys.

A pointer in the item's partition names its thread, which is a partition of its own. Moving the
pointer therefore moves any number of comments, and an id that an import chose leads to nothing.
A comment's id is its thread's id, a hyphen and a serial.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

from pydantic import Field

from nexus_site.core.entity import Value, attributes_of, new_id
from nexus_site.core.kinds import kind_of
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.comments.access import (
    Commentable,
    commentable_anywhere,
    commentable_at,
    leading_item,
)
from nexus_site.features.comments.comment import Comment, CommentedItem
from nexus_site.lib.errors import NotFound
from nexus_site.store import ABSENT, Check, Delete, Item, Key, Put, Query

POINTER_PREFIX = "THREAD#"
_THREAD_PREFIX = "TALK#"
_COMMENT_PREFIX = "COMMENT#"
_PART_PREFIX = "PART#"
_REACTIONS_PREFIX = "REACTIONS#"
SERIAL = re.compile(r"[0-9a-f]{28}")
_COMMENT_ID = re.compile(rf"({SERIAL.pattern})-{SERIAL.pattern}")
# As many as a space has members.
_MOST_COMMENTERS = 200


class ThreadTally(Value):
    """Every write to a thread is conditional on `stamp` and renews it, so counts stay exact."""

    stamp: str = ""
    count: int = 0
    # How many of them each audience of a showable item can read.
    audience_counts: dict[str, int] = Field(default_factory=dict)
    # The latest first.
    commenter_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Thread:
    id: str
    on: Commentable
    tally: ThreadTally

    @classmethod
    def of(cls, found: Commentable) -> Self | None:
        """None until the first comment. A partition that never had one is not read."""
        return cls.on_exactly(leading_item(found)) if may_have_threads(found.here) else None

    @classmethod
    def on_exactly(cls, found: Commentable) -> Self | None:
        key = pointer_key(found.here.partition.key, found.item.id)
        pointer = found.here.fetch([key]).get(key)
        if pointer is None or pointer["itemType"] != found.item.TYPE:
            return None
        key = tally_key(pointer["threadId"])
        tally = found.here.fetch([key]).get(key)
        return cls(pointer["threadId"], found, ThreadTally.model_validate(tally)) if tally else None

    @classmethod
    def started(cls, work: Work, found: Commentable) -> Self:
        found = leading_item(found)
        thread, here, item = cls(new_id(), found, ThreadTally()), found.here, found.item
        pointer, place = placing_rows(thread.id, here, found.about)
        left = work.fetch([Key.of(pointer)]).get(Key.of(pointer), {})
        work.write_beside_log(Put(pointer, {"threadId": left.get("threadId")}))
        work.write_beside_log(Put(place))
        # The item must still be there, or its move would not find the pointer.
        for key in here.fetch(kind_of(item).repository.possible_keys(here, item.id)):
            work.write_beside_log(Check(key, {"id": item.id}))
        if not (here.partition.is_shared or found.is_outsider):
            note_threads_in(work.personal)
        return thread

    @classmethod
    def holding(cls, viewer: Viewer, comment_id: str) -> tuple[Self, Comment]:
        """From a comment's id alone. `NotFound` unless the viewer can see its item."""
        if not (match := _COMMENT_ID.fullmatch(comment_id)):
            raise NotFound
        # The tally first: if the comment changes after that, so does the stamp.
        keys = [place_key(match[1]), tally_key(match[1])]
        place, tally = map(viewer.fetch(keys).get, keys)
        if not (place and tally):
            raise NotFound
        if place["partitionId"] in (each.id for each in viewer.whole.partitions):
            viewer = viewer.within(place["partitionId"])
        found = commentable_anywhere(viewer, place["itemId"], place["itemType"])
        if found.here.partition.id != place["partitionId"]:
            raise NotFound
        thread = cls(match[1], found, ThreadTally.model_validate(tally))
        for comment in filter(found.can_read, thread.find_many([comment_id])):
            return thread, comment
        raise NotFound

    @property
    def count(self) -> int:
        """Of those that the viewer can read."""
        if not self.on.is_outsider:
            return self.tally.count
        return sum(self.tally.audience_counts.get(each, 0) for each in self.on.outside_audiences)

    def comment_id(self, serial: str) -> str:
        return f"{self.id}-{serial}"

    def find_many(self, comment_ids: Iterable[str]) -> list[Comment]:
        return list(map(self._decode, self.on.here.fetch(map(self._key, comment_ids)).values()))

    def page(self, paging: Paging, part: str = "") -> Listing[Comment]:
        """Newest first. With no part, it has those on every part too."""
        prefix = f"{_PART_PREFIX}{part}#" if part else _COMMENT_PREFIX
        query = Query.prefix(thread_partition(self.id), prefix, descending=True)
        rows = self.on.here.read(paging.narrowed(query))
        if self.on.is_outsider:
            rows = (row for row in rows if row.get("audience") in self.on.outside_audiences)
        page = paging.take((row["SK"], row) for row in rows)
        if not part:
            return Listing(list(map(self._decode, page.items)), page.next)
        comments = self.find_many(row["commentId"] for row in page.items)
        return Listing(sorted(comments, key=attrgetter("id"), reverse=True), page.next)

    def every(self) -> Iterator[Comment]:
        """Oldest first."""
        query = Query.prefix(thread_partition(self.id), _COMMENT_PREFIX)
        return map(self._decode, self.on.here.read(query))

    def own_reactions(self, comments: Iterable[Comment]) -> dict[str, list[str]]:
        """The viewer's emojis, by the id of each comment."""
        ids = {self._reactions_key(each.id): each.id for each in comments if each.reactions}
        rows = self.on.here.fetch(ids) if ids else {}
        return {ids[key]: row["emojis"] for key, row in rows.items()}

    def put(self, work: Work, comments: Sequence[Comment], *, are_new: bool = False) -> None:
        for comment in comments:
            stored = attributes_of(comment) | {"entityType": Comment.TYPE}
            del stored["about"]
            row = self._key(comment.id).attributes() | stored
            work.write_beside_log(Put(row, ABSENT if are_new else {}))
            if are_new and comment.part:
                filed = {
                    "entityType": "PART",
                    "commentId": comment.id,
                    "audience": comment.audience,
                }
                work.write_beside_log(Put(self._part_key(comment).attributes() | filed))
        self._count(work, added=comments if are_new else ())

    def put_own_reactions(self, work: Work, comment: Comment, emojis: list[str]) -> None:
        """`comment` has the new counts."""
        key = self._reactions_key(comment.id)
        row = key.attributes() | {"entityType": "REACTIONS", "emojis": emojis}
        work.write_beside_log(Put(row) if emojis else Delete(key))
        self.put(work, [comment])

    def remove(self, work: Work, comment: Comment) -> None:
        work.write_beside_log(Delete(self._key(comment.id)))
        if comment.part:
            work.write_beside_log(Delete(self._part_key(comment)))
        self._count(work, removed=[comment])

    def reactions_to(self, comment_id: str) -> Query:
        prefix = f"{_REACTIONS_PREFIX}{serial_of(comment_id)}#"
        return Query.prefix(thread_partition(self.id), prefix)

    def _count(
        self, work: Work, added: Sequence[Comment] = (), removed: Sequence[Comment] = ()
    ) -> None:
        before = self.tally
        author_ids = [each.author.id for each in added if each.author.id]
        by_audience = Counter(before.audience_counts)
        by_audience.update(each.audience for each in added if each.audience)
        by_audience.subtract(each.audience for each in removed)
        commenters = list(dict.fromkeys([*author_ids, *before.commenter_ids]))[:_MOST_COMMENTERS]
        after = ThreadTally(
            stamp=new_id(),
            count=before.count + len(added) - len(removed),
            audience_counts=dict(+by_audience),
            commenter_ids=(*commenters,),
        )
        row = tally_key(self.id).attributes() | {"entityType": "TALLY"} | attributes_of(after)
        work.write_beside_log(Put(row, {"stamp": before.stamp or None}))
        if before.stamp:
            # The item may have moved out of the writer's reach since it was read.
            is_here = {"partitionId": self.on.here.partition.id}
            work.write_beside_log(Check(place_key(self.id), is_here))

    def _key(self, comment_id: str) -> Key:
        return Key(thread_partition(self.id), f"{_COMMENT_PREFIX}{serial_of(comment_id)}")

    def _part_key(self, comment: Comment) -> Key:
        sort_key = f"{_PART_PREFIX}{comment.part}#{serial_of(comment.id)}"
        return Key(thread_partition(self.id), sort_key)

    def _reactions_key(self, comment_id: str) -> Key:
        sort_key = f"{_REACTIONS_PREFIX}{serial_of(comment_id)}#{self.on.here.user_id}"
        return Key(thread_partition(self.id), sort_key)

    def _decode(self, row: Item) -> Comment:
        return Comment.model_validate(row | {"about": self.on.about})


def serial_of(comment_id: str) -> str:
    return comment_id.rpartition("-")[2]


def thread_partition(thread_id: str) -> str:
    return f"{_THREAD_PREFIX}{thread_id}"


def thread_id_of(row: Item) -> str | None:
    """None unless the row lies in a thread's own partition."""
    key: str = row["PK"]
    return key.removeprefix(_THREAD_PREFIX) if key.startswith(_THREAD_PREFIX) else None


def is_pointer(row: Item) -> bool:
    return bool(row["SK"].startswith(POINTER_PREFIX))


def pointer_key(partition_key: str, item_id: str) -> Key:
    return Key(partition_key, f"{POINTER_PREFIX}{item_id}")


def place_key(thread_id: str) -> Key:
    return Key(thread_partition(thread_id), "PLACE")


def tally_key(thread_id: str) -> Key:
    return Key(thread_partition(thread_id), "TALLY")


def placing_rows(thread_id: str, here: Viewer, about: CommentedItem) -> tuple[Item, Item]:
    """The pointer from an item to its thread, and the thread's way back."""
    item = {"itemType": about.type, "itemId": about.id}
    pointer = {"entityType": "THREAD", "threadId": thread_id, **item}
    place = {"entityType": "THREAD_PLACE", "partitionId": here.partition.id, **item}
    return (
        pointer_key(here.partition.key, about.id).attributes() | pointer,
        place_key(thread_id).attributes() | place,
    )


def pointers_in(here: Viewer) -> Iterator[Item]:
    return here.read(Query.prefix(here.partition.key, POINTER_PREFIX))


def threads_in(here: Viewer) -> Iterator[Thread]:
    """Of one partition, without those whose item is in the trash."""
    for pointer in pointers_in(here):
        with suppress(NotFound):
            found = commentable_at(here, pointer["itemId"], pointer["itemType"])
            yield from filter(None, [Thread.on_exactly(found)])


def place_of(comment_id: str) -> Key:
    return place_key(comment_id.partition("-")[0])


def may_have_threads(here: Viewer) -> bool:
    return here.partition.is_shared or here.revision.has_threads


def note_threads_in(own: Work) -> None:
    """The new stamp stops a save in flight from writing the old head back."""
    if not own.next_head.has_threads:
        own.next_head = own.next_head.changed(has_threads=True).restamped()


def count_on(here: Viewer, item_ids: Iterable[str]) -> int:
    """How many comments these items of one partition have in all."""
    if not may_have_threads(here):
        return 0
    pointers = here.fetch(pointer_key(here.partition.key, each) for each in item_ids).values()
    tallies = here.fetch(tally_key(each["threadId"]) for each in pointers).values()
    return sum(each["count"] for each in tallies)
