"""The actor and the partition are two things. No page lets one user into another's yet."""

from datetime import UTC, datetime

import pytest

from nexus_site.accounts.preferences import change_preferences
from nexus_site.core import catalogue
from nexus_site.core.account import Account
from nexus_site.core.changes import changes_since
from nexus_site.core.files.actions import add_file
from nexus_site.core.files.storage import open_bytes
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import InvalidInput, NotAllowed
from notes_app.actions import create_note, edit_note
from notes_app.note import Note
from notes_app.repository import notes
from tasks_app.reminders.actions import create_reminder


@pytest.fixture
def guest(account, stranger):
    change_preferences(stranger, default_tzid="Asia/Tokyo")
    stranger.refresh()
    return Account(stranger.actor, account.partition)


def test_the_log_names_every_author_but_the_owner(account, guest):
    create_note(account, title="Mine")
    create_note(guest, title="Theirs")
    account.refresh()
    assert [change.author for change in changes_since(account, 0)] == [None, guest.user_id]


def test_undo_takes_back_only_ones_own_change(account, guest):
    mine, theirs = create_note(account, title="Mine"), create_note(guest, title="Theirs")
    undo_ids = account.undo_id, guest.undo_id
    account.refresh()
    for viewer, others in zip((guest, account), undo_ids, strict=True):
        with pytest.raises(NotAllowed, match="only your own"):
            undo(viewer, others)
    assert list(notes.every(account)) == [mine, theirs]

    undo(guest, undo_ids[1])
    assert list(notes.every(account)) == [mine]
    with pytest.raises(NotAllowed):
        undo(account.refreshed(), guest.undo_id)
    undo(account, undo_ids[0])
    assert list(notes.every(account)) == []


def test_undo_keeps_what_another_has_changed_since(account, guest):
    note = create_note(account, title="Mine")
    edit_note(guest, note.id, title="Ours")
    with pytest.raises(InvalidInput, match="changed since"):
        undo(account, account.undo_id)


def test_joining_anothers_undo_does_not_make_it_ones_own(account, guest):
    create_note(account, title="Mine")
    with guest.one_undo(account.undo_id):
        create_note(guest, title="Theirs")
    with pytest.raises(NotAllowed):
        undo(guest, guest.undo_id)


def test_everything_is_stored_by_the_partition_and_nothing_by_the_actor(
    table, account, stranger, guest
):
    @use_case
    def more_than_a_transaction(work):
        for number in range(120):
            create_note(work, title=f"Note {number}", body="[[Missing]]")

    before = list(table.scan())
    more_than_a_transaction(guest)
    file = add_file(guest, b"text", "a.txt")
    assert len(catalogue.every(guest, Note, {})) == 120

    account.refresh()
    assert catalogue.every(stranger, Note, {}) == []
    assert len(catalogue.every(account, Note, {})) == 120
    with open_bytes(account, file) as content:
        assert content.read() == b"text"
    holding_the_id = [item for item in table.scan() if stranger.user_id in str(item)]
    outside = {item["entityType"] for item in holding_the_id if item not in before}
    assert outside == {"CHANGE"}


def test_a_floating_time_falls_due_in_the_partitions_zone(account, guest):
    floating = datetime(2099, 1, 1, 9)
    create_reminder(guest, title="Call", trigger_utc=floating)
    timers = (timer for shard in range(SHARDS) for timer in timers_in(shard))
    (timer,) = (timer for timer in timers if timer.subject_type == "REMINDER")
    assert timer.due_at == floating.replace(tzinfo=account.zone).astimezone(UTC)
    assert guest.zone != account.zone
