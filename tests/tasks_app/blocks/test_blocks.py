"""Time blocks: how they add up, what ticking them does, and how they follow their task."""

from datetime import timedelta

import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.use_case import use_case
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window, format_moment
from nexus_site.reads.agenda import entries_in
from nexus_site.store import Put
from tasks_app.blocks.actions import create_block, delete_block, edit_block
from tasks_app.models.block import MAX_BLOCKS_A_TASK
from tasks_app.models.task import Status
from tasks_app.repositories.blocks import blocks
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tests.support.app import on_both_back_ends
from tests.support.tables import CountingTable
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}
NINE, TEN = "2027-03-22T09:00:00Z", "2027-03-22T10:00:00Z"


@pytest.fixture
def task(viewer):
    return create_task(viewer, title="Write <b>post</b>", effort_minutes=120)


def place(viewer, task, days=1, minutes=60):
    start = viewer.now + DAY * days
    end = start + timedelta(minutes=minutes)
    return create_block(viewer, task.id, start_utc=start, end_utc=end)


def drawn(viewer):
    entries = entries_in(viewer, Window(viewer.today - DAY * 3, 7, viewer.zone))
    return [(entry.title, entry.is_done, entry.is_busy) for entry in entries]


def post(viewer, url, **data):
    response = signed_in(viewer).post(url, data, headers=HTMX)
    viewer.refresh()
    return response["HX-Trigger"]


def test_only_the_last_tick_completes_the_task_and_an_untick_reopens_it(viewer, task):
    first, last = place(viewer, task), place(viewer, task, days=2)

    assert "Block done, 1 h to go" in post(viewer, f"/blocks/{first.id}/tick/")
    assert not tasks.get(viewer, task.id).is_done
    assert "Task completed" in post(viewer, f"/blocks/{last.id}/tick/")
    assert tasks.get(viewer, task.id).is_done
    assert "Task reopened" in post(viewer, f"/blocks/{first.id}/untick/")
    assert tasks.get(viewer, task.id).status.is_open
    assert [is_done for _, is_done, _ in drawn(viewer)] == [False, True]


def test_a_task_with_unplanned_effort_stays_open_and_the_toast_says_so(viewer, task):
    block = place(viewer, task, minutes=90)

    assert "stays open, with 30 min to schedule" in post(viewer, f"/blocks/{block.id}/tick/")
    assert not tasks.get(viewer, task.id).is_done


def test_ticking_the_block_of_a_repeating_task_twice_makes_one_next_task(viewer):
    task = create_task(viewer, title="Water", due_utc=viewer.today, rrule="FREQ=WEEKLY")
    block = place(viewer, task, minutes=30)
    for _ in range(2):
        edit_block(viewer, block.id, is_done=True)

    assert [each.is_done for each in tasks.every(viewer)] == [True, False]


def test_blocks_follow_their_tasks_title_and_completion(viewer, task):
    place(viewer, task, days=-1)
    place(viewer, task, days=1)
    assert drawn(viewer) == [(task.title, False, True)] * 2

    edit_task(viewer, task.id, title="Renamed", status=Status.COMPLETED)
    assert drawn(viewer) == [("Renamed", True, False)]
    with pytest.raises(InvalidInput, match="is finished"):
        place(viewer, task)

    edit_task(viewer, task.id, status=Status.BACKLOG)
    assert drawn(viewer) == [("Renamed", False, True)] * 2


@on_both_back_ends
def test_a_task_with_all_the_blocks_it_can_have_is_deleted_and_brought_back_whole(viewer, task):
    use_case(lambda work: [place(work, task) for _ in range(MAX_BLOCKS_A_TASK)])(viewer)
    with pytest.raises(InvalidInput, match="at most 40"):
        place(viewer, task)

    delete_task(viewer, task.id)
    assert list(blocks.every(viewer)) == []
    undo(viewer, viewer.undo_id)
    assert len(blocks.of_task(viewer, task.id)) == MAX_BLOCKS_A_TASK


