import pytest

from nexus_site.core.use_case import in_chunks
from nexus_site.features.undo.actions import undo
from tasks_app.models.task import Status
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task
from tests.support.app import on_both_back_ends


def titles(api, query=""):
    return [task["title"] for task in api.ok("GET", f"tasks?{query}")["items"]]


def due_on(api, first, days):
    agenda = api.ok("GET", f"agenda?from={first}&days={days}")["agenda"]
    return [day["date"] for day in agenda if day["items"]]


def totals(viewer):
    viewer.refresh()
    return [tasks.totals(viewer, status) for status in Status]


@on_both_back_ends
def test_a_task_from_creation_to_deletion(api, viewer):
    fields = {
        "title": "Send invoice",
        "description": "To **accounts**",
        "priority": 1,
        "effortMinutes": 30,
        "dueUtc": "2027-03-23",
        "labels": ["Admin", "Money"],
    }
    path = f"tasks/{api.ok('POST', 'tasks', fields)['id']}"
    assert api.ok("GET", path).items() >= (fields | {"type": "TASK", "status": "BACKLOG"}).items()
    assert titles(api, "status=BACKLOG") == titles(api, "label=Money") == ["Send invoice"]
    assert due_on(api, "2027-03-22", 7) == ["2027-03-23"]

    api.ok("PATCH", path, {"dueUtc": "2027-03-25T09:00:00Z", "effortMinutes": 45}, If_Match='"1"')
    assert (
        api.send("PATCH", f"{path}/status", {"status": "BACKLOG"}, If_Match='"1"').status_code
        == 409
    )
    assert due_on(api, "2027-03-22", 7) == ["2027-03-25"]

    done = api.ok("PATCH", f"{path}/status", {"status": "COMPLETED"})
    assert done["completedAt"] == done["updatedAt"]
    assert (titles(api, "status=BACKLOG"), titles(api, "status=COMPLETED")) == (
        [],
        ["Send invoice"],
    )
    assert totals(viewer) == [(0, 0), (0, 0), (1, 45), (0, 0)]

    assert api.send("DELETE", path).status_code == 204
    assert api.send("GET", path).status_code == 404
    assert (titles(api), due_on(api, "2027-03-22", 7)) == ([], [])
    assert totals(viewer) == [(0, 0)] * 4


def test_only_completing_sets_the_time_of_completion_and_only_reopening_clears_it(api):
    path = f"tasks/{api.ok('POST', 'tasks', {'title': 'x'})['id']}"
    steps = ["ARCHIVED", "COMPLETED", "ARCHIVED", "IN_PROGRESS"]
    times = [api.ok("PATCH", path, {"status": status})["completedAt"] for status in steps]
    assert [time is not None for time in times] == [False, True, True, False]


def test_a_task_sent_back_as_it_came_is_unchanged(api):
    task = api.ok("POST", "tasks", {"title": "x", "status": "COMPLETED", "dueUtc": "2027-03-22"})
    assert api.ok("PATCH", f"tasks/{task['id']}", task | {"rank": "0"}) == task


@pytest.mark.parametrize("query", ["", "status=BACKLOG", "label=l", "status=BACKLOG&label=l"])
def test_every_list_pages_by_priority(api, query):
    for title, priority in zip("dbeac", [4, 2, 5, 1, 2], strict=True):
        api.ok("POST", "tasks", {"title": title, "priority": priority, "labels": ["l"]})
    seen, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", f"tasks?{query}&limit=2&cursor={cursor}")
        seen.append("".join(task["title"] for task in page["items"]))
        cursor = page["next"]
    assert seen == ["ab", "cd", "e"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"title": " "}, "title"),
        ({"priority": 0}, "priority"),
        ({"priority": 6}, "priority"),
        ({"priority": True}, "priority"),
        ({"status": "DONE"}, "status"),
        ({"effortMinutes": -1}, "effortMinutes"),
        ({"effortMinutes": 10**30}, "effortMinutes"),
        ({"dueUtc": "soon"}, "dueUtc"),
        ({"dueUtc": "9999-12-31"}, "dueUtc"),
        ({"startUtc": "2027-03-23", "dueUtc": "2027-03-22"}, "dueUtc"),
        # Already the 23rd in Berlin.
        ({"startUtc": "2027-03-22T23:30:00Z", "dueUtc": "2027-03-22"}, "dueUtc"),
        ({"labels": ["x" * 61]}, "labels"),
    ],
)
def test_bad_input_names_its_field(api, fields, field):
    response = api.send("POST", "tasks", {"title": "x"} | fields)
    assert (response.status_code, response.json()["field"]) == (400, field)


