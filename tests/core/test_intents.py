"""An action of any size is whole or absent, wherever its process dies."""

from contextlib import suppress
from datetime import timedelta
from itertools import count

import pytest

from calendar_app.actions.calendars import create_calendar, delete_calendar
from calendar_app.actions.events import create_event, edit_occurrence
from calendar_app.actions.scopes import Scope, edit_in_scope
from calendar_app.repositories import calendars, events
from nexus_site.accounts.deletion import delete_user
from nexus_site.core import work as work_module
from nexus_site.core.abandoned_intents import GIVEN_UP_AFTER
from nexus_site.core.account import Account, RequestKey
from nexus_site.core.changes import change_at
from nexus_site.core.connection import using_table
from nexus_site.core.contents import Fate
from nexus_site.core.entity import new_id
from nexus_site.core.keys import revision_key
from nexus_site.core.spaces.actions import create_space
from nexus_site.core.spaces.deletion import delete_space
from nexus_site.core.trash.entry import trash
from nexus_site.core.trash.restoring import restore
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import AlreadyDone, InvalidInput, NotFound, TooLarge
from nexus_site.maintenance.backups.restoring import restore_backup
from nexus_site.maintenance.backups.snapshot import _account_by_account
from nexus_site.maintenance.backups.writing import write_backup
from nexus_site.maintenance.checks import intents as intent_check
from nexus_site.maintenance.checks.running import check_data
from nexus_site.store import OutcomeUnknown, Query
from nexus_site.store.format import open_table
from notes_app.actions import create_note
from notes_app.repository import notes
from tasks_app.projects.actions import create_project
from tasks_app.projects.deletion import delete_project
from tasks_app.tasks.actions import change_many, create_task, delete_task, edit_task
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status
from tests.support.app import on_both_back_ends, run_worker
from tests.support.tables import CountingTable, DyingTable, Killed, TableWrapper
from tests.support.users import new_account

MANY = 70


def dies(table, writes, action):
    with using_table(DyingTable(table, writes)):
        try:
            action()
        except Killed:
            return True
    return False


@use_case
def many(work, create, **fields):
    return [create(work, title=f"Item {n}", **fields) for n in range(MANY)]


def completing(account):
    ids = [task.id for task in many(account, create_task)]
    return (
        lambda account: change_many(account, ids, status=Status.COMPLETED),
        lambda account: sum(task.is_done for task in tasks.every(account)),
    )


def renaming_a_series(account):
    series = create_event(
        account, title="Old", start_utc="2027-04-05T09:00:00Z", rrule="FREQ=DAILY"
    )

    @use_case
    def override_all(work):
        for day in range(MANY):
            edit_occurrence(work, series.id, series.start_utc + timedelta(day), None, location="A")

    override_all(account)
    return (
        lambda a: edit_in_scope(a, series.id, series.start_utc, Scope.ALL, None, title="New"),
        lambda a: sum(each.title == "New" for each in events.overrides_of(a, series.id)),
    )


def undoing_that(account):
    rename, renamed = renaming_a_series(account)
    rename(account)
    undo_id = account.undo_id
    return lambda account: undo(account, undo_id), lambda account: MANY - renamed(account)


def deleting_a_project(account):
    project = create_project(account, title="Move")
    many(account, create_task, project_id=project.id)
    return (
        lambda account: delete_project(account, project.id, contents=Fate.TRASH),
        lambda account: MANY - len(list(tasks.every(account))),
    )


def deleting_a_space(account):
    space = create_space(account, title="Home")
    many(account, create_note, space_id=space.id)
    return (
        lambda account: delete_space(account, space.id, contents=Fate.TRASH),
        lambda account: MANY - len(list(notes.every(account))),
    )


def restoring_a_calendar(account):
    calendar = create_calendar(account, name="Club")
    # With their timers they are more than one transaction holds.
    ringing = {"start_utc": "2099-03-01T09:00:00Z", "reminder_minutes": (10,)}
    many(account, create_event, calendar_id=calendar.id, **ringing)
    delete_calendar(account, calendar.id)
    run_worker()
    account.refresh()
    (entry,) = trash.every(account)
    return (
        lambda account: restore(account, entry.id),
        lambda a: len(list(events.every(a))) if calendars.find(a, calendar.id) else 0,
    )


