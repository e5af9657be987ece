"""A guest's pages, as a browser with no scripts and no account meets them."""

import re
from datetime import UTC, datetime
from html import unescape

import icalendar
import pytest
import time_machine
from django.test import Client

from calendar_app.booking import actions, limits
from calendar_app.booking.guest_clock import GuestClock
from calendar_app.booking.guest_links import find_booking, guest_path
from nexus_site.store import Query
from tests.calendar_app.booking.support import MONDAY, at, book, iso, new_event, new_page, starts
from tests.support.users import signed_in

PAGE = "/book/owner/intro/"
GRACE = {"name": "Grace", "email": "grace@example.org"}


@pytest.fixture
def guest():
    return Client()


def times_in(response):
    return re.findall(r'start=[^"]*">([^<]*)</a>', response.text)


def booked(guest, start, **fields):
    response = guest.post(f"{PAGE}?tz=Asia/Tokyo&start={start}", GRACE | fields)
    assert response.status_code == 303, response.text
    return response["Location"].partition("?")[0]


def test_a_guest_books_moves_and_cancels(api, guest):
    new_page(api, location="https://meet.example.org/a", questions=[{"label": "Why?"}])

    path = booked(guest, iso(9), answer_0="<b>Compilers</b>")

    shown = guest.get(path).text
    assert "You are booked" in shown
    assert "Tokyo time (UTC+9)" in shown
    assert "&lt;b&gt;Compilers" in shown
    assert 'href="https://meet.example.org/a"' in shown
    assert "09:00" not in starts()
    assert "Move your booking?" in guest.get(f"{path}move/?start={iso(14)}").text
    assert "Booking moved" in guest.post(f"{path}move/?start={iso(14)}", follow=True).text
    assert "09:00" in starts()
    assert "14:00" not in starts()
    assert "Booking cancelled" in guest.post(f"{path}cancel/", {"reason": "Ill"}, follow=True).text
    assert api.ok("GET", "events")["items"] == []
    assert "can no longer be moved" in guest.post(f"{path}move/?start={iso(9)}").text
    assert guest.get(f"{path}meeting.ics").status_code == 404


def test_no_get_changes_anything_or_shows_more_than_the_free_times(api, viewer, table, guest):
    new_page(api, location="Secret room")
    new_event(api, iso(10), iso(11))
    path = guest_path(book(at(9)))
    before = list(table.query_all(Query(viewer.partition.key)))

    public = [PAGE, f"{PAGE}?day={MONDAY}", f"{PAGE}?start={iso(12)}", f"{PAGE}?start={iso(10)}"]
    own = [path, f"{path}cancel/", f"{path}move/?start={iso(12)}", f"{path}meeting.ics"]
    for url in public + own:
        response = guest.get(url)
        assert (response.status_code, response["X-Robots-Tag"]) == (200, "noindex, nofollow")
        assert "no-store" in response["Cache-Control"]
        for secret in ("Secret", "Grace", viewer.user_id, "Berlin time") if url in public else ():
            assert secret not in response.text, url
    assert list(table.query_all(Query(viewer.partition.key))) == before


@time_machine.travel(datetime(2037, 3, 1, tzinfo=UTC))
def test_times_follow_both_clocks_through_their_changes(api, guest):
    new_page(api)

    def first(day):
        return times_in(guest.get(f"{PAGE}?tz=America/New_York&clock=12&day=2037-03-{day}"))[0]

    assert [first("06"), first("09"), first("30")] == ["3 am", "4 am", "3 am"]
    saturday = guest.get(f"{PAGE}?tz=Pacific/Auckland&day=2037-03-07")
    assert times_in(saturday) == ["00:00", "01:00", "02:00", "03:00", "04:00"]


def test_an_hour_that_comes_twice_says_which_it_is():
    clock = GuestClock("Europe/Berlin")
    times = [clock.time(datetime(2037, 10, 25, hour, tzinfo=UTC)) for hour in range(3)]

    assert times == ["02:00 (UTC+2)", "02:00 (UTC+1)", "03:00"]


def test_a_time_that_has_gone_keeps_what_was_typed_and_offers_others(api, guest):
    new_page(api)
    book(at(9), email="alan@example.org")
    typed = GRACE | {"note": "A long note"}

    refused = guest.post(f"{PAGE}?start={iso(9)}", typed)

    assert refused.status_code == 409
    assert "no longer free" in refused.text
    assert "A long note" in refused.text
    assert at(10).isoformat() in refused.text
    assert at(9).isoformat() not in refused.text
    again = guest.post(f"{PAGE}?start={iso(9)}", typed | {"start": at(10).isoformat()})
    assert again.status_code == 303
    assert "10:00" not in starts()


