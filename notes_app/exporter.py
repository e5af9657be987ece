"""Notes in an export: Markdown files whose links and images work in the unpacked folder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from posixpath import relpath
from urllib.parse import quote

import yaml

from nexus_site.core.reference import Target
from nexus_site.core.space import Space
from nexus_site.core.targets import references_to
from nexus_site.core.work import Work
from nexus_site.features.export.core_kinds import file_path
from nexus_site.features.export.exporter import Document, Export, Exporter, Extras, exports
from nexus_site.features.files.file import File
from nexus_site.features.files.repository import files
from nexus_site.features.links.syntax import WikiLink
from nexus_site.features.links.titles import Meanings
from nexus_site.lib.markdown.code_blocks import code_blocks
from nexus_site.lib.markdown.links import LINK
from nexus_site.lib.moments import format_moment
from notes_app.note import Note
from notes_app.repository import notes

_FOLDER = "notes"
_ESCAPE = re.compile(r"\\(?=[|*_`#])")
_CODE_OR_LINK = re.compile(
    r"(?<!`)(?P<ticks>`{1,10})(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`)"
    rf"|(?<!\\){LINK}"
    r"|(?P<opening>\]\(<?|\]: ?)/(?:files|notes)/(?P<id>[\w-]+)/"
    r"(?:content|thumbnail)?(?:\?download)?"
)


@exports(Note)
class NoteExporter(Exporter[Note]):
    order = 80

    def documents(self, export: Export) -> Iterator[Document]:
        # Everything is named first, since a link can point ahead.
        attached: defaultdict[str, list[Target]] = defaultdict(list)
        for file in files.every(export.viewer):
            file_path(export, file)
            for owner in file.attached_to:
                attached[owner.id].append(Target(type=File.TYPE, id=file.id))
        for note in self.items(export.viewer):
            _path(export, note)
        for note in self.items(export.viewer):
            unshown = (file for file in attached[note.id] if file.id not in note.body)
            pieces = (
                _front_matter(export, note),
                _body(export, note),
                _listed(export, "Links", note.links),
                _listed(export, "Files", unshown),
            )
            text = "\n\n".join(piece.rstrip("\n") for piece in pieces if piece)
            yield Document(_path(export, note), [f"{text}\n".encode()])

    def on_import(self, work: Work, entity: Note, extras: Extras) -> Note:
        """Where its day has a journal already, it comes as an ordinary note."""
        holder = notes.journal_for(work, entity.journal_date) if entity.journal_date else None
        return entity.changed(journal_date=None) if holder and holder.id != entity.id else entity


def _path(export: Export, note: Note) -> str:
    return export.names.give(note.id, _FOLDER, f"{note.heading}.md")


def _front_matter(export: Export, note: Note) -> str:
    properties = {
        "title": note.title,
        "tags": sorted(note.tags),
        "space": export.title_of(Space.TYPE, note.space_id),
        "journal": note.journal_date,
        "pinned": note.is_pinned,
        "archived": note.is_archived,
        "created": format_moment(note.created_at),
        "updated": format_moment(note.updated_at),
    }
    said = {name: value for name, value in properties.items() if value}
    return f"---\n{yaml.safe_dump(said, allow_unicode=True, sort_keys=False)}---"


def _body(export: Export, note: Note) -> str:
    meanings = Meanings(export.viewer, note.mentions)
    targets = {each.name: meanings.target(each, note.id) for each in note.mentions}

    def rewritten(found: re.Match[str]) -> str:
        if found["id"] and (address := _address(export, found["id"])):
            return found["opening"] + address
        # As the converter reads it. In a table, the bar before the shown text is escaped.
        name = _ESCAPE.sub("", found["name"] or "")
        written = WikiLink.parse(escape(name)) if name else None
        if written and (target := targets.get(written.name)):
            return _link(export, written.shown or written.title, target)
        return found[0]

    code = {number for block in code_blocks(note.body) for number in block.lines}
    return "\n".join(
        line if number in code else _CODE_OR_LINK.sub(rewritten, line)
        for number, line in enumerate(note.body.split("\n"))
    )


def _listed(export: Export, heading: str, targets: Iterable[Target]) -> str:
    found = references_to(export.viewer, targets)
    lines = sorted(f"- {_link(export, item.title, target)}" for target, item in found.items())
    return "\n".join([f"## {heading}\n", *lines]) if lines else ""


def _link(export: Export, words: str, target: Target) -> str:
    """Only its words, for an item that has no file of its own, such as a task."""
    label = re.sub(r"([\\`*_\[\]<|])", r"\\\1", words)
    address = _address(export, target.id)
    return f"[{label}]({address})" if address else label


def _address(export: Export, item_id: str) -> str | None:
    path = export.names.of(item_id)
    return quote(relpath(f"/{path}", f"/{_FOLDER}")) if path else None
