from datetime import date

import pytest

from calendar_app.actions.events import create_event, edit_event
from calendar_app.repositories import events
from tests.calendar_app.pages.support import (
    PANEL,
    SECOND,
    labels,
    only_event,
    opened,
    submit,
    times,
    triggered,
)
from tests.calendar_app.support import entries, shown, weekly
from tests.support.ical import import_file, vcalendar, vevent


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", ("2027-03-24T11:00:00Z", "2027-03-24T12:00:00Z")),
        ("?start=2027-03-25T22:30:00.000Z", ("2027-03-25T22:30:00Z", "2027-03-25T23:30:00Z")),
        ("?start=2027-03-28T00:30:00Z", ("2027-03-28T00:30:00Z", "2027-03-28T01:30:00Z")),
        ("?start=2027-03-25", ("2027-03-25", "2027-03-26")),
        ("?start=2027-03-25&end=2027-03-28", ("2027-03-25", "2027-03-28")),
        ("?start=2027-03-25&end=2027-03-25T09:00Z", ("2027-03-25", "2027-03-26")),
        (
            "?start=2027-03-25T08:00Z&end=2027-03-25T10:15Z",
            ("2027-03-25T08:00:00Z", "2027-03-25T10:15:00Z"),
        ),
    ],
)
def test_a_new_event_fills_its_slot_or_has_the_default_length(viewer, client, query, expected):
    submit(client, f"/events/new/{query}", title="Tea")
    assert times(only_event(viewer)) == expected


def test_a_new_series_opens_at_its_first_occurrence(client):
    rule = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
    answer = submit(client, "/events/new/?start=2027-03-27T09:00", rrule=rule, zone="Asia/Tokyo")
    panel = client.get(triggered(answer, "nexus:saved")["panel"], headers=PANEL)
    assert "Sat 27 Mar, 01:00–02:00" in panel.text
    assert "09:00–10:00 in Asia/Tokyo" in panel.text
    assert "Every weekday" in panel.text


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"end_time": "08:00"}, "end_date"),
        ({"start_time": ""}, "start_time"),
        ({"start_time": "25:00"}, "start_time"),
        ({"is_all_day": "on", "end_date": "9999-12-31"}, "end_date"),
        ({"start_date": "0001-01-01"}, "start_date"),
        ({"zone": "Mars/Olympus"}, "zone"),
        ({"rrule": "FREQ=NEVER"}, "rrule"),
        ({"rrule": "FREQ=DAILY;UNTIL=20200101"}, "rrule"),
        ({"zone": "", "end_zone": "Asia/Tokyo"}, "end_zone"),
        ({"end_zone": "Asia/Tokyo"}, "end_date"),
        ({"status": "MAYBE"}, "status"),
        ({"reminder_minutes": ["soon"]}, "reminder_minutes"),
        ({"title": "x" * 501}, "title"),
        ({"tags": "x" * 61}, "tags"),
    ],
)
def test_bad_input_gets_a_message_beside_its_field(viewer, client, typed, field):
    answer = submit(client, "/events/new/", **typed)
    assert answer.status_code == 422
    assert list(answer.context["form"].errors) == [field]
    assert not list(events.every(viewer))


def test_an_occurrence_has_a_permanent_address_beside_its_week(viewer, client):
    weekly(viewer, description="**Mat** <script>x</script>")
    page = client.get(entries(viewer)[1].url)
    assert "Mon 29 Mar, 09:00–10:00" in page.text
    assert "Week 13" in page.text
    assert "<strong>Mat</strong>" in page.text
    assert "<script>x" not in page.text


