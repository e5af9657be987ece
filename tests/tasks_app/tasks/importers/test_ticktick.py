import csv
from datetime import UTC, date, datetime
from io import StringIO
from pathlib import Path

import pytest
import time_machine

from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.spaces import spaces
from notes_app.repository import notes
from tasks_app.models.task import Priority, Status
from tasks_app.projects.actions import edit_project
from tasks_app.repositories.projects import projects
from tasks_app.repositories.reminders import reminders
from tasks_app.repositories.tasks import tasks
from tests.support.task_imports import by_title, counts, imported, undone

SAMPLE = (Path(__file__).parent / "samples/ticktick_backup.csv").read_text()
HEADER = next(csv.reader([SAMPLE.splitlines()[6]]))
USUAL = {"List Name": "House", "Timezone": "Europe/Berlin", "Created Time": "2026-12-01T10:00:00Z"}
ALL_DAY = {"Is All Day": "true"}


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 3, 1, 9, tzinfo=UTC)):
        yield


def backup(*rows):
    writer = csv.DictWriter(text := StringIO(), HEADER)
    writer.writeheader()
    writer.writerows(USUAL | {"Title": "Task"} | row for row in rows)
    return text.getvalue()


def dated(start, due=None):
    return {"Start Date": f"2027-{start}:00+0000", "Due Date": f"2027-{due or start}:00+0000"}


def utc(*parts):
    return datetime(2027, *parts, tzinfo=UTC)


def test_a_backup_is_read_by_tickticks_rules_and_not_doubled(viewer):
    assert imported(viewer, "backup.csv", SAMPLE).problems == ()
    made = by_title(viewer)
    assert {title: (it.priority, it.status) for title, it in made.items()} == {
        "Sort the buttons": (Priority.LOW, Status.BACKLOG),
        "Stop the leak": (Priority.HIGH, Status.BACKLOG),
        "Oil the hinge": (Priority.NORMAL, Status.BACKLOG),
        "Return the ladder": (Priority.NORMAL, Status.COMPLETED),
    }
    leak = made["Stop the leak"]
    assert (leak.start_utc, leak.due_utc) == (None, date(2027, 3, 10))
    assert made["Sort the buttons"].parent_id == leak.id
    assert made["Return the ladder"].completed_at == datetime(2026, 12, 2, 10, tzinfo=UTC)
    assert leak.created_at == datetime(2026, 12, 1, 10, tzinfo=UTC)
    renumbered = SAMPLE.replace('"1","2"\n', '"8","9"\n').replace('"list","2"', '"list","9"')
    assert counts(imported(viewer, "later.csv", renumbered)) == (0, 0, 5)


@pytest.mark.parametrize(
    ("row", "start", "due"),
    [
        (dated("03-14T23:00", "03-21T23:00") | ALL_DAY, date(2027, 3, 15), date(2027, 3, 21)),
        (dated("03-14T23:00", "03-15T23:00") | ALL_DAY, None, date(2027, 3, 15)),
        (dated("03-15T05:00") | ALL_DAY | {"Timezone": "America/Lima"}, None, date(2027, 3, 15)),
        (dated("03-15T07:30", "03-15T08:15"), utc(3, 15, 7, 30), utc(3, 15, 8, 15)),
        (
            dated("03-15T00:00") | {"Is Floating": "true", "Timezone": "Asia/Tokyo"},
            None,
            utc(3, 15, 8),
        ),
    ],
)
def test_dates(viewer, row, start, due):
    imported(viewer, "backup.csv", backup(row))
    (task,) = tasks.every(viewer)
    assert (task.start_utc, task.due_utc) == (start, due)


