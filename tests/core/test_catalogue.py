import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.paging import Paging
from nexus_site.lib.errors import InvalidInput
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.repository import NoteFilter, notes
from tests.support.tables import CountingTable


def titles(account, **wanted):
    return {note.title for note in notes.matching(account, NoteFilter(**wanted), Paging()).items}


def files_of(account, settings):
    return list((settings.NEXUS_DATA_DIR / "catalogues").glob(f"{account.user_id}.*"))


def test_lists_follow_every_change(account):
    kept = create_note(account, title="Kept", tags=["old"])
    dropped = create_note(account, title="Dropped", tags=["old"])
    assert titles(account, tag="old") == {"Kept", "Dropped"}

    edit_note(account, kept.id, tags=["new"])
    delete_note(account, dropped.id)
    create_note(account, title="Added", tags=["new", "other"])

    assert titles(account, tag="old") == set()
    assert titles(account, tag="new") == {"Kept", "Added"}
    assert notes.tag_counts(account, "ACTIVE") == {"new": 2, "other": 1}


def test_a_list_that_is_up_to_date_reads_nothing_from_the_table(account, table):
    create_note(account, title="One")
    titles(account)

    with using_table(counting := CountingTable(table)):
        assert titles(account) == {"One"}

    assert counting.calls == []


@pytest.mark.parametrize("harm", [lambda f: f.unlink(), lambda f: f.write_bytes(b"junk" * 999)])
def test_a_missing_or_damaged_file_is_rebuilt(account, settings, harm):
    create_note(account, title="Safe")
    titles(account)
    files = files_of(account, settings)
    assert files

    for file in files:
        harm(file)

    assert titles(account) == {"Safe"}


def test_a_filter_is_only_ever_text(account):
    tag = "'; DROP TABLE items; -- %_"
    create_note(account, title="Odd", tags=[tag])

    assert titles(account, tag=tag) == {"Odd"}
    assert titles(account, tag="%") == set()


def test_pages_cover_a_list_once(account):
    made = [create_note(account).id for _ in range(7)]
    seen, cursor = [], None

    for _ in range(3):
        page = notes.matching(account, NoteFilter(), Paging(cursor, limit=3))
        seen, cursor = seen + [note.id for note in page.items], page.next

    assert sorted(seen) == sorted(made)
    assert cursor is None


@pytest.mark.parametrize("cursor", ["!", "é", "_w", "QUFB" * 400])
def test_a_made_up_cursor_is_refused(account, cursor):
    with pytest.raises(InvalidInput, match="cursor"):
        notes.matching(account, NoteFilter(), Paging(cursor))
