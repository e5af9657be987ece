"""What mail and published calendars give away of a booking."""

import pytest
from django.urls import reverse

from calendar_app.booking import actions
from calendar_app.booking.guest_links import token_of
from tests.calendar_app.booking.support import at, book, iso, new_page, post
from tests.calendar_app.invitations.test_mail import calendar_of, taken, text_of
from tests.support.users import signed_in


def everything_in(message):
    parts = (it.get_payload(decode=True) for it in message.walk() if not it.is_multipart())
    return f"{message.items()} {b' '.join(parts).decode()}".replace("\r\n ", "")


@pytest.mark.parametrize("ending", ["decline", "delete", "cancel"])
def test_a_guest_who_is_never_approved_is_never_mailed_the_place(api, inbox, ending):
    new_page(api, needsApproval=True, location="Room 4")
    booking = book(at(9))
    if ending == "decline":
        api.ok("POST", f"bookings/{booking.id}/decline", {})
    elif ending == "delete":
        api.ok("DELETE", f"events/{booking.event_id}")
    else:
        actions.cancel_booking(token_of(booking))

    messages = taken(inbox)

    assert [calendar_of(it).method.value for it in messages] == ["REQUEST", "CANCEL"]
    assert not any("Room 4" in everything_in(it) for it in messages)


def test_the_place_comes_with_the_approval(api, inbox):
    new_page(api, needsApproval=True, location="Room 4")
    booking = book(at(9))
    assert "Room 4" not in everything_in(*taken(inbox))

    api.ok("POST", f"bookings/{booking.id}/approve")

    [message] = taken(inbox)
    assert "Where: Room 4" in text_of(message)
    assert calendar_of(message).vevent.location.value == "Room 4"


def test_mail_carries_neither_the_guests_words_nor_the_hosts_notes(api, inbox):
    new_page(api, questions=[{"label": "Why?"}])
    post(iso(9), name="Buy pills", note="Cheap pills " * 20, answers=["More pills"])
    [event] = api.ok("GET", "events")["items"]
    api.ok("PATCH", f"events/{event['id']}", {"description": "Sells pills, so be careful"})

    messages = taken(inbox)

    assert [calendar_of(it).vevent.summary.value for it in messages] == ["Intro with owner"] * 2
    assert not any("pills" in everything_in(it) for it in messages)


def test_the_file_to_pass_on_is_the_one_that_would_be_mailed(api, viewer):
    new_page(api, needsApproval=True, location="Room 4")
    path = reverse("imip:file", args=[book(at(9)).event_id])

    file = signed_in(viewer).get(f"{path}?guest=grace@example.org").text

    assert "SUMMARY:Intro with owner" in file
    assert "Room 4" not in file


def test_a_published_calendar_shows_a_booking_only_as_busy(api, client):
    page = new_page(api, location="Room 4")
    url = api.ok("POST", f"calendars/{page['calendarId']}/publication")["url"]
    book(at(9))

    published = client.get(url).getvalue().decode()

    assert "SUMMARY:Busy" in published
    assert not any(word in published.lower() for word in ("grace", "room 4"))
