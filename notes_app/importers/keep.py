"""Imports Google Keep's notes from a Takeout, or from one of its JSON files."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from typing import Any

from django.template.defaultfilters import pluralize
from django.urls import reverse
from pydantic import model_validator

from nexus_site.core.entity import Value
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Plan, Source, from_source
from nexus_site.lib.archives import Archive, ArchiveMember
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Color, plain_text
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.markdown.escaping import escaped, link_to, literal, quoted
from nexus_site.lib.spellings import folded
from nexus_site.lib.text_files import read_text
from notes_app.importers.attachments import ZipAttachments
from notes_app.importers.incoming import IncomingNote, records_of
from notes_app.note import Note, NoteStatus

_HEAD_BYTES = 64 * 1024
_TRIED_A_FOLDER = 5
_COLORS = {
    "RED": Color.RED,
    "PINK": Color.RED,
    "ORANGE": Color.ORANGE,
    "BROWN": Color.AMBER,
    "YELLOW": Color.YELLOW,
    "GREEN": Color.GREEN,
    "TEAL": Color.CYAN,
    "BLUE": Color.BLUE,
    "CERULEAN": Color.SLATE,
    "PURPLE": Color.VIOLET,
    "GRAY": Color.ZINC,
}


class _Part(Value):
    @model_validator(mode="before")
    @classmethod
    def _in_any_case_and_without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        names = {name.replace("_", ""): name for name in cls.model_fields}
        return {names.get(key.lower(), key): it for key, it in data.items() if it is not None}


class KeepListItem(_Part):
    text: str = ""
    is_checked: bool = False


class KeepLabel(_Part):
    name: str = ""


class KeepAttachment(_Part):
    file_path: str = ""


class Annotation(_Part):
    title: str = ""
    description: str = ""
    url: str = ""


class KeepNote(_Part):
    title: str = ""
    text_content: str = ""
    list_content: tuple[KeepListItem, ...] = ()
    labels: tuple[KeepLabel, ...] = ()
    color: str = ""
    is_pinned: bool = False
    is_archived: bool = False
    is_trashed: bool = False
    attachments: tuple[KeepAttachment, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    sharees: tuple[Any, ...] = ()
    created_timestamp_usec: int = 0
    user_edited_timestamp_usec: int = 0


Read = tuple[PurePosixPath, KeepNote]

_MARKS = ("istrashed", "isarchived", "ispinned", "timestampusec", "textcontent", "listcontent")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_MICROSECOND = 10**17

_QUOTATION = re.compile("^>", re.MULTILINE)
# A box that was typed into a text note is meant as one.
_ESCAPED_BOX = re.compile(r"^( *[-+*] )\\\[([ xX])\\\](?= )", re.MULTILINE)
# Markdown drops an indent, or takes it for code.
_INDENT = re.compile(r"^[ \t]+(?![ \t]|[-+*] |\d+\. |$)", re.MULTILINE)


class KeepImporter(RecordImporter):
    name = "keep"
    description = "Google Keep Takeout"
    how_to_get = "At takeout.google.com, select Keep and export it as a zip."
    reads_a_part = True

    def recognises(self, upload: Upload) -> bool:
        if upload.archive:
            return bool(_note_files(upload.archive))
        return looks_like_a_note(upload.file.read(_HEAD_BYTES))

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        plan = Plan(result_url=reverse("notes:list"))
        sources = list(_read(upload, plan.problems))
        births = Counter(note.created_timestamp_usec for _, note in sources)
        attached, beside = ZipAttachments(upload.archive), _Beside(upload.archive)
        # A note with no time has only the name of its file, such as Shopping.json.
        undated = Source("0/", PurePosixPath(upload.name).stem, Note.TYPE)
        for path, note in sorted(sources, key=lambda source: source[1].created_timestamp_usec):
            if note.is_trashed:
                continue
            # A file is named after its note's title, so the time outlives a rename.
            born = note.created_timestamp_usec
            key = str(born) if born and births[born] == 1 else f"{born}/{path.name}"
            incoming = _incoming(key, note)
            files = list(_attach(incoming, note, path, attached, beside))
            incoming.body = "\n\n".join(filter(None, [*blocks_of(note), *files]))
            if incoming.title or incoming.body:
                records = records_of(incoming)
                plan.records += records if born else from_source(undated, records)
            else:
                plan.problems.append(" ".join([f"“{path.name}” is empty.", *incoming.remarks]))
        attached.add_to(plan)
        plan.problems[:0] = _left_out(sources)
        return plan


class _Beside:
    """Finds attachments. A note may say `.jpeg` of a file that ends in `.jpg`."""

    def __init__(self, archive: Archive | None) -> None:
        members = archive.members if archive else []
        files = [each for each in members if each.path.suffix.lower() not in (".html", ".json")]
        self._members = {(each.path.parent, each.path.stem): each for each in files}
        self._members |= {(each.path.parent, each.path.name): each for each in files}

    def find(self, folder: PurePosixPath, name: PurePosixPath) -> ArchiveMember | None:
        return self._members.get((folder, name.name)) or self._members.get((folder, name.stem))


def _note_files(archive: Archive) -> list[ArchiveMember]:
    """Keep's folder is named in the user's language, so it is known by what it holds."""
    folders: defaultdict[PurePosixPath, list[ArchiveMember]] = defaultdict(list)
    for member in archive.ending_in(".json"):
        if not any(step.startswith(".") for step in member.path.parent.parts):
            folders[member.path.parent].append(member)
    return [
        member
        for members in folders.values()
        if any(looks_like_a_note(archive.head(it, _HEAD_BYTES)) for it in members[:_TRIED_A_FOLDER])
        for member in members
    ]


def _read(upload: Upload, problems: list[str]) -> Iterator[Read]:
    if not (archive := upload.archive):
        yield PurePosixPath(upload.name), read_note(upload.rewound().file.read())
        return
    members = _note_files(archive)
    archive.verify(members)
    for member in members:
        try:
            yield member.path, read_note(upload.text_of(member))
        except InvalidInput as refusal:
            problems.append(f"“{member.path.name}” was left out. {refusal.message}")


def _incoming(key: str, note: KeepNote) -> IncomingNote:
    states = {
        "Pinned": note.is_pinned,
        "Archived": note.is_archived,
        "Checklist": note.list_content,
    }
    return IncomingNote(
        key,
        plain_text(note.title).strip(),
        tags=[label.name for label in note.labels],
        created_at=instant_of(note.created_timestamp_usec),
        edited_at=instant_of(note.user_edited_timestamp_usec),
        others={
            "color": _COLORS.get(folded(note.color).upper(), Color.GRAY),
            "is_pinned": note.is_pinned,
            "status": NoteStatus.ARCHIVED if note.is_archived else NoteStatus.ACTIVE,
        },
        details=[word for word, holds in states.items() if holds],
        remarks=["It was shared in Keep, and is yours alone here."] if note.sharees else [],
    )


def _attach(
    incoming: IncomingNote,
    note: KeepNote,
    path: PurePosixPath,
    attached: ZipAttachments,
    beside: _Beside,
) -> Iterator[str]:
    for attachment in note.attachments:
        name = PurePosixPath(plain_text(attachment.file_path))
        if member := beside.find(path.parent, name):
            yield attached.link(incoming, member, f"file/{member.path.name}", is_embedded=True)
        else:
            incoming.remarks.append(f"Its attachment “{name}” is not in this file.")


def _left_out(sources: list[Read]) -> list[str]:
    names = [
        f"“{clipped(note.title or path.stem, 30)}”" for path, note in sources if note.is_trashed
    ]
    if not names:
        return []
    count = f"{len(names):,} trashed note{pluralize(len(names), ' was,s were')}"
    return [f"{count} left out: {clipped(', '.join(names), 240)}"]


def looks_like_a_note(head: bytes) -> bool:
    text = read_text(head).lower().lstrip()
    return text.startswith("{") and sum(f'{mark}"' in text for mark in _MARKS) >= 2


def read_note(data: bytes) -> KeepNote:
    try:
        fields = json.loads(read_text(data), strict=False)
    except (ValueError, RecursionError):
        raise InvalidInput("Its JSON is damaged or incomplete.", "file") from None
    if not (isinstance(fields, dict) and any(key.lower().endswith(_MARKS) for key in fields)):
        raise InvalidInput("It is not a note from Keep.", "file")
    try:
        return KeepNote.checked(**fields)
    except InvalidInput as refusal:
        raise InvalidInput(f"Its {refusal.field} cannot be read.", "file") from None


def instant_of(microseconds: int) -> datetime | None:
    """Keep writes 0 for a time that it does not know."""
    is_known = 0 < microseconds < _LAST_MICROSECOND
    return _EPOCH + timedelta(microseconds=microseconds) if is_known else None


def blocks_of(note: KeepNote) -> Iterator[str]:
    yield as_markdown(note.text_content)
    items = ((item.is_checked, _one_line(item.text)) for item in note.list_content)
    yield "\n".join(f"- [{'x' if is_done else ' '}] {text}" for is_done, text in items if text)
    yield "\n".join(filter(None, map(_annotation, note.annotations)))


def as_markdown(text: str) -> str:
    text = plain_text(text).strip("\n").rstrip()
    text = _INDENT.sub(lambda indent: "\xa0" * len(indent[0].expandtabs(4)), text)
    return _ESCAPED_BOX.sub(r"\1[\2]", _QUOTATION.sub(r"\\>", escaped(text)))


def _one_line(text: str) -> str:
    return as_markdown(" ".join(text.split()))


def _annotation(annotation: Annotation) -> str:
    link = _one_line(annotation.title)
    if url := plain_text(annotation.url).strip():
        link = link_to(url, literal(plain_text(annotation.title))) if link else quoted(url)
    return ": ".join(filter(None, [link, _one_line(annotation.description)]))
