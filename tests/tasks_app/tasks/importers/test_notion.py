from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from tasks_app.models.task import Status
from tasks_app.repositories.projects import projects
from tests.support.task_imports import by_title, imported

SAMPLE = (Path(__file__).parent / "samples/notion_tasks.csv").read_bytes()
PAGE = "(https://www.notion.so/Page-0123456789abcdef0123456789abcdef?pvs=21)"


def utc(*parts):
    return datetime(2027, 3, *parts, tzinfo=UTC)


def test_times_and_ranges_are_read(viewer):
    assert imported(viewer, "Tasks.csv", SAMPLE).problems == ()
    assert [(task.start_utc, task.due_utc) for task in by_title(viewer).values()] == [
        (None, utc(15, 14)),
        (date(2027, 3, 16), date(2027, 3, 18)),
    ]


@pytest.mark.parametrize(
    ("text", "start", "due"),
    [
        ("March 15, 2027 9:00 AM (EDT)", None, utc(15, 13)),
        ("March 15, 2027 9:00 (UTC)", None, utc(15, 9)),
        ("15/03/2027 11:45 AM (GMT+5:30) → 12:00 PM", utc(15, 6, 15), utc(15, 6, 30)),
        ("2027/03/15 9:00 (GMT-3) → 2027/03/16 9:00 (GMT-3)", utc(15, 12), utc(16, 12)),
        ("15. März 2027 9:00 (GMT+2) → 16. März 2027 9:00", utc(15, 7), utc(16, 7)),
        ("March 15, 2027 9:00 AM (XYZ)", None, None),
        ("March 18, 2027 → March 16, 2027", None, date(2027, 3, 16)),
    ],
)
def test_each_way_of_writing_a_date(viewer, text, start, due):
    imported(viewer, "Tasks.csv", f'Name,Status,Due\nA,Done,"{text}"')
    task = by_title(viewer)["A"]
    assert (task.start_utc, task.due_utc) == (start, due)
    assert due or text in task.description


def test_relations_are_followed(viewer):
    data = f"""\
Name,Summary,Status,Assignee,Project,Parent item,Sub-item,Blocked by
Paint,,In progress,Pat,Play {PAGE},,Sand {PAGE},"Buy, cheaply {PAGE}, Gone {PAGE}"
Sand,,Not started,,,Paint (Tasks/Paint%200123456789abcdef0123456789abcdef.md),,
"Buy, cheaply",Two tins,Done,,,,,
"""
    job, made = imported(viewer, "Tasks.csv", data), by_title(viewer)
    (project,), paint = projects.every(viewer), made["Paint"]
    assert (project.title, paint.project_id, paint.status) == (
        "Play",
        project.id,
        Status.IN_PROGRESS,
    )
    assert (paint.description, made["Buy, cheaply"].description) == ("Assigned to Pat", "Two tins")
    assert (made["Sand"].parent_id, paint.depends_on) == (paint.id, (made["Buy, cheaply"].id,))
    assert "“Gone”" in " ".join(job.problems)


def test_a_fence_round_the_table_is_no_task(viewer):
    imported(viewer, "Tasks.csv", "```\nName,Status\nA,Done\n```")
    assert list(by_title(viewer)) == ["A"]


def test_rows_that_wait_in_a_circle_or_for_their_own_subtask_all_arrive(viewer):
    data = "Title,Parent,Blocked by\nA,,B\nB,,A\nWhole,,Part\nPart,Whole,"
    job, made = imported(viewer, "Tasks.csv", data), by_title(viewer)
    assert (made["A"].depends_on, made["Part"].parent_id) == ((made["B"].id,), made["Whole"].id)
    assert len(job.problems) == 2
