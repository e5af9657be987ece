import pytest

from tests.calendar_app.support import weekly
from tests.support.app import on_both_back_ends, run_worker


def occurrences(api, query=""):
    items = api.ok("GET", f"occurrences?from=2027-03-22&days=21{query}")["items"]
    return [(item["title"], item["startUtc"]) for item in items]


@on_both_back_ends
def test_the_life_of_a_series(api):
    calendar = api.ok("POST", "calendars", {"name": "Sport", "color": "green"})
    body = {
        "calendarId": calendar["id"],
        "title": "Yoga",
        "startUtc": "2027-03-22T09:00:00",
        "startTzid": "Europe/Berlin",
        "rrule": "FREQ=WEEKLY;COUNT=3",
        "tags": ["health"],
        "reminderMinutes": [10, 5],
    }
    created = api.send("POST", "events", body, Idempotency_Key="once")
    event = created.json()
    assert (created.status_code, created["ETag"], event["type"]) == (201, '"1"', "EVENT")
    assert api.ok("POST", "events", body, Idempotency_Key="once") == event
    assert (event["endUtc"], event["reminderMinutes"]) == ("2027-03-22T09:00:00Z", [5, 10])

    path = f"events/{event['id']}"
    moved = {"title": "Outdoors", "startUtc": "2027-03-30T16:00:00Z"}
    changed = api.send("PATCH", f"{path}/instances/2027-03-29T07:00:00Z", moved, If_Match='"1"')
    api.ok("DELETE", f"{path}/instances/20270405T070000Z", If_Match=changed["ETag"])
    assert occurrences(api) == [("Yoga", event["startUtc"]), ("Outdoors", moved["startUtc"])]

    stale = api.send("PATCH", path, {"title": "Gym"}, If_Match='"1"')
    assert (stale.status_code, stale.json()["currentVersion"]) == (409, 3)
    api.ok("PATCH", path, api.ok("GET", path) | {"location": "Hall"}, If_Match='"3"')
    series = api.ok("GET", f"{path}/series")
    assert [(each["title"], each["location"]) for each in series["overrides"]] == [
        ("Outdoors", "Hall")
    ]
    assert api.ok("GET", "events?tag=health")["items"] == [series["master"]]

    api.ok("DELETE", f"calendars/{calendar['id']}")
    assert (api.send("GET", path).status_code, api.ok("GET", "events")["items"]) == (404, [])
    run_worker()
    assert occurrences(api) == []


def test_occurrences_are_of_one_calendar_uncancelled_and_in_the_zone_asked_for(api):
    personal = api.ok("GET", "calendars")["items"][0]["id"]
    other = api.ok("POST", "calendars", {"name": "Other"})["id"]
    for fields in ({"title": "Run"}, {"status": "CANCELLED"}, {"calendarId": other}):
        api.ok("POST", "events", {"startUtc": "2027-03-23T09:00:00"} | fields)
    query = f"&tz=Asia/Tokyo&calendarId={personal}"
    assert occurrences(api, query) == [("Run", "2027-03-23T00:00:00Z")]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"startUtc": None}, "startUtc"),
        ({"rrule": "FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30"}, "rrule"),
        ({"calendarId": "unknown"}, "calendarId"),
        ({"color": "plaid"}, "color"),
        ({"reminderMinutes": [10**40]}, "reminderMinutes"),
        ({"title": "x" * 501}, "title"),
    ],
)
def test_bad_input_names_its_field(api, fields, field):
    response = api.send("POST", "events", {"startUtc": "2027-03-22T09:00:00Z"} | fields)
    assert (response.status_code, response.json()["field"]) == (400, field)


def test_another_users_events_and_calendars_do_not_exist(api, stranger):
    theirs = weekly(stranger)
    event, calendar = f"events/{theirs.id}", f"calendars/{theirs.calendar_id}"
    for path in (event, f"{event}/instances/2027-03-22T08:00:00Z", calendar):
        for method in ("GET", "PATCH", "DELETE"):
            assert api.send(method, path, {}).status_code == 404
    assert api.send("GET", f"{event}/series").status_code == 404
    body = {"startUtc": "2027-03-22", "calendarId": theirs.calendar_id}
    assert api.send("POST", "events", body).status_code == 400
    assert occurrences(api) == []


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("FREQ=WEEKLY;BYDAY=MO", ["03-24", "04-07"]),
        ("FREQ=WEEKLY;BYDAY=MO,TH;COUNT=4", ["03-24", "03-27", "04-03"]),
    ],
)
def test_a_masters_new_weekday_takes_its_rule_and_exclusions_along(api, viewer, rule, days):
    path = f"events/{weekly(viewer, rrule=rule).id}"
    api.ok("DELETE", f"{path}/instances/2027-03-29T07:00:00Z")
    api.ok("PATCH", path, {"startUtc": "2027-03-24T08:00:00Z"})
    assert [start[5:10] for _, start in occurrences(api)] == days
