"""What an importer makes of a file: a plan of records, one for each item."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pydantic import Field

from nexus_site.core.entity import Entity, Value
from nexus_site.core.kinds import kind_named
from nexus_site.core.reference import Target
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.previews import Question
from nexus_site.lib.ical.facets import clipped

Fields = Mapping[str, Any]


class Ids:
    """The item that each record's key stands for, whether it comes earlier or later in the plan.

    A key that the plan lacks, or whose record has been left out, gives None.
    """

    def __init__(self, targets: Mapping[str, Target | None], hidden: Container[str] = ()) -> None:
        self._targets, self._hidden = targets, hidden

    def without(self, keys: Container[str]) -> "Ids":
        return Ids(self._targets, keys)

    def target(self, key: str) -> Target | None:
        return None if key in self._hidden else self._targets.get(key)

    def of(self, key: str) -> str | None:
        target = self.target(key)
        return target.id if target else None


@dataclass(frozen=True)
class Maker:
    """How items of one kind are saved, such as `Maker(Task, create_task, edit_task)`.

    Without use cases, the entity is checked and saved as it is. `create` is given the `id` among
    the fields. It may return an item that exists, which the record then stands for.
    """

    entity_class: type[Entity]
    create: Callable[..., Entity] | None = None
    edit: Callable[..., Entity] | None = None

    def save(self, work: Work, existing: Entity | None, fields: Fields) -> Entity:
        if existing is None:
            if self.create:
                return self.create(work, **fields)
            return work.save(self.entity_class.checked(**fields))
        changes = {name: value for name, value in fields.items() if name not in ("id", "version")}
        if self.edit:
            return self.edit(work, existing.id, **changes)
        return work.save(existing.changed(**changes))


class Provenance(Value):
    """An entry of the ledger, as it travels with its item to another account."""

    digest: str = Field(pattern="^[0-9a-f]{32}$")
    source: str = Field(pattern="^[0-9a-f]{32}$")
    is_edited: bool = False
    scope: str | None = Field(default=None, max_length=1000)
    origin: str = Field(default="", max_length=128)


class Source(NamedTuple):
    """What holds records that have no ids of their own, such as a vault or a project's file."""

    # What the keys of its records begin with. It tells the sources of one plan apart.
    prefix: str
    # What the user calls it. It lowers the bar for the evidence, and is none itself.
    name: str
    # The type of the records that are compared, such as "NOTE".
    compared: str
    # The id that its app gave it, which settles the matter.
    own_id: str = ""
    # Whether its keys are paths, which change when an item is renamed or moved.
    has_paths: bool = False

    @property
    def label(self) -> str:
        return clipped(self.name, 200)


@dataclass(frozen=True)
class Record:
    maker: Maker
    # The same in every export of the source, and never reused for something else. Records that
    # share a key stay apart by their order, and `Ids` gives the first.
    key: str
    # What the preview and the report call it: its title, as a rule.
    name: str
    # The entity's fields, in snake case. A function is called when the record's turn comes, perhaps
    # more than once. It may read the upload, and raise `InvalidInput` to be left out.
    fields: Fields | Callable[[Ids], Fields]
    # Shown beside the name in the preview, such as "Due 5 Dec 2027".
    detail: str = ""
    # Sentences for the report, about what it loses on the way in.
    remarks: Sequence[str] = ()
    # Tells whether the source has changed, if the fields cannot: "in 2 days" moves by itself.
    content: str | None = None
    # Runs outside the commit, and only if the item will be written. It is given the item's id,
    # stores what is not in the table, such as a file's bytes, and returns more fields.
    prepare: Callable[[Viewer, str], Fields] | None = None
    # The id of an item that, if the user has it, is this record already.
    same_as: str | None = None
    # For what cannot be updated, such as a file's bytes: another edition is another item.
    edition: str = ""
    # Give it if the key, such as a path or a title, could mean another item in another file.
    source: Source | None = None
    # Whether the key ends in a line with a number that only tells namesakes apart, by their order.
    # A namesake whose `content` was imported before is then known again wherever it stands.
    is_numbered: bool = False
    # Its key within the source, if `key` holds the file's name after the prefix.
    place: str = ""
    # The scope and the key in the ledger, once its source has been recognised.
    scope: str | None = None
    known_as: str | None = None
    # For an item of an export: its id there, and what it had been imported from.
    origin: str = ""
    provenance: Sequence[Provenance] = ()

    @property
    def inner_key(self) -> str:
        """The key within its source."""
        return self.place or self.key.removeprefix(self.source.prefix if self.source else "")

    @property
    def is_evidence(self) -> bool:
        return self.source is not None and self.source.compared == self.type

    def target(self, item_id: str) -> Target:
        return Target(type=self.type, id=item_id)

    @property
    def type(self) -> str:
        return self.maker.entity_class.TYPE

    @property
    def label(self) -> str:
        return kind_named(self.type).label

    @property
    def named(self) -> str:
        noun, title = self.label.lower(), clipped(self.name, 60)
        return f"The {noun} “{title}”" if title else f"An untitled {noun}"

    def about_it(self, remarks: Sequence[str]) -> list[str]:
        return [f"{self.named}: {remark}" for remark in remarks]

    def fields_with(self, ids: Ids) -> Fields:
        return self.fields(ids) if callable(self.fields) else self.fields


@dataclass
class Plan:
    """The same file and answers must give the same records in the same order."""

    # What a use case checks comes first: a project before its tasks, a parent before its subtasks.
    records: list[Record] = field(default_factory=list)
    # Sentences about what has no record, such as "3 trashed notes were left out."
    problems: list[str] = field(default_factory=list)
    # For the preview alone.
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # The page that shows what was made.
    result_url: str | Callable[[Ids], str] = ""
    # Whether it makes the user's own copies of items that they also have in a shared space.
    copies_shared: bool = False
    # False for an item of an earlier import that is stored but out of sight, and is made again.
    still_counts: Callable[[Entity], bool] = lambda _: True


def from_source(source: Source, records: Iterable[Record]) -> list[Record]:
    return [replace(record, source=source) for record in records]
