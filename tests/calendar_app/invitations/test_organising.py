import pytest

from calendar_app.actions.calendars import delete_calendar
from calendar_app.actions.events import create_event, delete_event, duplicate_event, edit_event
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.invitations import limits
from calendar_app.invitations.inviting import AskedGuest, guest_list, mail_from
from calendar_app.repositories import events
from nexus_site.features.inbox.field_words import FieldWords
from nexus_site.features.suggestions.actions import accept
from nexus_site.features.suggestions.rehearsal import rehearse
from nexus_site.lib.moments import parse_moment
from tests.suggestions.helpers import step, suggested
from tests.support.app import run_worker
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.meetings import MONDAY, OUTSIDER, Party, answers, attendees

WEEKLY = {"rrule": "FREQ=WEEKLY;COUNT=4"}
SECOND, THIRD = "2037-03-09T09:00:00Z", "2037-03-16T09:00:00Z"


def test_a_meeting_is_invited_answered_moved_and_cancelled(ann, bob, cat):
    event = ann.invite("bob", "cat", OUTSIDER)
    path = f"events/{event['id']}"
    assert event["organiser"]["username"] == "ann"
    assert answers(event) == dict.fromkeys(["bob", "cat", OUTSIDER], "NEEDS-ACTION")
    assert ann.mailed() == ["REQUEST sam 0"]
    assert (bob.only()["answer"], bob.only()["uid"]) == ("NEEDS-ACTION", event["uid"])

    bob.answer(bob.only(), "ACCEPTED")
    assert answers(ann.only())["bob"] == answers(cat.only())["bob"] == "ACCEPTED"
    assert (ann.only()["sequence"], ann.mailed()) == (0, [])

    assert answers(ann.ok("PATCH", path, {"location": "Room 4"}))["bob"] == "ACCEPTED"
    moved = ann.ok("PATCH", path, {"startUtc": SECOND})
    assert answers(moved)["bob"] == bob.only()["answer"] == "NEEDS-ACTION"
    assert bob.shown() == ["09T09 Plan"]

    ann.ok("DELETE", path)
    assert ann.mailed() == ["REQUEST sam 1", "REQUEST sam 2", "CANCEL sam 3"]
    assert (bob.shown(), bob.only()["status"]) == ([], "CANCELLED")
    deeds = ["cancelled", "changed", "invited you to", "moved"]
    assert sorted(bob.told()) == [f"ann {deed} “Plan”" for deed in deeds]
    assert ann.told() == ["bob accepted “Plan”"]


def test_what_is_the_organisers_own_tells_nobody_and_never_goes_out(ann, bob):
    ann.ok("POST", "notes", {"title": "Sack Bob"})
    text = "See [[Sack Bob]] and [[Sack Bob|the agenda]]"
    own = {"color": "red", "tags": ["secret"], "reminderMinutes": [77]}
    event = ann.invite("bob", OUTSIDER, description=text, **own)
    [message], copy = ann.mail(), bob.only()
    for word in (b"Sack", b"secret", b"VALARM", b"COLOR", b"bob@example.org"):
        assert word not in message.calendar
    assert copy["description"] == "See (private link) and the agenda"
    assert (copy["color"], copy["tags"], copy["links"], copy["mentions"]) == (None, [], [], [])
    assert 77 not in copy["reminderMinutes"]

    edited = ann.ok("PATCH", f"events/{event['id']}", {"color": "green", "reminderMinutes": [5]})
    assert ann.ok("PATCH", f"events/{event['id']}", edited)["version"] == edited["version"]
    assert (edited["sequence"], ann.mail(), bob.only()) == (0, [], copy)


def test_only_those_who_join_or_leave_are_mailed(ann, bob):
    path = f"events/{ann.invite('bob', OUTSIDER, 'kim@example.org')['id']}"
    ann.mail()
    ann.ok("PATCH", path, {"attendees": attendees("kim@example.org", "lee@example.org")})
    cancel, request = ann.mail()
    assert (cancel.method, cancel.email, cancel.event["SEQUENCE"]) == ("CANCEL", OUTSIDER, 1)
    assert (cancel.event["ATTENDEE"], cancel.event.get("STATUS")) == (f"mailto:{OUTSIDER}", None)
    assert (request.method, request.email) == ("REQUEST", "lee@example.org")
    assert bob.shown() == []

    ann.ok("PATCH", path, {"attendees": attendees("bob")})
    assert (ann.mailed(), bob.shown()) == (["CANCEL kim 2", "CANCEL lee 2"], ["02T09 Plan"])
    assert ann.ok("PATCH", path, {"attendees": []})["organiser"] is None


