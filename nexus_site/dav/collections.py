"""What an app implements to be served over CalDAV, and registers in its `ready()`.

A source gives collections. A format gives the members of one component in any collection.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import ClassVar, TypeVar

from nexus_site.core.actor import Role
from nexus_site.core.log import Action, Change, prior_key
from nexus_site.core.repository import E, Repository
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.errors import Forbidden, ReadOnly, StaleToken
from nexus_site.dav.resources import PutBody, Resource

V = TypeVar("V", bound=Viewer)

COMPONENTS = ("VEVENT", "VTODO", "VJOURNAL")


@dataclass(frozen=True)
class Description:
    """What a client can change about a collection."""

    display_name: str
    # "#RRGGBB" or "#RRGGBBAA", to be given back as it was set. Empty for the source's own choice.
    color: str = ""
    # Dead properties, 32 KB at most: each element's XML by its "{namespace}name". Store as given.
    properties: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Collection:
    source: "CollectionSource"
    # It is part of keys, and never reused in a partition: a calendar's id, or a word like "tasks".
    id: str
    # Its segment of the address.
    name: str
    description: Description
    components: tuple[str, ...]
    is_read_only: bool = False
    # Whatever its members depend on that the change log does not show. A new one ends all tokens.
    stamp: str = ""
    # These give the members of a collection that the registered formats do not serve.
    own_formats: tuple["ResourceFormat", ...] = ()
    # The shared space in whose partition it lies, and the user's role there.
    space_id: str | None = None
    role: Role = Role.OWNER
    # Whether it is drawn from all of the user's partitions. Such a one is read-only.
    is_merged: bool = False
    # The resource type of the scheduling inbox or outbox. Empty for a calendar.
    mailbox: str = ""

    @property
    def is_writable(self) -> bool:
        return self.role.can_edit and not self.is_read_only

    def part_of(self, viewer: V) -> V:
        """What its members are read through. Its formats and the methods below are given this."""
        return viewer.whole if self.is_merged else viewer.within(self.space_id)

    @property
    def formats(self) -> Sequence["ResourceFormat"]:
        return self.own_formats or [_formats[name] for name in self.components if name in _formats]

    def format_for(self, component: str) -> "ResourceFormat | None":
        return next((format_ for format_ in self.formats if format_.component == component), None)

    def schedule_tag(self, member: Resource) -> str:
        format_ = self.format_for(member.component)
        return format_.schedule_tag(member) if format_ and not self.own_formats else ""

    def members(self, viewer: Viewer) -> Iterator[Resource]:
        return (member for format_ in self.formats for member in format_.every(viewer, self))

    def find_many(self, viewer: Viewer, names: Iterable[str]) -> dict[str, Resource]:
        missing, found = set(names), dict[str, Resource]()
        for format_ in self.formats:
            if missing:
                found |= format_.find_many(viewer, self, sorted(missing))
                missing -= found.keys()
        return found

    def find(self, viewer: Viewer, name: str) -> Resource | None:
        return self.find_many(viewer, [name]).get(name)


class CollectionSource(ABC):
    """Its writes are called with a `Viewer`, and run use cases of their own."""

    # MKCALENDAR goes to the one source that sets this.
    can_create: ClassVar[bool] = False
    # The components that `delete` takes with a collection. Their formats remove the others first.
    deletes: ClassVar[tuple[str, ...]] = ("VEVENT",)

    @abstractmethod
    def every(self, viewer: Viewer) -> Iterable[Collection]:
        """Called by every request, so cached. Given a `Work`, it must not be out of date."""

    def create(
        self, viewer: Viewer, name: str, components: tuple[str, ...], description: Description
    ) -> None:
        """No collection had this name a moment ago. A guard must settle a race."""
        raise Forbidden("Calendars cannot be made here.")

    def description_of(self, viewer: Viewer, collection: Collection) -> Description:
        """A source may read it here, since only PROPFIND and PROPPATCH wait for it."""
        return collection.description

    @abstractmethod
    def describe(self, viewer: Viewer, collection: Collection, description: Description) -> None:
        """Called for read-only collections too, whose name and colour are still the user's."""

    def is_moving(self, viewer: Viewer, collection: Collection) -> bool:
        """Whether a job is still bringing its members from another partition."""
        return False

    def can_delete(self, collection: Collection) -> bool:
        return False

    def delete(self, viewer: Viewer, collection: Collection) -> None:
        """Its members of other apps' components have been removed by their formats."""
        raise Forbidden("This calendar cannot be deleted.")


