"""Postponing, dragged chips, Someday, the inbox, and the bar's dates, places and deletion."""

import json
import re
from datetime import UTC, date, datetime

import pytest
import time_machine

from nexus_site.features.spaces.actions import create_space
from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import format_moment
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tasks_app.tasks.postponing import postpone, set_someday
from tests.support.app import Api
from tests.support.dav import Dav, ics
from tests.support.users import new_viewer, signed_in

# A Thursday. Berlin's clocks go forward on Sunday the 28th.
NOW = datetime(2027, 3, 25, 10, tzinfo=UTC)


@pytest.fixture(autouse=True)
def thursday():
    with time_machine.travel(NOW, tick=False):
        yield


@pytest.fixture
def viewer(thursday, viewer):
    return new_viewer("berliner", "Europe/Berlin")


@pytest.fixture
def post(viewer):
    client = signed_in(viewer)

    def post(path, headers=None, **data):
        response = client.post(
            f"/tasks/{path}/", data, headers={"HX-Request": "true", **(headers or {})}
        )
        viewer.refresh()
        return json.loads(response["HX-Trigger"])["nexus:toast"]

    return post


def dates(viewer, task):
    task = tasks.get(viewer, task.id)
    return tuple(each and format_moment(each) for each in (task.start_utc, task.due_utc))


def listed(viewer, query=""):
    text = signed_in(viewer).get(f"/tasks/list/{query}").text.split("</thead>")[-1]
    return sorted(re.findall(r'aria-label="Select ([^"]+)"></button>', text))


@pytest.mark.parametrize(
    ("start", "due", "once", "twice"),
    [
        (None, None, (None, "2027-03-26"), (None, "2027-03-27")),
        (None, "2027-01-01", (None, "2027-03-26"), (None, "2027-03-27")),
        (
            None,
            "2027-03-26T08:00:00Z",
            (None, "2027-03-27T08:00:00Z"),
            (None, "2027-03-28T07:00:00Z"),
        ),
        (None, "2027-03-20T09:00:00", (None, "2027-03-26T09:00:00"), (None, "2027-03-27T09:00:00")),
        ("2027-03-24", "2027-03-30", ("2027-03-24", "2027-03-31"), ("2027-03-24", "2027-04-01")),
        ("2027-03-29", None, ("2027-03-30", None), ("2027-03-31", None)),
    ],
)
def test_each_press_goes_a_day_further(viewer, post, start, due, once, twice):
    task = create_task(viewer, title="Rent", start_utc=start, due_utc=due)

    for expected in (once, twice):
        post(f"{task.id}/postpone")
        assert dates(viewer, task) == expected


def test_next_week_begins_on_the_first_day_of_the_week(viewer, post):
    task = create_task(viewer, title="Rent")

    for expected in ("2027-03-29", "2027-04-05"):
        post(f"{task.id}/postpone", to="week")
        assert dates(viewer, task) == (None, expected)


def test_a_press_that_waited_offline_counts_from_its_own_day(viewer, post):
    task = create_task(viewer, title="Rent")

    toast = post(f"{task.id}/postpone", {"Nexus-Waited": str(24 * 3600)})

    assert toast["message"] == "“Rent” is due today"


def test_a_postponed_repeat_leaves_its_series_on_its_day(viewer):
    task = create_task(viewer, title="Bins", due_utc="2027-03-25", rrule="FREQ=WEEKLY")
    postpone(viewer, task.id), postpone(viewer, task.id)

    done = edit_task(viewer, task.id, status="COMPLETED")

    assert tasks.get(viewer, done.next_task_id).due_utc == date(2027, 4, 1)


def test_what_cannot_be_postponed_is_refused(viewer, post):
    done = create_task(viewer, title="Done", status="COMPLETED")
    last = create_task(viewer, title="Last", due_utc="9000-12-31")

    assert all(post(f"{task.id}/postpone")["isError"] for task in (done, last))


@pytest.mark.parametrize(
    ("before", "dropped", "after"),
    [
        ((None, "2027-03-25"), ("2027-03-27", "2027-03-28"), (None, "2027-03-27")),
        (
            (None, "2027-03-25"),
            ("2027-03-27T13:00:00Z", "2027-03-27T14:00:00Z"),
            (None, "2027-03-27T13:00:00Z"),
        ),
        (("2027-03-22", "2027-03-25"), ("2027-03-24", "2027-03-28"), ("2027-03-24", "2027-03-27")),
        (
            ("2027-03-22", "2027-03-25T08:00:00Z"),
            ("2027-03-15", "2027-03-19"),
            ("2027-03-15", "2027-03-18T08:00:00Z"),
        ),
        (("2027-03-22", "2027-03-25"), ("2027-03-22", "2027-03-27"), ("2027-03-22", "2027-03-26")),
    ],
)
def test_a_chip_is_due_where_it_was_put_down(viewer, post, before, dropped, after):
    task = create_task(viewer, title="Rent", start_utc=before[0], due_utc=before[1])
    span = dict(zip(("start", "end"), dropped, strict=True))

    post(f"{task.id}/reschedule", version=1, **span)

    assert dates(viewer, task) == after
    assert post(f"{task.id}/reschedule", version=1, **span)["isError"]
    assert post(f"{task.id}/reschedule", version=2, start="soon")["isError"]


