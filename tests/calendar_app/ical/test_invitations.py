import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from calendar_app.actions.calendars import create_calendar
from calendar_app.actions.events import edit_event
from calendar_app.repositories import calendars, events
from tests.support.ical import exported, import_file, shown, vcalendar, vevent
from tests.support.users import signed_in

WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=3"
SECOND = "RECURRENCE-ID;TZID=Europe/Berlin:20270329T190000"
SAM = "ATTENDEE;CN=Sam;PARTSTAT={}:mailto:sam@example.org"


def send(viewer, method, *lines):
    """What the report says. A cancellation and a reply come with no start."""
    event = vevent(*lines)
    if method in ("CANCEL", "REPLY"):
        event = "\r\n".join(["BEGIN:VEVENT", "UID:one", *lines, "END:VEVENT"])
    job = import_file(viewer, vcalendar(f"METHOD:{method}", event), name="invite.ics")
    assert (job.status, job.done) == ("DONE", 1)
    return " ".join([*(outcome.text for outcome in job.outcomes), *job.problems])


def days(viewer):
    return [(title, start[5:10]) for title, start, _ in shown(viewer)]


def master(viewer):
    return next(event for event in events.every(viewer) if not event.is_override)


@pytest.mark.parametrize("method", ["REQUEST", "PUBLISH", "ADD", "request"])
def test_a_new_invitation_goes_to_the_default_calendar_once(viewer, method):
    said = [send(viewer, method) for _ in range(2)]
    assert said == ["Added: Choir", "Already up to date: Choir"]
    assert [calendar.name for calendar in calendars.every(viewer)] == ["Personal"]
    assert days(viewer) == [("Choir", "03-22")]


def test_an_invitation_finds_its_event_in_any_calendar(viewer):
    _, work = (create_calendar(viewer, name=name) for name in ("Home", "Work"))
    import_file(viewer, vcalendar(vevent()), work.id)
    assert send(viewer, "REQUEST", "SEQUENCE:1", "SUMMARY:Band") == "Updated: Band"
    assert [(each.title, each.calendar_id) for each in events.every(viewer)] == [("Band", work.id)]


def test_an_update_keeps_the_users_colour_tags_and_alarms_however_often_they_edited(viewer):
    send(viewer, "REQUEST", "SEQUENCE:0")
    own = {"color": "red", "tags": {"music"}, "reminder_minutes": {45}}
    for name, value in own.items():
        edit_event(viewer, master(viewer).id, None, **{name: value})
    send(viewer, "REQUEST", "SEQUENCE:1", "DTSTART:20270323T100000Z", "CATEGORIES:theirs")
    assert days(viewer) == [("Choir", "03-23")]
    assert {name: getattr(master(viewer), name) for name in own} == own


def test_the_same_invitation_again_leaves_the_users_edit(viewer):
    send(viewer, "REQUEST", "DTSTAMP:20270101T000000Z")
    edit_event(viewer, master(viewer).id, None, title="Mine")
    assert send(viewer, "REQUEST", "DTSTAMP:20270101T000000Z") == "Already up to date: Mine"


@pytest.mark.parametrize("method", ["REQUEST", "CANCEL", "ADD", "REPLY"])
@pytest.mark.parametrize("scope", [[], [SECOND]], ids=["series", "occurrence"])
def test_an_older_sequence_changes_nothing(viewer, method, scope):
    send(viewer, "REQUEST", WEEKLY, "SEQUENCE:2")
    before = exported(viewer)
    older = "SEQUENCE:1", "DTSTART:20270324T100000Z", SAM.format("DECLINED")
    assert send(viewer, method, *older, *scope) == "Already up to date: Choir" + (
        ", on 29 March 2027" if scope and method in ("CANCEL", "REPLY") else ""
    )
    assert exported(viewer) == before


def test_a_cancellation_covers_moved_occurrences_and_only_a_later_request_undoes_it(viewer):
    send(viewer, "REQUEST", WEEKLY, "SEQUENCE:0")
    send(viewer, "REQUEST", SECOND, "SEQUENCE:1", "DTSTART:20270330T170000Z")
    assert send(viewer, "CANCEL", "SEQUENCE:2") == "Cancelled: Choir"
    assert send(viewer, "CANCEL", "SEQUENCE:2") == "Already up to date: Choir"
    send(viewer, "REQUEST", WEEKLY, "SEQUENCE:0")
    assert days(viewer) == []
    send(viewer, "REQUEST", WEEKLY, "SEQUENCE:3")
    assert [day for _, day in days(viewer)] == ["03-22", "03-30", "04-05"]


