"""The parts that a `Kind` is declared with. Each serves one feature, and most are optional."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from nexus_site.core.drafts import Destination, Draft
from nexus_site.core.entity import Entity, own_fields
from nexus_site.core.entry import Entry, EntrySource, Repeat
from nexus_site.core.history_words import HistoryEntry, Phrase, plain_words
from nexus_site.core.reference import Reference, Target
from nexus_site.core.repository import E
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import Moment, Window

if TYPE_CHECKING:
    from nexus_site.core.notifications import Notification
    from nexus_site.core.work import Work


def _empty(*_: object) -> tuple[()]:
    return ()


def _none(*_: object) -> None:
    return None


def unchanged(viewer: Viewer, entity: E) -> E:
    return entity


@dataclass(frozen=True)
class Actions(Generic[E]):
    """The kind's own use cases, which `core.items` calls in place of a plain save or deletion."""

    create: Callable[..., E] | None = None
    edit: Callable[..., E] | None = None
    delete: Callable[[Viewer, str, int | None], object] | None = None


class Pill(NamedTuple):
    """Where an item's `Reference` differs from what its model and its kind give."""

    detail: str = ""
    at: Moment | None = None
    color: Color | None = None
    title: str = ""
    url: str = ""


class PaletteCommand(NamedTuple):
    """An entry in the palette."""

    label: str
    icon: str
    route: str
    order: int
    opens: str = "main"


@dataclass(frozen=True)
class Links(Generic[E]):
    # The items that point at a target in a field of their own, which is not a link.
    about: Callable[[Viewer, Target], Iterable[E]] = _empty
    # Matches an item that was ticked or unticked, if the two are tied. See `core.ticks`.
    follow_tick: Callable[["Work", E, Target, bool], None] = _none
    # Whether a `[[Title]]` that names nothing offers to make one of these.
    fills_missing_titles: bool = False


@dataclass(frozen=True)
class Lists(Generic[E]):
    """How the catalogue orders the items, and the names and values that it filters them by."""

    position: Callable[[E], str] = lambda entity: ""
    facets: Callable[[E], Iterable[tuple[str, str]]] = _empty
    # The facets that leave the parts of other items out of a count.
    whole_items: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class History(Generic[E]):
    # What one change did. It is nothing, if the user would not call it a change.
    words: Callable[[Viewer, E, E], Iterable[Phrase]] = plain_words
    origin: Callable[[Viewer, E], Phrase | None] = _none
    # What belongs in an item's history though it changed another entity.
    related: Callable[[Viewer, E], Iterable[HistoryEntry]] = _empty
    # The text fields whose earlier versions can be compared and restored, with their labels.
    compared_fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Trash(Generic[E]):
    """What a deletion leaves behind, and what the trash and undo check."""

    # An earlier value as it can be saved today. It raises a `Refusal` if it cannot.
    restored: Callable[["Work", E], E] = unchanged
    # Guards besides its own that `restored` looks at, so that many can be read at once.
    other_guards: Callable[[E], Iterable[str]] = _empty
    # The type and id of each entity without which this one cannot be brought back.
    containers: Callable[[E], Iterable[tuple[str, str]]] = _empty
    # The item as it comes back when its container has been deleted for good.
    rehomed: Callable[[Viewer, E], E] = unchanged
    # It raises a `Refusal` if undoing a creation would strand items whose ids are not given.
    check_removable: Callable[[Viewer, E, Set[str]], None] = _none
    # A timer to commit with any deletion, for what the entity keeps outside the table.
    timer: Callable[[Viewer, E], Timer | None] = _none
    # It is told the id of an item that has left the trash for good, perhaps twice.
    on_purged: Callable[[Viewer, str], None] = _none
    # What a member has of their own for shared items with these ids, which are gone for good.
    leftovers: Callable[[Viewer, Set[str]], Iterable[Entity]] = _empty


@dataclass(frozen=True)
class Searchable:
    title: str
    text: str
    # The time that ranks it and that date filters look at, or the first of its times.
    at: Moment
    # The last of them, if it goes on or repeats.
    until: Moment | None = None
    tags: Set[str] = frozenset()
    # The item that it is a part of, such as its series. An item is found once.
    part_of: str | None = None
    # It is found only while this id is among its kind's `live_containers`.
    container: str | None = None


def plain_searchable(entity: Entity) -> Searchable:
    """The title, the other text fields and the `tags`."""
    values = {name: getattr(entity, name) for name in own_fields(type(entity))}
    title, tags = values.pop("title"), values.pop("tags", frozenset())
    text = "\n".join(value for value in values.values() if type(value) is str)
    return Searchable(title, text, entity.updated_at, tags=tags)