def test_someday_is_out_of_sight_until_it_is_asked_for(viewer, post):
    api, client = Api(viewer), signed_in(viewer)
    for title, due in (("Cello", "2027-03-25"), ("Cellar", "2027-03-01"), ("Celtic", None)):
        task = api.ok("POST", "tasks", {"title": title, "dueUtc": due})
    times = {"startUtc": "2027-03-25T15:00:00Z", "endUtc": "2027-03-25T15:15:00Z"}
    api.ok("POST", "blocks", {"taskId": task["id"], **times})
    paths = ("/", "/today/", "/tasks/", "/tasks/list/", "/blocks/tray/")
    assert all("Celtic" in client.get(path).text for path in paths)

    for task in api.ok("GET", "tasks")["items"]:
        assert api.ok("PATCH", f"tasks/{task['id']}", {"isSomeday": True})["isSomeday"]

    assert [
        path for path in (*paths, "/plan/") if re.search("Cel[lt]", client.get(path).text)
    ] == []
    assert listed(viewer, "?is=someday") == ["Cellar", "Cello", "Celtic"]


@pytest.mark.parametrize(
    "change", [{"due_utc": "2027-04-01"}, {"status": "IN_PROGRESS"}, {"status": "COMPLETED"}]
)
def test_a_date_or_work_on_it_ends_someday(viewer, change):
    task = set_someday(viewer, create_task(viewer, title="Cello", due_utc="2027-03-01").id)

    assert task.due_utc is None
    assert edit_task(viewer, task.id, title="Viola").is_someday
    assert not edit_task(viewer, task.id, **change).is_someday


def test_giving_it_time_ends_someday(viewer):
    task = create_task(viewer, title="Cello", is_someday=True)
    times = {"startUtc": "2027-03-26T15:00:00Z", "endUtc": "2027-03-26T15:15:00Z"}

    Api(viewer).ok("POST", "blocks", {"taskId": task.id, **times})

    assert not Api(viewer).ok("GET", f"tasks/{task.id}")["isSomeday"]


def test_someday_outlasts_an_edit_on_a_phone(viewer):
    dav = Dav(viewer)
    dav.put("tasks/cello.ics", ics("cello", "SUMMARY:Cello", component="VTODO"))
    viewer.refresh()
    [task] = tasks.every(viewer)
    edit_task(viewer, task.id, is_someday=True)

    dav.put("tasks/cello.ics", ics("cello", "SUMMARY:Viola", component="VTODO"))

    viewer.refresh()
    assert [(each.title, each.is_someday) for each in tasks.every(viewer)] == [("Viola", True)]


def test_the_inbox_holds_what_has_no_date_and_no_place(viewer):
    parent = create_task(viewer, title="Loose")
    decided = {
        "due_utc": "2027-04-01",
        "start_utc": "2027-04-01",
        "is_someday": True,
        "status": "IN_PROGRESS",
        "parent_id": parent.id,
        "space_id": create_space(viewer, title="Home").id,
        "project_id": Api(viewer).ok("POST", "projects", {"title": "Move"})["id"],
    }
    for name, value in decided.items():
        create_task(viewer, title=name, **{name: value})

    assert listed(viewer, "?is=inbox") == ["Loose"]


@pytest.mark.parametrize(
    "action", ["tomorrow", "week-later", "someday", "never", "day", "project", "space", "delete"]
)
def test_each_change_to_many_is_one_undo(viewer, post, action):
    space = create_space(viewer, title="Home")
    project_id = Api(viewer).ok("POST", "projects", {"title": "Move"})["id"]
    ids = [create_task(viewer, title=title, due_utc="2027-03-25T16:00:00Z").id for title in "ab"]
    path, data, field, value = {
        "tomorrow": ("date", {"when": action}, "due_utc", datetime(2027, 3, 26, 16, tzinfo=UTC)),
        "week-later": ("date", {"when": action}, "due_utc", datetime(2027, 3, 29, 15, tzinfo=UTC)),
        "someday": ("date", {"when": action}, "is_someday", True),
        "never": ("date", {"when": action}, "due_utc", None),
        "day": ("date", {"day": "2027-03-27"}, "due_utc", datetime(2027, 3, 27, 16, tzinfo=UTC)),
        "project": ("place", {"project_id": project_id}, "project_id", project_id),
        "space": ("place", {"space_id": space.id}, "space_id", space.id),
        "delete": ("delete", {}, "title", None),
    }[action]

    def values():
        return [getattr(tasks.find(viewer, id_), field, None) for id_ in ids]

    before = values()
    assert post(f"change/{path}", ids=f"{ids[0]} missing", **data).get("isError")
    assert values() == before
    toast = post(f"change/{path}", ids=" ".join(ids), **data)
    assert "2 tasks" in toast["message"]
    assert values() == [value] * 2
    undo(viewer, int(toast["undo"].split("/")[2]))
    assert values() == before


def test_a_task_in_a_project_keeps_its_space_and_the_toast_says_so(viewer, post):
    project_id = Api(viewer).ok("POST", "projects", {"title": "Move"})["id"]
    ids = [create_task(viewer, title="a", project_id=each).id for each in (project_id, None)]

    toast = post("change/place", ids=" ".join(ids), space_id=create_space(viewer, title="Home").id)

    assert toast["message"].startswith("Moved 1 task to Home. 1 stayed")