@pytest.mark.parametrize("occurrence", ["2027-03-23T08:00:00Z", "soon", "", "0001-01-01"])
def test_an_occurrence_that_does_not_exist_is_not_found_and_deletes_nothing(
    viewer, client, occurrence
):
    url = f"/events/{weekly(viewer).id}/"
    assert client.get(f"{url}?occurrence={occurrence}").status_code == 404
    assert client.post(f"{url}delete/?occurrence={occurrence}").status_code == 404
    assert only_event(viewer).version == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["RRULE:FREQ=MONTHLY;BYDAY=MO,TU;BYSETPOS=-1;COUNT=9", "DURATION:PT1H"],
        ["DTSTART:20270322T190030", "DTEND:20270322T200030"],
        ["DTSTART:20271031T013000Z", "DTEND:20271031T014500Z"],
        ["DTSTART;VALUE=DATE:20270322", "DTEND;VALUE=DATE:20270325"],
        ["DTEND;TZID=America/New_York:20270322T220000"],
    ],
)
def test_an_edit_changes_only_what_the_user_changed(viewer, client, lines):
    import_file(viewer, vcalendar(vevent(*lines)))
    before = only_event(viewer)
    submit(client, f"/events/{before.id}/edit/", title="Renamed")
    differing = set(only_event(viewer).fields_differing_from(before))
    assert differing - {"updated_at"} == {"title", "sequence", "version"}


def test_a_flight_keeps_its_other_zone_when_its_end_moves(viewer, client):
    import_file(viewer, vcalendar(vevent("DTEND;TZID=America/New_York:20270322T220000")))
    submit(client, f"/events/{only_event(viewer).id}/edit/", end_time="23:00")
    assert times(only_event(viewer)) == ("2027-03-22T18:00:00Z", "2027-03-23T03:00:00Z")


def test_an_event_becomes_all_day_and_timed_again(viewer, client):
    url = f"/events/{weekly(viewer, rrule=None).id}/edit/"
    submit(client, url, is_all_day="on", end_date=date(2027, 3, 23))
    assert times(only_event(viewer)) == ("2027-03-22", "2027-03-24")
    submit(client, url, is_all_day=[])
    assert times(only_event(viewer)) == ("2027-03-22T08:00:00Z", "2027-03-23T09:00:00Z")


def test_an_edit_reaches_one_occurrence_or_all(viewer, client):
    url = f"/events/{weekly(viewer).id}/edit/"
    submit(client, url + SECOND, start_time="07:00")
    submit(client, url, title="Pilates")
    viewer.refresh()
    assert shown(viewer) == ["03-22 09:00 Pilates", "03-29 07:00 Pilates", "04-05 09:00 Pilates"]


@pytest.mark.parametrize(("query", "left_in_first_week"), [(SECOND, 1), ("", 0)])
def test_a_delete_reaches_one_occurrence_or_all_and_can_be_undone(
    viewer, client, query, left_in_first_week
):
    answer = client.post(f"/events/{weekly(viewer).id}/delete/{query}", headers=PANEL)
    assert len(labels(client.get("/"))) == left_in_first_week
    assert not labels(client.get("/calendar/week/2027-03-29/"))
    client.post(triggered(answer, "nexus:toast")["undo"], headers=PANEL)
    assert labels(client.get("/calendar/week/2027-03-29/")) == ["Yoga, 09:00–10:00"]


def test_a_stale_edit_shows_both_versions_and_then_keeps_both_changes(viewer, client):
    event = create_event(viewer, title="Tea", start_utc="2027-03-25T15:00:00Z")
    url = f"/events/{event.id}/edit/"
    mine = opened(client, url) | {"title": "Coffee"}
    edit_event(viewer, event.id, None, title="Cocoa", start_utc="2027-03-26T15:00:00Z")

    answer = client.post(url, mine, headers=PANEL)
    assert answer.status_code == 422
    assert "Coffee" in answer.text
    assert "Cocoa" in answer.text
    assert only_event(viewer).title == "Cocoa"

    form = answer.context["form"]
    again = dict(form.data.lists()) | {"version": form.version, "opened": form.opened}
    client.post(url, again, headers=PANEL)
    assert only_event(viewer).title == "Coffee"
    assert times(only_event(viewer))[0] == "2027-03-26T15:00:00Z"
