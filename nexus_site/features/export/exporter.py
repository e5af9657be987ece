"""The contract with the apps: how each kind leaves in an export, and arrives from one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from nexus_site.core.entity import Entity, own_fields
from nexus_site.core.history_words import label_of
from nexus_site.core.jobs import Job
from nexus_site.core.kinds import Kind, all_kinds, kind_named
from nexus_site.core.repository import E
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.layout import ExportContents
from nexus_site.features.export.paths import ZipPaths
from nexus_site.features.export.tables import Row, csv_blocks
from nexus_site.features.imports.records import Ids
from nexus_site.lib.errors import InvalidInput

# What is kept beside an item, as JSON. On the way in it is as untrusted as the item.
Extras = Mapping[str, Any]


class Document(NamedTuple):
    """A file in the zip, which is read a block at a time. With no blocks it is left out."""

    path: str
    blocks: Iterable[bytes]
    is_compressible: bool = True


class Export:
    """What the kinds share while one zip is written."""

    def __init__(self, viewer: Viewer, space_id: str | None = None) -> None:
        """Of the user's own partition, or of a shared space of theirs."""
        self.viewer = viewer.within(space_id)
        if space_id:
            # The steward can reach nothing of any member's own, by whatever link or id.
            self.viewer = Viewer.steward(space_id, viewer.actor.channel)
        self.start_again()

    def start_again(self) -> None:
        self.viewer.refresh()
        self.names = ZipPaths()
        self.problems: list[str] = []
        self._titles: dict[str, str] = {}

    def title_of(self, type_name: str, item_id: str | None) -> str:
        """Empty if there is no such item."""
        if item_id and item_id not in self._titles:
            item = kind_named(type_name).repository.find(self.viewer, item_id)
            self._titles[item_id] = getattr(item, "title", "")
        return self._titles.get(item_id or "", "")


class Exporter(Generic[E]):
    """A kind gets this as it is, unless a subclass is marked with `exports`."""

    # Kinds arrive in this order, so that what holds an item is there before it.
    order = 75
    # Whether it overrides `import_contents`.
    has_contents = False

    def __init__(self, kind: Kind[E]) -> None:
        self.repository, self.type, self.plural = kind.repository, kind.type, kind.slug

    def items(self, viewer: Viewer) -> Iterator[E]:
        """Oldest first, which their new ids then keep."""
        return self.repository.every(viewer)

    def on_export(self, export: Export, entity: E) -> tuple[E, Extras]:
        """What goes into the JSON. It must hold no secret."""
        return entity, {}

    def row(self, export: Export, entity: E) -> Row:
        """Its line in the kind's CSV file, by heading."""
        fields = own_fields(type(entity)).items()
        row = {label_of(name, field): getattr(entity, name) for name, field in fields}
        return row | {"Created": entity.created_at}

    def documents(self, export: Export) -> Iterator[Document]:
        """The kind in open formats. Unless this is overridden, a table of `row`."""
        rows = (self.row(export, entity) for entity in self.items(export.viewer))
        yield Document(f"tables/{self.plural}.csv", csv_blocks(rows, export.viewer.zone))

    def on_import(self, work: Work, entity: E, extras: Extras) -> E:
        """As it can be saved here. Refuse what its use cases would, before anything is written.

        Its fields are valid and its ids are this account's, but what they name may be missing.
        Its version is 0 if it is new. Given another id, it stands for any item that has that id.
        """
        return entity

    def save(self, work: Work, entity: E, extras: Extras) -> E:
        return work.save(entity, keeps_time=True)

    def import_contents(
        self, viewer: Viewer, job: Job, contents: ExportContents, ids: Ids
    ) -> Iterator[Job]:
        """Once all items are saved: what they hold in `documents` alone, as steps of the job."""
        return iter(())

    def refuse_past(self, work: Work, entity: E, limit: int) -> None:
        """For a kind that a user can have only so many of."""
        unsaved = sum(edit.counted()[self.type] for edit in work.edits)
        if not entity.version and work.revision.count(self.type) + unsaved >= limit:
            raise InvalidInput(f"You can have at most {limit} {self.plural}.")


_Subclass = TypeVar("_Subclass", bound=type[Exporter[Any]])
_subclasses: dict[str, type[Exporter[Any]]] = {}


def exports(model: type[Entity]) -> Callable[[_Subclass], _Subclass]:
    def register(subclass: _Subclass) -> _Subclass:
        _subclasses[model.TYPE] = subclass
        return subclass

    return register


def all_exporters() -> list[Exporter[Any]]:
    kinds = (kind for kind in all_kinds() if not kind.not_exported)
    exporters = (_subclasses.get(kind.type, Exporter)(kind) for kind in kinds)
    return sorted(exporters, key=lambda exporter: exporter.order)


DocumentSource = Callable[[Export], Iterable[Document]]
document_sources: list[DocumentSource] = []


def add_export_documents(source: DocumentSource) -> None:
    """For what a zip holds only to be read, and no import brings back."""
    document_sources.append(source)
