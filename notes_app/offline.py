"""The list of notes, and those that were opened last, can be read and edited offline."""

from collections.abc import Iterator, Sequence

from django.urls import Resolver404, resolve, reverse

from nexus_site.core.viewer import Viewer
from nexus_site.reads import catalogue
from nexus_site.web.offline import Copy
from notes_app.note import Note

_LONGEST_ADDRESS = 150


def copies(viewer: Viewer, opened: Sequence[str]) -> Iterator[Copy]:
    yield Copy(reverse("notes:list"), label="Notes")
    yield Copy(reverse("notes:shared"), "dialog", version="")
    yield Copy(reverse("notes:new"), "panel", version="")
    ids = dict.fromkeys(filter(None, map(_note_id, opened)))
    found = catalogue.among(viewer, Note, ids)
    for note in (found[note_id] for note_id in ids if note_id in found):
        url, version = reverse("notes:read", args=[note.id]), str(note.version)
        yield Copy(url, "panel", note.heading, version=version, kept_for=url)
        yield Copy(reverse("notes:edit", args=[note.id]), "panel", version=version, kept_for=url)


def _note_id(address: str) -> str | None:
    try:
        match = resolve(address[:_LONGEST_ADDRESS])
    except Resolver404:
        return None
    return match.kwargs["note_id"] if match.view_name == "notes:read" else None
