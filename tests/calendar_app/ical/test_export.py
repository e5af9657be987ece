from pathlib import Path

import icalendar
from django.core.files.uploadedfile import SimpleUploadedFile

from calendar_app.actions.calendars import create_calendar
from calendar_app.actions.events import create_event
from tests.support.app import run_worker
from tests.support.ical import exported, import_file, shown, vcalendar, vevent

REPORTED = Path(__file__).with_name("reported")


def test_the_api_takes_a_file_and_gives_it_back(api, viewer):
    calendar = create_calendar(viewer, name='Chör "A"\\;')
    form = {"file": SimpleUploadedFile("a.ics", vcalendar(vevent())), "calendarId": calendar.id}
    job = api.client.post("/api/v1/users/me/imports", form).json()
    run_worker()
    assert api.ok("GET", f"imports/{job['id']}")["created"] == 1

    response = api.send("GET", f"calendars/{calendar.id}/export.ics")
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''ch%C3%B6r-a.ics"
    parsed = icalendar.Calendar.from_ical(response.getvalue())
    assert parsed.events[0]["SUMMARY"] == "Choir"
    assert [part.name for part in parsed.subcomponents] == ["VTIMEZONE", "VEVENT"]


def test_another_users_calendar_cannot_be_exported(api, stranger):
    theirs = create_calendar(stranger, name="Private")
    assert api.send("GET", f"calendars/{theirs.id}/export.ics").status_code == 404


def test_an_event_made_here_is_complete_and_comes_back_unchanged(viewer):
    create_calendar(viewer, name="Personal")
    fields = {"title": "A, b; c", "color": "amber", "tags": ["x,y"], "reminder_minutes": [10]}
    event = create_event(viewer, start_utc="2027-03-22T09:00:00Z", rrule="FREQ=DAILY", **fields)

    [written] = icalendar.Calendar.from_ical(exported(viewer)).events
    assert (written.uid, written.start, written.DTSTAMP) == (
        event.uid,
        event.start_utc,
        event.updated_at,
    )
    assert (written["COLOR"], written.categories) == ("goldenrod", ["x,y"])
    assert import_file(viewer, exported(viewer)).unchanged == 1


def test_two_custom_zones_of_one_name_stay_apart(viewer, stranger):
    calendar = create_calendar(viewer, name="Club")
    for case in ("custom-vtimezone", "custom-zone-name-reused"):
        import_file(viewer, (REPORTED / f"{case}.ics").read_bytes(), calendar.id)
    import_file(stranger, exported(viewer))
    assert len({title for title, _, _ in shown(viewer)}) == 2
    assert shown(stranger) == shown(viewer)
