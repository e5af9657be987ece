"""Notes on the Today page: those edited on a day, its journal and a pinned one."""

from collections.abc import Iterator
from datetime import date

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.core.account import Account
from nexus_site.core.changes import changes_during
from nexus_site.core.entry import Entry
from nexus_site.core.paging import Paging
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

    def happened(self, account: Account, day: Window) -> Iterator[Line]:
        last_edits = {
            item.id: change.at
            for change in changes_during(account, day.start, day.end)
            for item in change.items
            if item.type == Note.TYPE and (not item.fields or {"title", "body"} & set(item.fields))
        }
        for note in notes.find_many(account, last_edits).values():
            at, url = last_edits[note.id], reverse("notes:read", args=[note.id])
            entry = Entry(note, note.id, note.heading, at, at, url, note.color)
            yield Line(entry, icon="file-text", label="Note")

    def cards(self, account: Account, day: date) -> Iterator[DayCard]:
        if day == account.today and account.revision.count(Note.TYPE):
            yield DayCard("notes/pinned_slot.html", {})
        journal = notes.journal_for(account, day)
        drawn = card(account, journal, as_row=False) if journal else ""
        yield DayCard("notes/journal.html", {"day": day, "drawn": drawn}, is_in_list=True)


@require_safe
def show_pinned(request: UserRequest) -> HttpResponse:
    """A request of its own, so that Today never waits for the catalogue to be built."""
    first = notes.matching(request.account, NoteFilter(), Paging(limit=2)).items
    today = request.account.today
    note = next((each for each in first if each.is_pinned and each.journal_date != today), None)
    drawn = card(request.account, note, as_row=False) if note else ""
    return render(request, "notes/pinned.html", {"drawn": drawn})


@require_POST
def open_journal(request: UserRequest, day: date) -> HttpResponse:
    note = start_journal(request.account, day)
    return saved(request, panel=reverse("notes:edit", args=[note.id]))
