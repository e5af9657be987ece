"""Keeps the rows by which others find a showable item, in the commit that changes it.

An import can give an item any id, so an id belongs to the first item that had it. Another item
with that id stays private, or it could take over an address with its likes and followers.
"""

from collections.abc import Iterator
from typing import cast

from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.keys import space_partition, user_partition
from nexus_site.core.kinds import kind_of
from nexus_site.core.repository import E
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community import keys
from nexus_site.features.community.showable import Showable, Visibility
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import Delete, Index, Item, Key, Put

ID_IS_TAKEN = "It was imported from an item that another account has. Make a new one to show it."


class PlacingHook(CommitHook):
    """Add it after the hooks that move further items."""

    derived_fields = frozenset({"owner_id"})

    def completed(self, work: Work, entity: E, stored: Item | None) -> E:
        if not isinstance(entity, Showable):
            return entity
        changes: dict[str, object] = {"owner_id": _owner_id(work, entity, stored)}
        is_shown_anew = entity.visibility not in (
            Visibility.PRIVATE,
            (stored or {}).get("visibility"),
        )
        if is_shown_anew and not _has_right_to_id(work, entity):
            if stored:
                raise InvalidInput(ID_IS_TAKEN, "visibility")
            changes["visibility"] = Visibility.PRIVATE
        return entity.model_copy(update=changes)

    def before_commit(self, work: Work) -> None:
        edits = [each for each in work.edits if issubclass(each.kind.model, Showable)]
        # Departures come first, so that an arrival's rows replace their deletions.
        for edit in sorted(filter(_matters, edits), key=lambda each: each.after is not None):
            here = cast(Work, edit.viewer)
            before, after = cast(Showable | None, edit.before), cast(Showable | None, edit.after)
            for key in _listing_keys(here, before) if before else ():
                work.write_beside_log(Delete(key))
            if after and _has_right_to_id(here, after):
                known = _place_of(here, after).get("partitionId")
                work.write_beside_log(Put(place_row(here, after), {"partitionId": known}))
                for row in listing_rows(here, after):
                    work.write_beside_log(Put(row))


def place_row(here: Viewer, item: Showable) -> Item:
    return keys.place_key(item.id).attributes() | {
        "entityType": "PLACE",
        "itemType": item.TYPE,
        "partitionId": here.partition.id,
        "partitionKey": here.partition.key,
        "ownerId": item.owner_id,
        Index.CROSS_LINKS.partition_attribute: keys.places_partition(here.partition.id),
        Index.CROSS_LINKS.sort_attribute: item.id,
    }


def listing_rows(here: Viewer, item: Showable) -> Iterator[Item]:
    """They only suggest items. Whoever follows one checks the item itself."""
    return map(listing_row, _listing_keys(here, item))


def listing_row(key: Key) -> Item:
    return key.attributes() | {"entityType": "SHOWN"}


def _listing_keys(here: Viewer, item: Showable) -> Iterator[Key]:
    """Only in partitions that the actor holds open, since any other may be being erased."""
    if item.visibility is not Visibility.PRIVATE and item.owner_id == here.user_id:
        yield keys.shown_key(user_partition(item.owner_id), item.TYPE, item.id)
    if item.space_id and not item.IS_SHAREABLE and item.space_id in here.actor.roles:
        yield keys.shown_key(space_partition(item.space_id), item.TYPE, item.id)


def _matters(edit: Edit) -> bool:
    before, after = edit.before, edit.after
    watched = {"visibility", "space_id", "owner_id"}
    return not (before and after) or not watched.isdisjoint(after.fields_differing_from(before))


def _owner_id(here: Work, item: Showable, stored: Item | None) -> str:
    if not here.partition.is_shared:
        return here.partition.owner_id
    if stored:
        return cast(str, stored.get("ownerId", ""))
    # What has a version already is moving in, or coming back from the trash.
    return item.owner_id if item.version or here.is_steward else here.user_id


def _place_of(here: Work, item: Showable) -> Item:
    key = keys.place_key(item.id)
    return here.committed.fetch([key]).get(key, {})


def _has_right_to_id(here: Work, item: Showable) -> bool:
    place = _place_of(here, item)
    if not place or (place["partitionId"], place["itemType"]) == (here.partition.id, item.TYPE):
        return True
    leaving = (it for it in here.edits if it.after is None and it.subject.id == item.id)
    if any(each.viewer.partition.id == place["partitionId"] for each in leaving):
        return True
    # The trash can bring an item back into another partition than the one that it left.
    if (place.get("ownerId"), place["itemType"]) != (here.user_id, item.TYPE):
        return False
    there = Key(place["partitionKey"], kind_of(item).repository.sort_key(item))
    return not here.fetch([there])