@pytest.mark.parametrize(
    ("line", "said", "left"),
    [
        (SECOND, "on", ["03-22", "04-05"]),
        ("RECURRENCE-ID;VALUE=DATE:20270329", "on", ["03-22", "04-05"]),
        ("RECURRENCE-ID;RANGE=THISANDFUTURE:20270329T170000Z", "from", ["03-22"]),
    ],
)
def test_an_occurrence_is_cancelled_without_a_start(viewer, line, said, left):
    send(viewer, "REQUEST", WEEKLY)
    assert send(viewer, "CANCEL", line, "SEQUENCE:1") == f"Cancelled: Choir, {said} 29 March 2027"
    assert [day for _, day in days(viewer)] == left


def test_an_invitation_to_one_occurrence_alone_can_be_moved_and_cancelled(viewer):
    assert send(viewer, "REQUEST", SECOND, "DTSTART:20270329T170000Z") == "Added: Choir"
    send(viewer, "REQUEST", SECOND, "SEQUENCE:1", "DTSTART:20270330T170000Z")
    assert days(viewer) == [("Choir", "03-30")]
    assert send(viewer, "CANCEL", SECOND, "SEQUENCE:2") == "Cancelled: Choir"
    assert days(viewer) == []


def test_the_first_invitation_does_not_undo_a_cancellation_of_the_same_sequence(viewer):
    for method in ("REQUEST", "CANCEL", "REQUEST"):
        send(viewer, method)
    assert days(viewer) == []


def test_add_gives_a_series_one_more_occurrence(viewer):
    send(viewer, "REQUEST", WEEKLY)
    for _ in range(2):
        send(viewer, "ADD", "SEQUENCE:1", "SUMMARY:Concert", "DTSTART:20270410T170000Z")
    assert days(viewer)[2:] == [("Choir", "04-05"), ("Concert", "04-10")]


def test_a_reply_changes_only_its_attendees_answer(viewer, time_machine):
    # DTSTAMP is the time of the last save.
    time_machine.move_to(viewer.now, tick=False)
    send(viewer, "REQUEST", SAM.format("NEEDS-ACTION"), "ATTENDEE:mailto:kim@example.org")
    before = exported(viewer)
    assert send(viewer, "REPLY", SAM.format("ACCEPTED"), "SUMMARY:Re") == "Sam accepted: Choir"
    assert exported(viewer) == before.replace(b"NEEDS-ACTION", b"ACCEPTED")


@pytest.mark.parametrize(
    ("method", "line", "reason"),
    [
        ("CANCEL", "RECURRENCE-ID:20270401T170000Z", "not in your calendar"),
        ("CANCEL", "RECURRENCE-ID:soon", "cannot be read"),
        ("REPLY", "SEQUENCE:0", "who is replying"),
        ("COUNTER", "SEQUENCE:1", "does not act on a COUNTER"),
    ],
)
def test_a_message_that_cannot_apply_says_why(viewer, method, line, reason):
    send(viewer, "REQUEST", WEEKLY)
    before = exported(viewer)
    assert reason in send(viewer, method, line)
    assert exported(viewer) == before


def test_a_cancellation_never_reaches_a_strangers_event_or_makes_one(viewer, stranger):
    send(stranger, "REQUEST")
    assert "cancels an event that is not in your calendar" in send(viewer, "CANCEL")
    assert (days(stranger), list(calendars.every(viewer))) == ([("Choir", "03-22")], [])


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (vcalendar("METHOD:REQUEST", vevent()), 302),
        (vcalendar("METHOD:PUBLISH", "X-WR-CALNAME:Club", vevent()), 204),
        (b"Subject,Start Date", 204),
        (b"", 204),
    ],
    ids=["invitation", "calendar", "table", "empty"],
)
def test_only_an_invitation_is_imported_by_dropping_it(viewer, data, status):
    response = signed_in(viewer).post("/invitations/", {"file": SimpleUploadedFile("a.ics", data)})
    assert response.status_code == status
