from itertools import pairwise

import pytest

from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import add_dependency, create_task, delete_task, edit_task
from tasks_app.tasks.dependencies import blockers
from tests.support.app import on_both_back_ends
from tests.support.users import signed_in


def chain(viewer, titles):
    """Each waits for the next."""
    ids = [create_task(viewer, title=title).id for title in titles]
    for waiting, awaited in pairwise(ids):
        add_dependency(viewer, waiting, awaited)
    return ids


def blocked_by(viewer, task_id):
    return [task.title for task in blockers(viewer, [tasks.get(viewer, task_id)])[task_id]]


@on_both_back_ends
def test_a_cycle_is_refused_by_name(api, viewer):
    a, _, c = chain(viewer, "ABC")
    assert api.send("PATCH", f"tasks/{c}", {"dependsOn": [a]}).json() == {
        "error": "INVALID_INPUT",
        "field": "dependsOn",
        "message": "This would make a cycle: “C” would wait for “A”, which waits for “B”, "
        "which waits for “C”.",
    }
    assert "itself" in api.send("PATCH", f"tasks/{a}", {"dependsOn": [a]}).json()["message"]
    api.ok("PATCH", f"tasks/{a}", {"dependsOn": [c, c]})
    assert [task["id"] for task in api.ok("GET", f"tasks/{a}/blockers")["items"]] == [c]


def test_two_changes_that_race_cannot_close_a_cycle(viewer):
    (a,), (b,) = chain(viewer, "A"), chain(viewer, "B")

    @use_case
    def overtaken(work):
        add_dependency(work, a, b)
        add_dependency(Viewer.load(viewer.user_id), b, a)

    with pytest.raises(InvalidInput, match="cycle"):
        overtaken(viewer)
    assert (blocked_by(viewer, a), blocked_by(viewer, b)) == ([], ["A"])


def test_only_an_open_task_blocks_and_undo_mends_the_tie(viewer):
    a, b = chain(viewer, "AB")
    for change in (
        lambda: edit_task(viewer, b, status="COMPLETED"),
        lambda: delete_task(viewer, b),
    ):
        change()
        assert blocked_by(viewer, a) == []
        undo(viewer, viewer.undo_id)
        assert blocked_by(viewer, a) == ["B"]


def test_undo_cannot_bring_back_a_cycle(viewer):
    a, b, c = chain(viewer, "ABC")
    delete_task(viewer, b)
    deletion = viewer.undo_id
    add_dependency(viewer, c, a)
    with pytest.raises(InvalidInput, match="cycle"):
        undo(viewer, deletion)


def test_a_task_can_be_sent_back_with_the_id_of_a_deleted_dependency(api, viewer):
    a, b = chain(viewer, "AB")
    delete_task(viewer, b)
    assert (
        api.ok("PATCH", f"tasks/{a}", api.ok("GET", f"tasks/{a}") | {"title": "Z"})["title"] == "Z"
    )


def test_a_strangers_task_cannot_be_waited_for(api, stranger):
    answer = api.send("POST", "tasks", {"title": "A", "dependsOn": chain(stranger, "B")})
    assert (answer.status_code, answer.json()["field"]) == (400, "dependsOn")


def test_the_picker_finds_open_tasks_and_the_panel_shows_both_sides(viewer):
    client = signed_in(viewer)
    a, _ = chain(viewer, ["Café opening", "Café lease"])
    menu = create_task(viewer, title="Print the Café menu")
    create_task(viewer, title="Café sign", status="COMPLETED")
    picker = f"/tasks/{a}/dependencies/add/"
    assert client.get(picker, {"q": "CAFE"}).context["found"] == [menu]
    client.post(picker, {"q": "menu print"})
    assert blocked_by(viewer, a) == ["Café lease", "Print the Café menu"]
    assert [t.id for t in client.get(f"/tasks/{menu.id}/").context["dependants"].items] == [a]
    refused = client.post(f"/tasks/{menu.id}/dependencies/add/", {"other_id": a})
    assert "would make a cycle" in refused.text
    client.post(f"/tasks/{a}/dependencies/remove/", {"other_id": menu.id})
    assert blocked_by(viewer, a) == ["Café lease"]
