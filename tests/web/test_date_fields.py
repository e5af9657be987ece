"""The date and time boxes, as a browser without scripts uses them."""

import re
from datetime import UTC, date, datetime, time

import pytest
import time_machine

from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.preferences import Preferences
from nexus_site.web.typed_dates import exact, written
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}
DUE = datetime(2027, 2, 1, 15, tzinfo=UTC)


@pytest.fixture(autouse=True)
def on_a_wednesday():
    with time_machine.travel(datetime(2027, 1, 6, 10, tzinfo=UTC), tick=False):
        yield


@pytest.fixture
def task(viewer):
    change_preferences(viewer, default_tzid="Europe/Berlin", date_order="DMY")
    viewer.refresh()
    return create_task(viewer, title="Write", due_utc=DUE)


def boxes(response):
    return dict(re.findall(r'<input [^>]*name="(\w+)" value="([^"]*)"', response.text))


def opened(viewer, task):
    shown = boxes(signed_in(viewer).get(f"/tasks/{task.id}/edit/", headers=HTMX))
    return shown | {"priority": 3, "status": "BACKLOG"}


def send(viewer, task, values):
    response = signed_in(viewer).post(f"/tasks/{task.id}/edit/", values, headers=HTMX)
    viewer.refresh()
    return response


@pytest.mark.parametrize(
    ("order", "uses_24_hours", "shown"),
    [("DMY", True, ("Mon 1 Feb 2027", "16:00")), ("MDY", False, ("Mon, Feb 1, 2027", "4 pm"))],
)
def test_the_boxes_follow_the_users_order_and_clock(viewer, task, order, uses_24_hours, shown):
    change_preferences(viewer, date_order=order, uses_24_hours=uses_24_hours)
    form = opened(viewer, task)
    assert (form["due_date"], form["due_time"]) == shown
    assert send(viewer, task, form).status_code == 204
    assert tasks.get(viewer, task.id).due_utc == DUE


@pytest.mark.parametrize("preferences", [{}, {"date_order": "MDY", "uses_24_hours": False}])
def test_whatever_is_written_reads_back(preferences):
    user = Preferences(**preferences)
    days = [date.fromordinal(number) for number in range(1, 3_652_059, 997)]
    times = [time(*divmod(minute, 60)) for minute in range(24 * 60)]
    assert [exact(written(day, user), "date") for day in days] == days
    assert [exact(written(at, user), "time") for at in times] == times


@pytest.mark.parametrize(
    ("typed", "due"),
    [
        ({"due_date": "tomorrow"}, "2027-01-07T15:00"),
        ({"due_date": "tom"}, "2027-01-07T15:00"),
        ({"due_date": "12/2"}, "2027-02-12T15:00"),
        ({"due_time": "3pm"}, "2027-02-01T14:00"),
        ({"due_date": "fri 3pm"}, "2027-01-08T14:00"),
        ({"due_time": "fri 3pm"}, "2027-01-08T14:00"),
        ({"due_time": "3:30"}, "2027-02-01T02:30"),
        ({"due_time": "930"}, "2027-02-01T08:30"),
        ({"due_date": "Mon 3 Feb 2027"}, "2027-02-03T15:00"),
        ({"due_date": "2027-03-04", "due_time": "00:00"}, "2027-03-03T23:00"),
    ],
)
def test_words_and_iso_values_are_read(viewer, task, typed, due):
    assert send(viewer, task, opened(viewer, task) | typed).status_code == 204
    assert tasks.get(viewer, task.id).due_utc == datetime.fromisoformat(f"{due}Z")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("due_date", "blursday"),
        ("due_date", "2027-02-30"),
        ("due_date", "x" * 5000),
        ("due_time", "25:00"),
        ("due_time", "tomorrow"),
    ],
)
def test_what_cannot_be_read_is_refused_and_stays(viewer, task, name, text):
    response = send(viewer, task, opened(viewer, task) | {name: text, "title": "Rewrite"})
    assert response.status_code == 422
    assert f"cannot read this as a {name[4:]}" in response.text
    assert (boxes(response)[name], boxes(response)["title"]) == (text, "Rewrite")


def test_the_same_day_in_other_words_is_no_conflict(viewer, task):
    form = opened(viewer, task)
    edit_task(viewer, task.id, due_utc=datetime(2027, 1, 7, 15, tzinfo=UTC))
    assert send(viewer, task, form | {"due_date": "tomorrow"}).status_code == 204


def test_a_conflict_shows_both_dates_in_the_users_words(viewer, task):
    form = opened(viewer, task)
    edit_task(viewer, task.id, due_utc=datetime(2027, 1, 9, 15, tzinfo=UTC))
    response = send(viewer, task, form | {"due_date": "tomorrow"})
    [difference] = response.context["form"].differences
    assert (difference.mine, difference.theirs) == ("Thu 7 Jan 2027", "Sat 9 Jan 2027")


def test_the_page_asks_what_words_mean(viewer):
    client = signed_in(viewer)
    assert client.get("/dates/?date=fri+3pm").json() == {"date": "2027-01-08", "time": "15:00"}
    assert "cannot read" in client.get("/dates/?time=soonish").json()["problem"]
