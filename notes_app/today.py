"""Notes on the Today page: those edited on a day, its journal and a pinned one."""

from collections.abc import Iterator
from datetime import date

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from nexus_site.core.entry import Entry
from nexus_site.core.log import changes_during
from nexus_site.core.paging import Paging
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window
from nexus_site.web.day_sources import DayCard, DaySource, Line
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest
from notes_app.cards import card
from notes_app.journal import start_journal
from notes_app.note import Note
from notes_app.repository import NoteFilter, notes


class NoteSource(DaySource):
    type = Note.TYPE
    past_heading = "Edited"

    def happened(self, viewer: Viewer, day: Window) -> Iterator[Line]:
        last_edits = {
            item.id: change.at
            for change in changes_during(viewer, day.start, day.end)
            for item in change.items
            if item.type == Note.TYPE and (not item.fields or {"title", "body"} & set(item.fields))
        }
        for note in notes.find_many(viewer, last_edits).values():
            at, url = last_edits[note.id], reverse("notes:read", args=[note.id])
            entry = Entry(note, note.id, note.heading, at, at, url, note.color)
            yield Line(entry, icon="file-text", label="Note")

    def cards(self, viewer: Viewer, day: date) -> Iterator[DayCard]:
        has_notes = viewer.revision.count(Note.TYPE)
        if has_notes and day == viewer.today and (pinned := _pinned(viewer)):
            yield DayCard("notes/pinned.html", {"drawn": card(viewer, pinned, as_row=False)})
        journal = notes.journal_to_show(viewer, day) if has_notes else None
        drawn = card(viewer, journal, as_row=False) if journal else ""
        yield DayCard("notes/journal.html", {"day": day, "drawn": drawn}, is_in_list=True)


def _pinned(viewer: Viewer) -> Note | None:
    first = notes.matching(viewer, NoteFilter(), Paging(limit=2)).items
    return next((it for it in first if it.is_pinned and it.journal_date != viewer.today), None)


@require_POST
def open_journal(request: UserRequest, day: date) -> HttpResponse:
    note = start_journal(request.viewer, day)
    return saved(request, panel=reverse("notes:edit", args=[note.id]))
