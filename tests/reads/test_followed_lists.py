from datetime import timedelta

import pytest

from nexus_site.core.cache import LIFETIME_SECONDS, MOST_REVISIONS_FOLLOWED
from nexus_site.core.connection import using_table
from nexus_site.core.paging import Paging
from nexus_site.core.work import Work
from nexus_site.features.undo.actions import undo
from tasks_app.models.task import Status
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tests.support.tables import CountingTable
from tests.support.users import new_viewer

INDEX_QUERY = "query:GSI3-TaskStatus"


@pytest.fixture
def paint(viewer):
    task = create_task(viewer, title="Paint")
    create_task(viewer, title="Sand")
    tasks.open(viewer)
    return task


def listed(table, viewer):
    """The titles of the open tasks, and the calls that finding them took."""
    counting = CountingTable(table)
    with using_table(counting):
        return [task.title for task in tasks.open(viewer)], counting.calls


def test_the_open_tasks_follow_every_sort_of_change_without_the_index(table, viewer, paint):
    for change in [
        lambda: create_task(viewer, title="Prime", priority=1),
        lambda: edit_task(viewer, paint.id, title="Varnish", priority=5),
        lambda: edit_task(viewer, paint.id, status=Status.IN_PROGRESS, priority=1),
        lambda: edit_task(viewer, paint.id, status=Status.COMPLETED),
        lambda: undo(viewer, viewer.undo_id),
        lambda: delete_task(viewer, paint.id),
    ]:
        change()
        titles, calls = listed(table, viewer)

        columns = (tasks.column(viewer, each, Paging()) for each in Status if each.is_open)
        assert titles == [task.title for column in columns for task in column.items]
        assert INDEX_QUERY not in calls
        assert listed(table, viewer) == (titles, [])


def test_a_list_that_is_far_behind_is_read_again(table, viewer, paint):
    for number in range(MOST_REVISIONS_FOLLOWED + 1):
        edit_task(viewer, paint.id, title=f"Coat {number}")

    titles, calls = listed(table, viewer)

    assert f"Coat {MOST_REVISIONS_FOLLOWED}" in titles
    assert INDEX_QUERY in calls


def test_following_the_log_does_not_keep_a_list_from_expiring(table, viewer, paint):
    began = viewer.now
    for share, is_read_again in [(0.6, False), (1.2, True)]:
        edit_task(viewer, paint.id, title=f"Coat {share}")
        viewer.now = began + timedelta(seconds=LIFETIME_SECONDS * share)

        assert (INDEX_QUERY in listed(table, viewer)[1]) == is_read_again


def test_neither_uncommitted_work_nor_another_user_gets_into_the_list(table, viewer, paint):
    edited = edit_task(viewer, paint.id, title="Varnish")
    work = Work.of(viewer)
    work.save(edited.changed(title="Never committed"))

    assert sorted(listed(table, work)[0]) == ["Sand", "Varnish"]
    assert listed(table, new_viewer("other"))[0] == []