class ResourceFormat(ABC):
    """Writes join a use case that has checked, with the same `Work`, all that the protocol asks:

    the collection is writable and takes the component, If-Match and If-None-Match hold, and no
    other member has the name or the UID. A format may raise a `DavError` or any other `Refusal`.

    Each method gets the collection's part, where names and UIDs are unique. It saves through
    `work.whole`, which keeps a member's own values apart and can move an item between partitions.
    """

    component: ClassVar[str]
    # The entity types that its members are written from. Their marks make the sync token.
    types: ClassVar[tuple[str, ...]]
    # For one that is lent, what it adds to the collection's stamp.
    stamp = ""

    @abstractmethod
    def every(self, viewer: Viewer, collection: Collection) -> Iterable[Resource]: ...

    @abstractmethod
    def find_many(
        self, viewer: Viewer, collection: Collection, names: Sequence[str]
    ) -> dict[str, Resource]:
        """Returns those that exist, by name. Given a `Work`, it reads no index."""

    def candidates(
        self, viewer: Viewer, collection: Collection, start: datetime | None, end: datetime | None
    ) -> Iterable[Resource]:
        """Gives at least the members that overlap these instants, once each. None is open."""
        return self.every(viewer, collection)

    def overlapping(
        self,
        viewer: Viewer,
        collection: Collection,
        start: datetime | None,
        end: datetime | None,
        zone: tzinfo,
    ) -> Iterable[Resource] | None:
        """Exactly the members that overlap, with floating times in the zone (RFC 4791, 9.9).

        None if the format cannot tell. Then each of the `candidates` is parsed and tested.
        """
        return None

    @abstractmethod
    def touched(
        self, viewer: Viewer, collection: Collection, changes: Sequence[Change]
    ) -> Iterable[str]:
        """The names that these commits added, changed or removed. See `history.states_during`."""

    def schedule_tag(self, resource: Resource) -> str:
        """With its quotes. Empty for a member that is no scheduling object (RFC 6638, 3.2.10)."""
        return ""

    def name_of_uid(self, viewer: Viewer, collection: Collection, uid: str) -> str | None:
        """The member that has this UID. A format that can be written to must override this."""
        return None

    def store(
        self,
        work: Work,
        collection: Collection,
        name: str,
        upload: PutBody,
        current: Resource | None,
    ) -> None:
        """`current` is what has this name now. It has the upload's component and UID."""
        raise ReadOnly

    def store_alarms(self, work: Work, current: Resource, given: PutBody, sent: PutBody) -> bool:
        """In a shared space: if only the alarms differ from what was given, saves them and says so.

        They are the member's own, so this needs no right to edit and changes nothing for others.
        """
        return False

    def is_stored_as_sent(self, work: Work, resource: Resource, upload: PutBody) -> bool:
        """Says whether the member that `store` has just made means what the upload does."""
        return False

    def remove(self, work: Work, collection: Collection, resource: Resource) -> None:
        raise ReadOnly

    def remove_without_reply(self, work: Work, collection: Collection, resource: Resource) -> None:
        """For `Schedule-Reply: F`, with which a guest deletes an invitation without declining."""
        self.remove(work, collection, resource)

    def move(self, work: Work, resource: Resource, destination: Collection, name: str) -> None:
        """Keeps the item's id and links. The destination can be its collection, or in any space."""
        raise ReadOnly

    def left_in(self, viewer: Viewer, collection_id: str) -> Sequence[str]:
        """The ids of the items in a deleted collection that have another to fall back to."""
        return ()

    def rehome(self, work: Work, collection_id: str, entity_id: str) -> None:
        """Moves one of those, if it is still there."""
        raise ReadOnly


_sources: list[CollectionSource] = []
_formats: dict[str, ResourceFormat] = {}
_lenders: defaultdict[str, list[Callable[[Viewer], ResourceFormat | None]]] = defaultdict(list)


def register_source(source: CollectionSource) -> None:
    _sources.append(source)


def register_format(format_: ResourceFormat) -> None:
    _formats[format_.component] = format_


def lend_format(collection_id: str, lender: Callable[[Viewer], ResourceFormat | None]) -> None:
    """Adds members to another app's read-only collection. The lender must read nothing."""
    _lenders[collection_id].append(lender)


def formats_lent_to(viewer: Viewer, collection_id: str) -> list[ResourceFormat]:
    return [lent for lender in _lenders[collection_id] if (lent := lender(viewer))]


def registered_formats() -> list[ResourceFormat]:
    return list(_formats.values())


def collections_of(viewer: Viewer) -> list[Collection]:
    return [collection for source in _sources for collection in source.every(viewer)]


def collection_named(viewer: Viewer, name: str) -> Collection | None:
    found = (each for source in _sources for each in source.every(viewer) if each.name == name)
    return next(found, None)


def creating_source() -> CollectionSource:
    return next(source for source in _sources if source.can_create)


def states_during(
    viewer: Viewer, changes: Iterable[Change], repository: Repository[E], placed_by: Set[str]
) -> list[E]:
    """Each changed entity as it is now, and as it was before it was deleted or moved.

    `placed_by` has the fields, in camelCase, that decide an entity's collection and name.
    Raises `StaleToken` if an earlier value is no longer kept.
    """
    ids, prior_keys = set(), set()
    for change in changes:
        for item in change.items:
            if item.type == repository.entity_class.TYPE:
                ids.add(item.id)
                if item.action is Action.DELETED or not placed_by.isdisjoint(item.fields):
                    prior_keys.add(prior_key(viewer, item.id, change.revision))
    priors = viewer.fetch(prior_keys)
    if len(priors) < len(prior_keys):
        raise StaleToken
    earlier = (repository.decode(prior["item"]) for prior in priors.values())
    return [*earlier, *repository.find_many(viewer, ids).values()]
