"""The change log: what changed and when, without its content, and the values from before."""

import time
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from pydantic import Field, field_validator
from pydantic_core import from_json, to_json

from nexus_site.core.connection import table
from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.keys import ordered
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.revision import Position, tag_of
from nexus_site.core.viewer import Viewer
from nexus_site.lib.fields import Instant
from nexus_site.store import Item, Key, Query, Unavailable

T = TypeVar("T")

# Every read shows the whole of a commit after this long, and of all but the last few commits.
VISIBLE_WITHIN = timedelta(minutes=1)
_MOST_IN_FLIGHT = 10
_PAUSES_SECONDS = (0.01, 0.03, 0.1, 0.3, 0)
PRIOR_LIFETIME = timedelta(days=30)
AUTOSAVES_JOIN_FOR = timedelta(minutes=5)
# A longer list is compressed, so that the entry of any change fits in one item.
_MOST_UNPACKED_ITEMS = 100


class Action(StrEnum):
    CREATED = "CREATED"
    UPDATED = "UPDATED"
    DELETED = "DELETED"


class ChangedItem(Value):
    type: str
    id: str
    action: Action
    # The version that the change left, or the last one for a deletion.
    version: int
    fields: tuple[str, ...] = ()


class Change(Value):
    revision: int
    at: Instant
    channel: str = Field(alias="actor")
    # The user who made it. A change with none was made by the partition's owner.
    author: str | None = None
    commit_id: str
    # The first revision of the user action that this commit is part of.
    undo_id: int
    items: tuple[ChangedItem, ...]
    # The undo id of the action that this one takes back.
    undoes: int | None = None

    @field_validator("items", mode="before")
    @classmethod
    def _unpacked(cls, items: object) -> object:
        return from_json(zlib.decompress(items)) if isinstance(items, bytes) else items

    def is_own(self, viewer: Viewer) -> bool:
        return (self.author or viewer.partition.owner_id) == viewer.actor.id

    def item(self, viewer: Viewer) -> Item:
        key = _change_key(viewer, self.revision)
        attributes = attributes_of(self)
        if len(self.items) > _MOST_UNPACKED_ITEMS:
            attributes["items"] = zlib.compress(to_json(attributes["items"]))
        return key.attributes() | {"entityType": "CHANGE"} | attributes


def change_at(viewer: Viewer, revision: int) -> Change | None:
    item = table().get(_change_key(viewer, revision))
    return Change.model_validate(item) if item else None


def changes_since(viewer: Viewer, revision: int) -> Iterator[Change]:
    """Oldest first, up to the account's own revision, with none left out."""
    numbers = range(revision + 1, viewer.revision.number + 1)
    return _without_gaps(viewer, numbers, _between(viewer, revision))


def is_in_log(viewer: Viewer, position: Position) -> bool:
    """False if a point-in-time recovery has taken that commit back."""
    if not position.tag:
        return position.revision <= viewer.revision.number
    change = change_at(viewer, position.revision)
    return change is not None and tag_of(change.commit_id) == position.tag


def page_of_changes(viewer: Viewer, since: int, paging: Paging) -> Listing[Change]:
    items = table().query_all(paging.narrowed(_between(viewer, since)))
    return paging.take((item["SK"], Change.model_validate(item)) for item in items)


def changes_after(viewer: Viewer, instant: datetime) -> Iterator[Change]:
    """Newest first."""
    newest = _change_key(viewer, viewer.revision.number).sort
    query = Query(viewer.partition.key, "CHANGE#", newest, descending=True, limit=10)
    for change in _without_gaps(viewer, range(viewer.revision.number, 0, -1), query):
        if change.at < instant:
            return
        yield change


def changes_during(viewer: Viewer, start: datetime, end: datetime) -> Iterator[Change]:
    """Oldest first. The log is in time order, so the first is found by halving."""

    def is_late_enough(revision: int) -> bool:
        change = change_at(viewer, revision)
        return change is not None and change.at >= start

    earlier = bisect_left(range(1, viewer.revision.number + 1), True, key=is_late_enough)
    if earlier == viewer.revision.number:
        return
    for change in changes_since(viewer, earlier):
        if change.at >= end:
            return
        yield change


def prior_key(viewer: Viewer, entity_id: str, revision: int) -> Key:
    """Where the value that this revision replaced is kept."""
    return viewer.key(f"PRIOR#{entity_id}#{ordered(revision)}")


def priors_of(viewer: Viewer, entity_id: str, *, limit: int = 10) -> Iterator[Item]:
    """Newest first, read `limit` at a time."""
    prefix = f"PRIOR#{entity_id}#"
    return table().query_all(
        Query.prefix(viewer.partition.key, prefix, descending=True, limit=limit)
    )


def revision_of(prior: Item) -> int:
    return int(prior["SK"].rpartition("#")[2])


def replaced_at(prior: Item) -> datetime:
    return datetime.fromtimestamp(int(prior["ttl"]), UTC) - PRIOR_LIFETIME


def is_autosaving(viewer: Viewer, entity_id: str) -> bool:
    """Whether the item's last changes were autosaves, the first of them only minutes ago."""
    prior = next(priors_of(viewer, entity_id, limit=1), None)
    if prior is None or not prior.get("isAutosave"):
        return False
    return viewer.now - replaced_at(prior) < AUTOSAVES_JOIN_FOR


def prior_item(viewer: Viewer, replaced: Item, revision: int, is_autosave: bool) -> Item:
    return prior_key(viewer, replaced["id"], revision).attributes() | {
        "entityType": "PRIOR",
        "item": replaced,
        **({"isAutosave": True} if is_autosave else {}),
        "ttl": int((viewer.now + PRIOR_LIFETIME).timestamp()),
    }


def _without_gaps(viewer: Viewer, numbers: range, query: Query) -> Iterator[Change]:
    """On DynamoDB a query can see part of a transaction. A read of one item cannot."""
    queried = map(Change.model_validate, table().query_all(query))
    waiting = None
    for number in numbers:
        waiting = waiting or next(queried, None)
        if waiting and waiting.revision == number:
            yield waiting
            waiting = None
        elif missed := _awaited(viewer, number):
            yield missed


def _awaited(viewer: Viewer, revision: int) -> Change | None:
    """None only for an old entry, which a damaged backup may have lost."""
    changed_at = viewer.revision.changed_at
    is_recent = changed_at is not None and viewer.now - changed_at < VISIBLE_WITHIN
    if not is_recent or viewer.revision.number - revision > _MOST_IN_FLIGHT:
        return change_at(viewer, revision)
    return once_visible(lambda: change_at(viewer, revision))


def once_visible(read: Callable[[], T | None]) -> T:
    """For what has been committed, and may take a moment to show."""
    for pause in _PAUSES_SECONDS:
        if (found := read()) is not None:
            return found
        time.sleep(pause)
    raise Unavailable("The table does not show the latest change yet.")


def _between(viewer: Viewer, after: int) -> Query:
    low, high = (_change_key(viewer, n).sort for n in (after + 1, viewer.revision.number))
    return Query(viewer.partition.key, low, high)


def _change_key(viewer: Viewer, revision: int) -> Key:
    return viewer.key(f"CHANGE#{ordered(revision)}")
