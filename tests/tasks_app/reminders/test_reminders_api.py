import pytest

from nexus_site.accounts.registration import add_sample_week


def starts(api, query):
    days = api.ok("GET", f"agenda?{query}")["agenda"]
    return [item["startUtc"] for day in days for item in day["items"] if item["type"] == "REMINDER"]


@pytest.mark.parametrize(
    ("fields", "at_fault"),
    [
        ({"title": " "}, "title"),
        ({"triggerUtc": None}, "triggerUtc"),
        ({"triggerUtc": "soon"}, "triggerUtc"),
        ({"triggerUtc": "2027-03-22"}, "triggerUtc"),
        ({"triggerUtc": "9999-12-31T23:00:00Z"}, "triggerUtc"),
        ({"triggerUtc": "1000-01-01T00:00:00"}, "triggerUtc"),
        ({"triggerUtc": "9000-12-31T23:59:59"}, "triggerUtc"),
        ({"tzid": "Mars/Olympus"}, "tzid"),
        ({"rrule": "FREQ=OFTEN"}, "rrule"),
        ({"rrule": "FREQ=SECONDLY"}, "rrule"),
        ({"rrule": "FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30"}, "rrule"),
        ({"status": "SNOOZED"}, "status"),
    ],
)
def test_bad_input_names_its_field(api, remind, fields, at_fault):
    good = {"title": "Call", "triggerUtc": "2027-03-22T09:00:00Z"}
    for response in (
        api.send("POST", "reminders", good | fields),
        api.send("PATCH", remind(), fields),
    ):
        assert (response.status_code, response.json()["field"]) == (400, at_fault)


def test_the_first_and_last_years_work(api, remind, fired_by):
    remind("1000-01-01T00:00:00Z", rrule="FREQ=DAILY", tzid="UTC")
    last = remind("9000-12-31T23:59:59Z")

    assert fired_by("2027-03-22T09:00:00Z") == ["2027-03-22T00:00:00Z"]
    assert api.ok("POST", f"{last}/complete")["status"] == "COMPLETED"


@pytest.mark.parametrize("data", [{}, {"until": "later"}, {"until": "2027-03-22T07:00:00Z"}])
def test_a_snooze_needs_a_time_to_come(api, remind, data):
    response = api.send("POST", f"{remind()}/snooze", data)

    assert (response.status_code, response.json()["field"]) == (400, "until")


@pytest.mark.parametrize("action", ["snooze", "complete", "dismiss"])
def test_a_stale_version_is_a_conflict(api, remind, action):
    data = {"until": "2027-03-23T09:00:00Z"}

    assert api.send("POST", f"{remind()}/{action}", data, If_Match='"7"').status_code == 409


def test_sending_back_what_was_read_changes_nothing(api, remind):
    path = remind(rrule="FREQ=DAILY;COUNT=5")
    api.ok("POST", f"{path}/dismiss")
    snoozed = api.ok("POST", f"{path}/snooze", {"until": "2027-03-25"})

    assert api.ok("PATCH", path, snoozed) == snoozed


def test_the_agenda_shows_an_old_series_and_nothing_finished(api, remind):
    remind("2019-01-07T08:00:00Z", rrule="FREQ=WEEKLY")
    api.ok("POST", f"{remind()}/complete")

    assert starts(api, "from=2027-03-22&days=8") == ["2027-03-22T08:00:00Z", "2027-03-29T07:00:00Z"]


def test_the_agenda_finds_a_series_snoozed_past_its_end(api, remind):
    api.ok("POST", f"{remind(rrule='FREQ=DAILY;COUNT=2')}/snooze", {"until": "2029-01-10"})

    assert starts(api, "from=2029-01-10&days=1") == ["2029-01-09T23:00:00Z"]


def test_the_sample_week_has_three_reminders_and_none_is_late(api, viewer, fired_by):
    add_sample_week(viewer)

    assert len(starts(api, "from=2027-03-22&days=7")) == 3
    assert fired_by("2027-03-22T08:10:00Z") == []
