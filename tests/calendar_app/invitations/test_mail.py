"""Mail through a real SMTP server, read back by the standard library and by vobject."""

import re
from datetime import timedelta
from email.message import EmailMessage
from html import unescape

import pytest
import time_machine
import vobject
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from calendar_app.invitations.outbox import waiting_messages
from nexus_site.accounts import users, verification
from nexus_site.accounts.deletion import delete_user
from nexus_site.core.keys import revision_key
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.formats import with_new_epoch
from tests.access.booking_routes import book_first_slot
from tests.accounts.steps import form_state
from tests.support.app import on_both_back_ends, run_worker
from tests.support.meetings import OUTSIDER, answers
from tests.support.users import PASSWORD, signed_in

SITE = "http://nexus.example.org"
SECOND = "2037-03-09T09:00:00Z"
FROM_OUTSIDE = (
    "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nMETHOD:REQUEST\r\nBEGIN:VEVENT\r\nUID:far@example.net\r\n"
    "SEQUENCE:3\r\nDTSTAMP:20270101T000000Z\r\nDTSTART:20370302T090000Z\r\nSUMMARY:Far\r\n"
    "ORGANIZER:mailto:kim@example.net\r\nATTENDEE:mailto:bob@example.org\r\n"
    "END:VEVENT\r\nEND:VCALENDAR\r\n"
)


def taken(box):
    run_worker()
    messages, box[:] = box[:], []
    return messages


def text_of(message):
    return message.get_body(["plain"]).get_content()


def calendar_of(message):
    [part] = [each for each in message.walk() if each.get_content_type() == "text/calendar"]
    calendar = vobject.readOne(part.get_content())
    assert part.get_param("method") == calendar.method.value
    return calendar


def summed_up(messages):
    calendars = ((each["To"].partition("@")[0], calendar_of(each)) for each in messages)
    return [f"{it.method.value} {to} {it.vevent.sequence.value}" for to, it in calendars]


def link_in(message):
    return re.search(rf"{SITE}(\S+)", text_of(message))[1]


def words(response):
    return unescape(response.text)


def later(**delay):
    return time_machine.travel(utc_now() + timedelta(**delay))


def verify(party, email=None):
    id_ = party.viewer.user_id
    user = users.change(id_, lambda it: it.changed(email=email or it.email))
    return signed_in(party.viewer).post(verification.link_path(user))


def drop(party, name, data):
    client = signed_in(party.viewer)
    started = client.post("/invitations/", {"file": SimpleUploadedFile(name, data)})
    run_worker()
    return words(client.get(started["Location"]))


def stored(party, event):
    return answers(party.ok("GET", f"events/{event['id']}"))


@on_both_back_ends
def test_a_meeting_is_mailed_answered_moved_and_cancelled(ann, bob, inbox):
    event = ann.invite("bob", OUTSIDER, location="Room 1", startTzid="Europe/Berlin")
    [message] = taken(inbox)

    assert [each.get_content_type() for each in message.walk()] == [
        *("multipart/mixed", "multipart/alternative", "text/plain", "text/html", "text/calendar"),
        "application/ics",
    ]
    *_, inline, attached = message.walk()
    assert inline.get_payload(decode=True) == attached.get_content()
    assert (attached.get_filename(), inline.get_content_charset()) == ("invite.ics", "utf-8")
    assert not any(each.defects for each in message.walk())
    assert message["Subject"] == "Invitation: Plan, Mon 2 Mar 2037, 10:00 – 11:00 (Europe/Berlin)"
    assert message["From"] == "ann via Nexus <nexus@localhost>"
    assert calendar_of(message).vevent.organizer.value == "mailto:nexus@localhost"

    guest, link = Client(enforce_csrf_checks=True), link_in(message)
    assert "Room 1" in guest.get(link).text
    assert stored(ann, event)[OUTSIDER] == "NEEDS-ACTION"
    assert "has your answer" in guest.post(link, {"answer": "ACCEPTED"}, follow=True).text
    assert stored(ann, event)[OUTSIDER] == answers(bob.only())[OUTSIDER] == "ACCEPTED"

    ann.ok("PATCH", f"events/{event['id']}", {"startUtc": SECOND})
    assert "has changed since" in guest.get(link).text
    assert "earlier version" in guest.post(link, {"answer": "ACCEPTED", "sequence": 0}).text
    assert stored(ann, event)[OUTSIDER] == "NEEDS-ACTION"
    ann.ok("DELETE", f"events/{event['id']}")
    assert summed_up(taken(inbox)) == ["REQUEST sam 1", "CANCEL sam 2"]
    assert "has been cancelled" in guest.get(link).text
    assert taken(inbox) == []


