from datetime import timedelta

import pytest
import time_machine

from calendar_app.booking import actions, limits
from calendar_app.booking.confirmations import booking_mail
from calendar_app.booking.guest_links import find_booking, token_of
from nexus_site.core.actor import Role
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, NotFound, RateLimited
from nexus_site.lib.markdown.rendering import render_markdown
from tests.calendar_app.booking.support import (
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
from tests.support.app import Api, run_worker
from tests.support.meetings import Party
from tests.support.sharing import give_role
from tests.support.users import signed_in

ALL_DAY = hours(*range(9, 17))


def state(booking):
    found = find_booking(token_of(booking)).booking
    return found.status, found.start_utc


def move(booking, start):
    return actions.move_booking(token_of(booking), start, client="192.0.2.1")


def told(api):
    return [each["title"] for each in api.ok("GET", "notifications")["items"]]


def test_a_guest_books_a_slot_once_and_the_host_has_the_event(api):
    page = new_page(api, location="Room 4")

    first, second = post(iso(10)), post(iso(10), email="alan@example.org")

    assert (first.status_code, second.status_code) == (201, 409)
    assert first.json().keys() == {"startUtc", "endUtc", "status", "url"}
    [event] = api.ok("GET", "events")["items"]
    assert (event["title"], event["location"]) == ("Grace: Intro", "Room 4")
    assert (event["startUtc"], event["endUtc"]) == (iso(10), iso(11))
    assert event["calendarId"] == page["calendarId"]
    assert told(api) == ["Grace booked “Intro”"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"email": "grace"}, "email"),
        ({"email": "a@example.org\nBcc: b@example.org"}, "email"),
        ({"email": "a@example.org, b@example.org"}, "email"),
        ({"name": " "}, "name"),
        ({"name": "x" * 101}, "name"),
        ({"startUtc": "2031-01-06T09:00:00"}, "startUtc"),
        ({"tzid": "Mars/Olympus"}, "tzid"),
        ({"answers": [" "]}, "answer0"),
    ],
)
def test_a_bad_field_is_named_and_books_nothing(api, fields, field):
    new_page(api, questions=[{"label": "Why?", "isRequired": True}])

    response = post(iso(9), **{"answers": ["Because"]} | fields)

    assert (response.status_code, response.json()["field"]) == (400, field)
    assert starts() == ALL_DAY


def test_a_guests_words_stay_text_in_the_event(api):
    api.ok("POST", "notes", {"title": "Salaries"})
    new_page(api)

    post(iso(9), name="[[Salaries]]", note="![x](/a.png) [[Salaries]]\n- [ ] <b>pay</b> **now**")

    [event] = api.ok("GET", "events")["items"]
    assert event["mentions"] == []
    html = render_markdown(event["description"])
    assert "![x](/a.png) [[Salaries]] - [ ] &lt;b&gt;pay&lt;/b&gt; **now**" in html


def test_a_guest_moves_twice_and_cancels_twice(api):
    new_page(api, stepMinutes=30, dailyCap=1, bufferAfterMinutes=30)
    new_event(api, iso(14), iso(15))
    booking = book(at(9))

    move(booking, at(9, 30))
    with pytest.raises(actions.SlotGone):
        move(booking, at(13))
    move(booking, at(11, day=1))
    assert api.ok("GET", f"events/{booking.event_id}")["startUtc"] == iso(11, day=1)
    assert (starts()[0], starts(day=1)) == ("09:00", [])
    for _ in range(2):
        actions.cancel_booking(token_of(booking), "Ill")

    assert state(booking) == ("CANCELLED", at(11, day=1))
    assert api.send("GET", f"events/{booking.event_id}").status_code == 404
    assert "11:00" in starts(day=1)
    assert told(api).count("Grace cancelled “Intro”") == 1
    with pytest.raises(InvalidInput, match="cancelled"):
        move(booking, at(9))


def test_a_meeting_that_has_begun_stays(api):
    new_page(api)
    booking = book(at(9))

    with time_machine.travel(at(9, 5)), pytest.raises(InvalidInput, match="begun"):
        actions.cancel_booking(token_of(booking))


def test_a_link_is_signed_and_can_be_withdrawn(viewer, api):
    new_page(api)
    booking, other = book(at(9)), book(at(10))
    token = token_of(booking)
    viewer.refresh()

    renewed = actions.withdraw_link(viewer, booking.id)

    forged = token_of(renewed).replace(booking.id, other.id)
    for dead in (token, forged, "", "-", "a-b-c", "é", "x" * 5000):
        with pytest.raises(NotFound, match="expired or been withdrawn"):
            find_booking(dead)
    assert state(renewed) == ("CONFIRMED", at(9))


def test_the_booking_follows_its_event(viewer, api):
    new_page(api)
    booking = book(at(9))
    path = f"events/{booking.event_id}"

    api.ok("PATCH", path, {"startUtc": iso(13), "endUtc": iso(15), "isTransparent": True})
    assert (state(booking), starts()) == (("CONFIRMED", at(13)), hours(9, 10, 11, 12, 15, 16))
    api.ok("DELETE", path)
    assert (state(booking), starts()) == (("CANCELLED", at(13)), ALL_DAY)
    viewer.refresh()
    undo(viewer, viewer.revision.number)
    assert (state(booking), len(starts())) == (("CONFIRMED", at(13)), 6)
    api.ok("PATCH", path, {"status": "CANCELLED"})
    assert (state(booking), starts()) == (("CANCELLED", at(13)), ALL_DAY)