def keyed(user_id):
    account = Account.load(user_id)
    account.request_key = RequestKey("once")
    return account


def left_over(table, account):
    return list(table.query_all(Query.prefix(account.partition.key, "INTENT#")))


@pytest.mark.parametrize(
    "prepare",
    [
        completing,
        renaming_a_series,
        undoing_that,
        deleting_a_project,
        deleting_a_space,
        restoring_a_calendar,
    ],
)
def test_a_large_action_is_whole_or_absent_wherever_it_dies(account, table, prepare):
    act, changed = prepare(account)

    for writes in count():
        assert dies(table, writes, lambda: act(keyed(account.user_id)))
        if seen := changed(Account.load(account.user_id)):
            break

    assert (seen, writes > 1) == (MANY, True)
    with pytest.raises(AlreadyDone):
        act(keyed(account.user_id))
    assert list(check_data()) == []


@pytest.mark.parametrize("prepare", [deleting_a_project, deleting_a_space, restoring_a_calendar])
def test_a_large_restore_reads_in_batches(account, table, prepare):
    act, _ = prepare(account)
    if prepare is not restoring_a_calendar:
        act(account)
    (entry,) = (each for each in trash.every(account) if each.item_type != "NOTE")

    with using_table(counting := CountingTable(table)):
        restore(account, entry.id)

    assert len(counting.calls) < MANY / 2


@on_both_back_ends
def test_the_worker_finishes_what_a_dead_request_committed(account, table, time_machine):
    act, _ = completing(account)
    assert dies(table, 3, lambda: act(account))
    stored = list(table.query_all(Query.prefix(account.partition.key, "TASK#")))
    assert 0 < sum(each["status"] == "COMPLETED" for each in stored) < MANY

    time_machine.move_to(account.now + timedelta(minutes=1))
    run_worker()

    stored = table.query_all(Query.prefix(account.partition.key, "TASK#"))
    assert {each["status"] for each in stored} == {"COMPLETED"}
    assert "intentId" not in table.get(revision_key(account.user_id))
    assert left_over(table, account) == []


def test_the_worker_removes_an_intent_that_was_never_committed(account, table, time_machine):
    act, changed = completing(account)
    assert dies(table, 1, lambda: act(account))

    time_machine.move_to(account.now + timedelta(minutes=1))
    run_worker()
    assert left_over(table, account), "Its request may only be slow."
    time_machine.shift(GIVEN_UP_AFTER)
    run_worker()

    assert (left_over(table, account), changed(Account.load(account.user_id))) == ([], 0)


def test_check_data_finds_a_stuck_change_and_repair_finishes_it(account, table, monkeypatch):
    monkeypatch.setattr(intent_check, "WATCHED_FOR_SECONDS", 0)
    act, _ = completing(account)
    assert dies(table, 3, lambda: act(account))

    assert [(each.topic, each.is_repaired) for each in check_data()] == [("change", False)]
    assert [(each.topic, each.is_repaired) for each in check_data(repair=True)] == [
        ("change", True)
    ]
    assert (list(check_data()), left_over(table, account)) == ([], [])


def test_a_backup_by_account_never_holds_half_a_change(account, table):
    act, _ = completing(account)
    assert dies(table, 3, lambda: act(account))

    copied = [each for each in _account_by_account(table) if each["SK"].startswith("TASK#")]

    assert [each["status"] for each in copied] == ["COMPLETED"] * MANY


@pytest.mark.parametrize(("writes", "expected"), [(1, 0), (3, MANY)])
def test_a_snapshot_taken_during_a_change_restores_to_all_of_it_or_none(
    account, table, tmp_path, writes, expected
):
    act, changed = completing(account)
    assert dies(table, writes, lambda: act(account))
    write_backup(open_table(table), tmp_path / "backup.zip")

    restore_backup(table, tmp_path / "backup.zip", overwrite=True)

    assert (changed(Account.load(account.user_id)), list(check_data())) == (expected, [])