@pytest.mark.parametrize(
    "title", ["=?utf-8?q?a=0D=0ABcc:_x@example.org?=", 'Grüße <b>"x"</b> ' * 5 + "!", "x" * 110]
)
def test_a_title_stays_text(ann, inbox, title):
    description = "<script>x</script>\n.\nEND:VEVENT, **a**; C:\\new_"
    ann.invite(OUTSIDER, title=title, description=description)
    [message] = taken(inbox)

    assert message["Subject"].startswith(f"Invitation: {title}, Mon")
    assert "Bcc" not in message
    assert calendar_of(message).vevent.summary.value == title
    assert calendar_of(message).vevent.description.value == description
    assert not re.search("<b>|<script", message.get_body(["html"]).get_content())


@on_both_back_ends
def test_a_refused_or_delayed_address_holds_up_no_other(ann, inbox):
    inbox.refusals = {"gone@example.org": "550 No such user", "slow@example.org": "451 Later"}
    event = ann.invite("gone@example.org", "slow@example.org", OUTSIDER)
    assert summed_up(taken(inbox)) == ["REQUEST sam 0"]
    assert ann.told() == ["The invitation to “Plan” could not be sent to gone@example.org"]

    inbox.refusals = {}
    ann.ok("DELETE", f"events/{event['id']}")
    sent = summed_up(taken(inbox))
    with later(minutes=5):
        sent += summed_up(taken(inbox))
    assert [each for each in sent if "slow" in each] == ["REQUEST slow 0", "CANCEL slow 1"]
    assert len(sent) == 4


def test_mail_outlasts_a_server_that_is_away_and_is_given_up_in_words(ann, inbox, settings):
    settings.EMAIL_USE_SSL = True  # The server does not speak it.
    ann.invite(OUTSIDER, "kim@example.org")
    assert (taken(inbox), ann.told()) == ([], [])
    with later(minutes=20):
        assert taken(inbox) == []
        assert ann.told() == [f"The invitation to “Plan” has not yet gone to {OUTSIDER}"]
    settings.EMAIL_USE_SSL = False
    with later(hours=1):
        assert summed_up(taken(inbox)) == ["REQUEST sam 0", "REQUEST kim 0"]
        inbox.refusal = "451 Later"
        ann.invite(OUTSIDER, title="Late")
    with later(days=3):
        assert taken(inbox) == []
        assert f"The invitation to “Late” could not be sent to {OUTSIDER}" in ann.told()
        assert list(waiting_messages(ann.viewer)) == []


def test_what_waited_in_a_backup_is_not_mailed_again(ann, inbox, table):
    ann.invite(OUTSIDER)
    table.put(with_new_epoch(table.get(revision_key(ann.viewer.user_id))))

    assert taken(inbox) == list(waiting_messages(ann.viewer)) == []


