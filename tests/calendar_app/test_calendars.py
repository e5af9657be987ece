import pytest

from calendar_app.actions.calendars import (
    create_calendar,
    default_calendar,
    delete_calendar,
    edit_calendar,
    remove_events,
)
from calendar_app.actions.events import create_event, delete_event
from calendar_app.event import Event
from calendar_app.repositories import calendars, events
from nexus_site.core.jobs import JobStatus, jobs
from nexus_site.core.work import Work
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads import catalogue
from tests.calendar_app.support import entries, shown, weekly
from tests.support.app import run_worker


@pytest.fixture
def full(viewer):
    """A calendar with more events than one transaction can delete."""
    calendar = create_calendar(viewer, name="Full")
    for _ in range(70):
        create_event(viewer, calendar_id=calendar.id, start_utc="2027-03-23")
    return calendar


def test_a_user_with_no_calendar_is_given_exactly_one(viewer):
    assert weekly(viewer).calendar_id == weekly(viewer).calendar_id
    assert [calendar.name for calendar in calendars.every(viewer)] == ["Personal"]


def test_a_hidden_calendar_shows_only_in_the_api_and_takes_no_new_events(viewer, api):
    first = weekly(viewer).calendar_id
    second = create_calendar(viewer, name="Work")
    edit_calendar(viewer, first, None, is_visible=False)
    assert entries(viewer) == []
    assert api.ok("GET", "agenda?from=2027-03-22&days=1")["agenda"][0]["items"]
    assert default_calendar(viewer) == second
    assert second.color != calendars.get(viewer, first).color


def test_a_deleted_calendar_vanishes_at_once_and_an_interrupted_job_carries_on(viewer, full):
    kept = weekly(viewer, rrule=None, calendar_id=create_calendar(viewer, name="Kept").id)
    job = delete_calendar(viewer, full.id)
    assert shown(viewer) == ["03-22 09:00 Yoga"]
    assert 0 < next(remove_events(viewer, job)).done < 70
    run_worker()
    viewer.refresh()
    assert list(events.every(viewer)) == [kept]
    finished = jobs.get(viewer, job.id)
    assert (finished.status, finished.done, finished.total) == (JobStatus.DONE, 70, 70)


@pytest.mark.parametrize("job_has_run", [True, False])
def test_one_undo_brings_back_a_calendar_with_its_events(viewer, full, job_has_run):
    job = delete_calendar(viewer, full.id)
    if job_has_run:
        run_worker()
        viewer.refresh()
    undo(viewer, job.undo_id)
    run_worker()
    viewer.refresh()
    assert len(entries(viewer)) == 70


def test_undo_never_leaves_an_event_without_its_calendar(viewer):
    calendar = create_calendar(viewer, name="Short-lived")
    creation = viewer.undo_id
    event = create_event(viewer, calendar_id=calendar.id, start_utc="2027-03-23")
    with pytest.raises(InvalidInput, match="now has events"):
        undo(viewer, creation)

    delete_event(viewer, event.id, None)
    deletion = viewer.undo_id
    delete_calendar(viewer, calendar.id)
    with pytest.raises(InvalidInput, match="calendar is gone"):
        undo(viewer, deletion)


def test_a_hidden_calendar_does_not_count_towards_the_limit_of_a_view(viewer):
    weekly(viewer)
    busy = create_calendar(viewer, name="Busy", is_visible=False)
    weekly(viewer, calendar_id=busy.id, rrule="FREQ=SECONDLY")
    assert shown(viewer, days=7) == ["03-22 09:00 Yoga"]


def test_an_undo_that_would_strand_a_later_event_removes_nothing(viewer):
    with viewer.one_undo():
        calendar = create_calendar(viewer, name="Imported")
        for _ in range(70):
            create_event(viewer, calendar_id=calendar.id, start_utc="2027-03-23")
    imported = viewer.undo_id
    later = create_event(viewer, calendar_id=calendar.id, start_utc="2027-03-24")

    with pytest.raises(InvalidInput, match="now has events"):
        undo(viewer, imported)
    assert len(entries(viewer)) == 71

    delete_event(viewer, later.id)
    undo(viewer, imported)
    assert (list(calendars.every(viewer)), list(events.every(viewer))) == ([], [])


def test_work_that_never_commits_leaves_no_mark_on_lists(viewer):
    assert catalogue.ids(viewer, Event, {}) == []
    event = weekly(viewer)
    abandoned = Work.of(viewer)
    abandoned.delete(event)

    catalogue.ids(abandoned, Event, {})

    assert catalogue.ids(viewer, Event, {}) == [event.id]
