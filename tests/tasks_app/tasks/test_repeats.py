from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from nexus_site.core.viewer import Viewer
from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import DAY
from tasks_app.models.task import Status, Task
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import change_many, create_task, edit_task
from tasks_app.tasks.repeats import in_words, successor
from tests.support.app import on_both_back_ends
from tests.support.users import signed_in

WEEKLY = "FREQ=WEEKLY;BYDAY=MO"


def following(viewer, today, rrule, due=None, **fields):
    """As stored, for a user in Berlin's zone who completes the task at noon UTC."""
    viewer.now = datetime.fromisoformat(today).replace(hour=12, tzinfo=UTC)
    task = successor(viewer, Task.checked(title="Water", rrule=rrule, due_utc=due, **fields))
    return task and task.model_dump(mode="json")


@pytest.mark.parametrize(
    ("today", "rrule", "due", "next_due"),
    [
        ("2027-03-24", WEEKLY, "2027-03-22", "2027-03-29"),
        ("2027-03-01", WEEKLY, "2027-03-22", "2027-03-29"),
        ("2027-04-14", WEEKLY, "2027-03-22", "2027-04-19"),
        ("2027-03-22", WEEKLY, "2027-03-22T08:00:00Z", "2027-03-29T07:00:00Z"),
        ("2027-03-22", WEEKLY, "2027-03-22T09:00:00", "2027-03-29T09:00:00"),
        ("2027-03-24", WEEKLY, None, "2027-03-29"),
        ("2027-01-31", "FREQ=MONTHLY;BYMONTHDAY=-1", "2027-01-31", "2027-02-28"),
        ("2027-03-22", f"{WEEKLY};COUNT=1", "2027-03-22", None),
        ("2027-03-22", f"{WEEKLY};UNTIL=20270328", "2027-03-22", None),
        (
            "2027-03-22",
            f"{WEEKLY};UNTIL=20270329T070000Z",
            "2027-03-22T08:00:00Z",
            "2027-03-29T07:00:00Z",
        ),
    ],
)
def test_on_a_schedule(viewer, today, rrule, due, next_due):
    task = following(viewer, today, rrule, due)
    assert (task and task["dueUtc"]) == next_due


@pytest.mark.parametrize(
    ("today", "rrule", "due", "next_due"),
    [
        ("2027-03-24", WEEKLY, "2027-03-22", "2027-03-31"),
        ("2027-03-24", WEEKLY, "2027-03-22T08:00:00Z", "2027-03-31T07:00:00Z"),
        ("2027-01-31", "FREQ=MONTHLY;BYMONTHDAY=15", "2027-01-15", "2027-02-28"),
        ("2027-03-26", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "2027-03-22", "2027-03-29"),
        ("2027-03-24", "FREQ=HOURLY;INTERVAL=2", "2027-03-22T08:00:00Z", "2027-03-24T14:00:00Z"),
        ("2027-03-24", f"{WEEKLY};UNTIL=20270331", "2027-03-22", "2027-03-31"),
        ("2027-03-24", f"{WEEKLY};UNTIL=20270330", "2027-03-22", None),
        ("2027-03-24", f"{WEEKLY};COUNT=1", "2027-03-22", None),
        ("2027-03-24", "FREQ=YEARLY;INTERVAL=2000000000", "2027-03-22", None),
    ],
)
def test_counted_from_completion(viewer, today, rrule, due, next_due):
    task = following(viewer, today, rrule, due, repeats_from_completion=True)
    assert (task and task["dueUtc"]) == next_due


@pytest.mark.parametrize(("from_completion", "left"), [(False, 3), (True, 4)])
def test_missed_times_use_up_a_count_only_on_a_schedule(viewer, from_completion, left):
    task = following(
        viewer,
        "2027-03-31",
        f"{WEEKLY};COUNT=5",
        "2027-03-22",
        repeats_from_completion=from_completion,
    )
    assert task["rrule"] == f"FREQ=WEEKLY;COUNT={left};BYDAY=MO"