def test_folders_lists_columns_checklists_and_notes_find_their_places(viewer):
    home = {"Folder Name": "Home"}
    data = backup(
        home | {"Title": "B", "Order": "5", "Column Name": "Later", "Column Order": "2"},
        home | {"Title": "A", "Order": "-9", "Column Name": "Later", "Column Order": "2"},
        home | {"Title": "Shop", "Column Name": "Now", "Column Order": "1", "Tags": "food, town"}
        | {"Kind": "CHECKLIST", "Content": "Sunday\r▫Oil\r▪Salt\r"},
        home | {"Title": "Idea", "Kind": "NOTE", "Content": "A shed"},
        {"Title": "Loose", "List Name": "Inbox", "Column Name": "Not Sectioned", "Status": "-1"},
    )  # fmt: skip
    job = imported(viewer, "backup.csv", data)
    (space,), (project,), (note,) = (each.every(viewer) for each in (spaces, projects, notes))
    made = by_title(viewer)
    assert (space.title, project.space_id, project.sections) == ("Home", space.id, ("Now", "Later"))
    assert made["A"].project_rank < made["B"].project_rank
    assert made["Shop"].description == "Sunday\n- [ ] Oil\n- [x] Salt"
    assert made["Shop"].labels == {"food", "town"}
    assert (note.title, note.body, note.tags, note.space_id) == (
        "Idea",
        "A shed",
        {"House"},
        space.id,
    )
    assert (made["Loose"].project_id, made["Loose"].status) == (None, Status.ARCHIVED)

    undone(viewer, job)
    assert not [item for each in (spaces, projects, notes, tasks) for item in each.every(viewer)]


def test_a_project_that_was_filed_elsewhere_stays_there(viewer):
    imported(viewer, "backup.csv", backup({"Folder Name": "Home"}))
    (project,) = projects.every(viewer)
    edit_project(viewer, project.id, space_id=None)
    imported(viewer, "backup.csv", backup({"Folder Name": "Home", "Column Name": "New"}))
    project = projects.get(viewer, project.id)
    assert (project.sections, project.space_id) == (("New",), None)


def test_repeats_and_reminders(viewer):
    data = backup(
        dated("03-15T08:00") | {"Title": "Once", "Reminder": "PT0S\n-PT30M"},
        dated("03-14T23:00") | ALL_DAY | {"Title": "Day", "Reminder": "TRIGGER:-P0DT15H0M0S"},
        dated("03-16T08:00") | {"Title": "Weekly", "Reminder": "PT0S", "Repeat": "FREQ=WEEKLY"},
        dated("03-16T08:00") | {"Title": "Odd", "Repeat": "RRULE:FREQ=DAILY;TT_SKIP=HOLIDAY"},
        dated("02-01T08:00") | {"Title": "Late", "Reminder": "PT0S"},
        dated("03-15T08:00") | {"Title": "Done", "Reminder": "PT0S", "Status": "2"},
    )
    job, made = imported(viewer, "backup.csv", data), by_title(viewer)
    assert [(it.title, it.trigger_utc, it.rrule) for it in reminders.every(viewer)] == [
        ("Once", utc(3, 15, 8), None),
        ("Once", utc(3, 15, 7, 30), None),
        ("Day", utc(3, 14, 8), None),
        ("Weekly", utc(3, 16, 8), "FREQ=WEEKLY"),
    ]
    assert next(reminders.every(viewer)).about.id == made["Once"].id
    assert (made["Weekly"].rrule, made["Odd"].rrule) == ("FREQ=WEEKLY", None)
    assert "SKIP=HOLIDAY" in made["Odd"].description
    assert len(job.problems) == 2
    assert counts(imported(viewer, "backup.csv", data))[:2] == (0, 0)


def test_no_cell_loses_its_task(viewer):
    cells = ["Start Date", "Priority", "Status", "Repeat", "Reminder", "Order", "Created Time"]
    rows = [dict.fromkeys(cells, "odd") | {"taskId": "1", "parentId": "1"}]
    rows += [dated("03-15T08:00") | {"Timezone": "odd", "Reminder": "P999999999D", "Title": "Far"}]
    imported(viewer, "backup.csv", backup(*rows))
    made = by_title(viewer)
    assert made["Task"].description.count("odd") + made["Task"].description.count("ODD") == 6
    assert made["Far"].due_utc == utc(3, 15, 8)


def test_a_list_is_one_project_however_it_is_spelt(viewer):
    imported(viewer, "backup.csv", backup({"List Name": "Café"}, {"List Name": "CAFE\u0301"}))
    assert [project.title for project in projects.every(viewer)] == ["Café"]


def test_a_backup_without_titles_is_not_taken_for_a_plain_table(viewer):
    with pytest.raises(InvalidInput, match="TickTick backup has no “Title”"):
        imported(viewer, "backup.csv", SAMPLE.replace('"Title"', '"Other"'))
