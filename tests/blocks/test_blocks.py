"""Time blocks: how they add up, what ticking them does, and how they follow their task."""

from datetime import timedelta

import pytest

from nexus_site.core.agenda import entries_in
from nexus_site.core.connection import using_table
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window, format_moment
from nexus_site.store import Put
from tasks_app.blocks.actions import create_block, delete_block, edit_block
from tasks_app.blocks.block import MAX_BLOCKS_A_TASK
from tasks_app.blocks.repository import blocks
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status
from tests.support.app import on_both_back_ends
from tests.support.tables import CountingTable
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}
NINE, TEN = "2027-03-22T09:00:00Z", "2027-03-22T10:00:00Z"


@pytest.fixture
def task(account):
    return create_task(account, title="Write <b>post</b>", effort_minutes=120)


def place(account, task, days=1, minutes=60):
    start = account.now + DAY * days
    end = start + timedelta(minutes=minutes)
    return create_block(account, task.id, start_utc=start, end_utc=end)


def drawn(account):
    entries = entries_in(account, Window(account.today - DAY * 3, 7, account.zone))
    return [(entry.title, entry.is_done, entry.is_busy) for entry in entries]


def post(account, url, **data):
    response = signed_in(account).post(url, data, headers=HTMX)
    account.refresh()
    return response["HX-Trigger"]


def test_only_the_last_tick_completes_the_task_and_an_untick_reopens_it(account, task):
    first, last = place(account, task), place(account, task, days=2)

    assert "Block done, 1 h to go" in post(account, f"/blocks/{first.id}/tick/")
    assert not tasks.get(account, task.id).is_done
    assert "Task completed" in post(account, f"/blocks/{last.id}/tick/")
    assert tasks.get(account, task.id).is_done
    assert "Task reopened" in post(account, f"/blocks/{first.id}/untick/")
    assert tasks.get(account, task.id).status.is_open
    assert [is_done for _, is_done, _ in drawn(account)] == [False, True]


def test_a_task_with_unplanned_effort_stays_open_and_the_toast_says_so(account, task):
    block = place(account, task, minutes=90)

    assert "stays open, with 30 min to schedule" in post(account, f"/blocks/{block.id}/tick/")
    assert not tasks.get(account, task.id).is_done


def test_ticking_the_block_of_a_repeating_task_twice_makes_one_next_task(account):
    task = create_task(account, title="Water", due_utc=account.today, rrule="FREQ=WEEKLY")
    block = place(account, task, minutes=30)
    for _ in range(2):
        edit_block(account, block.id, is_done=True)

    assert [each.is_done for each in tasks.every(account)] == [True, False]


def test_blocks_follow_their_tasks_title_and_completion(account, task):
    place(account, task, days=-1)
    place(account, task, days=1)
    assert drawn(account) == [(task.title, False, True)] * 2

    edit_task(account, task.id, title="Renamed", status=Status.COMPLETED)
    assert drawn(account) == [("Renamed", True, False)]
    with pytest.raises(InvalidInput, match="is finished"):
        place(account, task)

    edit_task(account, task.id, status=Status.BACKLOG)
    assert drawn(account) == [("Renamed", False, True)] * 2


@on_both_back_ends
def test_a_task_with_all_the_blocks_it_can_have_is_deleted_and_brought_back_whole(account, task):
    use_case(lambda work: [place(work, task) for _ in range(MAX_BLOCKS_A_TASK)])(account)
    with pytest.raises(InvalidInput, match="at most 40"):
        place(account, task)

    delete_task(account, task.id)
    assert list(blocks.every(account)) == []
    undo(account, account.undo_id)
    assert len(blocks.of_task(account, task.id)) == MAX_BLOCKS_A_TASK


def test_no_undo_leaves_a_block_without_its_task(account, task):
    creation = account.undo_id
    block = place(account, task)
    with pytest.raises(InvalidInput, match="has time blocks"):
        undo(account, creation)

    delete_block(account, block.id)
    removal = account.undo_id
    delete_task(account, task.id)
    with pytest.raises(InvalidInput, match="task is gone"):
        undo(account, removal)


def test_the_blocks_of_many_tasks_leave_out_those_of_the_tasks_between_them(account):
    made = [create_task(account, title="Task") for _ in range(10)]
    placed = {task.id: [place(account, task)] for task in made}
    del placed[made[4].id]

    assert blocks.of_tasks(account, placed) == placed


def test_a_week_with_blocks_costs_one_batch_read_and_one_index_query(table, account, task):
    create_block(account, task.id, start_utc=NINE, end_utc=TEN)
    # Past the ten seconds in which index results are checked against the table.
    settled = account.revision.changed(changed_at=account.now - DAY)
    table.transact([Put(settled.item(account.user_id))])
    client = signed_in(account)
    client.get("/calendar/week/2027-03-22/")

    with using_table(counting := CountingTable(table)):
        page = client.get("/calendar/week/2027-03-22/").text
    assert len(counting.calls) == 2
    assert "entry--time-block" in page
    assert "Write &lt;b&gt;post" in page


def test_the_panel_lists_the_blocks_and_what_is_left(account, task):
    block = place(account, task, minutes=90)

    page = signed_in(account).get(f"/blocks/{block.id}/", follow=True).text
    assert "1.5 h, with 30 min still to place" in page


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
def test_a_move_that_cannot_be_made_changes_nothing(account, task, posted):
    block = place(account, task)

    assert '"isError": true' in post(account, f"/blocks/{block.id}/move/", **posted)
    assert blocks.get(account, block.id) == block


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
