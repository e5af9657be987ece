from io import BytesIO

import pytest

from calendar_app.repositories import calendars, events
from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.undoing import start_undo
from nexus_site.features.jobs.running import run_job
from nexus_site.lib.errors import InvalidInput
from tests.support.ical import import_file, vcalendar, vevent

SERIES = (
    vevent("UID:series", "SUMMARY:Choir", "RRULE:FREQ=DAILY", "DTSTART:20270322T090000Z"),
    vevent("UID:series", "SUMMARY:Moved", "RECURRENCE-ID:20270323T090000Z"),
)
CLUB = vcalendar(*SERIES, *(vevent(f"UID:{n}", f"SUMMARY:Event {n}") for n in range(60)))


def undone(viewer, job):
    """Resumed at every step."""
    viewer.refresh()
    undo = start_undo(viewer, job.id)
    while not run_job(viewer, undo.id, lambda: True):
        pass
    assert start_undo(viewer, job.id).id == undo.id
    return jobs.get(viewer, undo.id)


def by_title(viewer):
    return {event.title: event for event in events.every(viewer)}


def calendar_names(viewer):
    return [calendar.name for calendar in calendars.every(viewer)]


def test_an_undo_removes_what_was_made_and_restores_what_was_updated(viewer):
    first = import_file(viewer, CLUB)
    second = import_file(viewer, vcalendar(vevent("UID:0", "SUMMARY:Renamed", "SEQUENCE:1")))

    assert undone(viewer, second).updated == 1
    assert "Event 0" in by_title(viewer)

    undo = undone(viewer, first)
    assert (undo.status, undo.updated, undo.problems) == ("DONE", 62, ())
    assert by_title(viewer) == {}
    assert "club" not in calendar_names(viewer)


def test_what_was_changed_since_stays_with_what_it_needs(viewer, api):
    job = import_file(viewer, CLUB)
    made = by_title(viewer)
    api.ok("PATCH", f"events/{made['Event 5'].id}", {"title": "Mine"})
    api.ok("PATCH", f"events/{made['Choir'].id}/instances/2027-03-23T09:00:00Z", {"title": "Solo"})
    api.ok("DELETE", f"events/{made['Event 6'].id}")

    undo = undone(viewer, job)

    assert set(by_title(viewer)) == {"Mine", "Choir", "Solo"}
    assert "club" in calendar_names(viewer)
    assert (undo.status, undo.updated, undo.unchanged) == ("DONE", 58, 3)
    assert any(problem.startswith("The event “Mine” stays") for problem in undo.problems)


def test_a_calendar_that_has_gained_an_event_stays(viewer, api):
    job = import_file(viewer, vcalendar(vevent()))
    [event] = events.every(viewer)
    fields = {"title": "New", "startUtc": "2027-03-22T09:00:00Z", "calendarId": event.calendar_id}
    api.ok("POST", "events", fields)

    undo = undone(viewer, job)

    assert list(by_title(viewer)) == ["New"]
    assert undo.problems == ("The calendar “club” stays, because the calendar now has events.",)


def test_an_import_that_is_running_cannot_be_undone(viewer):
    job = start_import(viewer, Upload("club.ics", BytesIO(CLUB)))

    with pytest.raises(InvalidInput, match="still running"):
        start_undo(viewer, job.id)