def test_no_undo_leaves_a_block_without_its_task(viewer, task):
    creation = viewer.undo_id
    block = place(viewer, task)
    with pytest.raises(InvalidInput, match="has time blocks"):
        undo(viewer, creation)

    delete_block(viewer, block.id)
    removal = viewer.undo_id
    delete_task(viewer, task.id)
    with pytest.raises(InvalidInput, match="task is gone"):
        undo(viewer, removal)


def test_the_blocks_of_many_tasks_leave_out_those_of_the_tasks_between_them(viewer):
    made = [create_task(viewer, title="Task") for _ in range(10)]
    placed = {task.id: [place(viewer, task)] for task in made}
    del placed[made[4].id]

    assert blocks.of_tasks(viewer, placed) == placed


def test_a_week_with_blocks_costs_one_batch_read_and_one_index_query(table, viewer, task):
    create_block(viewer, task.id, start_utc=NINE, end_utc=TEN)
    # Past the ten seconds in which index results are checked against the table.
    settled = viewer.revision.changed(changed_at=viewer.now - DAY)
    table.transact([Put(settled.item(viewer.user_id))])
    client = signed_in(viewer)
    client.get("/calendar/week/2027-03-22/")

    with using_table(counting := CountingTable(table)):
        page = client.get("/calendar/week/2027-03-22/").text
    assert len(counting.calls) == 2
    assert "entry--time-block" in page
    assert "Write &lt;b&gt;post" in page


def test_the_panel_lists_the_blocks_and_what_is_left(viewer, task):
    block = place(viewer, task, minutes=90)

    page = signed_in(viewer).get(f"/blocks/{block.id}/", follow=True).text
    assert "1 h 30 min, with 30 min still to place" in page


@pytest.mark.parametrize(
    "posted",
    [
        {"start": "2027-03-22", "end": "2027-03-23", "version": 1},
        {"start": TEN, "end": NINE, "version": 1},
        {"start": NINE, "end": "2027-03-24T09:00:00Z", "version": 1},
        {"start": NINE, "end": TEN, "version": 7},
        {"start": NINE, "end": TEN},
        {"version": 1},
    ],
)
def test_a_move_that_cannot_be_made_changes_nothing(viewer, task, posted):
    block = place(viewer, task)

    assert '"isError": true' in post(viewer, f"/blocks/{block.id}/move/", **posted)
    assert blocks.get(viewer, block.id) == block


def test_the_api_sends_a_block_with_its_tasks_title_even_on_a_retry(api, task):
    body = {"taskId": task.id, "startUtc": NINE, "endUtc": TEN}
    block = api.ok("POST", "blocks", body, Idempotency_Key="once")
    path = f"blocks/{block['id']}"

    assert (block["type"], block["title"], block["isDone"]) == ("BLOCK", task.title, False)
    assert api.ok("POST", "blocks", body, Idempotency_Key="once") == block
    assert api.ok("GET", "blocks")["items"] == [block]
    assert api.ok("GET", f"blocks?taskId={task.id}")["items"] == [block]
    assert api.ok("PATCH", path, block | {"endUtc": "2027-03-22T11:00:00Z"})["version"] == 2
    assert api.send("PATCH", path, {"taskId": "other"}).json()["field"] == "taskId"
    assert api.send("DELETE", path, If_Match='"1"').status_code == 409
    assert api.send("DELETE", path).status_code == 204


def test_nobody_can_give_time_to_another_users_task(api, stranger):
    theirs = create_task(stranger, title="Theirs")
    now = stranger.now
    body = {"taskId": theirs.id, "startUtc": format_moment(now), "endUtc": format_moment(now + DAY)}

    refused = api.send("POST", "blocks", body)
    assert (refused.status_code, refused.json()["field"]) == (400, "taskId")
