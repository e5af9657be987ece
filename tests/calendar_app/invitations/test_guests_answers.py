import pytest

from calendar_app.actions.calendars import delete_calendar
from calendar_app.actions.events import delete_event
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.invitations import delivery
from calendar_app.invitations.answering import answer_invitation
from calendar_app.kept_lines.guests import Attendance
from nexus_site.accounts.blocks import block
from nexus_site.lib.moments import parse_moment
from tests.calendar_app.support import entries
from tests.support.app import run_worker
from tests.support.dav import Dav
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.meetings import MONDAY, OUTSIDER, answers
from tests.support.sharing import shared_space

WEEKLY = {"rrule": "FREQ=WEEKLY;COUNT=3"}
SECOND = "2037-03-09T09:00:00Z"


def message(method, uid, *lines):
    return vcalendar(f"METHOD:{method}", vevent(f"UID:{uid}", *lines))


def busy(who):
    return [each.is_busy for each in entries(who.viewer, "2037-03-01", 31)]


def test_an_occurrence_is_answered_alone_and_a_declined_one_frees_its_time(ann, bob, cat):
    path = f"events/{ann.invite('bob', 'cat', **WEEKLY)['id']}"
    bob.answer(bob.only(), "ACCEPTED")
    assert bob.answer(bob.only(), "DECLINED", SECOND)["answer"] == "DECLINED"
    assert (busy(bob), busy(ann)) == ([True, False, True], [True] * 3)
    for who, series in ((ann, path), (cat, f"events/{cat.only()['id']}")):
        assert answers(who.ok("GET", f"{series}/instances/{SECOND}"))["bob"] == "DECLINED"
        assert answers(who.only())["bob"] == "ACCEPTED"

    bob.answer(bob.only(), "TENTATIVE")
    assert answers(ann.ok("GET", f"{path}/instances/{SECOND}"))["bob"] == "TENTATIVE"
    assert ann.send("POST", f"{path}/answer", {"status": "ACCEPTED"}).status_code in (400, 422)


def test_an_answer_can_be_undone(ann, bob):
    ann.invite("bob")
    answer_invitation(bob.viewer, bob.only()["id"], Attendance.DECLINED)
    bob.undo()
    assert answers(ann.only()) == {"bob": "NEEDS-ACTION"}


def test_deleting_the_copy_declines_until_the_time_changes(ann, bob):
    path = f"events/{ann.invite('bob', **WEEKLY)['id']}"
    bob.ok("DELETE", f"events/{bob.only()['id']}/instances/{SECOND}")
    assert answers(ann.ok("GET", f"{path}/instances/{SECOND}")) == {"bob": "DECLINED"}
    ann.ok("PATCH", path, {"title": "New"})
    assert bob.shown() == ["02T09 New", "16T09 New"]

    delete_event(bob.viewer, bob.only()["id"])
    assert answers(ann.only()) == {"bob": "DECLINED"}
    bob.undo()
    assert answers(ann.only()) == {"bob": "NEEDS-ACTION"}
    delete_event(bob.viewer, bob.only()["id"])
    ann.ok("PATCH", path, {"title": "Newer"})
    assert bob.events() == []
    ann.ok("PATCH", path, {"startUtc": "2037-03-02T10:00:00Z"})
    assert bob.shown() == ann.shown()


def test_deleting_a_meeting_that_is_over_declines_nothing(ann, bob):
    ann.invite("bob", startUtc="2020-03-02T09:00:00Z")
    bob.answer(bob.only(), "ACCEPTED")
    bob.ok("DELETE", f"events/{bob.only()['id']}")
    assert (answers(ann.only()), ann.told()) == ({"bob": "ACCEPTED"}, ["bob accepted “Plan”"])


def test_a_restored_calendar_learns_what_was_cancelled_meanwhile(ann, bob):
    cancelled = ann.invite("bob")
    ann.invite("bob", title="Kept")
    for copy in bob.events():
        bob.answer(copy, "ACCEPTED")
    told = ann.told()
    delete_calendar(bob.viewer, copy["calendarId"])
    run_worker()
    ann.ok("DELETE", f"events/{cancelled['id']}")
    [entry] = bob.ok("GET", "trash")["items"]
    bob.ok("POST", f"trash/{entry['id']}/restore")
    run_worker()
    assert (bob.shown(), answers(ann.only())) == (["02T09 Kept"], {"bob": "ACCEPTED"})
    assert set(ann.told()) <= set(told)


