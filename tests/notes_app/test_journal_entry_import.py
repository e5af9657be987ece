from datetime import date

from notes_app.actions import edit_note
from notes_app.repository import notes
from tests.support.dav import ics
from tests.support.ical import import_file


def entry(*lines):
    start = "DTSTART;VALUE=DATE:20240322"
    return ics("a", "SUMMARY:Hike", start, *lines, component="VJOURNAL").encode()


def test_a_journal_entry_becomes_a_note(viewer):
    job = import_file(viewer, entry("DESCRIPTION:Up", "DESCRIPTION:Down", "CATEGORIES:alps"))

    [note] = notes.every(viewer)
    assert (job.created, job.problems, job.result_url) == (1, (), "/notes/")
    assert (note.title, note.body, note.tags) == ("Hike", "Up\n\nDown", {"alps"})
    assert note.created_at.astimezone(viewer.zone).date() == date(2024, 3, 22)


def test_only_a_newer_version_replaces_the_note(viewer):
    first = entry("DESCRIPTION:Up", "SEQUENCE:1")
    import_file(viewer, first)
    edit_note(viewer, next(notes.every(viewer)).id, body="Mine")

    for data, body in [
        (first, "Mine"),
        (entry("DESCRIPTION:Older"), "Mine"),
        (entry("DESCRIPTION:Newer", "SEQUENCE:2"), "Newer"),
    ]:
        import_file(viewer, data)
        assert [note.body for note in notes.every(viewer)] == [body]
