from datetime import date

import pytest

from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.use_case import use_case
from nexus_site.lib.moments import DAY, resolve
from tasks_app.models.task import Task
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task, snooze_presets
from tests.support.app import run_worker
from tests.support.users import signed_in


@use_case
def stored(work, **fields):
    """A task as an earlier day left it."""
    return work.save(Task.checked(title="Plan", **fields))


def completed(viewer, days_ago):
    return stored(viewer, status="COMPLETED", completed_at=viewer.now - DAY * days_ago)


def statuses(viewer):
    run_worker()
    viewer.refresh()
    return [task.status for task in tasks.every(viewer)]


def test_a_completed_task_is_archived_after_seven_days_unless_it_was_reopened(viewer):
    completed(viewer, 6)
    completed(viewer, 8)
    edit_task(viewer, completed(viewer, 8).id, status="BACKLOG")
    assert statuses(viewer) == ["COMPLETED", "ARCHIVED", "BACKLOG"]


def test_a_new_delay_applies_to_tasks_that_are_already_completed(viewer, api):
    completed(viewer, 2)
    completed(viewer, 10)
    signed_in(viewer).post("/tasks/settings/", {"archive_after_days": "", "request_key": "k"})
    assert statuses(viewer) == ["COMPLETED", "COMPLETED"]
    assert viewer.preferences.archive_after_days is None
    for days, expected in ((30, []), (3, ["ARCHIVED"]), (1, ["ARCHIVED"] * 2)):
        api.ok("PATCH", "preferences", {"archiveAfterDays": days})
        assert [status for status in statuses(viewer) if status != "COMPLETED"] == expected


def test_a_task_taken_out_of_the_archive_gets_the_whole_delay_again(viewer):
    task = completed(viewer, 8)
    assert statuses(viewer) == ["ARCHIVED"]
    assert edit_task(viewer, task.id, status="COMPLETED").completed_at == task.completed_at
    assert statuses(viewer) == ["COMPLETED"]


def test_a_snooze_ends_when_its_day_begins(viewer):
    tomorrow = viewer.today + DAY
    over, running = (stored(viewer, snoozed_until=day) for day in (viewer.today, tomorrow))
    assert [task.is_snoozed(viewer.today) for task in (over, running)] == [False, True]
    run_worker()
    assert [task.snoozed_until for task in tasks.every(viewer)] == [None, tomorrow]
    (timer,) = (timer for shard in range(SHARDS) for timer in timers_in(shard))
    assert timer.due_at == resolve(tomorrow, viewer.zone)


def test_waking_or_completing_ends_a_snooze(viewer):
    client, task = signed_in(viewer), create_task(viewer, title="Plan")
    for action in ("wake", "complete"):
        client.post(f"/tasks/{task.id}/snooze/", {"snoozed_until": "2099-01-01"})
        assert "Wake now" in client.get(f"/tasks/{task.id}/").text
        client.post(f"/tasks/{task.id}/{action}/")
        assert tasks.get(viewer, task.id).snoozed_until is None


@pytest.mark.parametrize(
    ("until", "status"),
    [("2001-01-01", "BACKLOG"), ("9999-12-31", "BACKLOG"), ("2099-01-01", "COMPLETED")],
)
def test_a_snooze_that_cannot_hold_is_refused(api, until, status):
    answer = api.send("POST", "tasks", {"title": "Plan", "status": status, "snoozedUntil": until})
    assert (answer.status_code, answer.json()["field"]) == (400, "snoozedUntil")


def test_presets_follow_the_users_week():
    monday = date(2027, 3, 22)
    assert [day.day for day in snooze_presets(monday, 0).values()] == [23, 27, 29, 1]
    assert snooze_presets(monday, 6)["Next week"] == date(2027, 3, 28)
