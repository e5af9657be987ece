from datetime import date
from io import BytesIO

import pytest

from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import preview_parts, start_import
from nexus_site.features.imports.importers import Upload, importers_for
from nexus_site.features.imports.undoing import start_undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import resolve
from tasks_app.importers.table.cells import EffortUnit, read_minutes
from tasks_app.projects.actions import create_project
from tasks_app.repositories.projects import projects
from tasks_app.repositories.tasks import tasks
from tests.support.app import run_worker
from tests.support.task_imports import by_title

CLEAN = """\
Title,Notes,Due,Status,Priority,Labels,Effort,Repeat,Project,Section,Parent
Sand the door,,,Done,,,,,,,Paint the hall
Paint the hall,"Two coats,
at least",2027-03-22,In progress,High,"diy, café",1h 30m,,Move,Rooms,
Book a van,,2027-04-03 14:30,,1,,,,Move,Day,
Water plants,,2027-03-23,,,,,every Tuesday,,,
"""
GERMAN = """\
Meine Aufgaben;;;

projekt;ABSCHNITT;Aufgabe;Notizen;Fällig am;Status;Priorität;Tags;Dauer;Wiederholung;Parent
;;Sand the door;;;erledigt;;;;;paint the hall
Move;Rooms;Paint the hall;"Two coats,
at least";22.03.2027;In Arbeit;hoch;#diy #café;1,5 h;;
;;;;;;;;;;
Move;Day; Book a van ;;3.4.27 2:30 PM;;P1;;;;
;;Water plants;;23. März 2027;offen;;;;FREQ=WEEKLY;BYDAY=TU;
""".replace("FREQ=WEEKLY;BYDAY=TU", '"FREQ=WEEKLY;BYDAY=TU"')


def imported(viewer, text, encoding="utf-8", **answers):
    job = start_import(viewer, Upload("chores.csv", BytesIO(text.encode(encoding)), None, answers))
    run_worker()
    viewer.refresh()
    return jobs.get(viewer, job.id)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        (GERMAN, "cp1252"),
        (CLEAN.replace("2027-04-03 14:30", "46480.6041667"), "utf-8-sig"),
    ],
    ids=["clean", "windows", "german", "spreadsheet"],
)
def test_a_table_gives_the_same_tasks_however_it_was_saved(viewer, text, encoding):
    job = imported(viewer, text, encoding)

    assert (job.created, job.problems) == (5, ())
    [project] = projects.every(viewer)
    paint, sand, van, water = by_title(viewer).values()
    assert (project.title, project.sections) == ("Move", ("Rooms", "Day"))
    assert (paint.description, paint.due_utc) == ("Two coats,\nat least", date(2027, 3, 22))
    assert (paint.status, paint.priority, paint.effort_minutes) == ("IN_PROGRESS", 2, 90)
    assert paint.labels == {"diy", "café"}
    assert (sand.parent_id, sand.project_id, sand.section) == (paint.id, project.id, "Rooms")
    assert sand.is_done
    assert (f"{van.due_utc.astimezone(viewer.zone):%F %R}", van.priority) == (
        "2027-04-03 14:30",
        1,
    )
    assert (water.rrule, water.project_id) == ("FREQ=WEEKLY;BYDAY=TU", None)


def test_a_later_export_updates_its_tasks_and_doubles_none(viewer):
    imported(viewer, CLEAN)

    job = imported(viewer, CLEAN.replace("In progress", "Done"))

    assert (job.created, job.updated, job.unchanged, job.problems) == (0, 1, 4, ())
    assert by_title(viewer)["Paint the hall"].is_done


def test_a_project_of_that_title_is_filled_and_sections_alone_get_one(viewer):
    move = create_project(viewer, title="move")

    imported(viewer, "Task,Project,Section\nPack,Move,\nCall,,Phone\n")

    assert [project.title for project in projects.every(viewer)] == ["move", "chores"]
    assert by_title(viewer)["Pack"].project_id == move.id


def test_what_cannot_be_read_is_kept_and_reported(viewer):
    job = imported(
        viewer, "Task,Due,Priority,Owner,Repeat\nPack,soonish,9,Me,FREQ=X\n,2027-03-22\n"
    )

    description = by_title(viewer)["Pack"].description
    assert description == "Priority: 9\n\nDue: soonish\n\nRepeat: FREQ=X"
    assert job.problems[:2] == (
        "These columns were left out: Owner.",
        "Line 3 was left out. It has no title.",
    )
    assert "Line 2: “soonish” is not a date." in job.problems[3]


def test_parents_are_found_by_id_and_a_circle_is_broken(viewer):
    job = imported(viewer, "ID,Name,Parent\n1,A,2\n2,B,1\n3,C,3\n4,D,9\n")

    found = by_title(viewer)
    assert [found[title].parent_id for title in "ABCD"] == [found["B"].id, None, None, None]
    assert job.problem_count == 3


def test_what_reads_two_ways_is_asked_about(viewer):
    text = "Task,Due,Estimate\nPack,03/04/2027,2\n"
    with pytest.raises(InvalidInput, match="Which date is “03/04/2027”"):
        imported(viewer, text)

    imported(viewer, text, dateOrder="MDY", effortUnit="HOURS")

    pack = by_title(viewer)["Pack"]
    assert (pack.due_utc, pack.effort_minutes) == (date(2027, 3, 4), 120)


def test_an_undo_takes_back_old_tasks_that_have_been_archived_since(viewer):
    job = imported(viewer, "Task,Completed,Project\nPack,2020-01-15,Move\n")
    run_worker()
    pack = by_title(viewer)["Pack"]
    assert (pack.status, pack.completed_at) == (
        "ARCHIVED",
        resolve(date(2020, 1, 15), viewer.zone),
    )

    start_undo(viewer, job.id)
    run_worker()

    assert (by_title(viewer), list(projects.every(viewer))) == ({}, [])


@pytest.mark.parametrize("text", ["90", "1:30", "01:30:00", "1h30", "1.5 hours", "90 min"])
def test_an_effort_has_many_spellings(text):
    assert read_minutes(text, EffortUnit.MINUTES) == 90


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Subject,Start Date,Start Time,Priority,Categories", "calendar-csv"),
        ("Title,Date", "calendar-csv"),
        ("Subject,Start Date,Due Date,Reminder on/off,Priority", "task-csv"),
        ("Task,Start Date,End Date,Notes", "task-csv"),
        ("Title,Date,Done", "task-csv"),
        ("Task", "task-csv"),
    ],
)
def test_tables_are_told_apart_by_their_columns(header, name):
    [importer] = importers_for(Upload("a.csv", BytesIO(f"{header}\nx\n".encode())))

    assert importer.name == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("What,Due,Status\nPack,,\n", "no “Title”"),
        ("Task,Due\n", "no tasks"),
        ("Name\nA", "cannot"),
    ],
)
def test_a_refusal_names_its_cause(viewer, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        imported(viewer, text)


def test_a_last_row_of_totals_is_no_task(viewer):
    job = imported(viewer, "Task,Hours\nTotal,1\nPaint,2\nGrand Total:,3\n")

    assert [task.title for task in tasks.every(viewer)] == ["Total", "Paint"]
    assert job.problems == ("Line 4 was left out. It is the table's total.",)


def test_the_preview_warns_of_a_cell_that_cannot_be_read(viewer):
    upload = Upload("chores.csv", BytesIO(b"Task,Due\nPaint,whenever\n"))

    ((_, preview),) = preview_parts(viewer, upload)

    assert [problem[:25] for problem in preview.problems] == ["The task “Paint”: Line 2:"]