@pytest.mark.parametrize(
    ("start", "due", "expected"),
    [
        ("2027-03-19", "2027-03-22T08:00:00Z", ("2027-03-26", "2027-03-29T07:00:00Z")),
        ("2027-03-22T08:00:00Z", "2027-03-22", ("2027-03-29T07:00:00Z", "2027-03-29")),
        ("2027-03-22", None, ("2027-03-29", None)),
    ],
)
def test_the_start_keeps_its_distance(viewer, start, due, expected):
    task = following(viewer, "2027-03-22", WEEKLY, due, start_utc=start)
    assert (task["startUtc"], task["dueUtc"]) == expected


def test_a_time_that_the_clocks_skip_does_not_shift_later_repeats(viewer):
    skipped = following(viewer, "2027-03-27", "FREQ=DAILY", "2027-03-27T01:30:00Z")
    assert skipped["dueUtc"] == "2027-03-28T01:30:00Z"
    assert successor(viewer, Task.checked(**skipped)).due_utc == datetime(
        2027, 3, 29, 0, 30, tzinfo=UTC
    )


def test_counting_from_completion_is_put_in_words(viewer):
    task = Task(title="Water", rrule="FREQ=DAILY;INTERVAL=3;COUNT=4", repeats_from_completion=True)
    assert in_words(viewer, task) == "3 days after completion, 4 times"


@on_both_back_ends
def test_completing_again_in_any_way_makes_no_second_task(api, viewer):
    fields = {"title": "Water", "rrule": "FREQ=DAILY", "description": "- [x] Fern", "labels": ["a"]}
    first = api.ok("POST", "tasks", fields)["id"]
    for status in ("COMPLETED", "COMPLETED", "BACKLOG", "COMPLETED", "ARCHIVED", "COMPLETED"):
        done = api.ok("PATCH", f"tasks/{first}/status", {"status": status})
    (second,) = [task for task in tasks.every(viewer) if task.id != first]
    assert (second.id, second.status, second.labels) == (done["nextTaskId"], "BACKLOG", {"a"})
    assert (second.description, second.due_utc) == ("- [ ] Fern", viewer.today + DAY)


def test_tabs_that_complete_at_once_make_one_task(viewer):
    task = create_task(viewer, title="Water", rrule="FREQ=DAILY")
    tabs = [Viewer.load(viewer.user_id) for _ in range(4)]
    with ThreadPoolExecutor(len(tabs)) as pool:
        list(pool.map(lambda tab: edit_task(tab, task.id, status=Status.COMPLETED), tabs))
    assert len(list(tasks.every(viewer))) == 2


def test_one_undo_removes_every_task_that_a_bulk_completion_made(viewer):
    ids = [create_task(viewer, title="Water", rrule="FREQ=DAILY").id for _ in range(30)]
    change_many(viewer, ids + ids, status=Status.COMPLETED)
    assert len(list(tasks.every(viewer))) == 60
    undo(viewer, viewer.undo_id)
    assert [(t.status, t.next_task_id) for t in tasks.every(viewer)] == [("BACKLOG", None)] * 30


@pytest.mark.parametrize("rrule", ["often", "FREQ=HOURLY", "FREQ=DAILY;UNTIL=20270101"])
def test_a_rule_that_cannot_repeat_is_refused(api, rrule):
    answer = api.send("POST", "tasks", {"title": "Water", "dueUtc": "2027-03-22", "rrule": rrule})
    assert (answer.status_code, answer.json()["field"]) == (400, "rrule")


def test_the_form_repeats_from_the_due_date(viewer):
    typed = {"title": "Water", "priority": "3", "status": "BACKLOG", "due_date": "2027-03-22"}
    signed_in(viewer).post(
        "/tasks/new/", typed | {"rrule": "weekly", "repeats_from_completion": "on"}
    )
    (task,) = tasks.every(viewer)
    assert (task.rrule, task.repeats_from_completion) == (WEEKLY, True)
