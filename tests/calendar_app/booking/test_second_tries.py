"""A form that is sent again, and a booking that is brought back, take nobody's time twice."""

import pytest
from django.test import Client

from calendar_app.booking.actions import cancel_booking
from calendar_app.booking.guest_links import token_of
from tests.calendar_app.booking.support import at, book, iso, new_page
from tests.calendar_app.booking.test_races import agreed_page, race
from tests.support.app import Api


def send_form(_=None):
    typed = {"name": "Grace", "email": "grace@example.org", "request_key": "once"}
    return Client().post(f"/book/owner/team/?start={iso(9)}", typed)["Location"]


@pytest.mark.parametrize("is_at_once", [False, True])
def test_a_form_that_is_sent_again_books_no_second_host(home, api, is_at_once):
    agreed_page(home, api, "ANY")

    paths = race(*[send_form] * 3) if is_at_once else [send_form() for _ in range(3)]

    assert len(set(paths)) == 1
    assert sum(len(it.ok("GET", "bookings")["items"]) for it in (api, Api(home.editor))) == 1


def test_a_booking_does_not_come_back_into_another_guests_time(api):
    new_page(api, stepMinutes=30)
    first = book(at(9))
    api.ok("DELETE", f"events/{first.event_id}")
    restore = f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore"
    second = book(at(9, 30), email="alan@example.org")

    refused = api.send("POST", restore)

    assert (refused.status_code, "Another guest has booked" in refused.text) == (400, True)
    api.ok("PATCH", f"events/{second.event_id}", {"startUtc": iso(10), "endUtc": iso(11)})
    api.ok("POST", restore)
    assert [it["id"] for it in api.ok("GET", "bookings")["items"]] == [first.id, second.id]


def test_a_guest_who_cancels_leaves_the_host_a_series_that_was_made_of_it(api, stranger):
    new_page(api)
    booking = book(at(9))
    path = f"events/{booking.event_id}"
    guests = [{"email": booking.guest.email}, {"username": "stranger"}, {"email": "a@example.org"}]
    api.ok("PATCH", path, {"rrule": "FREQ=WEEKLY", "attendees": guests})

    assert cancel_booking(token_of(booking)).status == "CANCELLED"

    left = api.ok("GET", path)["attendees"]
    assert [it["username"] or it["email"] for it in left] == ["stranger", "a@example.org"]
    assert api.ok("GET", "bookings")["items"] == []
