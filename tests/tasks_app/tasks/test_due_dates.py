from datetime import UTC, date, datetime

import pytest

from nexus_site.core.use_case import use_case
from nexus_site.lib.moments import DAY, Window
from nexus_site.reads.agenda import by_day, entries_in
from tasks_app.models.task import Task
from tasks_app.tasks.actions import create_task, edit_task
from tasks_app.tasks.cards import Card
from tasks_app.tasks.samples import save_sample_tasks

MONDAY = date(2027, 3, 22)


def week(viewer):
    return Window(MONDAY, 7, viewer.zone)


@pytest.mark.parametrize(
    ("fields", "days"),
    [
        ({}, []),
        ({"start_utc": "2027-03-23"}, []),
        ({"due_utc": "2027-03-21"}, []),
        ({"due_utc": "2027-03-28"}, [28]),
        ({"due_utc": "2027-03-21T23:00:00Z"}, [22]),
        ({"due_utc": "2027-03-28T22:00:00Z"}, []),
        ({"due_utc": "2027-03-28T23:30:00"}, [28]),
        ({"start_utc": "2027-03-24T08:00:00Z", "due_utc": "2027-03-24"}, [24]),
        ({"start_utc": "2026-11-01", "due_utc": "2027-03-23T12:00:00Z"}, [22, 23]),
        ({"start_utc": "2027-03-27", "due_utc": "2028-01-10"}, [27, 28]),
        ({"due_utc": "2027-03-24", "status": "ARCHIVED"}, []),
    ],
)
def test_the_days_of_a_berlin_week_that_show_a_task(viewer, fields, days):
    create_task(viewer, title="x", **fields)
    shown = by_day(entries_in(viewer, week(viewer)), week(viewer))
    assert [day.day for day, entries in shown.items() if entries] == days


def test_an_entry_has_its_priority_colour_and_ticks_either_way(viewer):
    task = create_task(viewer, title="x", priority=1, due_utc=MONDAY)
    (entry,) = entries_in(viewer, week(viewer))
    assert (entry.color, entry.is_done, entry.url) == ("red", False, f"/tasks/{task.id}/")
    assert entry.tick_url == f"/tasks/{task.id}/complete/"

    edit_task(viewer, task.id, status="COMPLETED")
    (entry,) = entries_in(viewer, week(viewer))
    assert (entry.is_done, entry.tick_url) == (True, f"/tasks/{task.id}/reopen/")


@pytest.mark.parametrize(
    ("fields", "words", "tone"),
    [
        ({"due_utc": "2027-03-22"}, "2 days overdue", "danger"),
        ({"due_utc": "2027-03-23"}, "1 day overdue", "danger"),
        ({"due_utc": "2027-03-23T23:15:00Z"}, "Overdue since 00:15", "danger"),
        ({"due_utc": "2027-03-24"}, "Today", "accent"),
        ({"due_utc": "2027-03-24T17:00:00"}, "Today, 17:00", "accent"),
        ({"due_utc": "2027-03-26"}, "Fri", ""),
        ({"due_utc": "2027-03-01", "status": "ARCHIVED"}, "1 Mar", ""),
        ({"due_utc": "2027-03-01", "completed_at": "2027-03-23T10:00:00Z"}, "Yesterday", ""),
    ],
)
def test_a_card_says_when_it_is_due_in_the_users_zone(viewer, fields, words, tone):
    # Half past midnight on the 24th in Berlin.
    viewer.now = datetime(2027, 3, 23, 23, 30, tzinfo=UTC)
    timing = Card.of(Task.checked(title="x", **fields), viewer).timing
    assert (timing.words, timing.tone) == (words, tone)


def test_the_sample_tasks_fall_around_today(viewer):
    use_case(save_sample_tasks)(viewer)
    window = Window(viewer.today - DAY, 3, viewer.zone)
    assert all(by_day(entries_in(viewer, window), window).values())
