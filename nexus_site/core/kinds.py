"""The registry through which shared code reaches every kind of item without naming one."""

from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import date, datetime, timedelta
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic

from nexus_site.core.account import Account
from nexus_site.core.drafts import Destination, Draft
from nexus_site.core.entity import Entity
from nexus_site.core.entry import Entry
from nexus_site.core.errors import InvalidInput, NotFound
from nexus_site.core.history.phrases import Happening, Phrase, say
from nexus_site.core.moments import Moment, Window
from nexus_site.core.reference import Reference, Target
from nexus_site.core.repository import E, Repository
from nexus_site.core.searchable import Found, Period, Searchable
from nexus_site.core.timers import Timer
from nexus_site.core.view_limit import Repeat
from nexus_site.store import Item

if TYPE_CHECKING:
    from nexus_site.core.notifications import Notification
    from nexus_site.core.work import Work


class Kind(Generic[E]):
    """An app subclasses this, overrides what applies, and registers it at start-up."""

    repository: Repository[E]
    # Whether earlier values are kept, which is what lets a change be undone.
    keeps_history = True
    # Whether `next_due` can give a time, so that a change of zone must look at these items.
    has_due_times = False
    # Whether its entries can be busy, so that working out free time must look at these items.
    books_time = False
    # Whether falling due can bring a toast, which an open page then watches for.
    raises_alerts = False
    # The template of the toast that shows a notification about one of these items.
    alert_template = ""
    # The text fields whose earlier versions can be compared and restored, with their labels.
    compared_fields: Mapping[str, str] = MappingProxyType({})
    # The type of the items that one of these holds, and takes to the trash with it.
    part_type: str | None = None
    # Whether the user can keep those parts when deleting it.
    can_leave_parts = False
    # Whether items and files that it holds go to the trash with it, under entries of their own.
    has_contents = False
    # The fields in which `[[Title]]` makes a link.
    markdown_fields: tuple[str, ...] = ()
    # What search lists these items under. A kind that has one implements `searchable`.
    search_heading = ""
    # The type of an entity with the same id, whose changes mean that `companion_text` has changed.
    companion_type: str | None = None
    # The type of the items that `space_lender` names.
    space_lender_type = ""
    # Whether items of any kind lend it their spaces, as they do to a file.
    borrows_any_space = False
    # The facets that leave the parts of other items out of a count.
    whole_items: Mapping[str, str] = MappingProxyType({})

    @property
    def type(self) -> str:
        return self.repository.entity_class.TYPE

    @property
    def holds_others(self) -> bool:
        return bool(self.part_type or self.has_contents)

    def counted_as(self, entity: E) -> Mapping[str, int]:
        """What the entity adds to the counts on the user's revision."""
        return {self.type: 1}

    def switched_on(self, account: Account, entities: Sequence[E]) -> Sequence[E]:
        """Without those that the user has hidden, such as the events of an unticked calendar."""
        return entities

    def entries(self, account: Account, entities: Sequence[E], window: Window) -> Iterable[Entry]:
        """What happens once in the window, of entities that the timeline found near it."""
        return ()

    def repeats(self, account: Account, entities: Sequence[E], window: Window) -> Iterable[Repeat]:
        """Those of the same entities that repeat. A view takes what it has room for."""
        return ()

    def as_sent(self, account: Account, entity: E) -> E:
        """The entity as the API shows it, with anything that it borrows from another."""
        return entity

    def reference(
        self, account: Account, entity: E, recurrence_id: Moment | None = None
    ) -> Reference:
        """How it shows where another item points at it. `NotFound` if the occurrence is gone."""
        raise NotFound("Nothing can point at this kind of item.")

    def occurrences_from(
        self, account: Account, entity: E, day: date, limit: int
    ) -> list[Reference]:
        """What a link can point at within a series. Its last occurrence, if it ends earlier."""
        return []

    def restore_text(self, work: "Work", entity: E, fields: Mapping[str, Any]) -> E:
        """Save the text of an earlier version, with whatever follows from editing it."""
        return work.save(entity.changed(**fields))

    def follow_tick(self, work: "Work", entity: E, ticked: Target, is_done: bool) -> None:
        """Match an item that was ticked or unticked, if the two are tied. See `core.ticks`."""

    def as_target(self, entity: E) -> Target:
        """How the entity is pointed at. One that is part of another goes by that other's id."""
        return Target(type=self.type, id=entity.id)

    def part(self, account: Account, entity: E, recurrence_id: Moment | None) -> E:
        """What holds the text of one occurrence."""
        return entity

    def former_ids(self, entity: E) -> Iterable[str]:
        """Other ids by which a target may still lead to this entity."""
        return ()

    def restore_cut(
        self, work: "Work", earlier: E, deleted: Sequence[Entity], cut: Mapping[str, Any]
    ) -> E:
        """Gives an item back what one of a trash entry's `cuts` took, and returns what has it.

        `earlier` is the item just before that, and `deleted` the parts that went.
        """
        raise NotImplementedError

    def about(self, account: Account, item: Target) -> Iterable[E]:
        """Those that point at the item in a field of their own, which is not a link."""
        return ()

    def list_position(self, entity: E) -> str:
        """Text that orders the catalogue's lists."""
        return ""

    def facets(self, entity: E) -> Iterable[tuple[str, str]]:
        """Names and values that the catalogue filters and counts by."""
        return ()

    def space_lender(self, entity: E) -> str | None:
        """The id of the item in whose space this one counts, whatever its own `space_id`."""
        return None

    def trash(self, account: Account, entity: E) -> None:
        """Delete it as its own Delete button would. An item that can be in a space needs this."""
        raise InvalidInput("This kind of item cannot be deleted here.")

    def searchable(self, entity: E) -> Searchable | None:
        return None

    def companion_text(self, account: Account, entity: E) -> str:
        """More text to search, which is stored apart from the entity."""
        return ""

    def live_containers(self, account: Account) -> Iterable[str]:
        """The ids that a `Searchable.container` may have, for its item to be found."""
        return ()

    def found(self, account: Account, entity: E, period: Period) -> Found:
        """Where it leads as a search result. `NotFound` if it does not show in the period."""
        return Found(self.reference(account, entity))

    def restored(self, work: "Work", entity: E) -> E:
        """An earlier value as it can be saved today. Raise a `Refusal` if it cannot."""
        return entity

    def guards_checked(self, entity: E) -> Iterable[str]:
        """Those that bringing it back looks at, so that they can be read for many at once."""
        return self.repository.guards(entity)

    def containers(self, entity: E) -> Iterable[tuple[str, str]]:
        """The type and id of each entity without which this one cannot be brought back."""
        return ()

    def rehomed(self, account: Account, entity: E) -> E:
        """As it comes back from the trash when its container has been deleted for good."""
        return entity

    def remaining_parts(self, account: Account, entity_id: str) -> Iterable[Entity]:
        """What a deleted item held, and its job has yet to remove."""
        return ()

    def timer_after_deletion(self, account: Account, entity: E) -> Timer | None:
        """A timer to commit with any deletion, for what the entity keeps outside the table."""
        return None

    def on_purged(self, account: Account, entity_id: str) -> None:
        """It has left the trash for good. This can run twice."""

    def history_words(self, account: Account, before: E, after: E) -> Iterable[Phrase]:
        """What one change did. Nothing, if the user would not call it a change."""
        return [say("Edited")]

    def origin(self, account: Account, entity: E) -> Phrase | None:
        """Where it came from, if that is known."""
        return None

    def related_history(self, account: Account, entity: E) -> Iterable[Happening]:
        """What belongs in its history though it changed another entity."""
        return ()

    def check_removable(self, account: Account, entity: E, undone_ids: Set[str]) -> None:
        """Raise a `Refusal` if undoing its creation would strand items outside that undo."""

    def next_due(self, account: Account, entity: E, after: datetime) -> datetime | None:
        """The first instant later than `after` at which the worker must act."""
        return None

    def first_due(self, account: Account, entity: E) -> datetime | None:
        """When the worker must first act on an entity that has just been saved."""
        return self.next_due(account, entity, account.now)

    def is_due(self, account: Account, entity: E, instant: datetime) -> bool:
        return self.next_due(account, entity, instant - timedelta(seconds=1)) == instant

    def on_due(self, work: "Work", entity: E, instant: datetime) -> None:
        """Act. This can run twice for one instant, so it must be harmless to repeat."""

    def pass_over(self, work: "Work", entity: E, through: datetime) -> None:
        """After a restore: count whatever would have rung by then as having rung."""

    def rewind(self, work: "Work", entity: E) -> None:
        """A clock that ran ahead has been corrected. Take back what it made happen too early."""

    def alert_context(
        self, account: Account, entity: E, notification: "Notification"
    ) -> Mapping[str, Any] | None:
        """What the toast needs besides the item. None if the notification no longer holds."""
        return {}

    def on_done(self, work: "Work", entity: E, notification: "Notification") -> None:
        """The user has answered Done. This can run twice for one notification."""

    def on_snooze(
        self, work: "Work", entity: E, notification: "Notification", until: datetime
    ) -> None:
        """The user wants to be told again then."""
        raise InvalidInput("This cannot be snoozed.")

    def create_from(self, work: "Work", draft: Draft) -> E:
        """Make an item through the kind's own use case."""
        raise InvalidInput("This kind of item cannot be made here.")

    def default_destination(self, account: Account) -> Destination | None:
        """Where `create_from` would put an item."""
        return None

    def destinations(self, account: Account) -> Iterable[Destination]:
        """What a phrase can name for `create_from` to put an item in."""
        return ()

    def page_behind(self, account: Account, entity: E) -> str | None:
        """The page to open with a new item's panel. None stays on the current one."""
        return None

    def sample(self, work: "Work") -> None:
        """Save a few items for the sample week that a new user is offered."""


_by_type: dict[str, Kind[Any]] = {}
_by_stored_type: dict[str, Kind[Any]] = {}


def register(kind: Kind[Any]) -> None:
    _by_type[kind.type] = kind
    _by_stored_type.update(dict.fromkeys(kind.repository.stored_types, kind))


def all_kinds() -> list[Kind[Any]]:
    return list(_by_type.values())


def kind_named(type_name: str) -> Kind[Any]:
    return _by_type[type_name]


def kind_of(entity: E) -> Kind[E]:
    return _by_type[entity.TYPE]


def entity_in(item: Item) -> Entity:
    entity: Entity = _by_stored_type[item["entityType"]].repository.decode(item)
    return entity