def test_a_bulk_change_that_races_a_delete_changes_nothing(account, table):
    ids = [task.id for task in many(account, create_task)]
    rivals = [lambda: delete_task(Account.load(account.user_id), ids[-1])]

    class Racing(TableWrapper):
        def transact(self, writes):
            if rivals:
                rivals.pop()()
            super().transact(writes)

    with using_table(Racing(table)), pytest.raises(NotFound):
        change_many(account, ids, status=Status.COMPLETED)

    assert not any(task.is_done for task in tasks.every(account))
    assert left_over(table, account) == []
    assert "reservedBy" not in table.get(revision_key(account.user_id))


class Interrupted(TableWrapper):
    """Calls `rival` once, when so many writes have been applied and before the last is answered."""

    def __init__(self, inner, writes, rival):
        super().__init__(inner)
        self.left, self.rival = writes, rival

    def forward(self, name, *arguments):
        result = super().forward(name, *arguments)
        if name in ("put", "delete", "transact"):
            self.left -= 1
            if self.left == 0:
                self.rival()
        return result


# Staging, the commit, two steps and the end.
at_each_write = pytest.mark.parametrize("writes", range(1, 6))


@at_each_write
def test_a_large_change_whose_reply_is_lost_can_be_sent_again(account, table, writes):
    act, changed = completing(account)

    def lose_reply():
        raise OutcomeUnknown

    with using_table(Interrupted(table, writes, lose_reply)), suppress(OutcomeUnknown):
        act(keyed(account.user_id))
    with suppress(AlreadyDone):
        act(keyed(account.user_id))

    account.refresh()
    assert (changed(account), {task.version for task in tasks.every(account)}) == (MANY, {2})


@at_each_write
def test_a_slow_request_never_overwrites_what_followed_its_change(account, table, writes):
    act, changed = completing(account)
    last = max(task.id for task in tasks.every(account))

    def rename():
        edit_task(Account.load(account.user_id), last, title="Later")

    with using_table(Interrupted(table, writes, rename)):
        act(account)

    account.refresh()
    assert (changed(account), tasks.get(account, last).title) == (MANY, "Later")
    assert (list(check_data()), left_over(table, account)) == ([], [])


@at_each_write
def test_a_user_who_is_erased_during_a_large_change_is_left_nothing(account, table, writes):
    act, _ = completing(account)
    admin = new_account("admin", is_admin=True)

    def erase():
        delete_user(admin, account.user_id)
        run_worker()

    with using_table(Interrupted(table, writes, erase)), suppress(NotFound):
        act(account)

    assert list(table.query_all(Query(account.partition.key))) == []


def test_a_name_that_is_taken_refuses_the_whole_of_a_large_change(account):
    first = create_event(account, title="First", start_utc="2027-03-01T09:00:00Z")

    @use_case
    def add(work):
        many(work, create_note)
        work.save(first.changed(id=new_id(), version=0))

    with pytest.raises(InvalidInput, match="already has this name"):
        add(account)
    assert list(notes.every(account)) == []


def test_a_large_change_is_one_entry_in_the_log(account):
    made = use_case(lambda work: [*many(work, create_note), *many(work, create_note)])(account)

    logged = change_at(account, account.revision.number)

    assert [item.id for item in logged.items] == [note.id for note in made]


def test_a_change_of_large_items_spans_transactions(account):
    use_case(lambda work: [create_note(work, body=f"{n} " * 40_000) for n in range(60)])(account)

    assert len({note.body for note in notes.every(account)}) == 60


def test_a_change_past_the_limit_is_refused(account, monkeypatch):
    monkeypatch.setattr(work_module, "MAX_EDITS", MANY - 1)

    with pytest.raises(TooLarge, match="At most 69 items"):
        many(account, create_note)
