"""Whether an event takes up its time: `isBusy`, TRANSP and a calendar's `blocksTime`."""

from datetime import date

import pytest

from calendar_app.ical.read_event import read_event
from calendar_app.ical.write_event import write_event
from calendar_app.repositories import events
from calendar_app.user_calendar import Calendar
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.moments import Window
from nexus_site.reads.agenda import entries_in
from tests.support.users import signed_in

TIMED = {"title": "Call", "startUtc": "2027-03-22T08:00:00Z", "endUtc": "2027-03-22T09:00:00Z"}
ALL_DAY = {"title": "Off", "startUtc": "2027-03-22", "endUtc": "2027-03-23"}


def busy_days(viewer):
    viewer.refresh()
    entries = entries_in(viewer, Window(date(2027, 3, 22), 7, viewer.zone), only_bookings=True)
    return [entry.start.day for entry in entries if entry.is_busy]


@pytest.mark.parametrize(
    ("body", "is_busy", "keywords"),
    [
        (TIMED, True, []),
        (TIMED | {"isBusy": False}, False, ["TRANSPARENT"]),
        (ALL_DAY, False, []),
        (ALL_DAY | {"isBusy": True}, True, ["OPAQUE"]),
        (ALL_DAY | {"isBusy": False}, False, ["TRANSPARENT"]),
    ],
)
def test_busy_goes_out_as_transp_and_comes_back(viewer, api, body, is_busy, keywords):
    sent = api.ok("POST", "events", body)
    assert (sent["isBusy"], bool(busy_days(viewer))) == (is_busy, is_busy)
    event = events.get(viewer, sent["id"])
    for _ in range(2):
        written = write_event(event, ZonesInUse())
        assert [line.value for line in written.every("TRANSP")] == keywords
        event = read_event(written, FileZones(), event.calendar_id, event.uid).event
        assert event.is_busy == is_busy


@pytest.mark.parametrize("change", [{"isBusy": False}, {"isTransparent": True}])
def test_an_event_that_is_sent_back_whole_takes_the_field_that_changed(api, change):
    event = api.ok("POST", "events", TIMED)
    assert api.ok("PATCH", f"events/{event['id']}", event | change)["isBusy"] is False


def test_one_day_of_a_busy_series_can_be_free(viewer, api):
    event = api.ok("POST", "events", ALL_DAY | {"rrule": "FREQ=DAILY;COUNT=3"})
    api.ok("PATCH", f"events/{event['id']}/instances/2027-03-24", {"title": "Still off"})
    api.ok("PATCH", f"events/{event['id']}", {"isBusy": True})
    api.ok("PATCH", f"events/{event['id']}/instances/2027-03-23", {"isBusy": False})
    assert busy_days(viewer) == [22, 24]


def test_the_form_makes_a_free_day_busy_and_free_again(viewer, api):
    event = api.ok("POST", "events", ALL_DAY | {"isBusy": False})
    client, url = signed_in(viewer), f"/events/{event['id']}/edit/"
    for switch, days in (({"is_busy_all_day": "on"}, [22]), ({}, [])):
        form = client.get(url).context["form"]
        names = "title", "start_date", "end_date", "zone", "calendar_id", "status", "is_transparent"
        posted = {name: str(form[name].value()) for name in names}
        client.post(url, posted | switch | {"is_all_day": "on", "version": form.version})
        assert busy_days(viewer) == days


def test_blocking_time_is_apart_from_being_shown(viewer, api):
    path = f"calendars/{api.ok('POST', 'events', TIMED)['calendarId']}"
    api.ok("PATCH", path, {"isVisible": False})
    assert busy_days(viewer) == [22]
    api.ok("PATCH", path, {"isVisible": True, "blocksTime": False})
    assert busy_days(viewer) == []


def test_a_calendar_that_format_1_had_hidden_still_takes_no_time():
    assert not Calendar.from_json({"name": "A colleague", "isVisible": False}).blocks_time


def test_a_busy_day_leaves_today_with_no_free_time(viewer, api):
    api.ok("POST", "events", ALL_DAY | {"isBusy": True})
    api.ok("POST", "events", TIMED)
    page = signed_in(viewer).get("/today/2027-03-22/")
    assert page.context["summary"].free_minutes == 0
    assert "Overlaps" not in page.text
