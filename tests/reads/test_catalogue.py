import sqlite3

import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.paging import Paging
from nexus_site.features.spaces.actions import create_space
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.catalogue import lists
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.repository import NoteFilter, notes
from tests.support.tables import CountingTable
from tests.support.users import signed_in


def titles(viewer, **wanted):
    return {note.title for note in notes.matching(viewer, NoteFilter(**wanted), Paging()).items}


def files_of(viewer, settings):
    return list((settings.NEXUS_DATA_DIR / "catalogues").glob(f"{viewer.user_id}.*"))


def test_lists_follow_every_change(viewer):
    kept = create_note(viewer, title="Kept", tags=["old"])
    dropped = create_note(viewer, title="Dropped", tags=["old"])
    assert titles(viewer, tag="old") == {"Kept", "Dropped"}

    edit_note(viewer, kept.id, tags=["new"])
    delete_note(viewer, dropped.id)
    create_note(viewer, title="Added", tags=["new", "other"])

    assert titles(viewer, tag="old") == set()
    assert titles(viewer, tag="new") == {"Kept", "Added"}
    assert notes.tag_counts(viewer, "ACTIVE") == {"new": 2, "other": 1}


def test_a_list_that_is_up_to_date_reads_nothing_from_the_table(viewer, table):
    create_note(viewer, title="One")
    titles(viewer)

    with using_table(counting := CountingTable(table)):
        assert titles(viewer) == {"One"}

    assert counting.calls == []


@pytest.mark.parametrize("harm", [lambda f: f.unlink(), lambda f: f.write_bytes(b"junk" * 999)])
def test_a_missing_or_damaged_file_is_rebuilt(viewer, settings, harm):
    create_note(viewer, title="Safe")
    titles(viewer)
    files = files_of(viewer, settings)
    assert files

    for file in files:
        harm(file)

    assert titles(viewer) == {"Safe"}


def test_a_request_opens_the_file_once_and_leaves_it_closed(viewer, settings, monkeypatch):
    space = create_space(viewer, title="Home")
    create_note(viewer, title="Boiler", space_id=space.id)
    client, opened, connect = signed_in(viewer), [], sqlite3.connect

    def noting(path, **options):
        opened.append(str(path))
        return connect(path, **options)

    monkeypatch.setattr(sqlite3, "connect", noting)
    assert "Boiler" in client.get(f"/spaces/{space.id}/").text

    assert sum("catalogues" in path for path in opened) == 1
    assert [file.suffix for file in files_of(viewer, settings)] == [".sqlite3"]


def test_deleted_text_has_left_the_file_when_the_next_request_ends(viewer, settings):
    def stored_after_a_request():
        signed_in(viewer).get("/notes/")
        return b"".join(file.read_bytes() for file in files_of(viewer, settings))

    create_note(viewer, title="Kept")
    note = create_note(viewer, body="zanzibar")
    assert b"anzibar" in stored_after_a_request()

    delete_note(viewer, note.id)

    assert b"anzibar" not in stored_after_a_request()


@pytest.mark.parametrize("rare", range(5))
def test_filters_agree_whichever_facet_is_rare(viewer, monkeypatch, rare):
    monkeypatch.setattr(lists, "_RARE", rare)
    space = create_space(viewer, title="Home").id
    create_note(viewer, title="All", tags=["Été"], color="red", space_id=space)
    create_note(viewer, title="No space", tags=["ÉTÉ"], color="red")
    create_note(viewer, title="No colour", tags=["été"], space_id=space)
    create_note(viewer, title="Nothing")

    assert titles(viewer, tag="éTé") == {"All", "No space", "No colour"}
    assert titles(viewer, tag="été", color="red") == {"All", "No space"}
    assert titles(viewer, tag="été", color="red", space=space) == {"All"}
    assert notes.count(viewer, NoteFilter(space=space)) == 2


def test_a_filter_is_only_ever_text(viewer):
    tag = "'; DROP TABLE items; -- %_"
    create_note(viewer, title="Odd", tags=[tag])

    assert titles(viewer, tag=tag) == {"Odd"}
    assert titles(viewer, tag="%") == set()


def test_pages_cover_a_list_once(viewer):
    made = [create_note(viewer).id for _ in range(7)]
    seen, cursor = [], None

    for _ in range(3):
        page = notes.matching(viewer, NoteFilter(), Paging(cursor, limit=3))
        seen, cursor = seen + [note.id for note in page.items], page.next

    assert sorted(seen) == sorted(made)
    assert cursor is None


@pytest.mark.parametrize("cursor", ["!", "é", "_w", "QUFB" * 400])
def test_a_made_up_cursor_is_refused(viewer, cursor):
    with pytest.raises(InvalidInput, match="cursor"):
        notes.matching(viewer, NoteFilter(), Paging(cursor))