def test_a_bad_address_a_limit_and_a_dead_link_lose_nothing(api, guest, monkeypatch):
    page = new_page(api)
    url, typed = f"{PAGE}?start={iso(9)}", GRACE | {"note": "A long note"}

    bad = guest.post(url, typed | {"email": "grace@"})
    monkeypatch.setattr(limits, "BY_PAGE", limits.BY_PAGE._replace(most=1))
    book(at(12))
    limited = guest.post(url, typed)
    api.ok("DELETE", f"booking-pages/{page['id']}")
    dead = guest.post(url, typed)

    assert [it.status_code for it in (bad, limited, dead)] == [422, 429, 404]
    assert "Give an e-mail address" in bad.text
    assert "too many bookings" in limited.text
    assert all("A long note" in it.text for it in (bad, limited, dead))
    assert "expired or been withdrawn" in guest.get("/booked/a-b-c/").text


def test_a_form_that_is_sent_twice_makes_one_booking(api, guest):
    new_page(api)

    paths = {booked(guest, iso(9), request_key="once") for _ in range(2)}

    assert len(paths) == len(api.ok("GET", "bookings")["items"]) == 1
    other = guest.post(f"{PAGE}?tz=Asia/Tokyo&start={iso(9)}", GRACE | {"request_key": "other"})
    assert other.status_code == 409


def test_a_request_waits_for_approval_and_has_no_place_until_then(api, viewer, guest):
    new_page(api, needsApproval=True, location="Room 4")
    path = booked(guest, iso(9))

    assert "Waiting for approval" in guest.get(path).text
    assert "Room 4" not in guest.get(path).text + guest.get(f"{path}meeting.ics").text
    actions.approve_booking(viewer.refreshed(), find_booking(path.split("/")[2]).booking.id)
    assert "Room 4" in guest.get(path).text


def test_the_calendar_file_has_the_meeting_and_nothing_that_the_host_added(api, guest):
    new_page(api, location="Room 4")
    booking = book(at(9))
    api.ok("PATCH", f"events/{booking.event_id}", {"title": "Secret", "description": "Secret"})

    file = guest.get(f"{guest_path(booking)}meeting.ics")

    [event] = icalendar.Calendar.from_ical(file.content).walk("VEVENT")
    assert (event["UID"], event.start, event.end) == (booking.uid, at(9), at(10))
    assert (event["SUMMARY"], event["LOCATION"]) == ("Intro with owner", "Room 4")
    assert not re.search("Secret|Berlin|VALARM", file.text)


@pytest.mark.parametrize(
    "query",
    [
        "tz=../etc&day=0001-01-01",
        "tz=Etc/GMT-14&day=9999-12-31",
        "tz=%00&start=9000-12-31T23:00:00-12:00",
        "start=1000-01-01T00:00:00Z&tz=Pacific/Niue",
        "start=2037-01-01&day=x",
    ],
)
def test_any_address_gets_a_month(api, guest, query):
    new_page(api)

    assert "Choose a time" in guest.get(f"{PAGE}?{query}").text
    assert guest.post(f"{PAGE}?{query}", GRACE).status_code == 409


def test_an_old_address_leads_to_the_new_one(api, guest):
    api.ok("PATCH", f"booking-pages/{new_page(api)['id']}", {"slug": "call"})

    assert guest.get(f"{PAGE}?tz=UTC")["Location"] == "/book/owner/call/?tz=UTC"


@time_machine.travel(datetime(2037, 3, 4, 15, 30, tzinfo=UTC))
def test_free_times_are_a_few_lines_in_the_other_persons_zone(api, viewer):
    new_event(api, "2037-03-05T09:00:00Z", "2037-03-05T11:00:00Z")
    new_event(api, "2037-03-05T11:15:00Z", "2037-03-05T14:00:00Z")
    new_event(api, "2037-03-06T08:00:00Z", "2037-03-06T16:00:00Z")
    client = signed_in(viewer)

    shown = client.get("/free-times/?zone=boston&clock=24").text

    assert unescape(re.search(r'free times">([^<]*)</textarea', shown)[1]).splitlines() == [
        "I am free at these times, in New York time:",
        "Thu 5 Mar: 03:00–04:00, 09:00–11:00",
        "Mon 9 Mar: 04:00–12:00",
        "Tue 10 Mar: 04:00–12:00",
    ]
    assert "no such time zone" in client.get("/free-times/?zone=Atlantis").text
