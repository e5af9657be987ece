from datetime import UTC, date, datetime

import pytest

from nexus_site.core.trash_entry import trash
from nexus_site.features.trash.restoring import restore
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import Refusal
from tasks_app.models.task import Status
from tasks_app.repositories.blocks import blocks
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tests.dav.todos.support import PATH, edit_on_phone, lines_of, send, stored_tasks, todo
from tests.support.app import on_both_back_ends
from tests.support.dav import condition, ics

RICH = [
    "SUMMARY;LANGUAGE=de:Brot\\, Käse",
    "DESCRIPTION:Two\\nlines",
    "PRIORITY:2",
    "PERCENT-COMPLETE:40",
    "STATUS:IN-PROCESS",
    "CATEGORIES:shop",
    "CATEGORIES:Home",
    "DTSTART;TZID=America/New_York:20370322T090000",
    "DURATION:PT2H",
    "SEQUENCE:4",
    "GEO:52.5;13.4",
    "RELATED-TO;RELTYPE=PARENT:other",
    'X-APPLE-SORT-ORDER;X-A="b:c":7',
    *("BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:Go", "TRIGGER:-PT5M", "END:VALARM"),
]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("", {"title": "(No title)", "status": "BACKLOG", "priority": 3}),
        ("STATUS:in-process PRIORITY:1", {"status": "IN_PROGRESS", "priority": 1}),
        ("STATUS:CANCELLED PRIORITY:4", {"status": "ARCHIVED", "priority": 2}),
        ("PERCENT-COMPLETE:100 PRIORITY:0", {"status": "COMPLETED", "priority": 3}),
        ("COMPLETED:20260101T100000Z", {"completed_at": datetime(2026, 1, 1, 10, tzinfo=UTC)}),
        ("PRIORITY:high DUE:soon RRULE:FREQ=NEVER", {"due_utc": None, "rrule": None}),
        ("DUE;VALUE=DATE:20370322", {"due_utc": date(2037, 3, 22)}),
        ("DUE:20370322T090000", {"due_utc": datetime(2037, 3, 22, 9)}),
        ("DUE;TZID=Asia/Tokyo:20370322T090000", {"due_utc": datetime(2037, 3, 22, tzinfo=UTC)}),
        ("DTSTART;VALUE=DATE:20370322 DURATION:P2D", {"due_utc": date(2037, 3, 24)}),
        ("DTSTART:20370323T090000Z DUE:20370322T090000Z", {"start_utc": None}),
        ("DUE;VALUE=DATE:99991231 RRULE:FREQ=DAILY", {"status": "BACKLOG"}),
        ("DTSTART:00010101T000000Z DURATION:-P1D", {"due_utc": None}),
        ("CATEGORIES:a\\,b,c", {"labels": {"a,b", "c"}}),
        (f"SUMMARY:{'x' * 900}", {"status": "BACKLOG"}),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_todo_becomes_a_task_and_comes_back_as_sent(viewer, dav, lines, expected):
    sent = todo(*lines.split())
    send(dav, PATH, sent)
    [task] = stored_tasks(viewer)
    assert {name: getattr(task, name) for name in expected} == expected
    given = dav.get(PATH).content.decode().replace("\r\n ", "")
    assert set(given.split()) >= set(sent.split()) - {"PRODID:-//Tests//EN"}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"priority": 1, "status": "IN_PROGRESS"}, "PRIORITY:1 STATUS:IN-PROCESS"),
        ({"priority": 5, "status": "ARCHIVED"}, "PRIORITY:9 STATUS:CANCELLED"),
        ({"status": "COMPLETED"}, "STATUS:COMPLETED PERCENT-COMPLETE:100"),
        ({"labels": ["b", "a;c"]}, "CATEGORIES:a\\;c,b"),
        ({"description": "a\nEND:VTODO"}, "DESCRIPTION:a\\nEND:VTODO"),
        (
            {"start_utc": "2037-03-20T23:30:00Z", "due_utc": "2037-03-22"},
            "DTSTART;VALUE=DATE:20370321 DUE;VALUE=DATE:20370322",
        ),
        (
            {"due_utc": "2037-03-22T08:00:00Z", "rrule": "FREQ=DAILY;UNTIL=20370401"},
            "DTSTART;TZID=Europe/Berlin:20370322T090000 RRULE:FREQ=DAILY;UNTIL=20370401T215959Z",
        ),
    ],
)
def test_a_task_is_served_and_a_new_title_changes_nothing_else(viewer, dav, fields, expected):
    task = create_task(viewer, title="Pay", **fields)
    path = f"tasks/{task.id}.ics"
    assert set(lines_of(dav, path)) >= set(expected.split())

    edit_on_phone(dav, path, "SUMMARY:Pay rent")
    [edited] = stored_tasks(viewer)
    assert set(edited.fields_differing_from(task)) - {"version", "updated_at"} == {"title", "ical"}


