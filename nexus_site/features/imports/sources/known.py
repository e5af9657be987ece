"""The sources that a user has imported, each with a sketch that finds it under any name."""

from collections.abc import Iterable
from heapq import nsmallest
from typing import Annotated

from pydantic import Field

from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.ledger import digest_of
from nexus_site.features.imports.records import Ids, Record
from nexus_site.features.imports.sources.evidence import text_in
from nexus_site.store import Put, Query

_TYPE = "IMPORT_SOURCE"
_SKETCHED, _MARK_LENGTH = 48, 10

_Short = Annotated[str, Field(max_length=1000)]


class KnownSource(Value):
    importer: _Short
    scope: _Short
    # As it was last imported.
    name: _Short
    own_id: _Short = ""
    size: int = Field(ge=0, le=10**9)
    sketch: _Short


def known_sources(viewer: Viewer) -> list[KnownSource]:
    query = Query.prefix(viewer.partition.key, f"{_TYPE}#")
    return [KnownSource.model_validate(item) for item in viewer.read(query)]


def remember_source(work: Work, source: KnownSource) -> None:
    key = work.key(f"{_TYPE}#{digest_of([source.importer, source.scope])}")
    work.write(Put(key.attributes() | {"entityType": _TYPE} | attributes_of(source)))


def marks_of(records: Iterable[Record]) -> set[str]:
    """One for where each record stands, and one for what it says."""
    marks = set[str]()
    for record in records:
        said = record.content or text_in(record, record.fields_with(Ids({})))
        has_paths = record.source and record.source.has_paths
        marks.add(digest_of(["" if has_paths else record.inner_key, said]))
        marks.add(digest_of(record.inner_key or record.name))
    return {mark[:_MARK_LENGTH] for mark in marks}


def sketch_of(marks: Iterable[str]) -> str:
    """The smallest digests are a fair sample, and much the same one after a few edits."""
    return " ".join(nsmallest(_SKETCHED, marks))
