"""An anchored date follows its event, however that moves. The user lives in Berlin."""

from datetime import UTC, datetime

import pytest
import time_machine

from nexus_site.core.connection import using_table
from nexus_site.features.undo.actions import undo
from tests.support.app import Api, on_both_back_ends, run_worker
from tests.support.dav import ics
from tests.support.ical import import_file
from tests.support.tables import CountingTable

DAY = 24 * 60
MONDAYS = {"startUtc": "2027-03-01T09:00:00Z", "rrule": "FREQ=WEEKLY"}
THIRD = "2027-03-15T09:00:00Z"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 2, 20, 12, tzinfo=UTC)) as traveller:
        yield traveller


def event(api, **fields):
    fields = {"title": "Flight", "startUtc": "2027-03-10T09:00:00Z"} | fields
    return api.ok("POST", "events", fields)["id"]


def anchor(event_id, minutes=-2 * DAY, **more):
    return {"type": "EVENT", "id": event_id, "offsetMinutes": minutes} | more


def anchored(api, event_id, minutes=-2 * DAY, path="tasks", **more):
    made = api.ok("POST", path, {"title": "Pack", "anchor": anchor(event_id, minutes, **more)})
    return f"{path}/{made['id']}"


def date_of(api, path):
    item = api.ok("GET", path)
    return item.get("dueUtc") or item.get("triggerUtc")


def move(api, event_id, start, path=""):
    return api.ok("PATCH", f"events/{event_id}{path}", {"startUtc": start})


def undo_last(viewer):
    viewer.refresh()
    undo(viewer, viewer.revision.number)


@on_both_back_ends
def test_a_move_takes_them_along_and_one_undo_takes_all_back(api, viewer):
    flight = event(api)
    both = anchored(api, flight), anchored(api, flight, -90, "reminders")
    before = ["2027-03-08T09:00:00Z", "2027-03-10T07:30:00Z"]
    assert [date_of(api, each) for each in both] == before

    move(api, flight, "2027-03-12T15:00:00Z")
    assert [date_of(api, it) for it in both] == ["2027-03-10T15:00:00Z", "2027-03-12T13:30:00Z"]

    undo_last(viewer)
    assert [date_of(api, each) for each in both] == before
    move(api, flight, "2027-03-11T09:00:00Z")
    assert date_of(api, both[0]) == "2027-03-09T09:00:00Z"


@pytest.mark.parametrize(
    ("start", "minutes", "due", "trigger"),
    [
        ("2027-03-10", -2 * DAY, "2027-03-08", "2027-03-08T09:00:00"),
        ("2027-03-10", -120, "2027-03-09T22:00:00", "2027-03-09T22:00:00"),
        # The clocks go forward on 28 March. Days keep 10:00, and hours are elapsed time.
        ("2027-03-29T08:00:00Z", -2 * DAY, "2027-03-27T09:00:00Z", "2027-03-27T09:00:00Z"),
        ("2027-03-28T02:00:00Z", -180, "2027-03-27T23:00:00Z", "2027-03-27T23:00:00Z"),
        # The second 02:30 of 31 October.
        ("2027-10-31T01:30:00Z", 0, "2027-10-31T01:30:00Z", "2027-10-31T01:30:00Z"),
        ("2027-03-10T09:00:00", DAY, "2027-03-11T09:00:00", "2027-03-11T09:00:00"),
    ],
)
def test_every_form_of_start(api, start, minutes, due, trigger):
    flight = event(api, startUtc=start)
    assert date_of(api, anchored(api, flight, minutes)) == due
    assert date_of(api, anchored(api, flight, minutes, "reminders")) == trigger


def test_a_start_keeps_its_lead(api):
    flight = event(api)
    task = anchored(api, flight)
    api.ok("PATCH", task, {"startUtc": "2027-03-05"})
    move(api, flight, "2027-03-03T07:00:00Z")
    assert api.ok("GET", task)["startUtc"] == "2027-02-26"


def test_an_occurrence_is_followed_through_moves_and_a_split(api, viewer):
    series = event(api, **MONDAYS)
    task = anchored(api, series, -DAY, recurrenceId=THIRD)
    first = anchored(api, series, -DAY)
    assert api.ok("GET", first)["anchor"]["recurrenceId"] == MONDAYS["startUtc"]

    move(api, series, "2027-03-17T09:00:00Z", f"/instances/{THIRD}")
    assert date_of(api, task) == "2027-03-16T09:00:00Z"
    undo_last(viewer)
    assert date_of(api, task) == "2027-03-14T09:00:00Z"

    later = move(api, series, "2027-03-09T11:00:00Z", "/future?from=2027-03-08T09:00:00Z")["id"]
    assert date_of(api, task) == "2027-03-15T11:00:00Z"
    undo_last(viewer)
    assert date_of(api, task) == "2027-03-14T09:00:00Z"

    later = move(api, series, "2027-03-09T11:00:00Z", "/future?from=2027-03-08T09:00:00Z")["id"]
    move(api, later, "2027-03-18T11:00:00Z", "/instances/2027-03-16T11:00:00Z")
    assert date_of(api, task) == "2027-03-17T11:00:00Z"
    assert date_of(api, first) == "2027-02-28T09:00:00Z"