@on_both_back_ends
def test_an_edit_in_nexus_rewrites_only_its_own_lines(viewer, dav):
    send(dav, PATH, todo(*RICH))
    before = lines_of(dav, PATH)
    assert sorted(before) == sorted(todo(*RICH).split("\r\n")[3:-2])

    edit_task(viewer, stored_tasks(viewer)[0].id, title="Milch")
    after = lines_of(dav, PATH)
    assert set(before) - set(after) == {RICH[0], "SEQUENCE:4", "DTSTAMP:20270101T000000Z"}
    assert {"SUMMARY;LANGUAGE=de:Milch", "SEQUENCE:5"} <= set(after)


def test_a_new_due_date_replaces_a_duration_in_the_senders_zone(viewer, dav):
    send(dav, PATH, todo(*RICH))
    edit_task(viewer, stored_tasks(viewer)[0].id, due_utc="2037-03-23T13:00:00Z")
    lines = lines_of(dav, PATH)
    assert "DUE;TZID=America/New_York:20370323T090000" in lines
    assert "DURATION:PT2H" not in lines


def test_what_only_nexus_knows_survives_a_phones_edit(viewer, dav, api):
    project = api.ok("POST", "notes", {"title": "Launch"})
    other = create_task(viewer, title="First")
    fields = {"title": "Pay", "effortMinutes": 90, "dependsOn": [other.id]}
    fields |= {"links": [{"type": "NOTE", "id": project["id"]}], "snoozedUntil": "2037-01-01"}
    task_id = api.ok("POST", "tasks", fields)["id"]
    times = {"startUtc": "2037-03-22T09:00:00Z", "endUtc": "2037-03-22T10:00:00Z"}
    api.ok("POST", "blocks", {"taskId": task_id} | times)
    before = api.ok("GET", f"tasks/{task_id}")

    # As a client does that keeps only what it understands.
    send(dav, f"tasks/{task_id}.ics", todo("SUMMARY:Pay rent", "PRIORITY:1", uid=task_id))
    after = api.ok("GET", f"tasks/{task_id}")
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed - {"updatedAt"} == {"title", "priority", "version", "ical"}
    viewer.refresh()
    assert len(blocks.of_task(viewer, task_id)) == 1


def test_a_phone_clears_fields_and_reopens(viewer, dav):
    fields = {"labels": ["a"], "description": "b", "due_utc": "2037-03-22", "status": "COMPLETED"}
    task = create_task(viewer, title="Pay", **fields)
    gone = ("CATEGORIES", "DESCRIPTION", "DUE", "COMPLETED", "PERCENT-COMPLETE")
    edit_on_phone(dav, f"tasks/{task.id}.ics", *gone, "STATUS:NEEDS-ACTION")
    [task] = stored_tasks(viewer)
    assert (task.status, task.is_done) == (Status.BACKLOG, False)
    assert (task.labels, task.description, task.due_utc) == (set(), "", None)


def test_sync_reports_each_change_under_the_clients_name(viewer, dav):
    token = dav.sync("tasks/").token

    def changes():
        nonlocal token
        token = (delta := dav.sync("tasks/", token)).token
        return delta.statuses

    send(dav, PATH, todo("SUMMARY:Pay"))
    made = create_task(viewer, title="Call")
    assert changes() == {"one.ics": 200, f"{made.id}.ics": 200}
    assert changes() == {}
    assert dav.move(PATH, "tasks/two.ics").status_code == 201
    assert changes() == {"one.ics": 404, "two.ics": 200}
    delete_task(viewer, stored_tasks(viewer)[0].id)
    assert changes() == {"two.ics": 404}
    undo(viewer, viewer.revision.number)
    assert changes() == {"two.ics": 200}
    assert dav.delete(f"tasks/{made.id}.ics").status_code == 204
    assert changes() == {f"{made.id}.ics": 404}


def test_a_uid_is_held_once_and_events_are_refused(viewer, dav):
    task = create_task(viewer, title="Call")
    send(dav, PATH, todo())
    for uid in ("one", task.id):
        assert condition(dav.put("tasks/copy.ics", todo(uid=uid))) == "no-uid-conflict"
    assert condition(dav.put("tasks/e.ics", ics("e"))) == "supported-calendar-component"


def test_a_deleted_task_is_not_restored_over_one_that_took_its_name(viewer, dav):
    send(dav, PATH, todo("SUMMARY:Old"))
    dav.delete(PATH)
    send(dav, PATH, todo("SUMMARY:New"))
    viewer.refresh()
    [entry] = trash.every(viewer)
    with pytest.raises(Refusal):
        restore(viewer, entry.id)
    assert [task.title for task in stored_tasks(viewer)] == ["New"]


def test_a_task_stays_in_the_list_that_a_client_made_for_it(viewer, dav):
    assert dav.make_calendar("shop/").status_code == 201
    send(dav, "shop/one.ics", todo("SUMMARY:Bread"))
    assert (list(dav.etags("shop/")), list(dav.etags("tasks/"))) == (["one.ics"], [])
    task_id = stored_tasks(viewer)[0].id
    assert dav.move("shop/one.ics", PATH).status_code == 201
    assert (list(dav.etags("shop/")), list(dav.etags("tasks/"))) == ([], ["one.ics"])
    assert [task.id for task in stored_tasks(viewer)] == [task_id]
