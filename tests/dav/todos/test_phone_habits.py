"""What Apple's Reminders and Tasks.org make of a to-do. The account is in Berlin."""

from datetime import timedelta

import pytest

from tasks_app.models.task import Status
from tasks_app.tasks.actions import create_task, edit_task
from tests.dav.todos.support import PATH, edit_on_phone, lines_of, send, stored_tasks, todo

DUE = "DUE;TZID=Europe/Berlin:20370322T090000"
AT_A_PLACE = "19760401T005545Z"


def alarm(trigger, *lines):
    kind = "" if "P" in trigger else ";VALUE=DATE-TIME"
    return "\r\n".join(["BEGIN:VALARM", f"TRIGGER{kind}:{trigger}", *lines, "END:VALARM"])


def values(dav, name, path=PATH):
    lines = (line.partition(":") for line in lines_of(dav, path))
    return [value for head, _, value in lines if head.partition(";")[0] == name]


@pytest.mark.parametrize(
    ("due", "triggers"),
    [
        ("2037-03-24T13:00:00Z", ["20370324T130000Z", "20370323T130000Z"]),
        ("2037-04-05T07:00:00Z", ["20370405T070000Z", "20370404T070000Z"]),
        ("2037-04-05", ["20370405T070000Z", "20370404T070000Z"]),
        (None, ["20370321T080000Z"]),
    ],
)
def test_an_alarm_at_a_fixed_time_moves_with_the_due_date(viewer, dav, due, triggers):
    fixed = alarm("20370322T080000Z"), alarm("20370321T080000Z")
    snooze = alarm("20370321T081000Z", "RELATED-TO;RELTYPE=SNOOZE:a")
    send(dav, PATH, todo(DUE, *fixed, snooze, alarm("-PT5M"), alarm(AT_A_PLACE)))
    [task] = stored_tasks(viewer)

    edit_task(viewer, task.id, due_utc="2037-03-23")
    edit_task(viewer, task.id, due_utc=due)

    assert values(dav, "TRIGGER") == [*triggers, "-PT5M", AT_A_PLACE]
    edit_on_phone(dav, PATH, "SUMMARY:Pay")
    edit_task(viewer, task.id, title="Pay rent")
    assert values(dav, "TRIGGER") == [*triggers, "-PT5M", AT_A_PLACE]


def test_the_alarm_follows_a_series_through_moves_and_ticks(viewer, dav):
    send(dav, PATH, todo(DUE, "RRULE:FREQ=DAILY", alarm("20370322T080000Z"), alarm(AT_A_PLACE)))
    [task] = stored_tasks(viewer)
    for delay in (1, 3, 0):
        task = edit_task(viewer, task.id, due_utc=task.due_utc + timedelta(days=delay))
        edit_task(viewer, task.id, status=Status.COMPLETED)
        task = stored_tasks(viewer)[-1]
        due = f"{task.due_utc:%Y%m%dT%H%M%SZ}"
        assert values(dav, "TRIGGER", f"tasks/{task.id}.ics") == [due, AT_A_PLACE]


@pytest.mark.parametrize(
    ("exrule", "days"), [("FREQ=WEEKLY;BYDAY=MO,TU", [22, 25, 26]), ("FREQ=DAILY", [22])]
)
def test_the_next_task_skips_what_an_exrule_excludes(viewer, dav, exrule, days):
    send(dav, PATH, todo(DUE, "RRULE:FREQ=DAILY", f"EXRULE:{exrule}"))
    for _ in range(2):
        edit_task(viewer, stored_tasks(viewer)[-1].id, status=Status.COMPLETED)
    assert [task.due_utc.day for task in stored_tasks(viewer)] == days


def test_the_default_priority_goes_out_as_none(viewer, dav):
    task = create_task(viewer, title="Pay")
    path = f"tasks/{task.id}.ics"
    assert values(dav, "PRIORITY", path) == []
    edit_on_phone(dav, path, "PRIORITY:1")
    edit_task(viewer, task.id, priority=3)
    assert values(dav, "PRIORITY", path) == []
    edit_on_phone(dav, path, "PRIORITY:5")
    edit_task(viewer, task.id, title="Pay rent")
    assert values(dav, "PRIORITY", path) == ["5"]


@pytest.fixture(params=["in Nexus", "by a client"])
def given_up(viewer, dav, request):
    send(dav, PATH, todo("SUMMARY:Pay", DUE, "RRULE:FREQ=DAILY"))
    if request.param == "in Nexus":
        edit_task(viewer, stored_tasks(viewer)[0].id, status=Status.ARCHIVED)
    else:
        edit_on_phone(dav, PATH, "STATUS:CANCELLED")
    return stored_tasks(viewer)[0]


def test_an_archived_task_has_the_line_that_closes_it_in_tasks_org(viewer, dav, given_up):
    assert (values(dav, "STATUS"), len(values(dav, "COMPLETED"))) == (["CANCELLED"], 1)
    edit_task(viewer, given_up.id, status=Status.BACKLOG)
    assert values(dav, "STATUS") in ([], ["NEEDS-ACTION"])
    assert values(dav, "COMPLETED") == []


def test_an_edit_in_tasks_org_does_not_complete_it(viewer, dav, given_up):
    edit_on_phone(dav, PATH, "SUMMARY:Pay rent", "STATUS:COMPLETED", "PERCENT-COMPLETE:100")
    [task] = stored_tasks(viewer)
    assert (task.title, task.status, task.is_done) == ("Pay rent", Status.ARCHIVED, False)
    assert values(dav, "STATUS") == ["CANCELLED"]


def test_a_phone_can_still_reopen_or_complete_it(viewer, dav, given_up):
    later = given_up.updated_at + timedelta(minutes=30)
    edit_on_phone(dav, PATH, "STATUS:COMPLETED", f"COMPLETED:{later:%Y%m%dT%H%M%SZ}")
    assert stored_tasks(viewer)[0].completed_at == later
    edit_on_phone(dav, PATH, "STATUS", "COMPLETED")
    assert stored_tasks(viewer)[0].status is Status.BACKLOG
