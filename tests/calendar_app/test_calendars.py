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
from nexus_site.core import catalogue
from nexus_site.core.jobs import JobStatus, jobs
from nexus_site.core.undo import undo
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from tests.calendar_app.support import entries, shown, weekly
from tests.support.app import run_worker


@pytest.fixture
def full(account):
    """A calendar with more events than one transaction can delete."""
    calendar = create_calendar(account, name="Full")
    for _ in range(70):
        create_event(account, calendar_id=calendar.id, start_utc="2027-03-23")
    return calendar


def test_a_user_with_no_calendar_is_given_exactly_one(account):
    assert weekly(account).calendar_id == weekly(account).calendar_id
    assert [calendar.name for calendar in calendars.every(account)] == ["Personal"]


def test_a_hidden_calendar_shows_only_in_the_api_and_takes_no_new_events(account, api):
    first = weekly(account).calendar_id
    second = create_calendar(account, name="Work")
    edit_calendar(account, first, None, is_visible=False)
    assert entries(account) == []
    assert api.ok("GET", "agenda?from=2027-03-22&days=1")["agenda"][0]["items"]
    assert default_calendar(account) == second
    assert second.color != calendars.get(account, first).color


def test_a_deleted_calendar_vanishes_at_once_and_an_interrupted_job_carries_on(account, full):
    kept = weekly(account, rrule=None, calendar_id=create_calendar(account, name="Kept").id)
    job = delete_calendar(account, full.id)
    assert shown(account) == ["03-22 09:00 Yoga"]
    assert 0 < next(remove_events(account, job)).done < 70
    run_worker()
    account.refresh()
    assert list(events.every(account)) == [kept]
    finished = jobs.get(account, job.id)
    assert (finished.status, finished.done, finished.total) == (JobStatus.DONE, 70, 70)


@pytest.mark.parametrize("job_has_run", [True, False])
def test_one_undo_brings_back_a_calendar_with_its_events(account, full, job_has_run):
    job = delete_calendar(account, full.id)
    if job_has_run:
        run_worker()
        account.refresh()
    undo(account, job.undo_id)
    run_worker()
    account.refresh()
    assert len(entries(account)) == 70


def test_undo_never_leaves_an_event_without_its_calendar(account):
    calendar = create_calendar(account, name="Short-lived")
    creation = account.undo_id
    event = create_event(account, calendar_id=calendar.id, start_utc="2027-03-23")
    with pytest.raises(InvalidInput, match="now has events"):
        undo(account, creation)

    delete_event(account, event.id, None)
    deletion = account.undo_id
    delete_calendar(account, calendar.id)
    with pytest.raises(InvalidInput, match="calendar is gone"):
        undo(account, deletion)


def test_a_hidden_calendar_does_not_count_towards_the_limit_of_a_view(account):
    weekly(account)
    busy = create_calendar(account, name="Busy", is_visible=False)
    weekly(account, calendar_id=busy.id, rrule="FREQ=SECONDLY")
    assert shown(account, days=7) == ["03-22 09:00 Yoga"]


def test_an_undo_that_would_strand_a_later_event_removes_nothing(account):
    with account.one_undo():
        calendar = create_calendar(account, name="Imported")
        for _ in range(70):
            create_event(account, calendar_id=calendar.id, start_utc="2027-03-23")
    imported = account.undo_id
    later = create_event(account, calendar_id=calendar.id, start_utc="2027-03-24")

    with pytest.raises(InvalidInput, match="now has events"):
        undo(account, imported)
    assert len(entries(account)) == 71

    delete_event(account, later.id)
    undo(account, imported)
    assert (list(calendars.every(account)), list(events.every(account))) == ([], [])


def test_work_that_never_commits_leaves_no_mark_on_lists(account):
    assert catalogue.ids(account, Event, {}) == []
    event = weekly(account)
    abandoned = Work.of(account)
    abandoned.delete(event)

    catalogue.ids(abandoned, Event, {})

    assert catalogue.ids(account, Event, {}) == [event.id]
