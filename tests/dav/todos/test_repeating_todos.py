"""Clients complete a repeating to-do in different ways. Each must leave one open task."""

from datetime import date

import pytest

from tasks_app.tasks.actions import create_task, edit_task
from tests.dav.todos.support import PATH, edit_on_phone, lines_of, send, stored_tasks, todo

NEXT = date(2037, 3, 30)
DONE = "STATUS:COMPLETED"


def on(day):
    return f"DTSTART;VALUE=DATE:2037{day}", f"DUE;VALUE=DATE:2037{day}"


def weekly(day="0323", *lines, uid="one"):
    return todo("SUMMARY:Water", "RRULE:FREQ=WEEKLY", *on(day), *lines, uid=uid)


def ticks(dav):
    edit_on_phone(dav, PATH, DONE)


def moves_it_on(dav):
    edit_on_phone(dav, PATH, *on("0330"))


def ticks_then_moves_it_on(dav):
    ticks(dav)
    send(dav, PATH, weekly("0330"))


def ticks_then_makes_the_next(dav):
    ticks(dav)
    send(dav, "tasks/two.ics", weekly("0330", uid="two"))


def makes_the_next_then_ticks(dav):
    send(dav, "tasks/two.ics", weekly("0330", uid="two"))
    ticks(dav)


def moves_it_on_and_keeps_a_ticked_copy(dav):
    send(dav, "tasks/two.ics", todo("SUMMARY:Water", *on("0323"), DONE, uid="two"))
    moves_it_on(dav)


def overrides_the_repeat(dav):
    override = ["END:VTODO", "BEGIN:VTODO", "UID:one", "RECURRENCE-ID;VALUE=DATE:20370323", DONE]
    send(dav, PATH, weekly("0323", *override))


def sends_its_tick_twice(dav):
    for _ in range(2):
        send(dav, PATH, weekly("0323", DONE))


@pytest.mark.parametrize(
    "client",
    [
        ticks,
        moves_it_on,
        ticks_then_moves_it_on,
        ticks_then_makes_the_next,
        makes_the_next_then_ticks,
        moves_it_on_and_keeps_a_ticked_copy,
        overrides_the_repeat,
        sends_its_tick_twice,
    ],
)
def test_one_task_is_left_open_for_the_next_repeat(viewer, dav, client):
    send(dav, PATH, weekly())
    edit_task(viewer, stored_tasks(viewer)[0].id, effort_minutes=10)
    client(dav)
    [left] = (task for task in stored_tasks(viewer) if task.status.is_open)
    assert (left.due_utc, left.rrule) == (NEXT, "FREQ=WEEKLY")
    assert left.effort_minutes == 10
    served = [lines_of(dav, f"tasks/{name}") for name in dav.etags("tasks/")]
    assert sum("RRULE:FREQ=WEEKLY" in lines for lines in served) == 1


def test_the_next_task_inherits_alarms_under_a_uid_of_its_own(viewer, dav):
    alarm = ["BEGIN:VALARM", "TRIGGER;VALUE=DATE-TIME:20370309T080000Z", "END:VALARM"]
    send(dav, PATH, weekly("0309", "X-COLOUR:green", *alarm))
    token = dav.sync("tasks/").token
    ticks(dav)
    _, following = stored_tasks(viewer)
    assert dav.sync("tasks/", token).statuses == {"one.ics": 200, f"{following.id}.ics": 200}
    lines = set(lines_of(dav, f"tasks/{following.id}.ics"))
    assert lines >= {f"UID:{following.id}", "X-COLOUR:green", *on("0316"), "STATUS:NEEDS-ACTION"}
    assert "TRIGGER;VALUE=DATE-TIME:20370316T080000Z" in lines


def test_a_repeat_still_counts_from_completion_after_a_phones_tick(viewer, dav):
    fields = {"rrule": "FREQ=WEEKLY", "repeats_from_completion": True, "due_utc": "2037-03-23"}
    task = create_task(viewer, title="Water", **fields)
    edit_on_phone(dav, f"tasks/{task.id}.ics", DONE)
    _, following = stored_tasks(viewer)
    assert (following.due_utc - viewer.today).days == 7
    assert following.repeats_from_completion


def test_a_tick_in_nexus_follows_a_repeat_that_a_client_overrode(viewer, dav):
    overrides_the_repeat(dav)
    edit_task(viewer, stored_tasks(viewer)[0].id, status="COMPLETED")
    done, following = stored_tasks(viewer)
    assert set(lines_of(dav, PATH)) >= {DONE, "DUE;VALUE=DATE:20370330"}
    assert set(lines_of(dav, f"tasks/{following.id}.ics")) >= {"RRULE:FREQ=WEEKLY", *on("0406")}
    edit_on_phone(dav, PATH, "SUMMARY:Watered")
    assert stored_tasks(viewer)[0].due_utc == done.due_utc


def test_a_count_stays_right_when_nexus_moves_a_series_that_skipped_a_repeat(viewer, dav):
    send(dav, PATH, todo("RRULE:FREQ=WEEKLY;COUNT=3", *on("0323"), "EXDATE;VALUE=DATE:20370323"))
    edit_task(viewer, stored_tasks(viewer)[0].id, due_utc="2037-03-31")
    assert set(lines_of(dav, PATH)) >= {"RRULE:FREQ=WEEKLY;COUNT=2", *on("0331")}


def test_a_client_that_takes_the_series_back_leaves_no_copies_of_subtasks(viewer, dav):
    send(dav, PATH, weekly())
    [parent] = stored_tasks(viewer)
    create_task(viewer, title="Fern", parent_id=parent.id)
    ticks_then_moves_it_on(dav)

    left = [(task.title, task.parent_id) for task in stored_tasks(viewer)]
    assert left == [("Water", None), ("Fern", parent.id)]