def test_single_occurrences_are_told_apart(ann, bob, cat):
    path = f"events/{ann.invite('bob', OUTSIDER, **WEEKLY)['id']}"
    bob.answer(bob.only(), "ACCEPTED")
    moved = ann.ok("PATCH", f"{path}/instances/{SECOND}", {"startUtc": "2037-03-10T09:00:00Z"})
    assert (answers(moved)["bob"], answers(ann.only())["bob"]) == ("NEEDS-ACTION", "ACCEPTED")
    ann.ok("DELETE", f"{path}/instances/{MONDAY}")
    swapped = attendees("cat", "kim@example.org")
    ann.ok("PATCH", f"{path}/instances/{THIRD}", {"attendees": swapped})

    assert ann.mailed() == [
        *("REQUEST sam 0", "REQUEST sam 1 09", "CANCEL sam 2 02"),
        *("CANCEL sam 3 16", "REQUEST kim 3 16"),
    ]
    assert (bob.shown(), cat.shown()) == (["10T09 Plan", "23T09 Plan"], ["16T09 Plan"])
    [only] = cat.ok("GET", "occurrences?from=2037-03-01&days=31")["items"]
    cat.answer(only, "TENTATIVE", only["recurrenceId"])
    assert answers(ann.ok("GET", f"{path}/instances/{THIRD}"))["cat"] == "TENTATIVE"


def test_a_guest_who_joins_a_series_joins_its_changed_occurrences(ann, bob):
    path = f"events/{ann.invite(**WEEKLY)['id']}"
    ann.ok("PATCH", f"{path}/instances/{SECOND}", {"title": "Review"})
    ann.ok("PATCH", path, {"attendees": attendees("bob", OUTSIDER)})
    [message] = ann.mail()
    assert (len(message.parts), bob.shown()) == (2, ann.shown())


def test_a_split_keeps_answers_unless_it_moves_and_its_undo_leaves_no_double(ann, bob):
    event = ann.invite("bob", OUTSIDER, **WEEKLY)
    bob.ok("PATCH", f"events/{bob.only()['id']}", {"color": "red"})
    bob.answer(bob.only(), "ACCEPTED")
    split = (event["id"], parse_moment(THIRD), EditScope.FOLLOWING, None)

    edit_in_scope(ann.viewer, *split, title="Later")
    assert [(it["answer"], it["color"]) for it in bob.events()] == [("ACCEPTED", "red")] * 2
    assert bob.shown() == ann.shown()
    ann.undo()
    assert (bob.only()["answer"], bob.shown()) == ("ACCEPTED", ann.shown())
    assert sorted(it.partition(" ")[0] for it in ann.mailed()) == ["CANCEL", *["REQUEST"] * 4]

    edit_in_scope(ann.viewer, *split, start_utc="2037-03-16T11:00:00Z")
    by_start = sorted(bob.events(), key=lambda each: each["startUtc"])
    assert [each["answer"] for each in by_start] == ["ACCEPTED", "NEEDS-ACTION"]


def test_undo_and_the_trash_raise_the_sequence(ann, bob):
    event = ann.invite("bob", OUTSIDER)
    bob.answer(bob.only(), "ACCEPTED")
    delete_event(ann.viewer, event["id"])
    ann.undo()
    assert (bob.shown(), bob.only()["answer"]) == (["02T09 Plan"], "ACCEPTED")
    edit_event(ann.viewer, event["id"], None, title="Other")
    ann.undo()
    ann.ok("DELETE", f"events/{event['id']}")
    [entry] = ann.ok("GET", "trash")["items"]
    ann.ok("POST", f"trash/{entry['id']}/restore")

    methods = ["REQUEST", "CANCEL", "REQUEST", "REQUEST", "REQUEST", "CANCEL", "REQUEST"]
    assert ann.mailed() == [f"{each} sam {number}" for number, each in enumerate(methods)]
    assert bob.shown() == ["02T09 Plan"]


def test_undoing_a_first_invitation_cancels_it_and_a_redo_passes_that(ann, bob):
    event = ann.invite()
    guests = guest_list(ann.viewer, [AskedGuest("bob"), AskedGuest(email=OUTSIDER)])
    edit_event(ann.viewer, event["id"], None, guests=guests)
    ann.undo()
    assert bob.shown() == []
    ann.undo(is_redo=True)
    methods, sequences = zip(*((it.method, it.event["SEQUENCE"]) for it in ann.mail()), strict=True)
    assert methods == ("REQUEST", "CANCEL", "REQUEST")
    assert (list(sequences), bob.shown()) == (sorted(set(sequences)), ["02T09 Plan"])


def test_mail_can_be_foreseen_and_left_out(ann, bob):
    event = ann.invite("bob", OUTSIDER, path="events?sendMail=false")
    assert (ann.mail(), bob.shown()) == ([], ["02T09 Plan"])

    def mailed_by(**changes):
        found = mail_from(ann.viewer, lambda work: edit_event(work, event["id"], None, **changes))
        return [each.email for each in found]

    assert (mailed_by(title="New"), mailed_by(color="red")) == ([OUTSIDER], [])
    assert (ann.mail(), bob.only()["title"]) == ([], "Plan")


