from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.keys import revision_key
from nexus_site.core.log import LogPage, changes_since
from nexus_site.core.use_case import in_chunks, use_case
from nexus_site.core.viewer import RequestKey, Viewer
from nexus_site.lib.errors import AlreadyDone, InvalidInput, NotFound, VersionConflict
from nexus_site.store import OutcomeUnknown
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.repository import notes
from tests.support.app import on_both_back_ends
from tests.support.tables import TableWrapper


@use_case
def append(work, note_id, text):
    note = notes.get(work, note_id)
    return work.save(note.changed(body=note.body + text))


class LosesReply(TableWrapper):
    def __init__(self, inner, *, applies):
        super().__init__(inner)
        self.applies = applies

    def transact(self, writes):
        if self.applies:
            super().transact(writes)
        raise OutcomeUnknown


@on_both_back_ends
def test_a_commit_logs_which_fields_changed_and_none_of_their_content(viewer, table):
    note = create_note(viewer, title="Secret plan")
    edit_note(viewer, note.id, is_pinned=True, body="Secret text")
    delete_note(viewer, note.id)

    changes = list(changes_since(viewer, 0))

    logged = [(c.revision, i.action, i.fields) for c in changes for i in c.items if i.id == note.id]
    assert logged == [
        (1, "CREATED", ()),
        (2, "UPDATED", ("body", "isPinned")),
        (3, "DELETED", ()),
    ]
    assert "Secret" not in str(LogPage.in_head(viewer.revision).rows)


def test_saving_what_is_already_stored_commits_nothing(viewer):
    note = create_note(viewer, title="Same")

    assert edit_note(viewer, note.id, title="Same").version == 1
    assert viewer.revision.number == 1


def test_a_stale_version_is_refused_with_the_current_entity(viewer):
    note = create_note(viewer, title="First")
    edit_note(viewer, note.id, title="Second")

    with pytest.raises(VersionConflict) as conflict:
        edit_note(viewer, note.id, note.version, title="Stale")

    assert conflict.value.current == notes.get(viewer, note.id)
    assert conflict.value.current.title == "Second"


@on_both_back_ends
def test_a_use_case_that_is_overtaken_runs_again_on_the_newer_data(viewer):
    note = create_note(viewer, body="a")
    seen = []

    @use_case
    def slow_append(work):
        seen.append(notes.get(work, note.id).body)
        if len(seen) == 1:
            append(Viewer.load(viewer.user_id), note.id, "b")
        return append(work, note.id, "c")

    assert slow_append(viewer).body == "abc"
    assert seen == ["a", "ab"]


def test_racing_writers_lose_nothing(viewer):
    note = create_note(viewer)
    letters = "abcdefghijklmnop"

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda x: append(Viewer.load(viewer.user_id), note.id, x), letters))

    assert sorted(notes.get(viewer, note.id).body) == list(letters)
    assert Viewer.load(viewer.user_id).revision.number == 17


def test_a_use_case_that_fails_half_way_writes_nothing(viewer):
    @use_case
    def create_two(work):
        create_note(work, title="Good")
        create_note(work, color="plaid")

    with pytest.raises(InvalidInput):
        create_two(viewer)

    assert list(notes.every(viewer)) == []


def test_a_use_case_sees_its_own_writes_and_raises_a_version_once(viewer):
    note = create_note(viewer, body="a")

    @use_case
    def several_steps(work):
        append(work, note.id, "b")
        delete_note(work, create_note(work, title="Passing").id)
        return append(work, note.id, "c")

    assert several_steps(viewer).version == 2
    assert [note.body for note in notes.every(viewer)] == ["abc"]
    assert viewer.revision.counts == {"NOTE": 1}


def test_a_commit_whose_reply_is_lost_is_found_in_the_log(viewer, table):
    note = create_note(viewer, body="a")

    with using_table(LosesReply(table, applies=True)):
        append(viewer, note.id, "b")

    assert notes.get(viewer, note.id).body == "ab"


def test_a_commit_that_may_still_arrive_is_not_sent_again(viewer, table):
    with using_table(LosesReply(table, applies=False)), pytest.raises(OutcomeUnknown):
        create_note(viewer)


def test_a_request_key_is_honoured_once(viewer):
    viewer.request_key = RequestKey("one")
    note = create_note(viewer)
    viewer.request_key = RequestKey("one")

    with pytest.raises(AlreadyDone) as done:
        create_note(viewer)

    assert done.value.entity_id == note.id
    assert viewer.revision.counts == {"NOTE": 1}


def test_nothing_can_be_written_once_the_account_is_gone(viewer, table):
    table.delete(revision_key(viewer.user_id))

    with pytest.raises(NotFound):
        create_note(viewer)

    assert list(notes.every(viewer)) == []


@pytest.mark.parametrize(("count", "size"), [(250, 1), (25, 200_000)])
def test_chunks_stay_within_a_transactions_items_and_bytes(viewer, count, size):
    in_chunks(viewer, range(count), lambda work, _: create_note(work, body="x" * size))
    in_chunks(viewer, notes.every(viewer), lambda work, n: edit_note(work, n.id, title="Done"))

    assert [note.title for note in notes.every(viewer)] == ["Done"] * count