class SearchPeriod(NamedTuple):
    """The days from `since` up to, but without, `before`. None leaves that end open."""

    since: date | None = None
    before: date | None = None


class SearchMatch(NamedTuple):
    """Where a search result leads."""

    reference: Reference
    # The page to show behind its panel, when the one that is open will not do.
    page_url: str = ""
    # What holds it, such as its calendar.
    place: str = ""


@dataclass(frozen=True)
class Search(Generic[E]):
    """Puts the items in search, which is also how `[[Title]]` finds them."""

    text: Callable[[E], Searchable] = plain_searchable
    # Where a result leads. It raises `NotFound` if the item does not show in the period.
    found: Callable[[Viewer, E, SearchPeriod], SearchMatch] | None = None
    # The ids that a `Searchable.container` may have, for its item to be found.
    live_containers: Callable[[Viewer], Iterable[str]] = _empty
    # More text, which is stored apart and changes with the entity of that type and the same id.
    companion_text: Callable[[Viewer, E], str] = lambda viewer, entity: ""
    companion_type: str | None = None
    # The items are parts of those of another type, and are found as those.
    whole_type: str | None = None


@dataclass(frozen=True)
class Container:
    """The item holds others, which go to the trash with it."""

    # The type of those that share its entry in the trash. Any others get entries of their own.
    part_type: str | None = None
    # The field in which such a part names it. Imports and the `project:` filter look for these.
    part_field: str = ""
    # Whether the user can keep those parts when deleting it.
    can_leave_parts: bool = False
    # The parts that a deleted item held, and its job has yet to remove.
    remaining_parts: Callable[[Viewer, str], Iterable[Entity]] = _empty


@dataclass(frozen=True)
class SpaceLender(Generic[E]):
    """The item counts in the space of another, whatever its own `space_id`."""

    # None means that items of any kind lend theirs, through the facet `space`, as to a file.
    type: str | None = None
    id_of: Callable[[E], str | None] = _none


@dataclass(frozen=True)
class Moving(Generic[E]):
    """How the items go into and out of shared spaces. `home` is the part that they leave."""

    # The ids of this kind's items in `home` that go with these entities, which are of any kind.
    following: Callable[[Viewer, Sequence[Entity]], Iterable[str]] = _empty
    # Given `home`, the destination and the item as it was, it carries over what is no entity.
    on_moved: Callable[["Work", "Work", E], None] = _none
    # It raises a `Refusal` if the destination cannot take the item.
    check_room: Callable[["Work", E], None] = _none
    # For an item that must change its holder to change its space, as an event does.
    put_in_space: Callable[["Work", E, str | None], E] | None = None
    # Why it cannot leave its holder, and what to know before sharing it. Both follow "It is".
    obstacle: Callable[[Viewer, E], str] = lambda viewer, entity: ""
    remark: Callable[[Viewer, E], str] = lambda viewer, entity: ""
    # Whether "Share…" can give it a space of its own, as it can any container.
    can_be_shared_alone: bool = False


@dataclass(frozen=True)
class Anchoring(Generic[E]):
    """The item has an `anchor`, which sets one of its dates. Its facets include `anchor_facets`."""

    date: Callable[[E], Moment | None]
    is_open: Callable[[E], bool]
    # The item with a new date, unsaved.
    moved: Callable[["Work", E, Moment], E]
    # Whether the date must have a time of day, even beside an all-day event.
    needs_time: bool = False


@dataclass(frozen=True)
class PlainEnglish(Generic[E]):
    # It makes an item through the kind's own use case.
    create: Callable[["Work", Draft], E]
    # Where `create` puts an item, and the other places that a phrase can name with a plus.
    default_destination: Callable[[Viewer], Destination | None] = _none
    destinations: Callable[[Viewer], Iterable[Destination]] | None = None


S = TypeVar("S", bound=EntrySource)


class Timeline(Generic[S]):
    """How the entities, or the rows, that the timeline found near a window appear on the agenda."""

    # Whether the entries can be busy, so that working out free time must look at these items.
    books_time = False
    # Whether an entry is marked as clashing when anything else takes up its time.
    marks_clashes = False

    def switched_on(self, viewer: Viewer, entities: Sequence[S]) -> Sequence[S]:
        """Without those that the user has hidden, such as the events of an unticked calendar."""
        return entities

    def taking_time(self, viewer: Viewer, entities: Sequence[S]) -> Sequence[S]:
        """Without those whose time stays free, whether or not they are shown."""
        return entities

    def entries(self, viewer: Viewer, entities: Sequence[S], window: Window) -> Iterable[Entry]:
        """What happens once in the window."""
        return ()

    def repeats(self, viewer: Viewer, entities: Sequence[S], window: Window) -> Iterable[Repeat]:
        """Those that repeat. A view takes what it has room for."""
        return ()