def test_links_answer_for_one_occurrence_and_die_clearly(ann, inbox):
    event = ann.invite(OUTSIDER, rrule="FREQ=WEEKLY;COUNT=3")
    guest, series = Client(), link_in(*taken(inbox))
    one = f"events/{event['id']}/instances/{SECOND}"
    guest.post(series, {"answer": "ACCEPTED"})
    guest.post(series, {"answer": "DECLINED", "occurrence": SECOND})
    assert stored(ann, event) == {OUTSIDER: "ACCEPTED"}
    assert "9 Mar 2037, 09:00 – 10:00 (UTC): declined" in guest.get(series).text

    ann.ok("PATCH", one, {"startUtc": "2037-03-10T09:00:00Z"})
    single = link_in(*taken(inbox))
    page = guest.post(single, {"answer": "TENTATIVE"}, follow=True).text
    assert "Tue 10 Mar 2037" in page
    assert "answered maybe" in page
    assert stored(ann, event) == {OUTSIDER: "ACCEPTED"}

    ann.ok("DELETE", one)
    assert summed_up(taken(inbox)) == ["CANCEL sam 2"]
    assert "has been cancelled" in guest.post(single, {"answer": "ACCEPTED"}).text
    assert "incomplete" in guest.get(series.replace("/answer/W", "/answer/X")).text
    with time_machine.travel("2037-04-01"):
        assert "has expired" in guest.get(series).text
    ann.ok("PATCH", f"events/{event['id']}", {"attendees": [{"email": "kim@example.org"}]})
    withdrawn = guest.get(series).text
    assert "withdrawn" in withdrawn
    assert "Plan" not in withdrawn


def test_an_all_day_series_is_answered_by_the_day(ann, inbox):
    ann.invite(OUTSIDER, startUtc="2037-03-02", startTzid=None, isAllDay=True, rrule="FREQ=DAILY")
    given = {"answer": "DECLINED", "occurrence": "2037-03-03"}

    page = Client().post(link_in(*taken(inbox)), given, follow=True)

    assert "Tue 3 Mar 2037: declined" in page.text


@on_both_back_ends
def test_an_address_is_verified_by_its_own_user_and_until_it_changes(ann, bob, cat, inbox):
    client = signed_in(bob.viewer)
    client.post("/settings/email/send-link/")
    link = link_in(*taken(inbox))
    assert "another account" in signed_in(cat.viewer).post(link).text
    with later(days=2):
        assert "has expired" in client.post(link).text
    assert client.get(link).status_code == 200
    assert not users.get(bob.viewer.user_id).is_email_verified
    client.post(link)

    ann.invite("Bob@example.org")
    assert (taken(inbox), bob.only()["title"]) == ([], "Plan")
    assert "Another account here" in verify(cat, "BOB@example.org").text

    form = form_state(client.get("/settings/email/")) | {"current_password": PASSWORD}
    client.post("/settings/email/", form | {"email": "new@example.org"})
    assert [each["To"] for each in taken(inbox)] == ["new@example.org"]
    assert client.post(link).status_code == 400
    assert not users.get(bob.viewer.user_id).is_email_verified
    verify(cat)
    assert users.get(cat.viewer.user_id).is_email_verified


def test_only_a_verified_address_organises_and_a_meeting_keeps_its_organiser(bob, inbox):
    early = bob.invite(OUTSIDER)
    assert "bob@example.org" not in taken(inbox)[0].as_string()
    verify(bob)
    bob.ok("DELETE", f"events/{early['id']}")
    bob.invite(OUTSIDER)

    cancel, request = taken(inbox)

    assert calendar_of(cancel).vevent.organizer.value == "mailto:nexus@localhost"
    assert calendar_of(request).vevent.organizer.value == "mailto:bob@example.org"
    assert request["Reply-To"] == "bob@example.org"


def test_an_answer_to_an_outside_organiser_waits_for_a_verified_address(bob, inbox):
    drop(bob, "invite.ics", FROM_OUTSIDE.encode())
    bob.answer(event := bob.only(), "ACCEPTED")
    bob.invite("kim@example.net")
    assert summed_up(taken(inbox)) == ["REQUEST kim 0"]
    assert bob.told() == ["Your answer to “Far” has not yet gone to kim@example.net"]
    client = signed_in(bob.viewer)
    assert "Verify it" in client.get(f"/events/{event['id']}/pass-on/").text
    by_hand = vobject.readOne(client.get(f"/events/{event['id']}/message.ics").text)
    assert (by_hand.method.value, by_hand.vevent.attendee.partstat_param) == ("REPLY", "ACCEPTED")

    verify(bob)

    [reply] = taken(inbox)
    attendee = calendar_of(reply).vevent.attendee
    assert summed_up([reply]) == ["REPLY kim 3"]
    assert (attendee.value, attendee.partstat_param) == ("mailto:bob@example.org", "ACCEPTED")
    assert reply["Subject"].startswith("Accepted: Far")


