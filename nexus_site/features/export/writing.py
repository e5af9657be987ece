"""Writes the zip, holding one part of its JSON or one block of a file at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.template.loader import render_to_string
from pydantic_core import to_json

from nexus_site.core.entity import Entity
from nexus_site.core.linkable import Linkable, Mention
from nexus_site.core.log import changes_since
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.anchors.following import as_seen
from nexus_site.features.comments.comment import Comment
from nexus_site.features.export import layout
from nexus_site.features.export.comments import comment_parts, comment_table
from nexus_site.features.export.exporter import (
    Document,
    Export,
    Exporter,
    all_exporters,
    document_sources,
)
from nexus_site.features.export.layout import MAX_ITEMS, MAX_JSON_BYTES
from nexus_site.features.export.marks import mark_table
from nexus_site.features.export.provenance import Provenances
from nexus_site.features.imports.actions import MAX_ZIP_BYTES
from nexus_site.features.imports.sources.known import known_sources
from nexus_site.features.links.private import without_private_times
from nexus_site.features.links.titles import Meanings
from nexus_site.lib.archives import MAX_ENTRIES, MAX_UNPACKED_BYTES
from nexus_site.reads.spaces import spaces

_TRIES = 3
_PART_BYTES = 2**20
_REGULAR_FILE = 0o100644 << 16
_TOO_LARGE = "This zip is complete, but too large for Nexus to import. See its limits."
_KEPT_CHANGING = (
    "Items kept changing while this zip was written, so it may hold only a part of those changes."
    " Export again when nothing is being edited or imported."
)


def steps_in(viewer: Viewer) -> int:
    """Each item counts twice: as JSON, and in an open format."""
    return 2 * sum(viewer.revision.count(exporter.type) for exporter in all_exporters())


def shared_spaces_of(viewer: Viewer) -> list[Space]:
    """Those that the user's own export leaves out."""
    return (
        [each for each in spaces.by_title(viewer) if each.shared_space_id] if viewer.shared else []
    )


def write_zip(export: Export, file: IO[bytes]) -> Iterator[int]:
    """Yields how many of `steps_in` are done, after each file in the zip.

    The table has no snapshots, so the zip is written again if an item changed meanwhile.
    """
    for _ in range(_TRIES):
        export.start_again()
        file.seek(0)
        file.truncate()
        revision = export.viewer.revision.number
        yield from _write_once(export, file)
        if not _has_changed(export.viewer, revision):
            return
    export.problems.append(_KEPT_CHANGING)


def _has_changed(viewer: Viewer, revision: int) -> bool:
    viewer.refresh()
    types = {exporter.type for exporter in all_exporters()}
    return any(it.type in types for each in changes_since(viewer, revision) for it in each.items)


def _write_once(export: Export, file: IO[bytes]) -> Iterator[int]:
    viewer, done, item_count = export.viewer, 0, 0
    parts: dict[str, list[str]] = {}
    provenances = Provenances(viewer)
    with ZipFile(file, "w") as archive:
        for exporter in all_exporters():
            count, paths = viewer.revision.count(exporter.type), list[str]()
            for number, document in enumerate(exporter.documents(export), 1):
                _add(archive, viewer, document)
                yield done + min(number, count)
            written = 0
            for lines in _parts(export, exporter, provenances):
                paths.append(layout.part_path(exporter.plural, len(paths) + 1))
                _add(archive, viewer, Document(paths[-1], [b"[\n", b",\n".join(lines), b"\n]\n"]))
                written += len(lines)
                yield done + count + min(written, count)
            parts[exporter.type] = paths
            done, item_count = done + 2 * count, item_count + written
        for document in chain.from_iterable(source(export) for source in document_sources):
            _add(archive, viewer, document)
            yield done
        _add(archive, viewer, mark_table(export))
        _add(archive, viewer, comment_table(export))
        for document in comment_parts(viewer):
            _add(archive, viewer, document)
            parts.setdefault(Comment.TYPE, []).append(document.path)
            yield done
        for document in _front_pages(viewer, parts):
            _add(archive, viewer, document)
    if item_count > MAX_ITEMS or _is_too_large_to_import(archive.infolist(), file.tell()):
        export.problems.append(_TOO_LARGE)


def _parts(
    export: Export, exporter: Exporter[Any], provenances: Provenances
) -> Iterator[list[bytes]]:
    lines, size = list[bytes](), 0
    for stored in exporter.items(export.viewer):
        seen = as_seen(export.viewer, with_bound_mentions(export.viewer, stored))
        entity, extras = exporter.on_export(export, without_private_times(export.viewer, seen))
        item = entity.model_dump(mode="json") | ({"extras": extras} if extras else {})
        lines.append(to_json(item | provenances.as_json(stored)))
        size += len(lines[-1])
        if size >= _PART_BYTES:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def with_bound_mentions(viewer: Viewer, entity: Entity) -> Entity:
    """A mention that has waited can rest on a record of a rename, which stays behind."""
    if not isinstance(entity, Linkable) or all(each.target for each in entity.mentions):
        return entity
    meanings = Meanings(viewer, entity.mentions)
    bound = (Mention(name=it.name, target=meanings.target(it, entity.id)) for it in entity.mentions)
    return entity.model_copy(update={"mentions": tuple(bound)})


def _front_pages(viewer: Viewer, parts: dict[str, list[str]]) -> Iterator[Document]:
    manifest = layout.ExportManifest(
        format=layout.FORMAT,
        version=layout.VERSION,
        exported_at=viewer.now,
        preferences=viewer.preferences.changed(model_consent=""),
        parts=parts,
        import_sources=known_sources(viewer),
        is_shared_space=viewer.partition.is_shared,
    )
    yield Document(layout.MANIFEST, [to_json(manifest, indent=2)])
    context = {
        "day": viewer.today.isoformat(),
        "zone": viewer.preferences.default_tzid,
        "is_shared_space": viewer.partition.is_shared,
        "has_shared_spaces": bool(viewer.actor.roles),
    }
    yield Document("README.txt", [render_to_string("export/readme.txt", context).encode()])


def _add(archive: ZipFile, viewer: Viewer, document: Document) -> None:
    blocks = iter(document.blocks)
    if (first := next(blocks, None)) is None:
        return
    info = ZipInfo(document.path, viewer.now.astimezone(viewer.zone).timetuple()[:6])
    info.compress_type = ZIP_DEFLATED if document.is_compressible else ZIP_STORED
    info.external_attr = _REGULAR_FILE
    # A text's size is not known beforehand, and may pass the 2 GB that a plain header allows.
    is_unbounded = document.path.endswith((".ics", ".csv", ".mbox"))
    with archive.open(info, "w", force_zip64=is_unbounded) as member:
        for block in chain([first], blocks):
            member.write(block)


def _is_too_large_to_import(entries: list[ZipInfo], size: int) -> bool:
    return (
        size > MAX_ZIP_BYTES
        or len(entries) > MAX_ENTRIES
        or sum(each.file_size for each in entries) > MAX_UNPACKED_BYTES
        or sum(it.file_size for it in entries if it.filename.startswith("data/")) > MAX_JSON_BYTES
    )
