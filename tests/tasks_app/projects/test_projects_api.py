"""Projects, and the fields that tie a task to one."""

import pytest

from nexus_site.core.use_case import in_chunks
from tasks_app.tasks.actions import create_task
from tasks_app.tasks.hierarchy import MAX_DEPTH
from tests.spaces.support import undo_last
from tests.support.app import Api


def new(api, path, title="Kitchen", **fields):
    return api.ok("POST", path, {"title": title, **fields})["id"]


def titles(api, path):
    return [item["title"] for item in api.ok("GET", path)["items"]]


@pytest.mark.parametrize("table", ["sqlite", "dynamo"], indirect=True)
def test_a_project_keeps_its_fields_and_its_budget_exactly(api):
    budget = {"amount": "999999999999.10", "currency": "eur"}
    sent = {"deadline": "2037-03-22", "sections": ["Plan", "Buy"], "icon": "hammer"}
    read = api.ok("GET", f"projects/{new(api, 'projects', budget=budget, **sent)}")
    assert sent.items() <= read.items()
    assert read["budget"] == {"amount": "999999999999.10", "currency": "EUR"}
    assert api.ok("PATCH", f"projects/{read['id']}", read)["version"] == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"title": " "},
        {"budget": {"amount": "-1"}},
        {"budget": {"amount": "NaN"}},
        {"budget": {"amount": "1e30"}},
        {"budget": {"amount": "1", "currency": "euros"}},
        {"sections": [str(number) for number in range(201)]},
        {"spaceId": "unknown"},
    ],
)
def test_what_a_project_cannot_hold_is_refused(api, fields):
    assert api.send("POST", "projects", {"title": "Kitchen", **fields}).status_code == 400
    assert titles(api, "projects") == []


def test_a_task_joins_only_its_owners_project_and_parent(api, stranger):
    for field, path in (("projectId", "projects"), ("parentId", "tasks")):
        answer = api.send("POST", "tasks", {"title": "a", field: new(Api(stranger), path)})
        assert (answer.status_code, answer.json()["field"]) == (400, field)


def test_a_new_section_is_added_to_the_project_and_left_behind_with_it(api):
    first, second = new(api, "projects"), new(api, "projects", "Garden")
    task = new(api, "tasks", projectId=first, section="Buy")
    assert api.ok("GET", f"projects/{first}")["sections"] == ["Buy"]
    assert api.ok("PATCH", f"tasks/{task}", {"projectId": second})["section"] == ""
    assert titles(api, f"tasks?projectId={first}") == []


def test_a_task_counts_in_its_projects_space_and_stays_there_when_it_leaves(api):
    home, work = new(api, "spaces", "Home"), new(api, "spaces", "Work")
    project = new(api, "projects", spaceId=home)
    task = new(api, "tasks", "Tiles", projectId=project)
    api.ok("PATCH", f"projects/{project}", {"spaceId": work})
    assert titles(api, f"tasks?spaceId={home}") == []
    assert titles(api, f"tasks?spaceId={work}") == ["Tiles"]
    assert api.ok("PATCH", f"tasks/{task}", {"projectId": None})["spaceId"] == work


def test_subtasks_start_beside_their_parent_and_make_no_cycle(api):
    project = new(api, "projects")
    chain = [new(api, "tasks", projectId=project, section="Buy")]
    for _ in range(MAX_DEPTH):
        chain.append(new(api, "tasks", parentId=chain[-1]))
    last = api.ok("GET", f"tasks/{chain[-1]}")
    assert (last["projectId"], last["section"]) == (project, "Buy")
    assert api.send("POST", "tasks", {"title": "a", "parentId": chain[-1]}).status_code == 400
    assert "of itself" in api.send("PATCH", f"tasks/{chain[0]}", {"parentId": chain[2]}).text


