from datetime import UTC, datetime

import pytest
import time_machine

from tests.support.users import signed_in

TWO_DAYS = {"amount": 2, "unit": "day", "side": "before"}


@pytest.fixture
def browser(viewer):
    with time_machine.travel(datetime(2027, 2, 20, 12, tzinfo=UTC)):
        yield signed_in(viewer, headers={"HX-Request": "true"})


@pytest.fixture
def flight(api, browser):
    return api.ok("POST", "events", {"title": "<Flight>", "startUtc": "2027-03-01T09:00:00Z"})["id"]


def test_a_task_is_anchored_changed_and_freed_from_its_panel(browser, api, flight):
    task = api.ok("POST", "tasks", {"title": "Pack"})["id"]
    about = f"?type=TASK&id={task}"
    assert "&lt;Flight&gt;" in browser.get(f"/anchors/choose/{about}").text
    assert browser.post(f"/anchors/choose/{about}", TWO_DAYS).status_code == 422

    browser.post(f"/anchors/choose/{about}", TWO_DAYS | {"q": "fli"})
    assert "2 days before" in browser.get(f"/tasks/{task}/").text
    browser.post(f"/anchors/choose/{about}", {"amount": 3, "unit": "hour", "side": "after"})
    assert "3 h after" in browser.get(f"/events/{flight}/").text

    browser.post(f"/anchors/remove/{about}")
    freed = api.ok("GET", f"tasks/{task}")
    assert (freed["anchor"], freed["dueUtc"]) == (None, "2027-03-01T12:00:00Z")


def test_an_events_panel_adds_a_reminder_or_takes_a_task(browser, api, flight):
    address = f"/anchors/add/?type=EVENT&id={flight}"
    task = api.ok("POST", "tasks", {"title": "Pack"})["id"]
    assert task in browser.get(f"{address}&title=pa", headers={"HX-Target": "anchor-choices"}).text
    assert browser.post(address, TWO_DAYS | {"kind": "TASK"}).status_code == 422
    too_far = TWO_DAYS | {"kind": "TASK", "title": "Far", "amount": 99999}
    assert "ten years" in browser.post(address, too_far).text

    browser.post(address, TWO_DAYS | {"kind": "REMINDER", "title": "Check in"})
    browser.post(address, TWO_DAYS | {"kind": "TASK", "target": f'{{"type":"TASK","id":"{task}"}}'})
    assert api.ok("GET", "reminders")["items"][0]["triggerUtc"] == "2027-02-27T09:00:00Z"
    assert [each["dueUtc"] for each in api.ok("GET", "tasks")["items"]] == ["2027-02-27T09:00:00Z"]


@pytest.mark.parametrize(("time", "later"), [("09:00", "03-02T08:00"), ("07:00", "03-01T06:00")])
def test_remind_me_follows_the_event_if_it_is_set_for_so_long_before(
    browser, api, flight, time, later
):
    fields = {"title": "Leave", "date": "2027-03-01", "time": time}
    browser.post(f"/reminders/new/?type=EVENT&id={flight}", fields)
    api.ok("PATCH", f"events/{flight}", {"startUtc": "2027-03-02T09:00:00Z"})
    assert api.ok("GET", "reminders")["items"][0]["triggerUtc"] == f"2027-{later}:00Z"
