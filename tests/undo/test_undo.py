from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.use_case import in_chunks
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, NotFound
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.repository import notes
from tests.support.app import on_both_back_ends


@on_both_back_ends
def test_a_deleted_item_comes_back_whole_with_a_later_version(viewer):
    note = create_note(viewer, title="Keep", tags=["a", "b"])
    delete_note(viewer, note.id)

    undo(viewer, viewer.undo_id)

    back = notes.get(viewer, note.id)
    assert (back.title, back.tags, back.version) == ("Keep", {"a", "b"}, 2)
    assert viewer.revision.counts == {"NOTE": 1}


def test_undoing_a_creation_deletes(viewer):
    note = create_note(viewer)

    undo(viewer, viewer.undo_id)

    assert notes.find(viewer, note.id) is None


def test_a_later_change_to_another_item_is_no_obstacle(viewer):
    note = create_note(viewer, title="Before")
    edit_note(viewer, note.id, title="After")
    undo_id = viewer.undo_id
    create_note(viewer)

    undo(viewer, undo_id)

    assert notes.get(viewer, note.id).title == "Before"


def test_a_later_change_to_the_item_is_never_overwritten(viewer):
    note = create_note(viewer, title="First")
    edit_note(viewer, note.id, title="Second")
    undo_id = viewer.undo_id
    edit_note(viewer, note.id, title="Third")

    with pytest.raises(InvalidInput, match="changed since"):
        undo(viewer, undo_id)

    assert notes.get(viewer, note.id).title == "Third"


def test_an_action_of_several_commits_is_undone_as_one(viewer):
    in_chunks(viewer, range(120), lambda work, n: create_note(work, title=str(n)))
    with viewer.one_undo():
        in_chunks(viewer, notes.every(viewer), lambda work, note: work.delete(note))

    undo(viewer, viewer.undo_id)

    assert len(list(notes.every(viewer))) == 120


def test_earlier_values_are_kept_for_thirty_days(viewer):
    delete_note(viewer, create_note(viewer).id)

    with (
        time_machine.travel(viewer.now + timedelta(days=31)),
        pytest.raises(InvalidInput, match="no longer kept"),
    ):
        undo(viewer, viewer.undo_id)


@pytest.mark.parametrize("undo_id", [0, 1, 10**20])
def test_only_ones_own_changes_can_be_undone(viewer, stranger, undo_id):
    create_note(viewer)

    with pytest.raises(NotFound):
        undo(stranger, undo_id)
