"""Moving in from Loop Habit Tracker and HabitBull."""

from datetime import UTC, date, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile

from habits_app.actions import check_in, delete_habit
from habits_app.frequencies import nearest_frequency
from habits_app.repository import check_ins, habits
from habits_app.streaks.standing import standing_of
from nexus_site.core.jobs import jobs
from nexus_site.features.imports.importers import importers_for
from nexus_site.lib.errors import InvalidInput
from tests.support.app import Api, run_worker
from tests.support.sharing import shared_space
from tests.support.task_imports import counts, imported, undone, upload
from tests.support.users import new_viewer

LIST = """\
Position,Name,Type,Question,Description,FrequencyNumerator,FrequencyDenominator,Color,Unit,\
Target Type,Target Value,Archived?
001,Üben / Piano,YES_NO,Did you play?,"Scales, then pieces",3,7,#FF8F00,,,,false
002,Run,NUMERICAL,,,1,1,#00897B,km,AT_LEAST,2.5,false
003,Coffee,NUMERICAL,,,1,7,#00897B,cups,AT_MOST,14.0,false
004,Sauna,YES_NO,,,2,3,#00897B,,,,true
"""
LOOP = {
    "Habits.csv": LIST,
    "Checkmarks.csv": "Date,Üben / Piano,Run,\n2027-03-05,YES_MANUAL,3000,\n",
    "001 ben  Piano/Checkmarks.csv": "Date,Value,Notes\n2027-03-30,YES_AUTO,\n"
    '2027-03-05,YES_MANUAL,"Good, at last"\n2027-03-04,YES_AUTO,\n2027-03-03,SKIP,\n'
    "2027-03-02,NO,Tired\n2027-03-01,UNKNOWN,\n",
    "002 Run/Checkmarks.csv": "Date,Value,Notes\n2027-03-02,3250,\n2027-03-01,SKIP,\n",
    "003 Coffee/Checkmarks.csv": "Date,Value,Notes\n2027-03-02,NO,\n2027-03-01,3000,\n",
    "004 Sauna/Checkmarks.csv": "Date,Value,Notes\n2027-03-01,YES_MANUAL,\n",
}
OLD_LOOP = {
    "Habits.csv": "Position,Name,Description,NumRepetitions,Interval,Color\n"
    "001,Walk,Did you walk?,1,1,#AFB42B\n002,Pages,,1,1,#AFB42B\n003,Walk,,1,30,#AFB42B\n",
    "001 Walk/Checkmarks.csv": "2027-03-04,2\n2027-03-03,1\n2027-03-02,3\n2027-03-01,0\n",
    "002 Pages/Checkmarks.csv": "2027-03-02,12000\n2027-03-01,0\n",
    "003 Walk/Checkmarks.csv": "",
}
HABITBULL = """\
HabitName,HabitDescription,HabitCategory,CalendarDate,Value,CommentText
Floss,Every night,Health,2027-03-20,1,Sore
Floss,Every night,Health,2027-03-21,1,
Floss,Every night,Health,2027-03-20,1,
Floss,Every night,Health,2027-03-18,0,
Squats,,,2027-03-20,30,
Squats,,,2027-03-21,lots,
Squats,,,2027-04-01,30,
"""


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 3, 22, 8, tzinfo=UTC)):
        yield


