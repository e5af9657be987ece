from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine
from django.test import Client

from nexus_site.accounts.preferences import change_preferences
from tests.calendar_app.booking.support import (
    MONDAY,
    at,
    book,
    hours,
    iso,
    new_event,
    new_page,
    post,
    starts,
    team_page,
)
from tests.support.app import Api
from tests.support.sharing import give_role
from tests.support.users import new_viewer


def offered(query, user="owner"):
    response = Client().get(f"/api/v1/booking/{user}/intro/slots?{query}")
    assert response.status_code == 200, response.content
    return response.json()


def test_a_minimal_page_offers_the_working_hours_and_nothing_else_is_given_away(api):
    page = api.ok("POST", "booking-pages", {"slug": "intro", "title": "Intro", "minutes": 60})
    new_event(api, iso(10, 30), iso(15))

    assert page["protectsDeadlines"] is True
    expected = [{"startUtc": iso(hour), "endUtc": iso(hour + 1)} for hour in (9, 15, 16)]
    assert offered(f"from={MONDAY}&days=1") == {"items": expected}
    assert starts(day=5) == []


def test_what_takes_no_time_closes_no_slot(api):
    new_page(api)
    new_event(api, iso(9), iso(10), isTransparent=True)
    new_event(api, iso(10), iso(11), status="CANCELLED")
    new_event(api, str(MONDAY), str(MONDAY + timedelta(days=1)))
    new_event(api, iso(12, day=-7), iso(13, day=-7), rrule="FREQ=WEEKLY")

    assert starts() == hours(9, 10, 11, 13, 14, 15, 16)


def test_calendars_count_whether_or_not_they_are_shown(api):
    page = new_page(api)
    hidden = api.ok("POST", "calendars", {"name": "Hidden", "isVisible": False})["id"]
    lax = api.ok("POST", "calendars", {"name": "Lax", "blocksTime": False, "isVisible": False})[
        "id"
    ]
    new_event(api, iso(9), iso(12), calendarId=hidden)
    new_event(api, iso(13), iso(17), calendarId=lax)
    assert starts() == hours(12, 13, 14, 15, 16)

    api.ok("PATCH", f"booking-pages/{page['id']}", {"busyCalendarIds": [lax]})
    book(at(9))

    assert starts() == hours(10, 11, 12)


def test_buffers_keep_a_booking_apart_from_events_and_from_other_pages_bookings(api):
    new_page(api, bufferBeforeMinutes=15, bufferAfterMinutes=30, stepMinutes=30)
    new_page(api, "plain", stepMinutes=30)
    new_event(api, iso(11), iso(12))
    assert starts()[:4] == ["09:00", "09:30", "12:30", "13:00"]

    book(at(14))

    assert starts("plain") == ["09:00", "09:30", "10:00", "12:00", "12:30", "15:30", "16:00"]


def test_notice_and_horizon_bound_the_slots(api):
    new_page(api, noticeMinutes=150, horizonDays=1)

    with time_machine.travel(at(9), tick=False):
        assert starts() == hours(12, 13, 14, 15, 16)
        assert len(starts(day=1)) == 8
        assert starts(day=2) == starts(day=-3) == []
        assert [post(it).status_code for it in (iso(11), iso(9, day=2), iso(12, 1))] == [409] * 3


def test_a_day_closes_at_its_cap_and_only_this_pages_bookings_count(api):
    new_page(api, dailyCap=2)
    new_page(api, "other")
    book(at(9)), book(at(10), "other")
    assert starts() == hours(11, 12, 13, 14, 15, 16)

    book(at(16))

    assert starts() == []
    assert len(starts(day=1)) == 8


@pytest.mark.parametrize(
    ("zone", "day", "first", "count"),
    [
        ("Europe/Berlin", "2031-03-29", "2031-03-28T23:00:00Z", 5),
        ("Europe/Berlin", "2031-03-30", "2031-03-29T23:00:00Z", 4),
        ("Europe/Berlin", "2031-03-31", "2031-03-30T22:00:00Z", 5),
        ("Europe/Berlin", "2031-10-26", "2031-10-25T22:00:00Z", 6),
        ("America/Santiago", "2031-09-07", "2031-09-07T04:00:00Z", 4),
        ("Australia/Lord_Howe", "2031-10-05", "2031-10-04T13:30:00Z", 4),
        ("Asia/Kathmandu", "2031-03-30", "2031-03-29T18:15:00Z", 5),
    ],
)
def test_hours_follow_the_hosts_clock_when_it_changes(table, zone, day, first, count):
    with time_machine.travel(datetime.fromisoformat(day).replace(tzinfo=UTC) - timedelta(days=9)):
        nights = [{"weekday": each, "fromMinute": 0, "untilMinute": 300} for each in range(7)]
        new_page(Api(new_viewer("ada", zone)), hours=nights)
        slots = offered(f"from={day}&days=1", "ada")["items"]

        assert (slots[0]["startUtc"], len(slots)) == (first, count)
        assert [it["startUtc"] for it in slots[1:]] == [it["endUtc"] for it in slots[:-1]]
        assert post(slots[-1]["startUtc"], user="ada").status_code == 201


def test_days_can_be_asked_for_in_the_guests_zone(api):
    with time_machine.travel(date(2031, 3, 20)):
        new_page(api)
        slots = offered("from=2031-04-01&days=1&tz=Pacific/Auckland")["items"]

    # Auckland's Tuesday runs from 13:00 on Berlin's Monday.
    assert [it["startUtc"][8:13] for it in slots] == [
        *(f"31T{hour}" for hour in (11, 12, 13, 14)),
        *(f"01T{hour:02}" for hour in (7, 8, 9, 10)),
    ]


def test_all_hosts_must_have_agreed_and_be_free(home, api):
    page, editor = team_page(home, api, "ALL"), Api(home.editor)
    change_preferences(home.editor, default_tzid="Europe/London")
    new_event(api, iso(11), iso(12))
    new_event(editor, iso(13), iso(16))
    assert starts("team") == []

    editor.ok("PUT", f"booking-pages/{page['id']}/agreement")
    assert starts("team") == hours(10, 12, 16)
    made = book(at(10), "team")
    new_page(editor, "own")

    assert made.host_ids == (home.owner.user_id, home.editor.user_id)
    assert starts("own", user="editor") == hours(11, 12, 16, 17)
    assert [it["id"] for it in editor.ok("GET", "bookings")["items"]] == [made.id]
    editor.ok("DELETE", f"booking-pages/{page['id']}/agreement")
    assert starts("team") == []


def test_any_one_host_will_do_and_they_take_turns(home, api):
    page, editor = team_page(home, api, "ANY"), Api(home.editor)
    new_event(api, iso(12), iso(17))
    new_event(editor, iso(13), iso(17))
    assert starts("team") == hours(9, 10, 11)

    editor.ok("PUT", f"booking-pages/{page['id']}/agreement")
    assert starts("team") == hours(9, 10, 11, 12)
    taken_by = [book(at(hour), "team").host_ids for hour in (9, 10, 9, 12)]

    owner, other = (home.owner.user_id,), (home.editor.user_id,)
    assert taken_by == [owner, other, other, other]
    assert starts("team") == hours(10, 11)


def test_an_agreement_ends_with_the_membership(home, api):
    page = team_page(home, api, "ALL")
    Api(home.editor).ok("PUT", f"booking-pages/{page['id']}/agreement")
    role = home.editor.role_in(home.id)

    give_role(home.owner, home.id, home.editor, None)
    assert starts("team") == []
    give_role(home.owner, home.id, home.editor, role)
    assert starts("team") == []