def test_it_stays_with_its_occurrence_when_another_takes_that_time(api):
    series = event(api, startUtc="2027-03-01T09:00:00Z", rrule="FREQ=WEEKLY;BYDAY=MO,WE")
    task = anchored(api, series, 0, recurrenceId="2027-03-03T09:00:00Z")
    move(api, series, "2027-03-03T09:00:00Z", "/future?from=2027-03-01T09:00:00Z")
    assert date_of(api, task) == "2027-03-05T09:00:00Z"


def test_an_event_can_begin_and_cease_to_repeat(api):
    flight = event(api)
    task = anchored(api, flight, 0)
    api.ok("PATCH", f"events/{flight}", {"rrule": "FREQ=DAILY", "startUtc": "2027-03-10T10:00:00Z"})
    assert date_of(api, task) == "2027-03-10T10:00:00Z"
    api.ok("PATCH", f"events/{flight}", {"rrule": None})
    move(api, flight, "2027-03-20T10:00:00Z")
    assert date_of(api, task) == "2027-03-20T10:00:00Z"


def flight_at(start):
    return ics("flight", "SUMMARY:Flight", f"DTSTART:{start}", "DURATION:PT1H")


def test_it_follows_an_import(api, viewer):
    import_file(viewer, flight_at("20270310T090000Z").encode())
    task = anchored(api, api.ok("GET", "events")["items"][0]["id"])
    import_file(viewer, flight_at("20270320T090000Z").encode())
    assert date_of(api, task) == "2027-03-18T09:00:00Z"


def test_it_follows_a_phone_and_survives_that_phones_edit(api, dav):
    dav.make_calendar("trips/")
    dav.put("trips/a.ics", flight_at("20270310T090000Z"))
    task = anchored(api, api.ok("GET", "events")["items"][0]["id"])
    todo = dav.get(f"{task}.ics").content.decode()
    assert dav.put(f"{task}.ics", todo.replace("Pack", "Pack bags")).status_code == 204

    dav.put("trips/a.ics", flight_at("20270320T090000Z"))
    assert date_of(api, task) == "2027-03-18T09:00:00Z"


def test_a_date_set_by_hand_lets_go_until_it_is_undone(api, viewer):
    flight = event(api)
    task = anchored(api, flight)
    assert api.ok("PATCH", task, api.ok("GET", task) | {"title": "Bags"})["anchor"]
    assert api.ok("PATCH", task, api.ok("GET", task) | {"dueUtc": "2027-03-01"})["anchor"] is None
    by_hand = viewer.refreshed().revision.number
    move(api, flight, "2027-03-20T09:00:00Z")
    assert date_of(api, task) == "2027-03-01"
    history = api.ok("GET", f"history/task/{task.partition('/')[2]}")["items"]
    assert "No longer anchored" in [each["text"] for each in history]

    undo(viewer.refreshed(), by_hand)
    assert date_of(api, task) == "2027-03-18T09:00:00Z"


def test_what_is_finished_or_deleted_stays_and_then_catches_up(api):
    flight = event(api)
    done, deleted = anchored(api, flight), anchored(api, flight, path="reminders")
    api.ok("PATCH", done, {"status": "COMPLETED"})
    api.ok("DELETE", deleted)
    move(api, flight, "2027-03-20T09:00:00Z")
    assert date_of(api, done) == "2027-03-08T09:00:00Z"

    api.ok("PATCH", done, {"status": "BACKLOG"})
    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    assert date_of(api, done) == date_of(api, deleted) == "2027-03-18T09:00:00Z"


def test_a_deleted_event_leaves_the_date_and_a_restored_one_leads_again(api):
    flight = event(api)
    task = anchored(api, flight)
    api.ok("DELETE", f"events/{flight}")
    api.ok("PATCH", task, api.ok("GET", task) | {"title": "Bags"})
    assert date_of(api, task) == "2027-03-08T09:00:00Z"

    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    move(api, flight, "2027-03-20T09:00:00Z")
    assert date_of(api, task) == "2027-03-18T09:00:00Z"