def zipped(files, folder=""):
    with ZipFile(data := BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(folder + name, text)
    return data.getvalue()


def contents(viewer):
    return [
        (
            habit.title,
            habit.schedule_words,
            [
                (it.date.day, "skip" if it.is_skipped else it.value, it.note)
                for it in check_ins.between(viewer, habit.id)
            ],
        )
        for habit in habits.own(viewer)
    ]


@pytest.mark.parametrize("folder", ["", "Loop Habits CSV/"])
def test_loops_export_arrives_whole_and_says_what_is_only_the_nearest(viewer, folder):
    job = imported(viewer, "loop.zip", zipped(LOOP, folder))

    assert contents(viewer) == [
        (
            "Üben / Piano",
            "3 times a week",
            [(2, 0, "Tired"), (3, "skip", ""), (5, 1, "Good, at last")],
        ),
        ("Run", "At least 2.5 km, every day", [(1, "skip", ""), (2, 3.25, "")]),
        ("Coffee", "At most 2 cups, every day", [(1, 3, ""), (2, 0, "")]),
        ("Sauna", "5 times a week", [(1, 1, "")]),
    ]
    piano, *_, sauna = habits.own(viewer)
    assert (piano.description, sauna.is_archived) == ("Did you play?\n\nScales, then pieces", True)
    assert list(job.problems) == [
        "The habit “Coffee”: 14 cups in 7 days became 2 cups a day, which is the nearest.",
        "The habit “Sauna”: Twice in 3 days became 5 times a week, which is the nearest.",
    ]


def test_an_older_export_has_codes_and_no_headers(viewer):
    imported(viewer, "loop.zip", zipped(OLD_LOOP))

    assert contents(viewer) == [
        ("Walk", "Every day", [(2, "skip", ""), (4, 1, "")]),
        ("Pages", "At least 1, every day", [(2, 12, "")]),
        ("Walk", "Once a month", []),
    ]


@pytest.mark.parametrize(
    ("times", "days", "words", "is_exact"),
    [
        (7, 7, "every day", True),
        (2, 14, "once a week", True),
        (1, 2, "3 times a week", False),
        (1, 14, "twice a month", False),
        (10, 31, "10 times a month", True),
        (1, 365, "once a month", False),
    ],
)
def test_the_nearest_frequency(times, days, words, is_exact):
    near = nearest_frequency(times, days)
    assert (near.words, near.is_exact) == (words, is_exact)


@pytest.mark.parametrize("separator", ",;")
def test_habitbulls_file_doubles_no_day_and_names_bad_lines(viewer, separator):
    job = imported(viewer, "habits.csv", HABITBULL.replace(",", separator))

    assert contents(viewer) == [
        ("Floss", "Every day", [(18, 0, ""), (20, 1, "Sore"), (21, 1, "")]),
        ("Squats", "At least 1, every day", [(20, 30, "")]),
    ]
    assert standing_of(viewer, habits.own(viewer)[0]).streak == 2
    assert job.problems[1:3] == (
        "Line 7 was left out. “lots” is not a number.",
        "Line 8 was left out. 2027-04-01 has not begun yet.",
    )


@pytest.mark.parametrize(
    ("name", "data"), [("l.zip", zipped(LOOP)), ("h.csv", HABITBULL)], ids=["loop", "bull"]
)
def test_twice_doubles_nothing_and_undo_takes_all_back(viewer, name, data):
    first = imported(viewer, name, data)
    once = contents(viewer)

    assert counts(imported(viewer, name, data)) == (0, 0, first.created)
    assert contents(viewer) == once
    undone(viewer, first)
    assert (habits.own(viewer), list(check_ins.every(viewer))) == ([], [])
    imported(viewer, name, data)
    assert contents(viewer) == once


def test_unseen_characters_part_no_habit_and_a_stray_line_makes_none(viewer):
    more = "Cold shower,,,2027-03-01,1,\nCold\xa0shower\0,,,2027-03-02,1,\nEnd of report\n"

    imported(viewer, "h.csv", HABITBULL + more)

    assert contents(viewer)[2:] == [("Cold shower", "Every day", [(1, 1, ""), (2, 1, "")])]


def test_a_later_export_adds_its_days_and_keeps_what_was_recorded_here(viewer):
    imported(viewer, "h.csv", HABITBULL)
    check_in(viewer, habits.own(viewer)[0].id, date(2027, 3, 22), note="Here")
    more = "Floss,Every night,Health,2027-03-19,1,\nFloss,Every night,Health,2027-03-22,1,There\n"

    undone(viewer, later := imported(viewer, "h.csv", HABITBULL + more))

    assert later.created == 1
    assert contents(viewer)[0][2] == [(18, 0, ""), (20, 1, "Sore"), (21, 1, ""), (22, 1, "Here")]


def test_a_habit_in_the_trash_is_imported_again_with_its_days(viewer):
    imported(viewer, "h.csv", HABITBULL)
    floss = contents(viewer)[0]
    delete_habit(viewer, habits.own(viewer)[0].id)

    imported(viewer, "h.csv", HABITBULL)

    assert floss in contents(viewer)


def test_the_preview_counts_and_asks_about_a_doubtful_date(viewer):
    file = upload("h.csv", HABITBULL.splitlines()[0] + "\nFloss,,,02/03/2027,1,\n")
    [importer] = importers_for(file)

    preview = importer.preview(viewer, file.rewound())

    assert preview.summary == "1 habit and 1 check-in"
    assert [question.name for question in preview.questions] == ["dateOrder"]
    assert habits.own(viewer) == []


def test_loops_list_alone_is_refused_rather_than_read_as_tasks(viewer):
    with pytest.raises(InvalidInput, match="whole zip"):
        imported(viewer, "Habits.csv", LIST)


def test_the_api_takes_the_zip(viewer, api):
    file = SimpleUploadedFile("loop.zip", zipped(LOOP))
    assert api.client.post("/api/v1/users/me/imports", {"file": file}).status_code == 202
    run_worker()

    assert len(habits.own(viewer.refreshed())) == 4


def test_loops_colours_become_the_nearest(viewer):
    imported(viewer, "loop.zip", zipped(LOOP | {"Habits.csv": LIST.replace("#00897B,km", "8,km")}))

    assert [each.color for each in habits.own(viewer)] == ["amber", "blue", "cyan", "cyan"]
    imported(viewer, "habits.csv", HABITBULL)
    assert [each.color for each in habits.own(viewer)[4:]] == ["green", "violet"]


def test_a_day_that_was_kept_for_its_note_is_no_check_in(viewer, api):
    imported(viewer, "loop.zip", zipped(LOOP))
    piano, _, coffee, _ = habits.own(viewer)

    def days(habit, more=""):
        found = api.ok("GET", f"habits/{habit.id}/checkins?from=2027-03-01{more}")["items"]
        return [(each["date"][-1], each["isDone"], each["note"]) for each in found]

    assert days(piano) == [("3", False, ""), ("5", True, "Good, at last")]
    assert days(piano, "&includeMissed=true") == [("2", False, "Tired"), *days(piano)]
    assert days(coffee) == [("1", False, ""), ("2", True, "")]


def test_an_import_into_a_shared_space_shows_it_the_habits_and_no_notes(viewer, api):
    space_id = shared_space(viewer, editors=[member := new_viewer("member")])
    other = Api(member)

    def send():
        file = SimpleUploadedFile("loop.zip", zipped(LOOP))
        sent = api.client.post("/api/v1/users/me/imports", {"file": file, "spaceId": space_id})
        run_worker()
        return jobs.get(viewer.refreshed(), sent.json()["id"])

    first = send()
    piano, *others = other.ok("GET", "habits?includeArchived=true")["items"]
    days = other.ok("GET", f"habits/{piano['id']}/checkins?from=2027-03-01")["items"]

    assert (piano["ownerId"], len(others)) == (viewer.user_id, 3)
    assert [each["note"] for each in days] == ["", ""]
    assert counts(send()) == (0, 0, first.created)
    undone(viewer.refreshed(), first)
    assert other.ok("GET", "habits?includeArchived=true")["items"] == []
