import pytest

from tests.support.app import on_both_back_ends
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.users import signed_in

TEN, RINGS = "2027-03-22T10:00:00Z", "2027-03-22T09:50:00Z"
TUESDAY = "2027-03-23T10:00:00Z"


@pytest.fixture
def event(api):
    def create(start=TEN, minutes=(10,), **fields):
        fields = {"title": "Crit", "startUtc": start, "reminderMinutes": minutes} | fields
        return f"events/{api.ok('POST', 'events', fields)['id']}"

    return create


def newest(api):
    return api.ok("GET", "notifications")["items"][0]


def toasts(viewer):
    return [alert["html"] for alert in signed_in(viewer).get("/poll/").json()["alerts"]]


def mute(api, path, is_muted=True):
    api.ok("PATCH", f"calendars/{api.ok('GET', path)['calendarId']}", {"alarmsMuted": is_muted})


@on_both_back_ends
def test_each_alarm_rings_once_in_one_toast(api, viewer, event, fired_by):
    path = event(minutes=(10, 0), title="<b>Crit</b>", location="https://meet.google.com/a-b-c")

    assert fired_by("2027-03-22T09:49:59Z") == []
    assert fired_by(RINGS) == [RINGS]
    assert fired_by(TEN) == [RINGS, TEN]
    [toast] = toasts(viewer)
    assert ("&lt;b&gt;Crit" in toast, "Join" in toast) == (True, True)
    assert newest(api)["body"] == "Mon 22 Mar, 11:00 · https://meet.google.com/a-b-c"
    assert (newest(api)["url"], api.ok("GET", path)["version"]) == (f"/{path}/", 1)


def test_a_series_rings_for_each_occurrence_as_it_now_stands(api, event, fired_by):
    path = event(rrule="FREQ=DAILY")
    moved = {"startUtc": "2027-03-23T12:00:00Z", "reminderMinutes": [30]}
    api.ok("PATCH", f"{path}/instances/{TUESDAY}", moved)
    api.ok("DELETE", f"{path}/instances/2027-03-24T10:00:00Z")
    api.ok("PATCH", f"{path}/instances/2027-03-25T10:00:00Z", {"status": "CANCELLED"})

    for instant in ("22T09:50", "23T09:50", "23T11:30", "24T09:50", "25T09:50", "26T09:50"):
        rung = fired_by(f"2027-03-{instant}:00Z")
    assert rung == [RINGS, "2027-03-23T11:30:00Z", "2027-03-26T09:50:00Z"]


def test_an_override_of_this_and_future_moves_the_later_alarms(viewer, fired_by):
    def alarm(minutes):
        return "BEGIN:VALARM", f"TRIGGER:-PT{minutes}M", "END:VALARM"

    master = vevent("DTSTART:20270322T100000Z", "RRULE:FREQ=DAILY", *alarm(10))
    onward = vevent(
        "RECURRENCE-ID;RANGE=THISANDFUTURE:20270323T100000Z", "DTSTART:20270323T150000Z", *alarm(5)
    )
    import_file(viewer, vcalendar(master, onward))

    for instant in ("22T09:50", "23T09:50", "23T14:55", "24T09:50", "24T14:55"):
        rung = fired_by(f"2027-03-{instant}:00Z")
    assert rung == [RINGS, "2027-03-23T14:55:00Z", "2027-03-24T14:55:00Z"]


def test_an_all_day_alarm_keeps_its_clock_time_when_the_clocks_change(event, fired_by):
    event("2027-03-28", minutes=(-540,))

    assert fired_by("2027-03-28T07:00:00Z") == ["2027-03-28T07:00:00Z"]


def test_a_floating_alarm_follows_the_user_and_rings_once(api, event, fired_by):
    event("2027-03-22T11:00:00", rrule="FREQ=DAILY")
    assert fired_by(RINGS) == [RINGS]
    api.ok("PATCH", "preferences", {"defaultTzid": "America/New_York"})

    for instant in ("22T09:51", "22T14:50", "23T09:50", "23T14:50"):
        rung = fired_by(f"2027-03-{instant}:00Z")
    assert rung == [RINGS, "2027-03-23T14:50:00Z"]