def test_it_follows_when_another_member_deletes_its_calendar(home, api):
    shared = api.ok("POST", "calendars", {"name": "Ours", "spaceId": home.id})["id"]
    new_page(api)
    booking = book(at(9))
    path = f"events/{booking.event_id}"

    api.ok("PATCH", path, {"calendarId": shared})
    assert state(booking) == ("CONFIRMED", at(9))
    give_role(home.owner, home.id, home.editor, Role.OWNER)
    Api(home.editor).ok("DELETE", f"calendars/{shared}")
    run_worker()
    assert (state(booking)[0], starts()) == ("CANCELLED", ALL_DAY)


def test_the_guest_is_mailed_each_step_until_their_address_has_had_enough(viewer):
    host = Party(viewer)
    new_page(host, needsApproval=True)
    booking = book(at(9))
    [request] = host.mail()
    assert (request.method, request.event["STATUS"]) == ("REQUEST", "TENTATIVE")
    assert request.event["ATTENDEE"].params["PARTSTAT"] == "ACCEPTED"
    details = booking_mail(host.viewer, request.event["UID"], request.email)
    assert details.path == f"/booked/{token_of(booking)}/"
    assert booking_mail(host.viewer, request.event["UID"], "other@example.org") is None

    host.ok("POST", f"bookings/{booking.id}/approve")
    assert [(it.method, it.event.get("STATUS")) for it in host.mail()] == [("REQUEST", None)]
    move(booking, at(10))
    assert [each.event["DTSTART"].dt for each in host.mail()] == [at(10)]
    actions.cancel_booking(token_of(booking))
    assert [each.method for each in host.mail()] == ["CANCEL"]
    free = slots()
    assert {post(next(free)).status_code for _ in range(12)} == {201}
    assert len(host.mail()) == limits.MAIL_TO_GUEST.most - 3


def test_taking_the_guest_off_the_event_cancels_the_booking(api):
    new_page(api)
    booking = book(at(9))

    api.ok("PATCH", f"events/{booking.event_id}", {"attendees": []})

    assert state(booking)[0] == "CANCELLED"
    with pytest.raises(InvalidInput, match="cancelled"):
        move(booking, at(10))


def test_every_host_is_freed_by_a_move_and_by_a_cancellation(home, api):
    page, editor = team_page(home, api, "ALL"), Api(home.editor)
    editor.ok("PUT", f"booking-pages/{page['id']}/agreement")
    new_page(editor, "own")
    booking = book(at(9), "team")
    assert "Grace booked “Intro”" in told(editor)

    move(booking, at(16))
    assert starts("own", user="editor") == ALL_DAY[:-1]
    actions.cancel_booking(token_of(booking))
    assert starts("own", user="editor") == ALL_DAY


def test_a_request_holds_its_time_until_the_host_answers(viewer, api):
    new_page(api, needsApproval=True)
    first, second = book(at(9)), book(at(10))
    assert (state(first)[0], starts()) == ("PENDING", ALL_DAY[2:])
    assert api.ok("GET", f"events/{first.event_id}")["status"] == "TENTATIVE"
    assert "Approve" in signed_in(viewer).get("/settings/booking/").text

    move(first, at(11))
    assert api.send("POST", f"bookings/{first.id}/approve", If_Match='"1"').status_code == 409
    api.ok("POST", f"bookings/{first.id}/approve")
    declined = api.ok("POST", f"bookings/{second.id}/decline", {"reason": "Away"})

    assert api.ok("GET", f"events/{first.event_id}")["status"] == "CONFIRMED"
    assert (state(first)[0], state(second)[0]) == ("CONFIRMED", "DECLINED")
    assert (declined["reason"], starts()[:3]) == ("Away", hours(9, 10, 12))
    assert api.send("POST", f"bookings/{second.id}/approve").status_code == 400
    assert move(first, at(12)).status == "PENDING"


def slots():
    return (iso(hour, day=day) for day in range(60) if day % 7 < 5 for hour in range(9, 17))


def test_an_honest_script_makes_forty_bookings_and_a_flood_stops(api):
    new_page(api)
    free = slots()
    aliases = (f"G.race+{number}@example.org" for number in range(99))

    assert {post(next(free), email=next(aliases)).status_code for _ in range(40)} == {201}
    assert post(iso(9), email="late@example.org").status_code == 409
    assert post(next(free), address="192.0.2.2").status_code == 429
    others = [post(next(free), email=f"{number}@example.org") for number in range(11)]

    assert [each.status_code for each in others] == [201] * 10 + [429]
    assert int(others[-1]["Retry-After"]) > 0
    assert post(next(free), address="192.0.2.2", email="new@example.org").status_code == 201


def test_a_page_takes_only_so_many_in_a_day_from_anywhere(api, monkeypatch):
    monkeypatch.setattr(limits, "BY_PAGE", limits.BY_PAGE._replace(most=2))
    new_page(api)
    made = [book(at(n), email=f"{n}@example.org", client=f"192.0.2.{n}") for n in (9, 10)]

    with pytest.raises(RateLimited, match="This page"):
        book(at(11), client="192.0.2.99")
    with pytest.raises(RateLimited):
        move(made[0], at(11))
    assert actions.cancel_booking(token_of(made[1])).status == "CANCELLED"
    with time_machine.travel(made[0].created_at + timedelta(hours=25)):
        book(at(11))