def test_progress_leaves_out_what_was_given_up(api):
    project = new(api, "projects")
    for status, minutes in (("COMPLETED", 30), ("BACKLOG", 90), ("ARCHIVED", 500)):
        new(api, "tasks", projectId=project, status=status, effortMinutes=minutes)
    assert api.ok("GET", f"projects/{project}/progress") == {
        "tasks": 2,
        "tasksDone": 1,
        "effortMinutes": 120,
        "effortMinutesDone": 30,
    }


def test_a_project_is_on_the_agenda_found_linked_and_has_a_history(api):
    project = new(api, "projects", deadline="2037-03-22", description="Worktop")
    note = new(api, "notes", "Ideas", body="[[Kitchen]]")
    days = api.ok("GET", "agenda?from=2037-03-21&days=3")["agenda"]
    shown = [(day["date"], item["title"]) for day in days for item in day["items"]]
    assert shown == [("2037-03-22", "Deadline: Kitchen")]
    assert titles(api, "search?q=worktop") == titles(api, f"linked/note/{note}") == ["Kitchen"]
    api.ok("PATCH", f"projects/{project}", {"budget": {"amount": "1200.5", "currency": "EUR"}})
    history = api.ok("GET", f"history/project/{project}")["items"]
    assert history[0]["text"] == "Budget set to 1,200.50 EUR"


@pytest.mark.parametrize("contents", ["keep", "move", "trash"])
def test_deleting_more_tasks_than_a_commit_holds_takes_one_undo(viewer, api, contents):
    project, other = new(api, "projects"), new(api, "projects", "Garden")
    viewer.refresh()
    in_chunks(
        viewer,
        range(60),
        lambda work, n: create_task(work, title=str(n), project_id=project, section="Buy"),
    )
    api.ok("DELETE", f"projects/{project}?contents={contents}&moveTo={other}")
    left = [(t["projectId"], t["section"]) for t in api.ok("GET", "tasks?limit=99")["items"]]
    assert left == {"keep": [(None, "")], "move": [(other, "Buy")], "trash": []}[contents] * 60

    undo_last(viewer, api)
    assert len(titles(api, f"tasks?limit=99&projectId={project}")) == 60
    assert api.ok("GET", f"projects/{other}")["sections"] == titles(api, "trash") == []


def test_a_project_comes_out_of_the_trash_with_its_own_tasks_and_their_blocks(api):
    space = new(api, "spaces", "Home")
    for title in ("Kitchen", "Lawn"):
        task = new(api, "tasks", title, projectId=new(api, "projects", title, spaceId=space))
        new(api, "blocks", taskId=task, startUtc="2037-03-22T09:00Z", endUtc="2037-03-22T10:00Z")
    api.ok("DELETE", f"spaces/{space}?contents=trash")
    entries = {entry["title"]: entry["id"] for entry in api.ok("GET", "trash")["items"]}
    assert entries.keys() == {"Home", "Kitchen", "Lawn"}

    project = api.ok("POST", f"trash/{entries['Kitchen']}/restore")["id"]
    assert titles(api, f"tasks?projectId={project}") == ["Kitchen"]
    assert titles(api, "tasks") == titles(api, "blocks") == ["Kitchen"]


def test_subtasks_follow_their_parent_only_when_it_moves(viewer, api):
    kitchen, garden = new(api, "projects"), new(api, "projects", "Garden")
    parent = new(api, "tasks", "Parent", projectId=kitchen)
    new(api, "tasks", "Grandchild", parentId=new(api, "tasks", "Child", parentId=parent))
    new(api, "tasks", "Apart", parentId=parent, projectId=garden)
    api.ok("PATCH", f"tasks/{parent}", {"projectId": kitchen, "priority": 1})
    assert titles(api, f"tasks?projectId={garden}") == ["Apart"]

    api.ok("PATCH", f"tasks/{parent}", {"projectId": garden})

    assert titles(api, f"tasks?projectId={kitchen}") == []
    undo_last(viewer, api)
    assert titles(api, f"tasks?projectId={garden}") == ["Apart"]
