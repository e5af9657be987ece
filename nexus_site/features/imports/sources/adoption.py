"""Finds what format 1 imported from a source that has another name by now.

Its entries in the ledger are under a digest of the old name, so they are reached from their items.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import ledger
from nexus_site.features.imports.ledger import Imported
from nexus_site.features.imports.records import Ids, Record
from nexus_site.features.imports.sources.evidence import (
    Match,
    Verdict,
    container_of,
    ids_of,
    verdict_on,
)
from nexus_site.reads.catalogue import fold_title, titled

# An import's ids begin with the microsecond of its job, plus the position of their record.
_TIME_DIGITS, _ONE_IMPORT = 14, 500_000
_NAMESAKES_TRIED = 20


@dataclass
class Unscoped:
    """The entries that belong to no known source. They are read once, and only if needed."""

    viewer: Viewer

    @cached_property
    def entries(self) -> dict[str, Imported]:
        """By the id of their item."""
        every = ledger.every_entry(self.viewer)
        return {it.item_id: it for _, it in every if it.scope is None and not it.origin}

    def matches_for(self, records: Sequence[Record]) -> list[Match]:
        """For the records of one source."""
        choices = list(self._namesakes(records))
        ids = ids_of(group[0] for group in choices)
        choices = [sorted(group, key=lambda it: not _is_same(it, ids)) for group in choices]
        sure = [
            each[0] for each in choices if each[0].record.is_evidence and _is_same(each[0], ids)
        ]
        # Without one that is exactly as it was imported, these may be copies by another route.
        if not sure or not (len(records) == 1 or any(each.is_unchanged(ids) for each in sure)):
            return []
        [(home, _)] = Counter(_holder_id(each.item) for each in sure).most_common(1)
        imports = {_time(each.entry) // _ONE_IMPORT for each in sure}
        imports |= {each + step for each in imports for step in (-1, 1)}
        taken: dict[str, Match] = {}
        for group in choices:
            for match in group:
                is_near = _time(match.entry) // _ONE_IMPORT in imports or _is_same(match, ids)
                if is_near and _holder_id(match.item) == home and match.entry.item_id not in taken:
                    taken[match.entry.item_id] = match
                    break
        return [*taken.values(), *self._holder(records, sure[0].record.type, home)]

    def _namesakes(self, records: Sequence[Record]) -> Iterator[list[Match]]:
        holders = titled(self.viewer, (record.name for record in records))
        wanted: defaultdict[str, set[str]] = defaultdict(set)
        for type_name, item_id in (each for found in holders.values() for each in found):
            if item_id in self.entries:
                wanted[type_name].add(item_id)
        items: dict[str, Entity] = {}
        for type_name, item_ids in wanted.items():
            items |= kind_named(type_name).repository.find_many(self.viewer, item_ids)
        for record in records:
            found = holders.get(fold_title(record.name), [])[:_NAMESAKES_TRIED]
            group = [
                Match(record, self.entries[item_id], items[item_id])
                for type_name, item_id in found
                if type_name == record.type and item_id in items and _fits(record, items[item_id])
            ]
            if group:
                yield group

    def _holder(
        self, records: Sequence[Record], part_type: str, id_: str | None
    ) -> Iterator[Match]:
        """It was named after the file, so only its parts lead to it."""
        holder_type, _ = container_of(part_type)
        record = next((each for each in records if each.type == holder_type), None)
        if record and id_ in self.entries:
            item = kind_named(record.type).repository.find(self.viewer, id_)
            yield Match(record, self.entries[id_], item)


def _is_same(match: Match, ids: Ids) -> bool:
    return verdict_on(match, ids) is Verdict.SAME


def _fits(record: Record, item: Entity) -> bool:
    """A file's edition begins with its size."""
    if record.edition:
        return record.edition.startswith(f"{getattr(item, 'size', '')}#")
    return record.is_evidence


def _holder_id(item: Entity | None) -> str | None:
    return getattr(item, container_of(item.TYPE)[1], None) if item else None


def _time(entry: Imported) -> int:
    try:
        return int(entry.item_id[:_TIME_DIGITS], 16)
    except ValueError:
        return 0
