import pytest

from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import open_bytes
from nexus_site.features.imports import attachments, importers
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Maker, Plan, Record
from nexus_site.features.imports.undoing import start_undo
from notes_app.actions import edit_note
from notes_app.note import Note
from notes_app.repository import notes
from tests.support.app import run_worker
from tests.support.ical import import_file, vcalendar, vevent, zipped


class ScansImporter(RecordImporter):
    """Each .scan in a zip becomes a file, with a note that links to it."""

    name = description = "scans"
    reads_a_part = True

    def recognises(self, upload):
        return bool(upload.archive.ending_in(".scan"))

    def plan(self, viewer, upload):
        records = []
        for member in upload.archive.ending_in(".scan"):
            title, key = member.path.stem, member.path.name

            def fields(ids, title=title, key=key):
                return {"title": title, "body": f"[scan](/files/{ids.of(key)}/)"}

            records.append(Record(Maker(Note), title, title, fields))
            records.append(attachments.file_record(upload.archive, member, key, [title]))
        return Plan(records)


@pytest.fixture(autouse=True)
def _scans(monkeypatch):
    monkeypatch.setitem(importers._importers, "scans", ScansImporter())


def linked_bytes(viewer, note):
    file = files.get(viewer, note.body.split("/")[2])
    assert [owner.id for owner in file.attached_to] == [note.id]
    with open_bytes(viewer, file) as stream:
        return stream.read()


def test_every_part_of_a_zip_is_imported_under_one_undo(viewer):
    job = import_file(viewer, zipped({"a.scan": b"one", "b.ics": vcalendar(vevent())}))
    assert (job.status, job.created, job.problems) == ("DONE", 3, ())

    start_undo(viewer, job.id)
    run_worker()

    viewer.refresh()
    assert [viewer.revision.count(name) for name in ("NOTE", "FILE", "EVENT")] == [0, 0, 0]


def test_a_file_is_stored_once_until_its_bytes_change(viewer):
    versions = (b"one", b"one", b"two")
    jobs = [import_file(viewer, zipped({"a.scan": data})) for data in versions]

    assert [(job.created, job.updated) for job in jobs] == [(2, 0), (0, 0), (1, 1)]
    [note] = notes.every(viewer)
    assert linked_bytes(viewer, note) == b"two"


def test_a_file_that_is_too_large_is_left_out_alone(viewer, monkeypatch):
    monkeypatch.setattr(attachments, "MAX_FILE_BYTES", 1024)

    job = import_file(viewer, zipped({"a.scan": b"x" * 1025, "b.scan": b"x"}))

    assert job.created == 3
    assert job.problems == (
        "The file “a.scan” was left out. Once unpacked, this file is over the limit of 1 KB.",
    )


def test_an_undo_keeps_the_files_of_a_note_that_stays(viewer):
    job = import_file(viewer, zipped({"a.scan": b"one", "b.scan": b"two"}))
    edit_note(viewer, next(notes.every(viewer)).id, title="Mine")

    start_undo(viewer, job.id)
    run_worker()

    [note], [_] = notes.every(viewer), files.every(viewer)
    assert linked_bytes(viewer, note) == b"one"