class SeriesSupport(Protocol[E]):
    """The items have occurrences, which can be pointed at, changed and deleted one by one."""

    def reference(self, viewer: Viewer, entity: E, recurrence_id: Moment | None) -> Reference:
        """Raises `NotFound` if the occurrence is gone."""

    def occurrences_from(self, viewer: Viewer, entity: E, day: date, limit: int) -> list[Reference]:
        """What a link can point at within a series. Its last occurrence, if it ends earlier."""

    def as_target(self, entity: E) -> Target:
        """An entity that is part of another goes by that other's id."""

    def part(self, viewer: Viewer, entity: E, recurrence_id: Moment | None) -> E:
        """What holds the text of one occurrence."""

    def former_ids(self, entity: E) -> Iterable[str]:
        """Other ids by which a target may still lead to this entity."""

    def restore_cut(
        self, work: "Work", earlier: E, deleted: Sequence[Entity], cut: Mapping[str, Any]
    ) -> E:
        """Gives an item back what one of a trash entry's `cuts` took, and returns what has it.

        `earlier` is the item just before that, and `deleted` the parts that went.
        """


# A shared item's alerts are passed on to the members this early. No two zones are further apart.
MEMBERS_AHEAD = timedelta(hours=27)


class DueTimes(Generic[E]):
    """When the worker acts on an item, and what it does."""

    # Fixed instants need no new timers after a change of zone.
    is_fixed = False
    # Whether falling due can bring a toast, which an open page then watches for.
    raises_alerts = False

    def next_due(self, viewer: Viewer, entity: E, after: datetime) -> datetime | None:
        """The first instant later than `after` at which the worker must act."""
        return None

    def first_due(self, viewer: Viewer, entity: E) -> datetime | None:
        """When the worker must first act on an entity that has just been saved."""
        return self.next_due(viewer, entity, viewer.now)

    def timer_time(self, viewer: Viewer, entity: E, before: E | None = None) -> datetime | None:
        """When the partition that holds it needs a timer. See `ops.worker.member_timers`."""
        if not (self.raises_alerts and viewer.partition.is_shared):
            return self.first_due(viewer, entity)
        if self.moves_own_times(viewer, before, entity):
            return viewer.now
        due = self.first_due(replace(viewer.committed, now=viewer.now - MEMBERS_AHEAD), entity)
        return due and max(due - MEMBERS_AHEAD, viewer.now)

    def moves_own_times(self, viewer: Viewer, before: E | None, after: E) -> bool:
        """Whether a save can change the times that members' personal values give."""
        return False

    def is_due(self, viewer: Viewer, entity: E, instant: datetime) -> bool:
        return self.next_due(viewer, entity, instant - timedelta(seconds=1)) == instant

    def on_due(self, work: "Work", entity: E, instant: datetime) -> None:
        """Act. This can run twice for one instant, so it must be harmless to repeat."""

    def pass_over(self, work: "Work", entity: E, through: datetime) -> None:
        """After a restore: count whatever would have rung by then as having rung."""

    def rewind(self, work: "Work", entity: E) -> None:
        """A clock that ran ahead has been corrected. Take back what it made happen too early."""


def _refuse_snooze(*_: object) -> None:
    raise InvalidInput("This cannot be snoozed.")


@dataclass(frozen=True)
class Alerts(Generic[E]):
    """The toast that shows a notification about an item, and the user's answers to it."""

    template: str = ""
    # What the toast needs besides the item. It is None if the notification no longer holds.
    context: Callable[[Viewer, E, "Notification"], Mapping[str, Any] | None] = lambda *_: {}
    # This can run twice for one notification.
    on_done: Callable[["Work", E, "Notification"], None] = _none
    on_snooze: Callable[["Work", E, "Notification", datetime], None] = _refuse_snooze
    # The name of `on_done`, where that is not Done. The list of notifications then offers it too.
    done_label: str = ""
    # For news of what someone else did: each button's label, its address and what it posts.
    replies: Callable[[Viewer, E, "Notification"], Sequence[tuple[str, str, Mapping[str, str]]]] = (
        lambda *_: ()
    )

    @property
    def can_snooze(self) -> bool:
        return self.on_snooze is not _refuse_snooze
