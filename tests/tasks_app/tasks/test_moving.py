import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.log import change_at
from nexus_site.core.paging import Paging
from nexus_site.features.undo.actions import undo
from tasks_app.models import ranks
from tasks_app.models.task import Status
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, delete_task, edit_task, move_task
from tests.support.app import on_both_back_ends
from tests.support.tables import LaggingTable

BACKLOG, IN_PROGRESS = Status.BACKLOG, Status.IN_PROGRESS


def add(viewer, titles, **fields):
    return [create_task(viewer, title=title, **fields).id for title in titles]


def order(viewer, status=BACKLOG):
    return "".join(task.title for task in tasks.column(viewer, status, Paging()).items)


@on_both_back_ends
def test_a_drop_anywhere_writes_one_task(viewer):
    a, b, c = add(viewer, "abc")
    for moved, above, below, expected in [(c, a, b, "acb"), (b, "", a, "bac"), (b, c, "", "acb")]:
        move_task(viewer, moved, BACKLOG, above, below)
        assert order(viewer) == expected
        assert [item.id for item in change_at(viewer, viewer.revision.number).items] == [moved]


def test_a_new_task_comes_last_of_its_priority_even_after_drags(viewer):
    a, b = add(viewer, "ab")
    add(viewer, "z", priority=5)
    move_task(viewer, a, BACKLOG, b)
    add(viewer, "c")
    assert order(viewer) == "bacz"


def test_a_card_keeps_its_priority_and_lands_at_the_nearer_end_of_it(viewer):
    (urgent,) = add(viewer, "U", priority=1)
    a, b = add(viewer, "ab")
    (low,) = add(viewer, "L", priority=5)
    (x,) = add(viewer, "x", status=IN_PROGRESS)

    move_task(viewer, x, BACKLOG, urgent, a)
    assert order(viewer) == "UxabL"
    move_task(viewer, x, BACKLOG, b, low)
    assert order(viewer) == "UabxL"


def test_a_neighbour_that_has_gone_or_is_another_users_sets_no_bound(viewer, stranger):
    a, b, c = add(viewer, "abc")
    (foreign,) = add(stranger, "f")
    delete_task(viewer, a)
    move_task(viewer, c, BACKLOG, a, b)
    assert order(viewer) == "cb"
    move_task(viewer, c, BACKLOG, b, foreign)
    assert order(viewer) == "bc"


def test_a_gap_that_is_used_up_is_opened_again(viewer, monkeypatch):
    monkeypatch.setattr(ranks, "MAX_LENGTH", 26)
    a, b, c, _ = add(viewer, "abcd")
    written = []
    for _ in range(20):
        for moved, below, expected in [(c, b, "acbd"), (b, c, "abcd")]:
            move_task(viewer, moved, BACKLOG, a, below)
            assert order(viewer) == expected
            written.append(len(change_at(viewer, viewer.revision.number).items))
    assert set(written) == {1, 3}
    assert written.count(3) < 5


def test_a_drop_on_an_outdated_board_follows_the_card_above_and_is_one_undo(viewer):
    a, b, _, d = add(viewer, "abcd")
    move_task(viewer, a, BACKLOG, d)
    (x,) = add(viewer, "x", status=IN_PROGRESS)

    move_task(viewer, x, BACKLOG, d, b)
    assert order(viewer) == "bcdxa"
    undo(viewer, viewer.undo_id)
    assert (order(viewer), order(viewer, IN_PROGRESS)) == ("bcda", "x")


def test_a_task_that_is_ticked_and_unticked_returns_to_its_place(viewer):
    _, b, _ = add(viewer, "abc")
    edit_task(viewer, b, status=Status.COMPLETED)
    edit_task(viewer, b, status=BACKLOG)
    assert order(viewer) == "abc"


@pytest.mark.parametrize("has_caught_up", [False, True])
def test_a_dragged_card_does_not_jump_back_while_the_index_lags(viewer, table, has_caught_up):
    a, b, c = add(viewer, "abc")
    x, y = add(viewer, "xy", status=IN_PROGRESS)
    lagging = LaggingTable(table)
    with using_table(lagging):
        move_task(viewer, a, IN_PROGRESS, x, y)
        move_task(viewer, c, BACKLOG, "", b)
        if has_caught_up:
            lagging.catch_up()
        viewer.refresh()
        assert (order(viewer), order(viewer, IN_PROGRESS)) == ("cb", "xay")

        # Without the correction, the same index does give the old places.
        lagging.indexes_lag = False
        assert order(viewer) == ("cb" if has_caught_up else "abc")
