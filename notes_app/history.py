"""A note's changes in plain words."""

from collections.abc import Iterator

from nexus_site.core.history_words import (
    Phrase,
    say,
    set_words,
    text_words,
    title_words,
    value_words,
)
from nexus_site.core.viewer import Viewer
from notes_app.note import Note


def note_words(viewer: Viewer, before: Note, after: Note) -> Iterator[Phrase]:
    yield from text_words("Text", before.body, after.body)
    yield from title_words(before.title, after.title)
    yield from value_words("Colour", before.color.lower(), after.color.lower())
    yield from set_words("Tag", before.tags, after.tags)
    if before.is_pinned != after.is_pinned:
        yield say("Pinned" if after.is_pinned else "Unpinned")
    if before.is_archived != after.is_archived:
        yield say("Archived" if after.is_archived else "Taken out of the archive")
