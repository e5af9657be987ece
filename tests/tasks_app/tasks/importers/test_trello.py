import json
from datetime import UTC, datetime

import pytest

from nexus_site.core.reference import Target
from nexus_site.features.imports.actions import preview_parts
from nexus_site.features.spaces.actions import create_space, move_to_space
from nexus_site.lib.errors import InvalidInput, TooLarge
from tasks_app.importers import boards as reading
from tasks_app.importers.boards import status_of_list
from tasks_app.repositories.projects import projects
from tasks_app.repositories.tasks import tasks
from tests.support.app import run_worker
from tests.support.task_imports import by_title, counts, imported, undone, upload


def card(name, list_id, pos, **more):
    return {"id": name.lower(), "name": name, "idList": list_id, "pos": pos, "due": None} | more


def comment(text, day):
    return {
        "type": "commentCard",
        "date": f"2027-03-{day}T10:00:00.000Z",
        "data": {"text": text, "card": {"id": "paint"}},
        "memberCreator": {"fullName": "Owner"},
    }


def board():
    paint = {
        "desc": "Two coats, café white",
        "start": "2027-03-20T07:00:00.000Z",
        "due": "2027-03-22T16:30:00.000Z",
        "labels": [{"name": "DIY", "color": "red"}, {"name": "", "color": "green_dark"}],
        "attachments": [
            {"name": "chart.png", "url": "https://example.com/chart.png"},
            {"name": "Odd", "url": "javascript:x"},
        ],
    }
    steps = [
        {"name": "Roll", "pos": 2, "state": "incomplete"},
        {"name": "Tape", "pos": 1.5, "state": "complete"},
    ]
    return {
        "id": "b1",
        "name": "Flat",
        "lists": [
            {"id": "done", "name": "Done 🎉", "pos": 3},
            {"id": "todo", "name": "To do", "pos": 0.5},
            {"id": "doing", "name": "Doing", "pos": 2},
            {"id": "old", "name": "To do", "pos": 4, "closed": True},
            {"id": "gone", "name": "Unused", "pos": 5, "closed": True},
        ],
        "cards": [
            card("Sign", "done", 1, dateLastActivity="2020-01-02T10:00:00.000Z"),
            card("Paint", "doing", 1, **paint),
            card("Pack", "todo", 10, dueComplete=True),
            card("Sell", "todo", 9.5, closed=True),
            card("Ask", "todo", 2),
            card("Dream", "old", 1),
        ],
        "checklists": [
            {"idCard": "paint", "name": "After", "pos": 2, "checkItems": [{"name": "Air"}]},
            {"idCard": "paint", "name": "Steps", "pos": 1, "checkItems": steps},
        ],
        "actions": [comment("Second", 12), {"type": "updateCard"}, comment("First", 11)],
    }


@pytest.mark.parametrize(
    "data",
    [json.dumps(board()), json.dumps(board(), indent=2, ensure_ascii=False).encode("utf-16")],
    ids=["clean", "resaved"],
)
def test_a_board_keeps_its_structure(viewer, data):
    job = imported(viewer, "a1B2.json", data)

    [project] = projects.every(viewer)
    assert (project.title, job.problems) == ("Flat", ())
    assert project.sections == ("To do", "Doing", "Done 🎉", "To do (2)")
    made = sorted(tasks.every(viewer), key=lambda task: task.project_rank)
    assert [(task.title, task.section, task.status) for task in made] == [
        ("Ask", "To do", "BACKLOG"),
        ("Sell", "To do", "ARCHIVED"),
        ("Pack", "To do", "COMPLETED"),
        ("Paint", "Doing", "IN_PROGRESS"),
        ("Sign", "Done 🎉", "COMPLETED"),
        ("Dream", "To do (2)", "ARCHIVED"),
    ]
    paint, sign = made[3:5]
    assert sign.completed_at == datetime(2020, 1, 2, 10, tzinfo=UTC)
    assert paint.start_utc == datetime(2027, 3, 20, 7, tzinfo=UTC)
    assert paint.due_utc == datetime(2027, 3, 22, 16, 30, tzinfo=UTC)
    assert (paint.labels, tuple(paint.checklist)) == ({"DIY", "dark green"}, (1, 3))
    assert paint.description == (
        "Two coats, café white\n\n### Steps\n\n- [x] Tape\n- [ ] Roll\n\n### After\n\n- [ ] Air\n\n"
        "### Attachments\n\n- [chart.png](https://example.com/chart.png)\n- Odd\n\n### Comments\n\n"
        "**Owner, 11 Mar 2027, 11:00**\n\nFirst\n\n**Owner, 12 Mar 2027, 11:00**\n\nSecond"
    )


