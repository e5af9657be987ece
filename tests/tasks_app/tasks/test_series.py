"""A repeating task over several rounds, as a user works through it."""

from datetime import UTC, datetime

import pytest
import time_machine
from django.urls import reverse

from nexus_site.features.undo.actions import undo
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task
from tests.support.app import run_worker
from tests.support.users import signed_in
from tests.web.test_repeat_editor import Inputs

MONDAY, WEDNESDAY, NEXT_MONDAY = "2027-03-22", "2027-03-24", "2027-03-29"
WEEKLY = "FREQ=WEEKLY"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 3, 22, 7, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def add(api):
    def add(title="Water", due=MONDAY, rrule=WEEKLY, **fields):
        return api.ok("POST", "tasks", {"title": title, "dueUtc": due, "rrule": rrule} | fields)

    return add


@pytest.fixture
def edit(api):
    return lambda task, **changes: api.ok("PATCH", f"tasks/{task['id']}", changes)


@pytest.fixture
def tick(api, edit):
    """Completes a task, and gives the next."""
    return lambda task: api.ok("GET", f"tasks/{edit(task, status='COMPLETED')['nextTaskId']}")


def under(api, parent):
    return {
        each["title"]: each for each in api.ok("GET", f"tasks?parentId={parent['id']}")["items"]
    }


def open_titles(viewer):
    return sorted(task.title for task in tasks.every(viewer) if task.status.is_open)


def test_subtasks_come_again_reopened(api, viewer, add, edit, tick):
    parent = add()
    fern = add("Fern", "2027-03-21T08:00:00Z", None, parentId=parent["id"], description="- [x] Pot")
    add("Roots", None, None, parentId=fern["id"], status="COMPLETED")
    add("Palm", None, None, parentId=parent["id"], dependsOn=[fern["id"]])
    add("Given up", None, None, parentId=parent["id"], status="ARCHIVED")
    edit(fern, status="COMPLETED")
    edit(parent, dependsOn=[fern["id"]])
    before = len(list(tasks.every(viewer)))

    second = tick(parent)
    viewer.refresh()
    completing, copies = viewer.revision.number, under(api, second)
    assert {title: each["status"] for title, each in copies.items()} == dict.fromkeys(
        ("Fern", "Palm"), "BACKLOG"
    )
    new_fern = copies["Fern"]
    assert (new_fern["dueUtc"], new_fern["description"]) == ("2027-03-28T07:00:00Z", "- [ ] Pot")
    assert copies["Palm"]["dependsOn"] == second["dependsOn"] == [new_fern["id"]]
    assert under(api, new_fern)["Roots"]["status"] == "BACKLOG"
    assert under(api, parent)["Fern"]["status"] == "COMPLETED"

    undo(viewer, completing)
    assert len(list(tasks.every(viewer))) == before
    assert under(api, tick(tick(parent)))["Fern"]["dueUtc"] == "2027-04-04T07:00:00Z"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_bulk", [False, True])
def test_a_subtask_that_repeats_by_itself_is_not_doubled(api, viewer, add, order, is_bulk):
    parent = add()
    ids = [parent["id"], add("Fern", parentId=parent["id"])["id"]][::order]
    for some in [ids] if is_bulk else [[id_] for id_ in ids]:
        api.ok("PATCH", "tasks", {"ids": some, "status": "COMPLETED"})

    fern, water = sorted(
        (t for t in tasks.every(viewer) if t.status.is_open), key=lambda t: t.title
    )
    assert (fern.parent_id, str(fern.due_utc)) == (water.id, NEXT_MONDAY)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_bulk", [False, True])
def test_each_round_waits_for_the_same_round_of_its_sibling(api, viewer, add, order, is_bulk):
    wash = add("Wash")
    ids = [wash["id"], add("Iron", WEDNESDAY, dependsOn=[wash["id"]])["id"]]
    for _ in range(3):
        for some in [ids[::order]] if is_bulk else [[id_] for id_ in ids[::order]]:
            api.ok("PATCH", "tasks", {"ids": some, "status": "COMPLETED"})
        ids = [tasks.get(viewer, id_).next_task_id for id_ in ids]
        assert [each["id"] for each in api.ok("GET", f"tasks/{ids[1]}/blockers")["items"]] == ids[
            :1
        ]


def test_it_waits_for_a_rarer_repeat_only_once_that_is_due(add, tick):
    monthly = add("Order", rrule="FREQ=MONTHLY")
    weekly = add(dependsOn=[monthly["id"]])
    april = tick(monthly)

    rounds = [weekly := tick(weekly) for _ in range(5)]
    assert [each["dependsOn"] == [april["id"]] for each in rounds] == [False] * 4 + [True]


@pytest.mark.parametrize("ending", ["delete", "archive"])
def test_ticking_again_replaces_a_next_task_that_is_gone(api, viewer, add, edit, tick, ending):
    first = add()
    add("Fern", None, None, parentId=first["id"], status="COMPLETED")
    second = tick(first)
    edit(first, status="BACKLOG")
    if ending == "delete":
        api.ok("DELETE", f"tasks/{second['id']}")
    else:
        edit(second, status="ARCHIVED")

    again = tick(first)
    assert (again["dueUtc"], list(under(api, again))) == (NEXT_MONDAY, ["Fern"])
    assert open_titles(viewer) == ["Fern", "Water"]


