"""A reminder about a task that is no longer open."""

import pytest

from nexus_site.core.trash_entry import trash
from nexus_site.features.trash.restoring import restore
from tests.support.users import signed_in

NINE, TEN = "2027-03-22T09:00:00Z", "2027-03-22T10:00:00Z"
ENDINGS = pytest.mark.parametrize("ending", ["COMPLETED", "ARCHIVED", "deleted"])


@pytest.fixture
def task(api):
    return {"type": "TASK", "id": api.ok("POST", "tasks", {"title": "Draft"})["id"]}


def close(api, task, ending):
    if ending == "deleted":
        api.ok("DELETE", f"tasks/{task['id']}")
    else:
        api.ok("PATCH", f"tasks/{task['id']}", {"status": ending})


def reopen(api, viewer, task):
    viewer.refresh()
    for entry in trash.every(viewer):
        restore(viewer, entry.id)
        return
    api.ok("PATCH", f"tasks/{task['id']}", {"status": "BACKLOG"})


@ENDINGS
def test_it_is_silent_until_the_task_is_reopened(api, viewer, remind, fired_by, task, ending):
    remind(about=task)
    close(api, task, ending)
    assert fired_by(NINE) == []

    reopen(api, viewer, task)
    assert fired_by(TEN) == [NINE]

    close(api, task, ending)
    reopen(api, viewer, task)
    assert fired_by("2027-03-22T11:00:00Z") == [NINE]


def test_a_series_carries_on_once_the_task_is_reopened(api, viewer, remind, fired_by, task):
    remind(about=task, rrule="FREQ=DAILY")
    fired_by(NINE)
    close(api, task, "COMPLETED")
    assert fired_by("2027-03-23T09:00:00Z") == fired_by("2027-03-24T09:00:00Z") == [NINE]

    reopen(api, viewer, task)
    fired_by("2027-03-24T10:00:00Z")
    assert fired_by("2027-03-25T09:00:00Z")[1:] == ["2027-03-24T09:00:00Z", "2027-03-25T09:00:00Z"]


@ENDINGS
def test_it_asks_for_no_attention_on_any_page(api, viewer, remind, fired_by, task, ending):
    remind("2027-03-20T09:00:00Z", title="Overdue call", about=task)
    remind("2027-03-23T09:00:00Z", title="Coming call", about=task)
    fired_by(NINE)
    client = signed_in(viewer)

    def shown():
        today, week = client.get("/today/").text, client.get("/", follow=True).text
        groups = client.get("/reminders/").context["groups"]
        return (
            ["Overdue call" in today, "Coming call" in today, "Coming call" in week],
            [heading.title for heading, _ in groups],
        )

    assert shown() == ([True] * 3, ["Due now", "Tomorrow"])
    assert len(client.get("/poll/").json()["alerts"]) == 1
    close(api, task, ending)
    assert shown() == ([False] * 3, ["Paused"])
    assert client.get("/poll/").json()["alerts"] == []
    reopen(api, viewer, task)
    assert shown() == ([True] * 3, ["Due now", "Tomorrow"])


def test_its_repeats_leave_the_calendar_too(api, viewer, remind, task):
    remind(title="Daily call", about=task, rrule="FREQ=DAILY")
    client = signed_in(viewer)
    assert "Daily call" in client.get("/", follow=True).text

    close(api, task, "COMPLETED")
    assert "Daily call" not in client.get("/", follow=True).text
