import pytest

from nexus_site.features.undo.actions import undo
from tests.support.users import signed_in

NINE = "2027-03-22T09:00:00Z"


def listed(api):
    return [(n["nagCount"], n["isSeen"]) for n in api.ok("GET", "notifications")["items"]]


def test_a_nag_raises_the_same_notification_again(api, viewer, remind, fired_by):
    path = remind(nagMinutes=5)
    fired_by(NINE)
    api.ok("POST", "notifications/seen")
    api.ok("PATCH", path, {"title": "Ring"})
    fired_by("2027-03-22T09:04:59Z")
    assert listed(api) == [(0, True)]

    fired_by("2027-03-22T09:05:00Z")
    fired_by("2027-03-22T09:10:00Z")
    assert listed(api) == [(2, False)]
    assert len(signed_in(viewer).get("/poll/").json()["alerts"]) == 1


def test_missed_nags_add_up_to_one(api, remind, fired_by):
    remind(nagMinutes=1)
    for instant in ("22T12:00:30", "25T12:00:30", "25T12:00:59"):
        fired_by(f"2027-03-{instant}Z")

    assert listed(api) == [(1, False)]


@pytest.mark.parametrize("answer", ["dismiss", "complete", "snooze"])
def test_an_answer_stops_the_nags_until_the_next_time(api, remind, fired_by, answer):
    path, tomorrow = remind(nagMinutes=5, rrule="FREQ=DAILY"), "2027-03-23T09:00:00Z"
    fired_by(NINE)
    api.ok("POST", f"{path}/{answer}", {"until": tomorrow})

    for instant in ("2027-03-22T10:00:00Z", tomorrow, "2027-03-23T09:05:00Z"):
        fired_by(instant)
    assert listed(api) == [(1, False), (0, True)]


@pytest.mark.parametrize("minutes", [0, -5, 1441, "often"])
def test_a_nag_is_between_a_minute_and_a_day(api, minutes):
    fields = {"title": "Call", "triggerUtc": NINE, "nagMinutes": minutes}

    assert api.send("POST", "reminders", fields).status_code == 400


@pytest.mark.parametrize(
    ("kind", "status"),
    [("task", "COMPLETED"), ("task", "ARCHIVED"), ("task", None), ("note", None), ("event", None)],
)
def test_nags_stop_while_their_item_is_closed_or_deleted(
    api, viewer, remind, fired_by, kind, status
):
    item = api.ok("POST", f"{kind}s", {"title": "Draft", "startUtc": NINE})["id"]
    remind(nagMinutes=5, about={"type": kind.upper(), "id": item})
    fired_by(NINE)
    fired_by("2027-03-22T09:05:00Z")
    if status:
        api.ok("PATCH", f"tasks/{item}/status", {"status": status})
    else:
        api.ok("DELETE", f"{kind}s/{item}")
    viewer.refresh()
    ending = viewer.revision.number

    fired_by("2027-03-22T09:10:00Z")
    assert listed(api) == [(1, False)]

    viewer.refresh()
    undo(viewer, ending)
    fired_by("2027-03-22T09:15:00Z")
    assert listed(api) == [(2, False)]
