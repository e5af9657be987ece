"""What was imported, or has an unusual id, is whole and known again after a move."""

import json
from base64 import b64encode

import pytest

from nexus_site.core.reference import Target
from nexus_site.features.files.actions import add_file
from nexus_site.features.files.repository import files
from nexus_site.features.imports.actions import preview_parts
from nexus_site.features.links.reading import links_to
from notes_app.actions import create_note, edit_note
from notes_app.repository import notes
from tasks_app.repositories.reminders import reminders
from tests.export.life import edited, exported, fill, members, stored
from tests.notes_app.importing import picture, zipped
from tests.support.ical import vcalendar, vevent
from tests.support.task_imports import counts, imported, upload
from tests.support.users import new_viewer

VAULT = {"Uni/A.md": "See [[B]] ![[a.png]]", "Uni/B.md": "Bees", "Uni/a.png": picture()}
LARGE = "ATTACH;ENCODING=BASE64;VALUE=BINARY;FILENAME=a.bin:" + b64encode(b"x" * 300_000).decode()
SOURCES = {
    "vault.zip": zipped(VAULT),
    "Shed.md": "A new roof",
    "keep.json": json.dumps({"title": "K", "textContent": "x", "createdTimestampUsec": 10**15}),
    "mail.eml": "From: a@example.org\nSubject: Hello\nMessage-ID: <1@example.org>\n\nHi\n",
    "Home.csv": "TYPE,CONTENT,INDENT\ntask,Paint,1\ntask,Buy paint,2\ntask,Paint,1\n",
    "tasks.csv": "Task,Project\nFile the report,Office\n",
    "board.json": json.dumps({"id": "b", "lists": [], "cards": [{"id": "1", "name": "Card"}]}),
    "events.csv": "Subject,Start Date,Start Time\nParty,2027-03-22,10:00\n",
    "club.ics": vcalendar(
        vevent(),
        "BEGIN:VTODO\r\nUID:todo\r\nSUMMARY:Tune\r\nEND:VTODO",
        "BEGIN:VJOURNAL\r\nUID:day\r\nSUMMARY:Diary\r\nEND:VJOURNAL",
    ),
    "large.ics": vcalendar(vevent(LARGE)),
}


def move(source, target):
    return imported(target, "export.zip", exported(source))


def note_titled(viewer, title):
    return next(note for note in notes.every(viewer) if note.title == title)


@pytest.mark.parametrize("shape", ["{}-3735928559-0", "my_Note-1"])
def test_a_note_whose_id_has_another_shape_keeps_all_that_points_at_it(
    viewer, api, stranger, shape
):
    id_ = shape.format(create_note(viewer, title="Plan").id)
    target = Target(type="NOTE", id=create_note(viewer, id=id_, title="Copy").id)
    add_file(viewer, b"x", "a.txt", attached_to=[target])
    about = {"type": "NOTE", "id": id_}
    api.ok(
        "POST", "reminders", {"title": "R", "triggerUtc": "2099-01-01T09:00:00Z", "about": about}
    )
    viewer.refresh()
    create_note(viewer, title="Picked", links=[target])
    create_note(viewer, title="Typed", body="[[Copy]]")
    create_note(viewer, title="Exact", body=f"[[Copy^note:{id_}]] [here](/notes/{id_}/)")

    assert move(viewer, stranger).problems == ()

    copy = note_titled(stranger, "Copy")
    assert [each.id for file in files.every(stranger) for each in file.attached_to] == [copy.id]
    assert [each.about.id for each in reminders.every(stranger)] == [copy.id]
    linking = {each.title for each in links_to(stranger, "NOTE", copy.id)}
    assert linking >= {"Picked", "Typed", "Exact"}
    assert (
        note_titled(stranger, "Exact").body == f"[[Copy^note:{copy.id}]] [here](/notes/{copy.id}/)"
    )
    assert b"[here](Copy.md)" in members(exported(viewer))["notes/Exact.md"]


@pytest.mark.parametrize("name", SOURCES)
def test_the_original_source_doubles_nothing_after_two_moves(viewer, stranger, name):
    first, third = imported(viewer, name, SOURCES[name]), new_viewer("third")
    move(viewer, stranger)
    move(stranger, third)
    before = len(stored(third))

    assert preview_parts(third, upload(name, SOURCES[name]))[0][1].replaced == []
    assert counts(imported(third, name, SOURCES[name])) == (0, 0, first.created)
    assert len(stored(third)) == before


def test_after_a_move_a_source_still_updates_and_still_spares_what_was_edited(viewer, stranger):
    more = {"Uni/C.md": "Cats", "Uni/D.md": "Dogs"}
    imported(viewer, "a.zip", zipped(VAULT | more))
    edit_note(viewer, note_titled(viewer, "B").id, body="Bees, in my words")
    move(viewer, stranger)

    later = VAULT | more | {"Uni/B.md": "Bees\nand wasps", "Uni/C.md": "Cats\nand lions"}
    assert counts(imported(stranger, "a.zip", zipped(later))) == (0, 1, 4)
    assert note_titled(stranger, "B").body == "Bees, in my words"
    assert note_titled(stranger, "C").body == "Cats\nand lions"


def test_items_that_come_back_by_way_of_another_account_are_not_doubled(viewer, stranger):
    fill(viewer)
    third = new_viewer("third")
    move(viewer, stranger)
    move(viewer, third)
    create_note(stranger, title="Written there")

    for each in (viewer, third):
        job = move(stranger, each)
        assert (job.created, job.updated, job.problems) == (1, 0, ())


@pytest.mark.parametrize("damage", ["x", [1], [{"digest": "REVISION", "source": "x"}]])
def test_damaged_provenance_costs_no_item(viewer, stranger, damage):
    create_note(viewer, title="Plan")
    data = edited(
        exported(viewer), "data/notes-1.json", lambda it: it[0].update(importedFrom=damage)
    )

    assert counts(imported(stranger, "export.zip", data)) == (1, 0, 0)
