from itertools import pairwise

import pytest

from nexus_site.core.account import Account
from nexus_site.core.undo import undo
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import InvalidInput
from tasks_app.tasks.actions import add_dependency, create_task, delete_task, edit_task
from tasks_app.tasks.dependencies import blockers
from tasks_app.tasks.repository import tasks
from tests.support.app import on_both_back_ends
from tests.support.users import signed_in


def chain(account, titles):
    """Each waits for the next."""
    ids = [create_task(account, title=title).id for title in titles]
    for waiting, awaited in pairwise(ids):
        add_dependency(account, waiting, awaited)
    return ids


def blocked_by(account, task_id):
    return [task.title for task in blockers(account, [tasks.get(account, task_id)])[task_id]]


@on_both_back_ends
def test_a_cycle_is_refused_by_name(api, account):
    a, _, c = chain(account, "ABC")
    assert api.send("PATCH", f"tasks/{c}", {"dependsOn": [a]}).json() == {
        "error": "INVALID_INPUT",
        "field": "dependsOn",
        "message": "This would make a cycle: “C” would wait for “A”, which waits for “B”, "
        "which waits for “C”.",
    }
    assert "itself" in api.send("PATCH", f"tasks/{a}", {"dependsOn": [a]}).json()["message"]
    api.ok("PATCH", f"tasks/{a}", {"dependsOn": [c, c]})
    assert [task["id"] for task in api.ok("GET", f"tasks/{a}/blockers")["items"]] == [c]


def test_two_changes_that_race_cannot_close_a_cycle(account):
    (a,), (b,) = chain(account, "A"), chain(account, "B")

    @use_case
    def overtaken(work):
        add_dependency(work, a, b)
        add_dependency(Account.load(account.user_id), b, a)

    with pytest.raises(InvalidInput, match="cycle"):
        overtaken(account)
    assert (blocked_by(account, a), blocked_by(account, b)) == ([], ["A"])


def test_only_an_open_task_blocks_and_undo_mends_the_tie(account):
    a, b = chain(account, "AB")
    for change in (
        lambda: edit_task(account, b, status="COMPLETED"),
        lambda: delete_task(account, b),
    ):
        change()
        assert blocked_by(account, a) == []
        undo(account, account.undo_id)
        assert blocked_by(account, a) == ["B"]


def test_undo_cannot_bring_back_a_cycle(account):
    a, b, c = chain(account, "ABC")
    delete_task(account, b)
    deletion = account.undo_id
    add_dependency(account, c, a)
    with pytest.raises(InvalidInput, match="cycle"):
        undo(account, deletion)


def test_a_task_can_be_sent_back_with_the_id_of_a_deleted_dependency(api, account):
    a, b = chain(account, "AB")
    delete_task(account, b)
    assert (
        api.ok("PATCH", f"tasks/{a}", api.ok("GET", f"tasks/{a}") | {"title": "Z"})["title"] == "Z"
    )


def test_a_strangers_task_cannot_be_waited_for(api, stranger):
    answer = api.send("POST", "tasks", {"title": "A", "dependsOn": chain(stranger, "B")})
    assert (answer.status_code, answer.json()["field"]) == (400, "dependsOn")


def test_the_picker_finds_open_tasks_and_the_panel_shows_both_sides(account):
    client = signed_in(account)
    a, _ = chain(account, ["Café opening", "Café lease"])
    menu = create_task(account, title="Print the Café menu")
    create_task(account, title="Café sign", status="COMPLETED")
    picker = f"/tasks/{a}/dependencies/add/"
    assert client.get(picker, {"q": "CAFE"}).context["found"] == [menu]
    client.post(picker, {"q": "menu print"})
    assert blocked_by(account, a) == ["Café lease", "Print the Café menu"]
    assert [t.id for t in client.get(f"/tasks/{menu.id}/").context["dependants"].items] == [a]
    refused = client.post(f"/tasks/{menu.id}/dependencies/add/", {"other_id": a})
    assert "would make a cycle" in refused.text
    client.post(f"/tasks/{a}/dependencies/remove/", {"other_id": menu.id})
    assert blocked_by(account, a) == ["Café lease"]
