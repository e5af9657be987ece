from notes_app.actions import create_note, edit_note
from notes_app.repository import notes
from tests.dav.todos.support import edit_on_phone, lines_of, send
from tests.support.dav import ics

PATH = "diary/one.ics"
LINES = ["SUMMARY:Walk", "DESCRIPTION:Sun", "DESCRIPTION:Rain", "DTSTART;VALUE=DATE:20370323"]


def stored_note(viewer, dav, *lines):
    dav.make_calendar("diary/")
    send(dav, PATH, ics("one", *lines, component="VJOURNAL"))
    viewer.refresh()
    [note] = notes.every(viewer)
    return note


def test_a_journal_entry_is_a_note_that_both_sides_edit(viewer, dav):
    note = stored_note(viewer, dav, *LINES, "CATEGORIES:out")
    assert (note.title, note.body, note.tags) == ("Walk", "Sun", {"out"})
    assert set(lines_of(dav, PATH)) >= {*LINES, "CATEGORIES:out"}

    token = dav.sync("diary/").token
    create_note(viewer, title="Not for the phone")
    edit_note(viewer, note.id, body="Snow", tags=[], is_pinned=True)
    assert dav.sync("diary/", token).statuses == {"one.ics": 200}
    described = [line for line in lines_of(dav, PATH) if line.startswith(("DESC", "CATEG"))]
    assert described == ["DESCRIPTION:Snow", "DESCRIPTION:Rain"]

    edit_on_phone(dav, PATH, "SUMMARY:Hike")
    viewer.refresh()
    note = notes.get(viewer, note.id)
    assert (note.title, note.body, note.is_pinned) == ("Hike", "Snow", True)


def test_an_empty_entry_is_kept_until_it_is_deleted(viewer, dav):
    note = stored_note(viewer, dav)
    assert "UID:one" in lines_of(dav, PATH)
    assert dav.delete(PATH).status_code == 204
    viewer.refresh()
    assert notes.find(viewer, note.id) is None
