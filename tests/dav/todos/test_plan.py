from datetime import UTC, datetime

import pytest

from tasks_app.blocks.actions import create_block, delete_block
from tasks_app.models.reminder import ReminderStatus
from tasks_app.reminders.actions import create_reminder, finish_reminder, snooze_reminder
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tests.dav.todos.support import lines_of
from tests.support.dav import Multistatus, ics, prop

HOUR = {"start_utc": "2037-03-23T09:00:00Z", "end_utc": "2037-03-23T10:00:00Z"}


def name_of(entity):
    return f"{entity.TYPE.lower()}-{entity.id}.ics"


def shown(dav, entity):
    return set(lines_of(dav, f"plan/{name_of(entity)}"))


def test_blocks_due_tasks_and_reminders_are_events(viewer, dav):
    task = create_task(viewer, title="Pay; now", due_utc="2037-03-24")
    block = create_block(viewer, task_id=task.id, **HOUR)
    reminder = create_reminder(viewer, title="Call", trigger_utc="2037-03-23T08:00:00Z")
    create_task(viewer, title="Some day")
    assert set(dav.etags("plan/")) == {name_of(each) for each in (task, block, reminder)}
    assert shown(dav, task) >= {"SUMMARY:Due: Pay\\; now", "DTEND;VALUE=DATE:20370325"}
    assert shown(dav, block) >= {"SUMMARY:Pay\\; now", "DTEND:20370323T100000Z"}
    assert shown(dav, reminder) >= {"DTSTART:20370323T080000Z", "TRIGGER:PT0S"}


def test_nothing_can_be_written(viewer, dav):
    path = f"plan/{name_of(create_task(viewer, title='Pay', due_utc='2037-03-24'))}"
    answers = dav.put("plan/new.ics", ics("new")), dav.delete(path), dav.move(path, "plan/a.ics")
    assert [answer.status_code for answer in answers] == [403] * 3


def test_a_client_that_follows_the_sync_always_has_the_whole_plan(viewer, dav):
    held, token = {}, ""

    def catch_up():
        nonlocal token
        token = (delta := dav.sync("plan/", token)).token
        held.update({name: answer.text("D:getetag") for name, answer in delta.items()})
        assert {name: etag for name, etag in held.items() if etag} == dav.etags("plan/")
        return len(delta)

    catch_up()
    task = create_task(viewer, title="Pay")
    assert catch_up() == 0
    block, other = (create_block(viewer, task_id=task.id, **HOUR) for _ in range(2))
    reminder = create_reminder(viewer, title="Call", trigger_utc="2037-03-23T08:00:00Z")
    assert catch_up() == 3
    delete_block(viewer, other.id)
    assert catch_up() == 1
    edit_task(viewer, task.id, title="Pay rent")
    assert catch_up() == 1
    assert "SUMMARY:Pay rent" in shown(dav, block)
    for changes in (
        {"due_utc": "2037-03-24"},
        {"status": "COMPLETED"},
        {"status": "ARCHIVED"},
        {"status": "BACKLOG"},
        {"due_utc": None},
        {"due_utc": "2037-03-25"},
    ):
        edit_task(viewer, task.id, **changes)
        assert catch_up()
    finish_reminder(viewer, reminder.id, ReminderStatus.COMPLETED)
    delete_task(viewer, task.id)
    assert catch_up() == 3
    assert not any(held.values())


@pytest.mark.parametrize("end", ["20370408", "20380101"])
def test_a_time_range_finds_later_repeats(viewer, dav, end):
    weekly = {"title": "Water", "rrule": "FREQ=WEEKLY"}
    task = create_task(viewer, due_utc="2037-03-23", **weekly)
    reminder = create_reminder(viewer, trigger_utc="2037-03-23T08:00:00Z", **weekly)
    create_block(viewer, task_id=task.id, **HOUR)
    span = f'<C:time-range start="20370401T000000Z" end="{end}T000000Z"/>'
    inner = f'<C:comp-filter name="VEVENT">{span}</C:comp-filter>'
    asked = f'<C:filter><C:comp-filter name="VCALENDAR">{inner}</C:comp-filter></C:filter>'
    found = Multistatus(dav.report("plan/", "C:calendar-query", prop("D:getetag") + asked))
    assert set(found) == {name_of(task), name_of(reminder)}


def test_a_snooze_moves_one_repeat_of_a_reminder(viewer, dav):
    fields = {"trigger_utc": "2037-03-23T08:00:00Z", "rrule": "FREQ=DAILY;COUNT=3"}
    reminder = create_reminder(viewer, title="Pills", **fields)
    snooze_reminder(viewer, reminder.id, datetime(2037, 3, 23, 10, tzinfo=UTC))
    assert shown(dav, reminder) >= {
        "RRULE:FREQ=DAILY;UNTIL=20370325T080000Z",
        "RECURRENCE-ID;TZID=Europe/Berlin:20370323T090000",
        "DTSTART;TZID=Europe/Berlin:20370323T110000",
    }


def test_a_paused_reminder_leaves_the_phone_and_comes_back(viewer, dav):
    task = create_task(viewer, title="Pay")
    about = {"type": "TASK", "id": task.id}
    reminder = create_reminder(viewer, title="Call", trigger_utc=HOUR["start_utc"], about=about)

    for change, status in (
        (lambda: edit_task(viewer, task.id, status="COMPLETED"), 404),
        (lambda: edit_task(viewer, task.id, status="BACKLOG"), 200),
        (lambda: delete_task(viewer, task.id), 404),
    ):
        token = dav.sync("plan/").token
        change()
        assert dav.sync("plan/", token).statuses[name_of(reminder)] == status


def test_an_early_snooze_keeps_the_reminders_own_time(viewer, dav):
    reminder = create_reminder(viewer, title="Call", trigger_utc=HOUR["start_utc"])
    snooze_reminder(viewer, reminder.id, datetime(2037, 3, 20, tzinfo=UTC))
    assert "DTSTART:20370323T090000Z" in shown(dav, reminder)


@pytest.mark.parametrize(
    ("rule", "is_right"), [("FREQ=WEEKLY;BYDAY=MO", True), ("FREQ=WEEKLY", False)]
)
def test_a_task_that_is_put_off_shows_no_wrong_repeats(viewer, dav, rule, is_right):
    task = create_task(viewer, title="Water", due_utc="2037-03-23", rrule=rule)
    edit_task(viewer, task.id, due_utc="2037-03-25")
    assert (f"RRULE:{rule}" in shown(dav, task)) == is_right
