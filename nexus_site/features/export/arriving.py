"""Saves one item of an export: what holds for every kind, around what its `Exporter` says."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from nexus_site.core.entity import Entity
from nexus_site.core.linkable import Linkable
from nexus_site.core.space import SpaceMember
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Exporter
from nexus_site.features.ical_originals.original import Original
from nexus_site.features.imports.records import Fields, Maker
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.reads.spaces import spaces

_MAX_EDITS = 10**6


@dataclass(frozen=True)
class ExporterMaker(Maker):
    exporter: Exporter[Any] = field(kw_only=True)

    def save(self, work: Work, existing: Entity | None, fields: Fields) -> Entity:
        repository, extras = self.exporter.repository, fields["extras"]
        own_id, version = (existing.id, existing.version) if existing else (fields["id"], 0)
        sent = self._read(fields["item"] | {"id": own_id})
        entity = _settled(work, sent.model_copy(update={"version": version}), sent.version)
        with naming_damage():
            entity = self.exporter.arriving(work, entity, extras)
            repository.encode(work, entity)
        if existing and entity.id != own_id:
            raise InvalidInput("It cannot become a part of another item.")
        if not entity.version and (twin := self._twin(work, entity, own_id)):
            return twin
        beside = {**extras, "stored": fields.get("stored")}
        saved: Entity = self.exporter.save(work, entity, beside)
        return saved

    def _read(self, item: dict[str, Any]) -> Entity:
        try:
            return self.entity_class.from_json(item)
        except InvalidInput as refusal:
            place = f"It is damaged at “{refusal.field}”. " if refusal.field else ""
            raise InvalidInput(place + refusal.message) from None

    def _twin(self, work: Work, entity: Entity, own_id: str) -> Entity | None:
        """An item that is here already under the same derived id, or the same UID."""
        repository = self.exporter.repository
        twin: Entity | None = repository.find(work, entity.id) if entity.id != own_id else None
        rivals = [] if twin else repository.rivals(work, entity)
        if not any(rivals):
            return twin
        if rivals[0] is None:
            raise InvalidInput("Another item already has this name or identifier.")
        return repository.find(work, rivals[0])


@contextmanager
def naming_damage() -> Iterator[None]:
    """For reading what entities keep as a client sent it, and so do not check themselves."""
    try:
        yield
    except (ArithmeticError, LookupError, SyntaxError, ValueError) as error:
        raise InvalidInput("Its calendar data is damaged.") from error


def check_lines(lines: Iterable[str]) -> None:
    """They are written into calendar files as they are."""
    if any("\n" in line or "\r" in line for line in lines):
        raise InvalidInput("Its calendar data is damaged.")


def _settled(work: Work, entity: Entity, sent_version: int) -> Entity:
    changes: dict[str, Any] = {}
    if isinstance(entity, Linkable):
        since = work.revision.number
        changes["mentions"] = tuple(
            each.changed(since=0 if each.target else since) for each in entity.mentions
        )
    if isinstance(entity, SpaceMember) and entity.space_id:
        changes["space_id"] = entity.space_id if spaces.find(work, entity.space_id) else None
    if isinstance(original := getattr(entity, "ical", None), Original):
        check_lines(original.lines)
        with naming_damage():
            original.zones()
            original.declare_zones(original.components(), ZonesInUse())
        # Versions start again here, and it must stay as many edits behind its item.
        edits = min(max(sent_version - original.as_of, 0), _MAX_EDITS)
        changes["ical"] = original.changed(as_of=entity.version + 1 - edits)
    return entity.model_copy(update=changes)