@pytest.mark.parametrize(
    "change", [{"title": "Mine"}, {"startUtc": SECOND}, {"attendees": []}, {"rrule": "FREQ=DAILY"}]
)
def test_a_guest_cannot_change_what_is_the_organisers(ann, bob, change):
    ann.invite("bob")
    copy = bob.only()
    assert bob.send("PATCH", f"events/{copy['id']}", change).status_code == 403
    assert bob.only() == copy


def test_a_guests_own_values_outlast_updates(ann, bob):
    path = f"events/{ann.invite('bob', **WEEKLY)['id']}"
    copy = f"events/{bob.only()['id']}"
    note = bob.ok("POST", "notes", {"title": "Questions"})
    calendar = bob.ok("POST", "calendars", {"name": "Work"})
    own = {"color": "red", "tags": ["mine"], "reminderMinutes": [45], "calendarId": calendar["id"]}
    bob.ok("PATCH", copy, own | {"links": [{"type": "NOTE", "id": note["id"]}]})
    bob.ok("PATCH", f"{copy}/instances/{SECOND}", {"color": "green"})

    ann.ok("PATCH", path, {"title": "New", "startUtc": "2037-03-02T11:00:00Z"})
    kept = bob.only()
    assert ({name: kept[name] for name in own}, kept["links"][0]["id"]) == (own, note["id"])
    second = bob.ok("GET", f"{copy}/instances/{SECOND}")
    assert (second["color"], second["title"], second["startUtc"][11:13]) == ("green", "New", "11")


def test_a_proposed_time_is_declined_or_accepted(ann, bob, cat):
    path = f"events/{ann.invite('bob', 'cat', OUTSIDER)['id']}"
    proposal = f"events/{bob.only()['id']}/proposal"
    bob.ok("POST", proposal, {"startUtc": SECOND, "comment": 'Away; "sorry"'})
    asking = ann.only()["attendees"][0]
    assert (asking["proposal"]["startUtc"], asking["proposal"]["comment"]) == (
        SECOND,
        'Away; "sorry"',
    )
    assert "Away" not in str(cat.only())

    decision = {"address": asking["address"], "isAccepted": False}
    ann.ok("POST", f"{path}/proposal/decision", decision)
    assert bob.only()["attendees"][0]["proposal"] is None
    assert "ann kept the time of “Plan”" in bob.told()

    bob.ok("POST", proposal, {"startUtc": SECOND})
    ann.ok("POST", f"{path}/proposal/decision", decision | {"isAccepted": True})
    assert (cat.shown(), ann.only()["attendees"][0]["proposal"]) == (["09T09 Plan"], None)
    assert ann.mailed() == ["REQUEST sam 0", "REQUEST sam 1"]


def test_a_blocked_sender_never_shows_and_is_not_told(ann, bob):
    ann.invite("bob")
    block(bob.viewer, ann.viewer.user_id, "ann")
    ann.invite("bob")
    assert (bob.events(), bob.told(), ann.told()) == ([], [], [])
    assert [answers(each) for each in ann.events()] == [{"bob": "NEEDS-ACTION"}] * 2


def test_a_uid_that_is_anothers_changes_nothing_of_theirs(ann, bob, cat):
    event = ann.invite("bob", "cat")
    before = bob.only()
    organiser = f"ORGANIZER:{event['organiser']['address']}"
    lines = (organiser, "SEQUENCE:9", "DTSTART:20370305T090000Z", "SUMMARY:Forged")
    for who in (ann, bob):
        for method in ("REQUEST", "CANCEL"):
            assert import_file(who.viewer, message(method, event["uid"], *lines)).problems
        import_file(
            who.viewer, vcalendar(vevent(f"UID:{event['uid']}", *lines)), who.only()["calendarId"]
        )
    assert (ann.only(), bob.only()) == (event, before)

    delete_event(cat.viewer, cat.only()["id"])
    forged = cat.invite("ann", "bob", invitationUid=event["uid"], title="Forged")
    cat.ok("DELETE", f"events/{forged['id']}")
    assert ann.shown() == bob.shown() == ["02T09 Plan"]


