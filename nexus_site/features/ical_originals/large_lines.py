"""Lines that an item has no room for, such as a large attachment, are kept in the user's files.

A short line stands in for them, and names the file in its ALTREP. Like any ALTREP, that goes when
the text is edited.
"""

import mimetypes
import re
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_of
from nexus_site.core.targets import linkables_at
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.files.actions import attach, create_file
from nexus_site.features.files.file import File, FileSource
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import open_bytes, store_bytes
from nexus_site.features.ical_originals.original import DESCRIPTION_TWINS
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import NotFound, TooLarge
from nexus_site.lib.fields import MAX_MARKDOWN_BYTES
from nexus_site.lib.ical.descriptions import AS_TYPED, is_html
from nexus_site.lib.ical.reading import RawComponent
from nexus_site.reads.catalogue import fold_title, titled

# Of the 400 KB that an item holds, for the description and the kept lines together.
MAX_TEXT_BYTES = 300 * 1024
MAX_PARTS = 20

# Anything smaller, such as the logo in a signature, is not worth a file of its own.
_SMALLEST_PART = 8 * 1024
_CHARACTERS_SHOWN = 10_000
_TEXTS = ("SUMMARY", "LOCATION", "DESCRIPTION")
_NEEDED = ("UID", "DTSTART", "DTEND", "DUE", "RECURRENCE-ID", "RRULE", "RDATE", "EXDATE", "EXRULE")
_FILE_NAMES = ("FILENAME", "X-FILENAME", "X-APPLE-FILENAME", "X-LABEL")
_POINTER = re.compile(r';ALTREP="nexus-(base64|text|lines):([0-9a-f]{28})"')


class LargeLine(NamedTuple):
    """What is to become a file. The same content of the same item always has the same id."""

    id: str
    name: str
    content: bytes


def size_of(line: str) -> int:
    return len(line.encode(errors="replace")) + 8


def set_apart(
    viewer: Viewer, uid: str, entries: Sequence[RawComponent]
) -> tuple[list[RawComponent], list[LargeLine]]:
    """The entries, each small enough to store, and what was taken out of them."""
    parts = _Parts(viewer, uid)
    return [parts.lightened(entry) for entry in entries], list(parts.by_id.values())


@use_case
def keep_parts(work: Work, parts: Sequence[LargeLine], owner: Entity) -> list[str]:
    """Attaches them to the owner. Says, as sentences, which there was no room for."""
    target, problems = kind_of(owner).as_target(owner), list[str]()
    for part in parts:
        try:
            if files.find(work, part.id):
                attach(work, part.id, target)
            else:
                stored = store_bytes(work, part.content, part.name, file_id=part.id)
                create_file(work, stored, source=FileSource.IMPORT, attached_to=[target])
        except TooLarge as refusal:
            problems.append(f"“{part.name[:60]}” could not be kept. {refusal.message}")
    return problems


def put_back(viewer: Viewer, component: Component) -> Component:
    """With the lines as they came, unless their file has been deleted."""
    lines = component.properties
    if any("nexus-" in line.parameters for line in lines):
        lines = [each for line in lines for each in _restored(viewer, line)]
    children = [put_back(viewer, child) for child in component.children]
    return Component(component.name, lines, children)


class _Parts:
    def __init__(self, viewer: Viewer, uid: str) -> None:
        self._viewer, self._uid = viewer, uid
        self.by_id: dict[str, LargeLine] = {}

    def lightened(self, entry: RawComponent) -> RawComponent:
        """Attachments go first. Then, while it is too large, the lines of one name at a time."""
        if 3 * len(entry.body) < MAX_TEXT_BYTES or entry.is_too_long or entry.is_cut_off:
            return entry
        root = entry.parse()
        if _weight(root) <= MAX_TEXT_BYTES:
            return entry
        for component in _walk(root):
            component.properties = list(map(self._attachment, component.properties))
        for component, lines in _largest_groups(root)[:MAX_PARTS]:
            if _weight(root) > MAX_TEXT_BYTES:
                taken, place = set(lines), component.properties.index(lines[0])
                others = [line for line in component.properties if line not in taken]
                component.properties = [*others[:place], self._group(lines), *others[place:]]
        return replace(
            entry, body="\n".join(["", *root.inner_lines(), ""]).encode(errors="replace")
        )

    def _attachment(self, line: Property) -> Property:
        is_inline = line.name == "ATTACH" and line.parameter("ENCODING").upper() == "BASE64"
        if is_inline and len(line.value) >= _SMALLEST_PART and len(self.by_id) < MAX_PARTS:
            with suppress(ValueError):
                content = b64decode("".join(line.value.split()), validate=True)
                return self._stand_in(line._replace(value=""), "base64", _file_name(line), content)
        return line

    def _group(self, lines: list[Property]) -> Property:
        first = lines[0]
        name, shown = f"{first.name.lower()}.txt", Property(first.name, "")
        if first.name in _TEXTS:
            is_cut = len(first.text) > _CHARACTERS_SHOWN
            shown = Property.of_text(first.name, first.text[:_CHARACTERS_SHOWN] + "…" * is_cut)
            if not (lines[1:] or first.parameters):
                return self._stand_in(shown, "text", name, first.text.encode(errors="replace"))
        elif size_of(str(first)) < _SMALLEST_PART:
            shown = first
        content = "\n".join(map(str, lines)).encode(errors="replace")
        return self._stand_in(shown, "lines", name, content)

    def _stand_in(self, line: Property, form: str, name: str, content: bytes) -> Property:
        scope = f"{self._viewer.partition.id} {self._uid}\n".encode(errors="replace")
        id_ = sha256(scope + content).hexdigest()[:28]
        if not files.find(self._viewer, id_):
            id_ = _moved_here(self._viewer, self._uid, name, content) or id_
        self.by_id[id_] = LargeLine(id_, name, content)
        return line.with_parameter("ALTREP", f"nexus-{form}:{id_}")