def test_but_not_when_the_series_has_gone_on(api, viewer, add, edit, tick):
    first = add()
    second = tick(first)
    tick(second)
    api.ok("DELETE", f"tasks/{second['id']}")
    edit(first, status="BACKLOG")
    edit(first, status="COMPLETED")

    assert open_titles(viewer) == ["Water"]


def test_a_repeating_reminder_goes_on_to_the_next_task(api, add, tick, clock):
    task = add()
    about = {"type": "TASK", "id": task["id"]}
    for title, rrule in (("Weekly", WEEKLY), ("Once", None)):
        fields = {"title": title, "triggerUtc": f"{NEXT_MONDAY}T06:00:00Z", "rrule": rrule}
        api.ok("POST", "reminders", fields | {"about": about})
    tick(task)
    clock.move_to(datetime(2027, 3, 29, 6, tzinfo=UTC))
    run_worker()

    assert [each["title"] for each in api.ok("GET", "notifications")["items"]] == ["Weekly"]


@pytest.mark.parametrize(
    ("rrule", "due", "moves", "next_due"),
    [
        (WEEKLY, MONDAY, [WEDNESDAY], NEXT_MONDAY),
        (WEEKLY, MONDAY, [WEDNESDAY, "2027-03-26"], NEXT_MONDAY),
        (WEEKLY, MONDAY, ["2027-03-19"], NEXT_MONDAY),
        (WEEKLY, MONDAY, [WEDNESDAY, MONDAY], NEXT_MONDAY),
        (WEEKLY, MONDAY, ["2027-03-30"], "2027-04-05"),
        (f"{WEEKLY};INTERVAL=2;BYDAY=MO", MONDAY, ["2027-03-30"], "2027-04-05"),
        ("FREQ=MONTHLY", MONDAY, ["2027-04-02"], "2027-04-22"),
        ("FREQ=DAILY", "2027-03-20", [MONDAY], "2027-03-23"),
        ("FREQ=DAILY", f"{MONDAY}T09:00:00", [WEDNESDAY], "2027-03-25T09:00:00"),
        (WEEKLY, f"{MONDAY}T08:00:00Z", [f"{WEDNESDAY}T15:00:00Z"], f"{NEXT_MONDAY}T07:00:00Z"),
        # Another time on the same day, and a date that was wrong by several repeats.
        (WEEKLY, f"{MONDAY}T09:00:00", [f"{MONDAY}T10:00:00"], f"{NEXT_MONDAY}T10:00:00"),
        (WEEKLY, "2027-06-07", [WEDNESDAY], "2027-03-31"),
    ],
)
def test_a_new_date_is_for_that_task_alone(add, edit, tick, rrule, due, moves, next_due):
    task = add(due=due, rrule=rrule)
    for day in moves:
        edit(task, dueUtc=day)

    assert tick(task)["dueUtc"] == next_due


@pytest.mark.parametrize("change", [{"movesSeries": True}, {"rrule": f"{WEEKLY};COUNT=9"}])
def test_unless_the_series_is_moved_too(add, edit, tick, change):
    task = edit(add(), dueUtc=WEDNESDAY, **change)

    assert tick(task)["dueUtc"] == "2027-03-31"


def test_moving_to_today_leaves_the_series_and_its_start(viewer, add, tick, clock):
    task = add(startUtc="2027-03-20")
    clock.move_to(datetime(2027, 3, 24, 12, tzinfo=UTC))
    signed_in(viewer).post("/today/move/")
    assert str(tasks.get(viewer, task["id"]).due_utc) == WEDNESDAY

    following = tick(task)
    assert (following["startUtc"], following["dueUtc"]) == ("2027-03-27", NEXT_MONDAY)


def submit(viewer, url, **typed):
    client = signed_in(viewer)
    data = Inputs(str(form := client.get(url).context["form"])).values
    if hasattr(form, "opened"):
        data.update({"version": form.version, "opened": form.opened})
    assert client.post(url, data.dict() | typed).status_code == 303


@pytest.mark.parametrize(
    ("typed", "next_due"), [({}, NEXT_MONDAY), ({"moves_series": "on"}, "2027-03-31")]
)
def test_the_form_moves_the_series_only_when_asked(viewer, add, tick, typed, next_due):
    task = add(rrule=f"{WEEKLY};BYDAY=MO")
    submit(viewer, f"/tasks/{task['id']}/edit/", due_date=WEDNESDAY, **typed)
    submit(viewer, f"/tasks/{task['id']}/edit/", title="Water well")

    assert tick(task)["dueUtc"] == next_due


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ({}, "TU"),
        ({"start_date": "2027-03-25"}, "TH"),
        ({"start_date": MONDAY, "due_date": "2027-03-26"}, "FR"),
    ],
)
def test_the_choices_go_by_the_due_date_the_start_or_the_users_today(viewer, clock, typed, day):
    clock.move_to(datetime(2027, 3, 22, 23, 30, tzinfo=UTC))
    client = signed_in(viewer)
    for url in ("/tasks/new/", reverse("repeat-editor")):
        assert "Every week on Tuesday" in client.get(url).text

    submit(viewer, "/tasks/new/", title="Water", rrule="weekly", **typed)
    assert [task.rrule for task in tasks.every(viewer)] == [f"{WEEKLY};BYDAY={day}"]


def test_more_subtasks_than_one_transaction_holds(api, viewer, add, tick):
    parent = add()
    for number in range(120):
        create_task(viewer, title=str(number), parent_id=parent["id"])

    following = tick(parent)
    viewer.refresh()
    assert sorted(int(t.title) for t in tasks.subtasks(viewer, following["id"])) == [*range(120)]