def test_a_reply_counts_from_an_invited_outsider_for_the_current_version(ann, bob):
    event = ann.invite("bob", OUTSIDER)

    def reply(address, sequence, status="ACCEPTED"):
        lines = (f"ATTENDEE;PARTSTAT={status}:{address}", f"SEQUENCE:{sequence}")
        return import_file(ann.viewer, message("REPLY", event["uid"], *lines)).problems

    assert reply("mailto:kim@example.org", 0)
    assert reply(event["attendees"][0]["address"], 0)
    assert set(answers(ann.only()).values()) == {"NEEDS-ACTION"}
    ann.ok("PATCH", f"events/{event['id']}", {"color": "red"})
    assert not reply(f"MAILTO:{OUTSIDER.upper()}", 0)
    assert answers(bob.only())[OUTSIDER] == "ACCEPTED"

    ann.ok("PATCH", f"events/{event['id']}", {"startUtc": SECOND})
    assert reply(f"mailto:{OUTSIDER}", 0)
    assert not reply(f"mailto:{OUTSIDER}", 1, "DECLINED")
    assert answers(ann.only()) == {"bob": "NEEDS-ACTION", OUTSIDER: "DECLINED"}
    assert ann.mailed() == ["REQUEST sam 0", "REQUEST sam 1"]


def test_an_outsiders_counter_is_declined_by_mail(ann):
    event = ann.invite(OUTSIDER)
    lines = (f"ATTENDEE:mailto:{OUTSIDER}", "DTSTART:20370309T090000Z", "DTEND:20370309T100000Z")
    import_file(ann.viewer, message("COUNTER", event["uid"], *lines))
    assert (ann.only()["attendees"][0]["proposal"]["startUtc"], ann.only()["startUtc"]) == (
        SECOND,
        MONDAY,
    )
    decision = {"address": f"mailto:{OUTSIDER}", "isAccepted": False}
    ann.ok("POST", f"events/{event['id']}/proposal/decision", decision)
    assert ann.mailed() == ["REQUEST sam 0", "DECLINECOUNTER sam 0"]


