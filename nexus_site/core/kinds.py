"""The registry through which shared code reaches every kind of item without naming one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

from django.urls import reverse
from django.utils.text import slugify

from nexus_site.core import capabilities as can
from nexus_site.core.capabilities import SearchMatch, SearchPeriod
from nexus_site.core.entity import Entity, markdown_fields_of
from nexus_site.core.entry import EntrySource
from nexus_site.core.reference import Reference, Target
from nexus_site.core.repository import E, Repository
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import Moment
from nexus_site.store import Item

if TYPE_CHECKING:
    from nexus_site.core.work import Work


@dataclass(eq=False)
class Kind(Generic[E]):
    """An app declares one for each entity, and registers it at start-up."""

    repository: Repository[E]
    # These default to the entity's type as a word, and to that with an s.
    label: str = ""
    plural: str = ""
    icon: str = "file-text"
    # The route of an item's panel. A `Linkable` that has none gets the plain pages and API routes.
    route: str = ""
    # The optional app that it belongs to. Making a first item switches that on.
    app: str = ""
    # A main kind has a chip in search even with no items, and a column on the admin page.
    is_main: bool = False
    # Whether earlier values are kept, which is what lets a change be undone.
    keeps_history: bool = True
    # It comes of other actions, and they can still be undone once it has been removed.
    is_byproduct: bool = False
    # Why exports leave it out, if they do.
    not_exported: str = ""
    commands: tuple[can.PaletteCommand, ...] = ()
    # What an entity adds to the counts on the user's revision, if not one to its type.
    counts: Callable[[E], Mapping[str, int]] | None = None
    pill: Callable[[Viewer, E], can.Pill] | None = None
    # The entity as the API shows it, with anything that it borrows from another.
    as_sent: Callable[[Viewer, E], E] = can.unchanged
    # The page to open with an item's panel, where the current one will not do.
    page_behind: Callable[[Viewer, E], str | None] = lambda viewer, entity: None
    # It saves a few items for the sample week that a new user is offered.
    sample: Callable[["Work"], None] | None = None
    # It makes an item for the contract test, where the title "Example" is not enough.
    example: Callable[[Viewer], E] | None = None

    # Every kind has these capabilities, with defaults that suit a plain one.
    actions: can.Actions[E] = field(default_factory=can.Actions)
    links: can.Links[E] = field(default_factory=can.Links)
    lists: can.Lists[E] = field(default_factory=can.Lists)
    history: can.History[E] = field(default_factory=can.History)
    trash: can.Trash[E] = field(default_factory=can.Trash)
    alerts: can.Alerts[E] = field(default_factory=can.Alerts)
    moving: can.Moving[E] = field(default_factory=can.Moving)

    # A kind has these only if it declares them.
    search: can.Search[E] | None = None
    timeline: can.Timeline[Any] | None = None
    series: can.SeriesSupport[E] | None = None
    due: can.DueTimes[E] | None = None
    container: can.Container | None = None
    space_lender: can.SpaceLender[E] | None = None
    plain_english: can.PlainEnglish[E] | None = None
    anchoring: can.Anchoring[E] | None = None

    def __post_init__(self) -> None:
        self.model = self.repository.entity_class
        self.type = self.model.TYPE
        self.label = self.label or self.type.replace("_", " ").capitalize()
        self.plural = self.plural or f"{self.label}s"
        self.slug = slugify(self.plural)
        self.markdown_fields = markdown_fields_of(self.model)
        self.is_plain = "links" in self.model.model_fields and not self.route
        if self.is_plain:
            self.route = f"{self.slug}:read"
            new = can.PaletteCommand(
                f"New {self.label.lower()}", "plus", f"{self.slug}:new", 80, "panel"
            )
            self.commands += (new,)

    @cached_property
    def _any_url(self) -> str:
        """Reversing the route for each item would slow down a page with hundreds of links."""
        return reverse(self.route, args=["ID"])

    def counted_as(self, entity: E) -> Mapping[str, int]:
        return self.counts(entity) if self.counts else {self.type: 1}

    def as_target(self, entity: E) -> Target:
        """How the entity is pointed at."""
        if self.series:
            return self.series.as_target(entity)
        return Target(type=self.type, id=entity.id)

    def reference(
        self, viewer: Viewer, entity: E, recurrence_id: Moment | None = None
    ) -> Reference:
        """How it shows where another item points at it. `NotFound` if the occurrence is gone."""
        space_id = vars(entity).get("shared_space_id")
        if self.series:
            found = self.series.reference(viewer, entity, recurrence_id)
            return replace(found, shared_space_id=space_id) if space_id else found
        if not (self.route or self.pill):
            raise NotFound("Nothing can point at this kind of item.")
        pill, fields = self.pill(viewer, entity) if self.pill else can.Pill(), vars(entity)
        return Reference(
            type=self.type,
            id=entity.id,
            title=pill.title or fields["title"],
            url=pill.url or self._any_url.replace("ID", entity.id),
            icon=fields.get("icon", self.icon),
            color=pill.color or fields.get("color", Color.SLATE),
            detail=pill.detail or self.label,
            at=pill.at,
            shared_space_id=space_id,
        )

    def found(self, viewer: Viewer, entity: E, period: SearchPeriod) -> SearchMatch:
        """Where it leads as a search result. `NotFound` if it does not show in the period."""
        if self.search and self.search.found:
            return self.search.found(viewer, entity, period)
        return SearchMatch(self.reference(viewer, entity))


def uncounted(entity: Entity) -> Mapping[str, int]:
    return {}


_by_type: dict[str, Kind[Any]] = {}
_by_stored_type: dict[str, Kind[Any]] = {}


def register(*kinds: Kind[Any]) -> None:
    for kind in kinds:
        _by_type[kind.type] = kind
        _by_stored_type.update(dict.fromkeys(kind.repository.stored_types, kind))


def all_kinds() -> list[Kind[Any]]:
    return list(_by_type.values())


def kind_named(type_name: str) -> Kind[Any]:
    return _by_type[type_name]


def kind_of(entity: E) -> Kind[E]:
    return _by_type[entity.TYPE]


def lender_id_of(entity: Entity) -> str | None:
    """The id of the item in whose space this one counts."""
    lender = kind_of(entity).space_lender
    return lender.id_of(entity) if lender else None


def row_in(item: Item) -> EntrySource:
    return _by_stored_type[item["entityType"]].repository.timeline_row(item)


def books_time(item: Item) -> bool:
    timeline = _by_stored_type[item["entityType"]].timeline
    return timeline is not None and timeline.books_time


def entity_in(item: Item) -> Entity:
    entity: Entity = _by_stored_type[item["entityType"]].repository.decode(item)
    return entity
