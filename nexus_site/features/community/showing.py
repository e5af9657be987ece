"""The one place that decides who sees a showable item, and how much of it.

It always reads the item itself, so making one private holds from the next request.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple

from nexus_site.accounts.blocks import block_key
from nexus_site.accounts.user import User
from nexus_site.core.actor import Actor, Role, Scope
from nexus_site.core.connection import table
from nexus_site.core.intents import PENDING
from nexus_site.core.keys import head_key, space_partition, user_key, user_partition
from nexus_site.core.kinds import kind_named
from nexus_site.core.partition import Partition
from nexus_site.core.repository import is_possible_id
from nexus_site.core.viewer import Viewer
from nexus_site.features.community import keys
from nexus_site.features.community.showable import S, Showable, Visibility, public_copy
from nexus_site.features.community.site_rules import SiteRules
from nexus_site.lib.errors import NotFound
from nexus_site.store import Item, Key, Query

# The most items that a person's or a space's page lists, the newest first.
MOST_LISTED = 200


class Person(NamedTuple):
    id: str
    # Empty if their account is gone, or they have left the space that holds the item.
    username: str


@dataclass(frozen=True)
class Shown(Generic[S]):
    # For an outsider, the public copy.
    item: S
    # It reads the partition that holds the item. An outsider's has the owner's clock.
    there: Viewer
    owner: Person
    # Whether it is in one of the viewer's own partitions.
    is_insider: bool
    # By the admin. Only insiders see it then.
    is_hidden: bool = False
    can_take_part: bool = True
    # Whether its id leads others to it. See `placing`.
    is_placed: bool = True


def shown(viewer: Viewer | None, type_name: str, item_id: str) -> Shown[Any]:
    """None is a visitor who has not signed in."""
    if found := shown_many(viewer, type_name, [item_id]):
        return found[item_id]
    raise NotFound


def shown_many(viewer: Viewer | None, type_name: str, ids: Iterable[str]) -> dict[str, Shown[Any]]:
    """Those that the viewer may see, in the order given. Any number take the same few reads."""
    wanted = list(filter(is_possible_id, ids))
    own = kind_named(type_name).repository.find_many(viewer, wanted) if viewer else {}
    rows = _fetch(viewer, (it(id_) for id_ in wanted for it in (keys.place_key, keys.hidden_key)))
    places = {
        id_: place
        for id_ in wanted
        if (place := rows.get(keys.place_key(id_))) and place["itemType"] == type_name
    }
    hidden = {id_ for id_ in places if keys.hidden_key(id_) in rows}
    others = {id_: it for id_, it in places.items() if id_ not in own and id_ not in hidden}
    lookup = _Lookup(viewer, type_name, others, [each.owner_id for each in own.values()])
    found: dict[str, Shown[Any]] = {}
    for id_ in wanted:
        if viewer and (item := own.get(id_)):
            there = viewer.home_of(item)
            is_placed = places.get(id_, {}).get("partitionId") == there.partition.id
            owner, is_hidden = lookup.owner_of(item), is_placed and id_ in hidden
            found[id_] = Shown(item, there, owner, True, is_hidden, is_placed=is_placed)
        elif id_ in others and (seen := lookup.seen_from_outside(id_)):
            found[id_] = seen
    return found


def shown_by(viewer: Viewer, user_id: str, type_name: str) -> list[Shown[Any]]:
    """What that user shows to the site."""
    found = _listed(viewer, user_partition(user_id), type_name)
    return [
        each
        for each in found
        if each.owner.id == user_id
        and each.owner.username
        and each.item.visibility is not Visibility.PRIVATE
    ]


def shown_in(viewer: Viewer, space_id: str, type_name: str) -> list[Shown[Any]]:
    """What members keep in their own partitions, and show to that shared space."""
    if not viewer.is_member_of(space_id):
        return []
    found = _listed(viewer, space_partition(space_id), type_name)
    return [each for each in found if each.item.space_id == space_id]


def _listed(viewer: Viewer, partition_key: str, type_name: str) -> list[Shown[Any]]:
    prefix = keys.shown_key(partition_key, type_name).sort
    page = table().query(Query.prefix(partition_key, prefix, descending=True, limit=MOST_LISTED))
    ids = [row["SK"].removeprefix(prefix) for row in page.items]
    return list(shown_many(viewer, type_name, ids).values()) if ids else []


def _fetch(viewer: Viewer | None, wanted: Iterable[Key]) -> dict[Key, Item]:
    return viewer.fetch(wanted) if viewer else table().batch_get(wanted)


class _Lookup:
    """Reads items in other people's partitions, with all that decides who sees them."""

    def __init__(
        self, viewer: Viewer | None, type_name: str, places: Mapping[str, Item], names: list[str]
    ) -> None:
        self.viewer, self.places = viewer, places
        self.repository = kind_named(type_name).repository
        self._viewers: dict[str, Viewer] = {}
        owner_ids = {each.get("ownerId", "") for each in places.values()}
        heads = {head_key(each["partitionKey"]) for each in places.values()}
        item_keys = list(map(self._item_key, places))
        rules = [self._block_key(each) for each in owner_ids] if viewer else [keys.SITE_RULES]
        wanted = [*map(user_key, {*owner_ids, *names}), *heads, *item_keys, *rules]
        self.rows = table().batch_get(wanted) if places or names else {}
        if pending := [key for key in heads if PENDING in self.rows.get(key, {})]:
            for key in pending:
                Viewer.keeper_of(key.partition.partition("#")[2])
            self.rows = table().batch_get(wanted)

    @cached_property
    def users(self) -> dict[str, User]:
        stored = (row for row in self.rows.values() if row["entityType"] == User.TYPE)
        return {row["id"]: User.model_validate(row) for row in stored}

    def owner_of(self, item: Showable) -> Person:
        """What a user can no longer change or withdraw does not go under their name."""
        user = self.users.get(item.owner_id)
        if user and user.is_active and item.shared_space_id in (None, *user.roles):
            return Person(user.id, user.name)
        return Person(item.owner_id, "")

    def seen_from_outside(self, item_id: str) -> Shown[Any] | None:
        place, stored = self.places[item_id], self.rows.get(self._item_key(item_id))
        if stored is None or head_key(place["partitionKey"]) not in self.rows:
            return None
        item: Showable = self.repository.decode(stored)
        owner = self.users.get(item.owner_id)
        if not (item.shared_space_id or (owner and owner.is_active)):
            return None
        is_blocked = bool(self.viewer) and self._block_key(item.owner_id) in self.rows
        space_id = self._common_space(item, owner)
        if not (space_id or (self._is_open(item) and not is_blocked)):
            return None
        own_fields = {"visibility": item.visibility, "owner_id": item.owner_id}
        public = public_copy(item)
        return Shown(
            public.model_copy(update=own_fields | {"space_id": space_id, "shared_space_id": None}),
            self._viewer_of(place),
            self.owner_of(item),
            is_insider=False,
            can_take_part=self.viewer is not None and not is_blocked,
        )

    def _is_open(self, item: Showable) -> bool:
        if self.viewer:
            return item.visibility is not Visibility.PRIVATE
        rules = SiteRules.model_validate(self.rows.get(keys.SITE_RULES, {}))
        return item.visibility is Visibility.PUBLIC and rules.has_public_pages

    def _common_space(self, item: Showable, owner: User | None) -> str | None:
        """The shared space that it is shown to, while both the owner and the viewer are in it."""
        if item.IS_SHAREABLE or not (self.viewer and owner):
            return None
        is_common = item.space_id in owner.roles and self.viewer.is_member_of(item.space_id)
        return item.space_id if is_common else None

    def _viewer_of(self, place: Item) -> Viewer:
        id_, head = place["partitionId"], self.rows[head_key(place["partitionKey"])]
        if id_ not in self._viewers:
            if user := self.users.get(id_):
                actor = Actor(id_, user.version, user.preferences, scope=Scope.READ)
                there = Viewer(actor, Partition.personal(actor, head))
            else:
                there = Viewer.steward(id_, head=head)
            there.partition = replace(there.partition, role=Role.VIEWER)
            there.now = self.viewer.now if self.viewer else there.now
            self._viewers[id_] = there
        return self._viewers[id_]

    def _item_key(self, item_id: str) -> Key:
        sort_key = self.repository.possible_sort_keys(item_id)[0]
        return Key(self.places[item_id]["partitionKey"], sort_key)

    def _block_key(self, owner_id: str) -> Key:
        assert self.viewer is not None
        return block_key(owner_id, self.viewer.user_id)
