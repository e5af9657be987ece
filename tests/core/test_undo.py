from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.undo import undo
from nexus_site.core.use_case import in_chunks
from nexus_site.lib.errors import InvalidInput, NotFound
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.repository import notes
from tests.support.app import on_both_back_ends


@on_both_back_ends
def test_a_deleted_item_comes_back_whole_with_a_later_version(account):
    note = create_note(account, title="Keep", tags=["a", "b"])
    delete_note(account, note.id)

    undo(account, account.undo_id)

    back = notes.get(account, note.id)
    assert (back.title, back.tags, back.version) == ("Keep", {"a", "b"}, 2)
    assert account.revision.counts == {"NOTE": 1}


def test_undoing_a_creation_deletes(account):
    note = create_note(account)

    undo(account, account.undo_id)

    assert notes.find(account, note.id) is None


def test_a_later_change_to_another_item_is_no_obstacle(account):
    note = create_note(account, title="Before")
    edit_note(account, note.id, title="After")
    undo_id = account.undo_id
    create_note(account)

    undo(account, undo_id)

    assert notes.get(account, note.id).title == "Before"


def test_a_later_change_to_the_item_is_never_overwritten(account):
    note = create_note(account, title="First")
    edit_note(account, note.id, title="Second")
    undo_id = account.undo_id
    edit_note(account, note.id, title="Third")

    with pytest.raises(InvalidInput, match="changed since"):
        undo(account, undo_id)

    assert notes.get(account, note.id).title == "Third"


def test_an_action_of_several_commits_is_undone_as_one(account):
    in_chunks(account, range(120), lambda work, n: create_note(work, title=str(n)))
    with account.one_undo():
        in_chunks(account, notes.every(account), lambda work, note: work.delete(note))

    undo(account, account.undo_id)

    assert len(list(notes.every(account))) == 120


def test_earlier_values_are_kept_for_thirty_days(account):
    delete_note(account, create_note(account).id)

    with (
        time_machine.travel(account.now + timedelta(days=31)),
        pytest.raises(InvalidInput, match="no longer kept"),
    ):
        undo(account, account.undo_id)


@pytest.mark.parametrize("undo_id", [0, 1, 10**20])
def test_only_ones_own_changes_can_be_undone(account, stranger, undo_id):
    create_note(account)

    with pytest.raises(NotFound):
        undo(stranger, undo_id)
