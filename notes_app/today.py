"""Notes on the Today page: those edited on a day, its journal and a pinned one."""

from collections.abc import Iterator
from datetime import date

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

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
        if day == viewer.today and viewer.revision.count(Note.TYPE):
            yield DayCard("notes/pinned_slot.html", {})
        journal = notes.journal_for(viewer, day)
        drawn = card(viewer, journal, as_row=False) if journal else ""
        yield DayCard("notes/journal.html", {"day": day, "drawn": drawn}, is_in_list=True)


@require_safe
def show_pinned(request: UserRequest) -> HttpResponse:
    """A request of its own, so that Today never waits for the catalogue to be built."""
    first = notes.matching(request.viewer, NoteFilter(), Paging(limit=2)).items
    today = request.viewer.today
    note = next((each for each in first if each.is_pinned and each.journal_date != today), None)
    drawn = card(request.viewer, note, as_row=False) if note else ""
    return render(request, "notes/pinned.html", {"drawn": drawn})


@require_POST
def open_journal(request: UserRequest, day: date) -> HttpResponse:
    note = start_journal(request.viewer, day)
    return saved(request, panel=reverse("notes:edit", args=[note.id]))
