"""Finds the notes and files that have been renamed or moved within their source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import ledger
from nexus_site.features.imports.records import Ids, Record
from nexus_site.features.imports.sources.evidence import Match, text_in, text_of, what_it_says


def moved_within(
    viewer: Viewer, scope: str, records: Sequence[Record], matches: Sequence[Match]
) -> Iterator[Match]:
    """A record in a new place is an item that has left its own, if both say the same."""
    placed, staying = {it.record.key for it in matches}, {it.entry.item_id for it in matches}
    new = [it for it in records if it.key not in placed and (it.is_evidence or it.edition)]
    if not new:
        return
    every = (entry for _, entry in ledger.every_entry(viewer))
    left = {it.item_id: it for it in every if it.scope == scope and it.item_id not in staying}
    waiting: defaultdict[object, list[Entity]] = defaultdict(list)
    for type_name in {record.type for record in new}:
        for item in kind_named(type_name).repository.find_many(viewer, left).values():
            waiting[_mark_of_item(item)].append(item)
    for record in new:
        if found := waiting[_mark_of_record(record)]:
            item = found.pop()
            yield Match(record, left[item.id], item)


def _mark_of_record(record: Record) -> object:
    if record.edition:
        return record.name, record.edition.partition("#")[0]
    fields = record.fields_with(Ids({}))
    return what_it_says(fields.get("title", ""), text_in(record, fields))


def _mark_of_item(item: Entity) -> object:
    if (size := getattr(item, "size", None)) is not None:
        return getattr(item, "file_name", ""), str(size)
    return what_it_says(getattr(item, "title", ""), text_of(item))