def test_an_alarm_that_is_past_when_its_event_arrives_never_rings(viewer, event, fired_by):
    event("2027-03-22T08:05:00Z")
    lines = "DTSTART:20200101T070000Z", "RRULE:FREQ=DAILY", "BEGIN:VALARM", "TRIGGER:PT0S"
    import_file(viewer, vcalendar(vevent(*lines, "END:VALARM")))

    assert fired_by("2027-03-23T06:59:00Z") == []
    assert fired_by("2027-03-23T07:00:00Z") == ["2027-03-23T07:00:00Z"]


def test_a_series_missed_for_a_year_rings_once_late_and_carries_on(api, event, fired_by):
    path = event(rrule="FREQ=DAILY", minutes=(10, 60))
    api.ok("PATCH", f"{path}/instances/{TUESDAY}", {"title": "Long crit"})

    assert fired_by("2028-03-22T12:00:00Z") == ["2028-03-22T09:50:00Z"]
    assert newest(api)["isLate"]
    assert fired_by("2028-03-23T09:00:00Z")[1:] == ["2028-03-23T09:00:00Z"]


def test_unmuting_a_calendar_lets_its_stored_events_ring(api, event, fired_by):
    path = event(rrule="FREQ=DAILY")
    mute(api, path)
    assert fired_by(RINGS) == []

    mute(api, path, is_muted=False)
    assert fired_by(TEN) == []
    assert fired_by("2027-03-23T09:50:00Z") == ["2027-03-23T09:50:00Z"]


CHANGES = {
    "moved": lambda api, path: api.ok("PATCH", path, {"startUtc": "2027-04-01T10:00:00Z"}),
    "cancelled": lambda api, path: api.ok("PATCH", path, {"status": "CANCELLED"}),
    "deleted": lambda api, path: api.ok("DELETE", path),
    "muted": mute,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_ends_the_alarm_its_toast_and_its_snooze(api, viewer, event, fired_by, change):
    snoozed = event("2027-03-22T09:00:00Z")
    fired_by("2027-03-22T08:50:00Z")
    api.ok("POST", f"notifications/{newest(api)['id']}/snooze", {"until": TEN})
    showing, waiting = event("2027-03-22T09:30:00Z"), event()
    before = fired_by("2027-03-22T09:20:00Z")
    assert len(toasts(viewer)) == 1

    for path in (snoozed, showing, waiting):
        CHANGES[change](api, path)
    assert (toasts(viewer), fired_by(TEN)) == ([], before)


@pytest.mark.parametrize("rrule", [None, "FREQ=DAILY"])
def test_a_snoozed_alarm_comes_back_at_its_last_snooze(api, viewer, event, fired_by, rrule):
    path = event(rrule=rrule)
    fired_by(RINGS)
    address = f"/alerts/{newest(api)['id']}/snooze"
    for choice in ("10-minutes", "hour"):
        signed_in(viewer).post(f"{address}/{choice}/")
    api.ok("PATCH", path, {"title": "Review"})

    assert (toasts(viewer), fired_by(TEN)) == ([], [RINGS])
    assert fired_by("2027-03-22T10:50:00Z") == [RINGS, "2027-03-22T10:50:00Z"]
    assert "Review" in toasts(viewer)[0]


def test_dismissing_an_alarm_ends_its_snooze(api, event, fired_by):
    event()
    fired_by(RINGS)
    api.ok("POST", f"notifications/{newest(api)['id']}/snooze", {"until": TEN})
    api.ok("POST", f"notifications/{newest(api)['id']}/done")

    assert fired_by(TEN) == [RINGS]


@pytest.mark.parametrize("rrule", [None, "FREQ=DAILY"])
@pytest.mark.parametrize("start", ["1000-01-05", "9000-12-20T10:00:00Z"])
def test_alarms_at_the_ends_of_time_do_not_stop_a_save(api, event, start, rrule):
    path = event(start, minutes=(-527040, 527040), rrule=rrule)

    assert api.ok("GET", path)["reminderMinutes"] == [-527040, 527040]


def test_the_toast_names_a_place_that_is_no_meeting_link(viewer, event, fired_by):
    event(location="Room 2")
    fired_by("2027-03-22T09:50:01Z")
    (toast,) = toasts(viewer)
    assert "Room 2" in toast
    assert "Join" not in toast
