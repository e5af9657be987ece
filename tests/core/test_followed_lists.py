from datetime import timedelta

import pytest

from nexus_site.core.cache import LIFETIME_SECONDS, MOST_REVISIONS_FOLLOWED
from nexus_site.core.connection import using_table
from nexus_site.core.paging import Paging
from nexus_site.core.undo import undo
from nexus_site.core.work import Work
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status
from tests.support.tables import CountingTable
from tests.support.users import new_account

INDEX_QUERY = "query:GSI3-TaskStatus"


@pytest.fixture
def paint(account):
    task = create_task(account, title="Paint")
    create_task(account, title="Sand")
    tasks.open(account)
    return task


def listed(table, account):
    """The titles of the open tasks, and the calls that finding them took."""
    counting = CountingTable(table)
    with using_table(counting):
        return [task.title for task in tasks.open(account)], counting.calls


def test_the_open_tasks_follow_every_sort_of_change_without_the_index(table, account, paint):
    for change in [
        lambda: create_task(account, title="Prime", priority=1),
        lambda: edit_task(account, paint.id, title="Varnish", priority=5),
        lambda: edit_task(account, paint.id, status=Status.IN_PROGRESS, priority=1),
        lambda: edit_task(account, paint.id, status=Status.COMPLETED),
        lambda: undo(account, account.undo_id),
        lambda: delete_task(account, paint.id),
    ]:
        change()
        titles, calls = listed(table, account)

        columns = (tasks.column(account, each, Paging()) for each in Status if each.is_open)
        assert titles == [task.title for column in columns for task in column.items]
        assert INDEX_QUERY not in calls
        assert listed(table, account) == (titles, [])


def test_a_list_that_is_far_behind_is_read_again(table, account, paint):
    for number in range(MOST_REVISIONS_FOLLOWED + 1):
        edit_task(account, paint.id, title=f"Coat {number}")

    titles, calls = listed(table, account)

    assert f"Coat {MOST_REVISIONS_FOLLOWED}" in titles
    assert INDEX_QUERY in calls


def test_following_the_log_does_not_keep_a_list_from_expiring(table, account, paint):
    began = account.now
    for share, is_read_again in [(0.6, False), (1.2, True)]:
        edit_task(account, paint.id, title=f"Coat {share}")
        account.now = began + timedelta(seconds=LIFETIME_SECONDS * share)

        assert (INDEX_QUERY in listed(table, account)[1]) == is_read_again


def test_neither_uncommitted_work_nor_another_user_gets_into_the_list(table, account, paint):
    edited = edit_task(account, paint.id, title="Varnish")
    work = Work.of(account)
    work.save(edited.changed(title="Never committed"))

    assert sorted(listed(table, work)[0]) == ["Sand", "Varnish"]
    assert listed(table, new_account("other"))[0] == []