@pytest.mark.parametrize(
    ("sender", "status"),
    [
        ("Sam <SAM@example.org>", "DECLINED"),
        ("kim@example.org", "NEEDS-ACTION"),
        ('"sam@example.org" <kim@example.org>', "NEEDS-ACTION"),
        ("=?utf-8?q?=3Csam=40example=2Eorg=3E?= <kim@example.org>", "NEEDS-ACTION"),
        ("sam@example.org, kim@example.org", "NEEDS-ACTION"),
    ],
)
def test_a_saved_reply_counts_only_from_its_attendee(ann, sender, status):
    event = ann.invite(OUTSIDER, "kim@example.org")
    reply = EmailMessage()
    reply["Subject"] = "Declined"
    reply.set_content("No")
    reply.add_alternative(
        f"BEGIN:VCALENDAR\nMETHOD:REPLY\nBEGIN:VEVENT\nUID:{event['uid']}\nSEQUENCE:0\n"
        f"ATTENDEE;PARTSTAT=DECLINED:mailto:{OUTSIDER}\nEND:VEVENT\nEND:VCALENDAR\n",
        subtype="calendar",
    )

    outcome = drop(ann, "reply.eml", f"From: {sender}\n".encode() + reply.as_bytes())

    assert stored(ann, event) == {OUTSIDER: status, "kim@example.org": "NEEDS-ACTION"}
    assert ("cannot answer for sam@example.org" in outcome) is (status != "DECLINED")


def test_with_no_mail_server_the_link_and_the_file_are_offered(ann, bob):
    event = bob.invite("ann", OUTSIDER)
    run_worker()
    assert bob.told() == [f"The invitation to “Plan” was not mailed to {OUTSIDER}"]
    client, base = signed_in(bob.viewer), f"/events/{event['id']}"
    dialog = client.get(f"{base}/pass-on/").text
    file = vobject.readOne(client.get(f"{base}/message.ics?guest={OUTSIDER}").text)

    Client().post(re.search(r"/answer/[^/]+/", dialog)[0], {"answer": "TENTATIVE"})

    assert "sends no e-mail" in dialog
    assert (file.method.value, file.vevent.organizer.value) == ("REQUEST", "mailto:bob@example.org")
    assert stored(bob, event)[OUTSIDER] == "TENTATIVE"
    assert "/answer/" not in signed_in(ann.viewer).get(f"/events/{ann.only()['id']}/pass-on/").text


def test_a_booking_is_confirmed_by_mail_even_at_a_users_address(ann, bob, inbox):
    verify(bob, "grace@example.org")
    page = ann.ok("POST", "booking-pages", {"title": "Intro call"})
    book_first_slot(ann.viewer, page["slug"], name="Buy pills")

    [message] = taken(inbox)

    assert message["Subject"].startswith("Confirmed: Intro call, ")
    assert link_in(message).startswith("/booked/")
    assert not re.search("pills|/answer/", message["Subject"] + message["To"] + text_of(message))
    assert "/booked/" not in calendar_of(message).serialize()
    assert bob.events() == []


def test_mail_that_has_waited_says_what_its_file_says(ann, inbox):
    page = ann.ok("POST", "booking-pages", {"title": "Intro call"})
    ann.ok("DELETE", f"events/{book_first_slot(ann.viewer, page['slug']).event_id}")

    sent = [(it["Subject"].partition(":")[0], calendar_of(it).method.value) for it in taken(inbox)]

    assert sent == [("Confirmed", "REQUEST"), ("Cancelled", "CANCEL")]


def test_a_deleted_user_frees_their_address(ann, bob, cat):
    verify(bob)
    delete_user(ann.viewer, bob.viewer.user_id)

    verify(cat, "bob@example.org")

    assert users.get(cat.viewer.user_id).verified_email == "bob@example.org"
