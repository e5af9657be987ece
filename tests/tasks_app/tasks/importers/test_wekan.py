import json
from base64 import b64encode
from datetime import UTC, datetime
from pathlib import Path

import pytest

from nexus_site.features.files.repository import files
from nexus_site.lib.errors import InvalidInput
from tasks_app.models.task import Status
from tasks_app.repositories.projects import projects
from tests.support.task_imports import by_title, counts, imported, undone

SAMPLE = (Path(__file__).parent / "samples/wekan_board.json").read_text()


def board(**parts):
    return json.dumps(json.loads(SAMPLE) | parts)


def card(title, **fields):
    return {"_id": title, "title": title, "listId": "l1", **fields}


def test_a_board_becomes_a_project_and_a_later_export_updates_it(viewer):
    assert imported(viewer, "board.json", SAMPLE).problems == ()
    (project,), made = projects.every(viewer), by_title(viewer)
    assert (project.title, project.sections) == ("Allotment", ("Spring",))
    assert list(made) == ["Sow the peas", "Mend the gate"]
    peas = made["Sow the peas"]
    assert (peas.description, peas.section) == ("Two rows", "Spring")
    assert peas.due_utc == datetime(2027, 3, 15, 17, tzinfo=UTC)
    assert counts(imported(viewer, "board.json", SAMPLE.replace("peas", "beans"))) == (0, 1, 2)


def test_everything_on_a_card_has_a_place(viewer):
    values = [{"_id": "f1", "value": "o2"}, {"_id": "f2", "value": None}]
    full = card("Dig", labelIds=["a", "b"], swimlaneId="s2", assignees=["u"], customFields=values)
    child = card("Sharpen", parentId="Dig", sort=-1)
    choices = {"dropdownItems": [{"_id": "o2", "name": "Clay"}]}
    data = board(
        cards=[full | {"spentTime": 1.5, "startAt": "2027-03-01T08:00:00.000Z"}, child],
        subtaskItems=[child, card("Rake", parentId="Dig", listId="elsewhere")],
        labels=[{"_id": "a", "name": "soil"}, {"_id": "b", "name": "", "color": "red"}],
        swimlanes=[{"_id": "s1", "title": "Default"}, {"_id": "s2", "title": "North"}],
        users=[{"_id": "u", "username": "pat", "profile": {}}],
        customFields=[{"_id": "f1", "name": "Ground", "settings": choices}],
        checklists=[{"_id": "k", "cardId": "Dig", "title": "Tools"}],
        checklistItems=[
            {"checklistId": "k", "title": "Fork", "sort": 2},
            {"checklistId": "k", "title": "Spade", "sort": 1, "isFinished": True},
        ],
        comments=[
            {"cardId": "Dig", "userId": "u", "text": "Wet", "createdAt": "2026-03-01T10:00Z"}
        ],
        attachments=[
            {"_id": "x", "cardId": "Dig", "name": "plan.txt", "file": b64encode(b"Plan").decode()},
            {"_id": "y", "cardId": "Dig", "name": "bad.txt", "file": "é"},
        ],
    )
    job, made = imported(viewer, "board.json", data), by_title(viewer)
    dig = made["Dig"]
    assert (dig.labels, dig.start_utc.day) == ({"soil", "red", "North"}, 1)
    assert dig.description == (
        "Assigned to pat\nTime spent: 1.5 h\nGround: Clay\n\n### Tools\n\n- [x] Spade\n- [ ] Fork"
        "\n\n### Comments\n\n**pat, 1 Mar 2026, 11:00**\n\nWet"
    )
    assert [(it.parent_id, it.section) for it in made.values()][1:] == [(dig.id, "Spring")] * 2
    (file,) = files.every(viewer)
    assert ([each.id for each in file.attached_to], len(job.problems)) == ([dig.id], 1)
    assert counts(imported(viewer, "board.json", data))[:2] == (0, 0)
    undone(viewer, job)
    assert not by_title(viewer)


def test_a_card_is_done_by_its_end_or_its_list(viewer):
    lists = [{"_id": "l1", "title": "To do"}, {"_id": "l2", "title": "Done"}]
    cards = [
        card("Ended", endAt="2026-05-01T10:00:00.000Z"),
        card("Will end", endAt="2099-05-01T10:00:00.000Z", parentId="Will end"),
        card("Listed", listId="l2"),
        card("Archived", archived=True),
        {"title": ["no text"]},
    ]
    job = imported(viewer, "board.json", board(lists=lists, cards=cards))
    assert {title: task.status for title, task in by_title(viewer).items()} == {
        "Ended": Status.COMPLETED,
        "Will end": Status.BACKLOG,
        "Archived": Status.ARCHIVED,
        "Listed": Status.COMPLETED,
    }
    assert job.problems == ("Card 5 was left out: “title” cannot be read.",)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Title,Description,List,Swimlane,Requested By,Assigned By,Due\na,,,,,,", "Wekan"),
        ("TASK,FOLDER,CONTEXT,GOAL,DUEDATE,PRIORITY,STAR\na,,,,,3,", "Toodledo"),
        ("Task Id,Swimlane,Column,Assignee Username,Complexity,Title\n1,,,,,a", "Kanboard"),
        ("Task ID,Task Name,Due Date Text,List Name,Space Name\n1,a,,,", "ClickUp"),
        ('{"lists": [], "cards": [{"name": "a", "listId": "1"}]}', "another app"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_by_name(viewer, text, named):
    with pytest.raises(InvalidInput, match=named):
        imported(viewer, "export", text)