def test_a_later_export_updates_by_id_and_both_can_be_undone(viewer):
    first = imported(viewer, "a.json", json.dumps(board()))
    run_worker()
    assert counts(imported(viewer, "a.json", json.dumps(board()))) == (0, 0, 7)
    later = board()
    later["cards"][4] |= {"name": "Asked", "idList": "done"}
    later["cards"].append(card("Asked", "todo", 1, id="other"))

    second = imported(viewer, "b.json", json.dumps(later))

    assert counts(second) == (1, 1, 6)
    asked = [task.status for task in tasks.every(viewer) if task.title == "Asked"]
    assert asked == ["COMPLETED", "BACKLOG"]
    undone(viewer, second)
    assert by_title(viewer)["Ask"].status == "BACKLOG"
    undone(viewer, first)
    assert [*projects.every(viewer), *tasks.every(viewer)] == []


def test_a_later_export_that_has_lost_comments_to_the_cap_removes_none(viewer):
    imported(viewer, "a.json", json.dumps(board()))
    later = board() | {"actions": [comment("Third", 13), comment("Second", 12)]}
    later["cards"][1] |= {"name": "Paint it", "badges": {"comments": 3}}

    imported(viewer, "b.json", json.dumps(later))

    description = by_title(viewer)["Paint it"].description
    assert description.split("\n\n")[-5::2] == ["First", "Second", "Third"]


def test_what_is_missing_or_unreadable_is_reported_and_spoils_nothing_else(viewer):
    odd = board() | {"actions": [{"type": "updateCard"}] * 1000}
    odd["cards"] = [
        card("Bad", "todo", 1, labels=7),
        card("Cut \ud83d", "nowhere", 1, due="soon", badges={"comments": 2}),
        card("Late", "todo", 1, start="2027-03-23T07:00:00Z", due="2027-03-22T07:00:00Z"),
    ]
    [(_, preview)] = preview_parts(viewer, upload("a.json", json.dumps(odd)))
    assert preview.summary == "1 project and 2 tasks"
    assert "older comments may be missing" in preview.problems[0]
    assert preview.problems[1] == "Card 1 (“Bad”) was left out: “labels” cannot be read."

    job = imported(viewer, "a.json", json.dumps(odd))

    descriptions = {title: task.description for title, task in by_title(viewer).items()}
    assert descriptions == {"Cut": "Due date: soon", "Late": "Start: 23 Mar 2027, 08:00"}
    assert "The task “Cut”: The file lacks 2 of its comments." in job.problems
    assert "The task “Cut”: Its list is not in the file, so it is in no section." in job.problems


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(board())[:-40], "damaged or cut off at line 1"),
        (json.dumps(card("One", "todo", 1)), "not a whole Trello board"),
        ('{"lists":[],"cards":' + "[" * 100 + "]" * 100 + "}", "100 levels"),
        ('{"lists":[],"cards":' + "[" * 100_000, "100 levels"),
    ],
    ids=["cut", "card", "deep", "deeper"],
)
def test_a_file_that_is_no_board_is_refused_with_the_cause(viewer, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        imported(viewer, "a.json", text)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_VALUES", "MAX_CARDS"])
def test_a_board_past_a_limit_is_refused(viewer, monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 5)

    with pytest.raises(TooLarge, match="over the limit"):
        imported(viewer, "a.json", json.dumps(board()))


def test_only_the_opening_of_a_lists_name_suggests_a_status():
    names = ["3. DONE this week", "Terminé", "In-Progress", "To be done", "Donestic", ""]

    assert [*map(status_of_list, names)] == [*["COMPLETED"] * 2, "IN_PROGRESS", *["BACKLOG"] * 3]


def test_a_task_that_was_filed_in_a_space_is_still_updated_and_stays_there(viewer):
    imported(viewer, "a.json", json.dumps(board()))
    home = create_space(viewer, title="Home")
    move_to_space(viewer, Target(type="TASK", id=by_title(viewer)["Ask"].id), home.id)
    later = board()
    later["cards"][4] |= {"name": "Asked"}

    imported(viewer, "b.json", json.dumps(later))

    assert by_title(viewer)["Asked"].space_id == home.id