def _moved_here(viewer: Viewer, uid: str, name: str, content: bytes) -> str | None:
    """The id of the part's file, if it came with an export and so was given another."""
    namesakes = titled(viewer, [name]).get(fold_title(name), [])
    ids = (id_ for type_name, id_ in namesakes if type_name == File.TYPE)
    digest = sha256(content).hexdigest()
    for file in files.find_many(viewer, ids).values():
        owners = linkables_at(viewer, file.attached_to).values() if file.sha256 == digest else ()
        if any(_uid_of(each.entity) == uid for each in owners):
            return file.id
    return None


def _uid_of(entity: Entity) -> str | None:
    """An event has its own. A task or a note has that of its original."""
    return getattr(entity, "uid", None) or getattr(getattr(entity, "ical", None), "uid", None)


def _weight(root: Component) -> int:
    """A description is held in its field, and kept as well unless the field says it all."""
    total = sum(map(size_of, root.inner_lines()))
    if not (lines := root.every("DESCRIPTION")):
        return total
    size = size_of(lines[0].value)
    if is_html(lines[0]):
        return total + min(2 * size, MAX_MARKDOWN_BYTES)
    has_more = lines[1:] or lines[0].without(AS_TYPED).parameters
    is_cut = len(lines[0].text.encode(errors="replace")) > MAX_MARKDOWN_BYTES
    is_kept = has_more or is_cut or any(map(root.first, DESCRIPTION_TWINS))
    return total + min(size, MAX_MARKDOWN_BYTES) * bool(is_kept)


def _walk(component: Component) -> Iterator[Component]:
    yield component
    for child in component.children:
        yield from _walk(child)


def _largest_groups(root: Component) -> list[tuple[Component, list[Property]]]:
    """The description comes last, since it is what the user reads."""
    found = []
    for component in _walk(root):
        groups: defaultdict[str, list[Property]] = defaultdict(list)
        for line in component.properties:
            if line.name not in _NEEDED and not _POINTER.search(line.parameters):
                groups[line.name].append(line)
        for name, lines in groups.items():
            if (size := sum(size_of(str(line)) for line in lines)) >= _SMALLEST_PART:
                is_last = name == "DESCRIPTION" and size <= MAX_MARKDOWN_BYTES
                found.append(((is_last, -size), (component, lines)))
    return [group for _, group in sorted(found, key=lambda each: each[0])]


def _file_name(line: Property) -> str:
    extension = mimetypes.guess_extension(line.parameter("FMTTYPE")) or ""
    return next(filter(None, map(line.parameter, _FILE_NAMES)), f"attachment{extension}")


def _content(viewer: Viewer, file_id: str) -> bytes | None:
    with suppress(NotFound), open_bytes(viewer, files.get(viewer, file_id)) as stream:
        return stream.read()
    return None


def _restored(viewer: Viewer, line: Property) -> list[Property]:
    if not (line.parameters and (pointer := _POINTER.search(line.parameters))):
        return [line]
    line = line.without("ALTREP")
    if (content := _content(viewer, pointer[2])) is None:
        return [line] if line.value else []
    if pointer[1] == "base64":
        return [line._replace(value=b64encode(content).decode())]
    text = content.decode(errors="replace")
    if pointer[1] == "text":
        return [Property.of_text(line.name, text)]
    lines = map(Property.parse, text.split("\n"))
    return [each for each in lines if each and each.name == line.name]