def test_the_next_task_of_a_repeat_has_its_own_date(api):
    task = anchored(api, event(api))
    api.ok("PATCH", task, {"rrule": "FREQ=WEEKLY"})
    following = api.ok("PATCH", task, {"status": "COMPLETED"})["nextTaskId"]
    made = api.ok("GET", f"tasks/{following}")
    assert (made["dueUtc"], made["anchor"]) == ("2027-03-15T09:00:00Z", None)


def test_a_reminder_rings_at_its_new_time_only(api, clock):
    flight = event(api)
    anchored(api, flight, -60, "reminders")
    move(api, flight, "2027-03-11T09:00:00Z")
    for day, rung in ((10, 0), (11, 1)):
        clock.move_to(datetime(2027, 3, day, 8, 1, tzinfo=UTC))
        run_worker()
        told = api.ok("GET", "notifications")["items"]
        assert sum(each["itemType"] == "REMINDER" for each in told) == rung


def test_only_the_users_own_events_will_do(api, stranger):
    note = api.ok("POST", "notes", {"title": "Note"})["id"]
    own = event(api)
    for wrong in (
        anchor(event(Api(stranger))),
        anchor(note, type="NOTE"),
        anchor(own, type="OTHER"),
        anchor(own, 10**9),
        anchor(own, recurrenceId=THIRD),
    ):
        assert api.send("POST", "tasks", {"title": "Pack", "anchor": wrong}).status_code == 400


def test_another_event_pays_no_read(api, table):
    flight, other = event(api), event(api)

    def calls(day):
        move(api, other, f"2027-04-{day}T09:00:00Z")
        api.ok("POST", "tasks", {"title": "Unrelated"})
        with using_table(counting := CountingTable(table)):
            move(api, other, f"2027-05-{day}T09:00:00Z")
        return counting.calls

    without = calls(10)
    anchored(api, flight)
    assert calls(11) == without


def test_it_follows_a_feed(api, web_server):
    url = web_server.serve("/a.ics", flight_at("20270310T090000Z").encode())
    calendar = api.ok("POST", "calendars", {"feedUrl": url})["id"]
    run_worker()
    task = anchored(api, api.ok("GET", "events")["items"][0]["id"])
    web_server.serve("/a.ics", flight_at("20270320T090000Z").encode())
    api.ok("POST", f"calendars/{calendar}/refresh")
    run_worker()
    assert date_of(api, task) == "2027-03-18T09:00:00Z"


def test_undoing_an_import_takes_it_back(api, viewer):
    import_file(viewer, flight_at("20270310T090000Z").encode())
    task = anchored(api, api.ok("GET", "events")["items"][0]["id"])
    job = import_file(viewer, flight_at("20270320T090000Z").encode())
    api.ok("POST", f"imports/{job.id}/undo")
    run_worker()
    assert date_of(api, task) == "2027-03-08T09:00:00Z"


def test_a_phone_moves_a_whole_series(api, dav):
    def mondays(start):
        return ics("weekly", f"DTSTART:{start}", "DURATION:PT1H", "RRULE:FREQ=WEEKLY")

    dav.make_calendar("trips/")
    dav.put("trips/a.ics", mondays("20270301T090000Z"))
    task = anchored(api, api.ok("GET", "events")["items"][0]["id"], 0, recurrenceId=THIRD)
    dav.put("trips/a.ics", mondays("20270302T140000Z"))
    assert date_of(api, task) == "2027-03-16T14:00:00Z"


def test_a_deleted_occurrence_leads_again_once_it_is_restored(api):
    series = event(api, **MONDAYS)
    task = anchored(api, series, 0, recurrenceId=THIRD)
    api.ok("DELETE", f"events/{series}/instances/{THIRD}")
    move(api, series, "2027-03-01T12:00:00Z")
    assert date_of(api, task) == THIRD
    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    assert date_of(api, task) == "2027-03-15T12:00:00Z"


def test_a_new_anchor_ends_someday_and_a_moving_event_does_not(api):
    flight = event(api)
    made = api.ok("POST", "tasks", {"title": "Pack", "isSomeday": True, "anchor": anchor(flight)})
    task = f"tasks/{made['id']}"
    move(api, flight, "2027-03-20T09:00:00Z")
    assert api.ok("GET", task)["isSomeday"]
    assert api.ok("PATCH", task, {"anchor": anchor(flight)})["isSomeday"]

    assert not api.ok("PATCH", task, {"anchor": anchor(flight, -DAY)})["isSomeday"]
