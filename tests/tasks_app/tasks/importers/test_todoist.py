from datetime import UTC, date, datetime
from io import BytesIO
from zipfile import ZipFile, ZipInfo
from zoneinfo import ZoneInfo

import pytest
import time_machine

from nexus_site.core.reference import Target
from nexus_site.features.imports.actions import preview_parts
from nexus_site.features.phrases import Present
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.moments import format_moment
from tasks_app.importers.todoist import importer
from tasks_app.importers.todoist.dates import read_when
from tasks_app.importers.todoist.rows import read_content, with_attachments_linked
from tasks_app.repositories.projects import projects
from tasks_app.repositories.reminders import reminders
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import edit_task
from tests.support.ical import zipped
from tests.support.task_imports import by_title, counts, imported, undone, upload

NOW = datetime(2027, 3, 22, 9, tzinfo=UTC)
HOME = """\
TYPE,CONTENT,DESCRIPTION,IS_COLLAPSED,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG,TIMEZONE,\
DURATION,DURATION_UNIT,DEADLINE,DEADLINE_LANG
meta,view_style=board,,,,,,,,,,,,,
note,Keys are in the shed,,,,,,,,,,,,,
task,Call the café @phone @errands,,,1,1,Owner (1),,2027-04-20 17:00,en,America/New_York,15,minute,,
,,,,,,,,,,,,,,
section,Garden,,False,,,,,,,,,,,
task,Build a bed,"Cedar, or
larch",,2,1,Owner (1),Lodger (2),Apr 5,en,Europe/Berlin,2,day,2027-04-30,en
note,Measured it,,,,,Owner (1),,2027-03-01T10:00:00.000000Z,,,,,,
note,"[[file {""file_name"":""plan [2].pdf"",""file_url"":""https://example.com/a (1).pdf""}]]"
task,Buy wood,,,3,2,,,jeden 2. Montag,de,Europe/Berlin,,None,,
task,Borrow a trailer,,,4,3,,,,en,Europe/Berlin,,None,2027-04-13,en
task,Water,,,4,2,,,every! 3 days,en,Europe/Berlin,,None,,
section,Empty,,,,,,,,,,,,,
"""
SHORT = "TYPE,CONTENT,PRIORITY,INDENT,DATE\n"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.mark.parametrize(
    "data",
    [
        HOME.encode("utf-8-sig"),
        ("My tasks\n\n" + HOME.replace("TYPE,CONTENT", "Type, content")).encode("cp1252"),
        HOME.replace("2027-04-30", "30.04.2027").replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["clean", "titled", "resaved"],
)
def test_a_project_keeps_its_structure_however_it_was_saved(viewer, data):
    job = imported(viewer, "Home [2203306141].csv", data)

    [project] = projects.every(viewer)
    assert (project.title, project.sections) == ("Home", ("Garden", "Empty"))
    assert project.description == "### Comments\n\nKeys are in the shed"
    assert job.result_url == f"/projects/{project.id}/"
    call, bed, wood, trailer, water = made = list(tasks.every(viewer))
    assert sorted(made, key=lambda task: task.project_rank) == made
    assert [task.section for task in made] == ["", *["Garden"] * 4]
    assert [task.parent_id for task in made] == [None, None, bed.id, wood.id, bed.id]
    assert [task.priority for task in made] == [1, 2, 3, 3, 3]
    assert (call.title, call.labels) == ("Call the café", {"phone", "errands"})
    assert (call.due_utc, call.effort_minutes) == (datetime(2027, 4, 20, 21, tzinfo=UTC), 15)
    assert (bed.start_utc, bed.due_utc) == (date(2027, 4, 5), date(2027, 4, 30))
    assert bed.effort_minutes == 16 * 60
    assert bed.description == (
        "Cedar, or\nlarch\n\nAssigned to Lodger\n\n### Comments\n\n"
        "**Owner, 1 Mar 2027, 11:00**\n\nMeasured it\n\n"
        "[plan \\[2\\].pdf](https://example.com/a%20%281%29.pdf)"
    )
    assert not bed.mentions
    assert trailer.due_utc == date(2027, 4, 13)
    assert (water.rrule, water.repeats_from_completion) == ("FREQ=DAILY;INTERVAL=3", True)
    assert (wood.due_utc, wood.description) == (None, "Date: jeden 2. Montag")
    assert job.problems == (
        "The task “Buy wood”: The date “jeden 2. Montag” was not understood, "
        "so it is in the description.",
    )


@pytest.mark.parametrize(
    ("text", "due", "rule"),
    [
        ("Dec 5", "2027-12-05", None),
        ("5 Dez", "2027-12-05", None),
        ("5. März 2028 um 14:30", "2028-03-05T14:30:00", None),
        ("Mar 3 2026 @ 10:00", "2026-03-03T10:00:00", None),
        ("2027-10-30T08:00:00Z", "2027-10-30T08:00:00Z", None),
        ("46497.7083333333", "2027-04-20T17:00:00", None),
        ("in 2 days", "2027-03-24", None),
        ("yesterday", "2027-03-21", None),
        ("tom 9am", "2027-03-23T09:00:00", None),
        ("every fri at 5pm", "2027-03-26T17:00:00", "FREQ=WEEKLY;BYDAY=FR"),
        ("ev 15", "2027-04-15", "FREQ=MONTHLY;BYMONTHDAY=15"),
        ("after 3 weeks", "2027-03-22", "FREQ=WEEKLY;INTERVAL=3"),
        ("every day starting 2027-05-01", "2027-05-01", "FREQ=DAILY"),
        ("jeden Tag ab 5 Mai 2027", None, None),
        ("2027-02-30", None, None),
        ("3 mois", None, None),
        ("someday", None, None),
    ],
)
def test_a_date_is_read_whole_or_not_at_all(text, due, rule):
    when = read_when(text, Present(NOW, ZoneInfo("Europe/Berlin")), None)

    assert ((format_moment(when.due), when.rule) if when else (None, None)) == (due, rule)


def test_a_title_is_plain_and_keeps_its_addresses():
    content = read_content("* **Mail** a@example.com [re @x](https://example.com/a) @work @ 5")

    assert content == (
        "Mail a@example.com re @x @ 5",
        ["work"],
        ["[re @x](https://example.com/a)"],
    )


@pytest.mark.parametrize(
    "marker", ['{"file_name":"a","file_url":"javascript:x"}]]', "{broken}]]", '{"file_name":"a"]]']
)
def test_a_bad_attachment_is_no_link_of_any_kind(marker):
    html = render_markdown(with_attachments_linked(f"[[file {marker}"))

    assert "<a" not in html
    assert "<cite" not in html


def test_what_does_not_fit_is_kept_and_reported(viewer):
    rows = [
        "type,content,date,deadline,timezone,priority,duration,checked,colour",
        "task,Late,2027-05-02,2027-05-01,,,,,red",
        "task,Odd,2027-05-02 10:00,,Mars/Base,9,long",
        "task,Call,every fri at 5pm,2027-09-01,America/Los_Angeles",
        "task,Overdue,Mar 20",
        "task,Done,,,,,,1",
        f"task,{'x' * 501}",
        "chore,Unknown",
        "note,Lost with it",
        ",,,,,,,,blue",
    ]
    job = imported(viewer, "Odd.csv", "\n".join(rows).replace("colour", "colour,indent"))

    late, odd, call, overdue, done, long = tasks.every(viewer)
    assert (late.due_utc, late.description) == (date(2027, 5, 2), "Deadline: 2027-05-01")
    assert odd.description == "Priority: 9\nDuration: long\nTime zone: Mars/Base"
    assert call.due_utc == datetime(2027, 3, 26, 16, tzinfo=UTC)
    assert overdue.due_utc == date(2027, 3, 20)
    assert (done.status, long.description) == ("COMPLETED", "x" * 501)
    report = "\n".join(job.problems)
    for words in ("Line 8 of Odd", "Line 9 of Odd", "left out: colour"):
        assert words in report
    assert "Line 10" not in report


def test_subtasks_past_the_deepest_level_are_moved_up(viewer):
    job = imported(viewer, "Deep.csv", SHORT + "".join(f"task,T{n},4,{n}\n" for n in range(1, 24)))

    made = by_title(viewer)
    assert [made[f"T{n}"].parent_id for n in (21, 22, 23)] == [made["T20"].id] * 3
    assert len(job.problems) == 2


def test_an_ambiguous_date_is_asked_about(viewer):
    text = SHORT + "task,Pay,4,1,03/04/2027"
    with pytest.raises(InvalidInput, match="dateOrder"):
        imported(viewer, "Bills.csv", text)

    imported(viewer, "Bills.csv", text, dateOrder="DMY")

    assert by_title(viewer)["Pay"].due_utc == date(2027, 4, 3)


def test_a_later_backup_doubles_nothing_and_keeps_namesakes_apart(viewer, clock):
    rows = ["task,Call,4,1,tomorrow", "task,Call,4,1,2027-06-01", "task,Call,1,1,", "task,Pay,4,1,"]
    imported(viewer, "Home.csv", SHORT + "\n".join(rows))
    before = list(tasks.every(viewer))
    clock.shift(3 * 86400)

    def backup(*rows):
        return imported(viewer, "b.zip", zipped({"Home [12].csv": SHORT + "\n".join(rows)}))

    assert counts(backup(*reversed(rows))) == (0, 0, 5)
    assert counts(backup(rows[2])) == (0, 0, 2)
    assert list(tasks.every(viewer)) == before

    edit_task(viewer, before[1].id, description="Mine")
    job = backup("task,Call,2,1,2027-06-02", rows[2], rows[0], "section,New", "task,Pay,2,1,")
    assert counts(job) == (0, 2, 3)
    assert [(task.priority, task.section) for task in tasks.every(viewer)] == [
        *[(3, ""), (3, ""), (1, "")],
        (2, "New"),
    ]
    assert "yours was kept" in job.problems[0]


def test_a_backup_is_previewed_imported_and_undone(viewer):
    twins = SHORT + "task,Same,4,1,\n" * 50
    data = zipped({"Home [7].csv": HOME, "Home [12].csv": twins, "notes.txt": "Hello"})

    [(_, preview)] = preview_parts(viewer, upload("backup.zip", data))
    assert preview.summary == "2 projects and 55 tasks"
    assert preview.problems == [
        "notes.txt was left out. It is no Todoist project.",
        "The task “Buy wood”: The date “jeden 2. Montag” was not understood, so it is in the"
        " description.",
    ]

    job = imported(viewer, "backup.zip", data)
    assert counts(job) == (57, 0, 0)
    assert [len(tasks.in_project(viewer, each.id)) for each in projects.every(viewer)] == [5, 50]

    undone(viewer, job)
    assert [*projects.every(viewer), *tasks.every(viewer)] == []


@pytest.mark.parametrize(("limit", "noun"), [("MAX_PROJECTS", "projects"), ("MAX_ROWS", "rows")])
def test_a_backup_past_a_limit_is_refused(viewer, monkeypatch, limit, noun):
    monkeypatch.setattr(importer, limit, 1)
    one = SHORT + "task,One,4,1,"

    with pytest.raises(TooLarge, match=f"limit of 1 {noun}"):
        imported(viewer, "backup.zip", zipped({"A.csv": one, "B.csv": one}))


CURRENT = """\
TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,DATE,TIMEZONE,\
REMINDER_TYPE,REMINDER_OFFSET,REMINDER_DATE,REMINDER_DATE_LANG
meta,view_style=list,All about the house,,,,,,,,
task,Pay,,4,1,Apr 5 at 10:00,Europe/London,,,,
reminder,,,,,,,relative,30,,
reminder,,,,,,,absolute,,Apr 1 at 18:00,en
reminder,,,,,,,location,,,
note,By transfer,,,,,,,,,
task,Bins,,4,1,every friday at 7am,Europe/Berlin,,,,
reminder,,,,,,,relative,0,,
"""


def test_reminders_and_the_projects_description_come_along(viewer):
    job, made = imported(viewer, "Home.csv", CURRENT), by_title(viewer)
    assert next(projects.every(viewer)).description == "All about the house"
    assert [
        (each.title, format_moment(each.trigger_utc), bool(each.rrule), each.about)
        for each in reminders.every(viewer)
    ] == [
        ("Pay", "2027-04-05T08:30:00Z", False, pay := Target(type="TASK", id=made["Pay"].id)),
        ("Pay", "2027-04-01T17:00:00Z", False, pay),
        ("Bins", "2027-03-26T06:00:00Z", True, Target(type="TASK", id=made["Bins"].id)),
    ]
    assert made["Pay"].description.startswith("Reminder: location")
    assert made["Pay"].description.endswith("By transfer")
    assert len(job.problems) == 1
    assert counts(imported(viewer, "Home.csv", CURRENT)) == (0, 0, 6)


def test_a_backups_dates_count_from_the_day_on_which_it_was_made(viewer):
    with ZipFile(data := BytesIO(), "w") as backup:
        rows = "task,A,4,1,Dec 20\ntask,B,4,1,in 2 days\ntask,C,4,1,every day"
        backup.writestr(ZipInfo("Home.csv", (2026, 12, 28, 12, 0, 0)), SHORT + rows)
    imported(viewer, "backup.zip", data.getvalue())
    assert [task.due_utc for task in tasks.every(viewer)] == [
        date(2026, 12, 20),
        date(2026, 12, 30),
        NOW.date(),
    ]