def test_an_invitation_from_outside_is_answered_by_mail(bob):
    people = ("ATTENDEE:mailto:Bob@example.org", "ATTENDEE:mailto:kim@example.org")
    lines = (*people, "DTSTART:20370302T090000Z", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;COUNT=3")
    request = message("REQUEST", "out", f"ORGANIZER:mailto:{OUTSIDER}", "SEQUENCE:4", *lines)
    import_file(bob.viewer, request)
    path = f"events/{bob.only()['id']}"
    bob.ok("PATCH", path, {"color": "red"})
    assert bob.mail() == []

    bob.answer(bob.only(), "ACCEPTED")
    [reply] = bob.mail()
    assert (reply.method, reply.email, reply.event["SEQUENCE"]) == ("REPLY", OUTSIDER, 4)
    assert reply.event["ATTENDEE"].params["PARTSTAT"] == "ACCEPTED"
    bob.answer(bob.only(), "DECLINED", SECOND)
    assert busy(bob) == [True, False, True]
    bob.ok("POST", f"{path}/proposal", {"startUtc": "2037-03-02T12:00:00Z"})
    forged = message("CANCEL", "out", "ORGANIZER:mailto:kim@example.org", "SEQUENCE:5")
    assert import_file(bob.viewer, forged).problems
    bob.ok("DELETE", path)
    assert bob.mailed() == ["REPLY sam 4 09", "COUNTER sam 4", "REPLY sam 4"]


def import_outside_series(guest):
    """Its third occurrence is an hour later."""
    both = ("UID:out", f"ORGANIZER:mailto:{OUTSIDER}", "ATTENDEE:mailto:bob@example.org")
    series = ("DTSTART:20370302T090000Z", "RRULE:FREQ=WEEKLY;COUNT=4", "SEQUENCE:1")
    third = ("RECURRENCE-ID:20370316T090000Z", "DTSTART:20370316T100000Z", "SEQUENCE:2")
    parts = (vevent(*both, *each, "DURATION:PT1H") for each in (series, third))
    import_file(guest.viewer, vcalendar("METHOD:REQUEST", *parts))
    [event] = (each for each in guest.events() if each["rrule"])
    return event


@pytest.mark.parametrize("own_title", [None, "Dull man"])
def test_a_reply_never_holds_the_guests_own_title(bob, own_title):
    lines = ("ATTENDEE:mailto:bob@example.org", "DTSTART:20370302T090000Z", "SUMMARY:Talk")
    import_file(bob.viewer, message("REQUEST", "out", f"ORGANIZER:mailto:{OUTSIDER}", *lines))
    if own_title:
        bob.ok("PATCH", f"events/{bob.only()['id']}", {"title": own_title})

    bob.answer(bob.only(), "ACCEPTED")

    [reply] = bob.mail()
    assert reply.event["SUMMARY"] == ("Your invitation" if own_title else "Talk")


def test_a_series_from_outside_is_answered_in_one_mail(bob):
    def replies():
        return [
            [(part["SEQUENCE"], part["ATTENDEE"].params["PARTSTAT"]) for part in each.parts]
            for each in bob.mail()
        ]

    event = import_outside_series(bob)
    bob.answer(event, "ACCEPTED")
    assert replies() == [[(1, "ACCEPTED"), (2, "ACCEPTED")]]
    bob.answer(event, "DECLINED", "2037-03-16T09:00:00Z")
    assert replies() == [[(2, "DECLINED")]]
    bob.answer(event, "TENTATIVE")
    assert replies() == [[(1, "TENTATIVE")], [(2, "TENTATIVE")]]
    bob.ok("DELETE", f"events/{event['id']}")
    assert replies() == [[(1, "DECLINED"), (2, "DECLINED")]]


@pytest.mark.parametrize(
    ("scope", "change"),
    [
        (EditScope.FOLLOWING, {"color": "red"}),
        (EditScope.ALL, {"start_utc": "2037-03-09T08:00:00Z"}),
    ],
)
def test_splitting_or_moving_a_series_from_outside_declines_nothing(bob, scope, change):
    event = import_outside_series(bob)
    bob.answer(event, "ACCEPTED")
    bob.mail()
    edit_in_scope(bob.viewer, event["id"], parse_moment(SECOND), scope, None, **change)
    assert bob.mailed() == []
    bob.undo()
    assert bob.mailed() == []


def test_another_member_cannot_answer_an_invitation_from_outside(bob, cat):
    event = import_outside_series(bob)
    path = f"events/{event['id']}"
    bob.answer(event, "ACCEPTED")
    bob.ok("PATCH", path, {"spaceId": shared_space(bob.viewer, editors=[cat.viewer])})
    assert cat.ok("GET", path)["answer"] == "ACCEPTED"
    assert cat.send("POST", f"{path}/answer", {"status": "DECLINED"}).status_code in (400, 422)
    assert bob.ok("GET", path)["answer"] == "ACCEPTED"
    assert bob.answer(event, "TENTATIVE")["answer"] == "TENTATIVE"


def test_an_answer_to_a_time_that_has_since_moved_does_not_count(ann, bob, monkeypatch):
    path = f"events/{ann.invite('bob')['id']}"
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "MOST_GUESTS_AT_ONCE", 0)
        ann.ok("PATCH", path, {"startUtc": SECOND})
    bob.answer(bob.only(), "ACCEPTED")
    assert answers(ann.only()) == answers(bob.only()) == {"bob": "NEEDS-ACTION"}
    assert bob.shown() == ["09T09 Plan"]


def test_a_meeting_survives_both_sides_phones(ann, bob):
    ann.invite("bob", OUTSIDER)
    ann.mail()

    def resource(who):
        event, phone = who.only(), Dav(who.viewer)
        path = f"{phone.home}{event['calendarId']}/{event['id']}.ics"
        return phone, path, phone.get(path).content.decode().replace("\r\n ", "")

    organisers, guests = resource(ann), resource(bob)
    phone, path, text = guests
    assert phone.put(path, text.replace("NEEDS-ACTION", "ACCEPTED").encode()).status_code == 204
    assert answers(ann.only()) == {"bob": "ACCEPTED", OUTSIDER: "NEEDS-ACTION"}
    assert phone.put(path, text.replace("SUMMARY:Plan", "SUMMARY:Mine").encode()).status_code == 403

    phone, path, stale = organisers
    assert phone.put(path, stale.replace("SUMMARY:Plan", "SUMMARY:New").encode()).status_code == 204
    assert (bob.only()["title"], bob.only()["answer"]) == ("New", "ACCEPTED")
    assert ann.mailed() == ["REQUEST sam 1"]