@pytest.mark.parametrize(
    ("guest", "words"),
    [
        ({"username": "nobody"}, "no user “nobody”"),
        ({"email": "sam"}, "not an e-mail address"),
        ({"email": "sam@example.org\r\nBcc: kim@example.org"}, "not an e-mail address"),
        ({"name": "Sam"}, "a user name or an e-mail address"),
    ],
)
def test_a_bad_guest_is_refused_and_nothing_is_saved(ann, guest, words):
    response = ann.send("POST", "events", {"startUtc": MONDAY, "attendees": [guest]})
    assert 400 <= response.status_code < 500
    assert words in str(response.json())
    assert ann.events() == []


def test_guests_and_invitations_are_limited(ann, monkeypatch):
    many = [f"g{number}@example.org" for number in range(limits.MAX_GUESTS + 1)]
    body = {"startUtc": MONDAY, "attendees": attendees(*many)}
    assert "300 guests at most" in ann.send("POST", "events", body).text
    monkeypatch.setattr(limits, "MAX_INVITED_AN_HOUR", 500)
    event = ann.invite(*many[1:])
    assert ann.send("PATCH", f"events/{event['id']}", {"title": "Again"}).status_code == 429
    ann.ok("DELETE", f"events/{event['id']}")


def test_an_imported_event_mails_nobody_until_it_is_told_to(ann):
    lines = ("UID:a", "DTSTART:20370302T090000Z", f"ATTENDEE:mailto:{OUTSIDER}")
    left_alone = "ATTENDEE;SCHEDULE-AGENT=CLIENT:mailto:kim@example.org"
    import_file(ann.viewer, vcalendar(vevent(*lines, left_alone)))
    path = f"events/{ann.only()['id']}"
    ann.ok("PATCH", path, ann.only() | {"title": "Renamed"})
    assert ann.mail() == []
    ann.ok("POST", f"{path}/invite")
    assert [(each.method, each.email) for each in ann.mail()] == [("REQUEST", OUTSIDER)]


def test_a_duplicate_and_a_deleted_calendar_mail_nobody(ann, bob):
    event = ann.invite("bob", OUTSIDER)
    ann.mail()
    assert duplicate_event(ann.viewer, event["id"]).attendees == ()
    delete_calendar(ann.viewer, event["calendarId"])
    run_worker()
    assert (ann.mail(), bob.shown()) == ([], [])
    ann.undo()
    assert (ann.mail(), bob.shown()) == ([], ["02T09 Plan"])


def test_in_a_shared_calendar_only_the_organiser_changes_what_guests_see(home, bob):
    owner, editor = Party(home.owner), Party(home.editor)
    event = owner.invite("bob", OUTSIDER, spaceId=home.id)
    path = f"events/{event['id']}"
    owner.mail()
    for change in ({"title": "Mine"}, {"attendees": attendees("kim@example.org")}):
        assert editor.send("PATCH", path, change).status_code == 403
    assert editor.send("DELETE", path).status_code == 403
    editor.ok("PATCH", path, {"color": "red", "reminderMinutes": [3]})
    bob.answer(bob.only(), "ACCEPTED")
    assert answers(editor.only())["bob"] == "ACCEPTED"
    assert (owner.mail(), editor.mail(), bob.only()["sharedSpaceId"]) == ([], [], None)

    owner.ok("PATCH", path, {"spaceId": None})
    assert (owner.mail(), bob.shown()) == ([], ["02T09 Plan"])
    assert events.get(owner.viewer, event["id"]).shared_space_id is None


def test_guests_are_suggested_from_earlier_meetings(ann, bob):
    ann.invite("bob", OUTSIDER)
    ann.invite(OUTSIDER)

    def offered(who, typed=""):
        return [it["username"] or it["email"] for it in who.ok("GET", f"guests?q={typed}")["items"]]

    assert (offered(ann), offered(ann, "B"), offered(bob)) == ([OUTSIDER, "bob"], ["bob"], [])
    bob.answer(bob.only(), "ACCEPTED")
    assert offered(bob) == ["ann"]


def test_undoing_a_first_event_cancels_it_though_its_calendar_goes_too(ann):
    guests = guest_list(ann.viewer, [AskedGuest(email=OUTSIDER)])
    create_event(ann.viewer, start_utc=MONDAY, guests=guests)
    ann.undo()
    ann.undo(is_redo=True)
    assert ann.mailed() == ["REQUEST sam 0", "CANCEL sam 1", "REQUEST sam 2"]


def test_a_suggestion_that_would_mail_shows_its_guests_and_waits_for_the_user(ann):
    steps = [step("create_event", startUtc=MONDAY, attendees=attendees(OUTSIDER))]
    rehearsal = rehearse(ann.viewer, steps)
    assert (rehearsal.needs_user, ann.mail()) == (True, [])
    [change] = changes = rehearsal.changes
    lines = FieldWords(ann.viewer, changes).lines(change, changes)
    assert ("Guests", "", OUTSIDER) in lines

    accept(ann.viewer, suggested(ann.viewer, *steps).id)
    assert ann.mailed() == ["REQUEST sam 0"]
