"""What the rest of Nexus needs to know about notes."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

from nexus_site.core.account import Account
from nexus_site.core.drafts import Draft
from nexus_site.core.history.phrases import Phrase, say
from nexus_site.core.kinds import Kind
from nexus_site.core.moments import Moment, format_moment
from nexus_site.core.reference import Reference, Target
from nexus_site.core.searchable import Searchable
from nexus_site.core.targets import reference_to
from nexus_site.core.work import Work
from nexus_site.dav.original_form import facets_for
from nexus_site.web.reversing import item_url
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.history import note_words
from notes_app.note import Note
from notes_app.repository import counted_facet, notes
from notes_app.samples import sample_notes
from notes_app.task_lines import with_task_ticked


class NoteKind(Kind[Note]):
    repository = notes
    compared_fields = MappingProxyType({"title": "Title", "body": "Text"})
    markdown_fields = ("body",)
    search_heading = "Notes"

    def reference(
        self, account: Account, entity: Note, recurrence_id: Moment | None = None
    ) -> Reference:
        return Reference(
            type=self.type,
            id=entity.id,
            title=entity.heading,
            url=item_url("notes:read", entity.id),
            icon="file-text",
            color=entity.color,
            detail="Archived note" if entity.is_archived else "Note",
        )

    def restore_text(self, work: Work, entity: Note, fields: Mapping[str, Any]) -> Note:
        return edit_note(work, entity.id, **fields)

    def follow_tick(self, work: Work, entity: Note, ticked: Target, is_done: bool) -> None:
        if (body := with_task_ticked(entity, ticked, is_done)) != entity.body:
            work.save(entity.changed(body=body))

    def about(self, account: Account, item: Target) -> list[Note]:
        return notes.taken_at(account, item.id)

    def list_position(self, entity: Note) -> str:
        return f"{entity.is_pinned:d}#{format_moment(entity.updated_at)}"

    def searchable(self, entity: Note) -> Searchable:
        return Searchable(entity.heading, entity.body, entity.updated_at, tags=entity.tags)

    def facets(self, entity: Note) -> Iterator[tuple[str, str]]:
        yield "status", entity.status
        yield "color", entity.color
        yield from (("tag", tag) for tag in entity.tags)
        yield counted_facet("color", entity.status), entity.color
        yield from ((counted_facet("tag", entity.status), tag) for tag in entity.tags)
        if entity.event:
            yield "event", entity.event.id
        yield from facets_for(entity)

    def trash(self, account: Account, entity: Note) -> None:
        delete_note(account, entity.id)

    def create_from(self, work: Work, draft: Draft) -> Note:
        return create_note(work, title=draft.title, body=draft.text, tags=draft.tags)

    def history_words(self, account: Account, before: Note, after: Note) -> Iterator[Phrase]:
        return note_words(before, after)

    def origin(self, account: Account, entity: Note) -> Phrase | None:
        event = reference_to(account, entity.event)
        return say("Created from {}", event.title) if event else None

    def sample(self, work: Work) -> None:
        for note in sample_notes():
            work.save(note)