def test_five_hundred_tasks_change_status_under_one_undo(api, viewer):
    in_chunks(viewer, range(500), lambda work, n: create_task(work, title=f"{n}", effort_minutes=2))
    ids = [task["id"] for task in api.ok("GET", "tasks?limit=500")["items"]]
    undo_id = viewer.revision.number + 1

    answer = api.ok("PATCH", "tasks/status", {"ids": ids, "status": "ARCHIVED"})
    assert [(t["id"], t["status"]) for t in answer["items"]] == [(id_, "ARCHIVED") for id_ in ids]
    assert totals(viewer) == [(0, 0), (0, 0), (0, 0), (500, 1000)]

    undo(viewer, undo_id)
    assert totals(viewer) == [(500, 1000), (0, 0), (0, 0), (0, 0)]
    assert titles(api, "status=BACKLOG&limit=500") == [f"{n}" for n in range(500)]


def test_a_bulk_change_that_is_refused_changes_nothing(api, viewer, stranger):
    mine, theirs = (create_task(owner, title="x").id for owner in (viewer, stranger))
    for ids, status_code in [([mine, theirs], 404), ([mine, "\0"], 404), ([mine] * 501, 400)]:
        response = api.send("PATCH", "tasks/status", {"ids": ids, "status": "COMPLETED"})
        assert response.status_code == status_code
    assert tasks.get(viewer, mine).version == tasks.get(stranger, theirs).version == 1


def test_a_bulk_change_honours_if_match_for_every_task(api):
    ids = [api.ok("POST", "tasks", {"title": title})["id"] for title in "AB"]
    api.ok("PATCH", f"tasks/{ids[1]}", {"priority": 1})

    stale = api.send("PATCH", "tasks/status", {"ids": ids, "status": "COMPLETED"}, If_Match='"1"')

    assert (stale.status_code, stale.json()["currentVersion"]) == (409, 2)
    assert titles(api, "status=COMPLETED") == []


def test_a_refusal_can_quote_half_a_character(api):
    body = {"ids": ["\ud800"], "status": "COMPLETED"}
    assert api.send("PATCH", "tasks/status", body).json()["error"] == "NOT_FOUND"


def test_a_bulk_change_is_whole_or_refused(api):
    few = api.ok("POST", "tasks", {"title": "Few", "labels": ["old", "kept"]})["id"]
    full = api.ok("POST", "tasks", {"title": "Full", "labels": list(map(str, range(50)))})["id"]
    change = {"priority": 1, "addLabels": ["new"], "removeLabels": ["old"]}
    assert api.send("PATCH", "tasks", change | {"ids": [few, full]}).status_code == 400
    assert api.ok("GET", f"tasks/{few}")["version"] == 1
    (task,) = api.ok("PATCH", "tasks", change | {"ids": [few]})["items"]
    assert (task["priority"], task["labels"], task["status"]) == (1, ["kept", "new"], "BACKLOG")


def test_a_checklist_item_is_ticked_by_its_key(api):
    task = api.ok("POST", "tasks", {"title": "Pack", "description": "- [ ] Tent\n- [ ] Map"})
    path = f"tasks/{task['id']}/checklist"
    item = api.ok("GET", path)["items"][1]
    assert api.ok("PATCH", path, item | {"isDone": True})["description"] == "- [ ] Tent\n- [x] Map"
