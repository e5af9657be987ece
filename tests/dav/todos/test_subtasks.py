from itertools import permutations

import pytest

from nexus_site.core import catalogue
from nexus_site.core.undo import undo
from nexus_site.maintenance import format_2
from nexus_site.maintenance.checks.running import check_data
from tasks_app.projects.actions import create_project
from tasks_app.tasks.actions import create_task, delete_task, edit_task
from tests.dav.todos.support import edit_on_phone, lines_of, send, stored_tasks, todo
from tests.support.ical import import_file

FAMILY = {
    "house": todo("SUMMARY:house", uid="house"),
    "pack": todo("SUMMARY:pack", "RELATED-TO;RELTYPE=PARENT:house", uid="pack"),
    "books": todo("SUMMARY:books", "RELATED-TO:pack", "RELATED-TO;RELTYPE=SIBLING:x", uid="books"),
}
TREE = {"house": None, "pack": "house", "books": "pack"}


def by_title(account):
    return {task.title: task for task in stored_tasks(account)}


def parents(account):
    titles = {task.id: task.title for task in stored_tasks(account)}
    return {title: titles.get(task.parent_id) for title, task in by_title(account).items()}


def related(dav, path):
    return [line for line in lines_of(dav, path) if line.startswith("RELATED-TO")]


@pytest.fixture
def family(account, dav):
    for uid, data in FAMILY.items():
        send(dav, f"tasks/{uid}.ics", data)
    return by_title(account)


@pytest.mark.parametrize("order", list(permutations(FAMILY)), ids=" ".join)
def test_subtasks_find_their_parents_in_any_order(account, dav, order):
    dav.make_calendar("list/")
    for uid in order:
        send(dav, f"list/{uid}.ics", FAMILY[uid])

    assert parents(account) == TREE
    for uid, data in FAMILY.items():
        assert sorted(lines_of(dav, f"list/{uid}.ics")) == sorted(data.split("\r\n")[3:-2])


@pytest.mark.parametrize("between", [0, 60])
def test_a_file_may_give_its_subtasks_first(account, between):
    others = "".join(todo("SUMMARY:other", uid=f"other-{n}") for n in range(between))
    data = (FAMILY["books"] + FAMILY["pack"] + others + FAMILY["house"]).encode()

    assert import_file(account, data).created == 3 + between
    assert parents(account).items() >= TREE.items()
    assert import_file(account, data).unchanged == 3 + between


def test_a_subtask_made_in_nexus_names_its_parent_in_the_parents_list(account, dav):
    dav.make_calendar("list/")
    send(dav, "list/house.ics", FAMILY["house"])
    pack = create_task(account, title="pack", parent_id=by_title(account)["house"].id)
    books = create_task(account, title="books", parent_id=pack.id)

    assert related(dav, f"list/{pack.id}.ics") == ["RELATED-TO;RELTYPE=PARENT:house"]
    assert related(dav, f"list/{books.id}.ics") == [f"RELATED-TO;RELTYPE=PARENT:{pack.id}"]
    edit_on_phone(dav, f"list/{books.id}.ics", "PRIORITY:1")
    assert parents(account) == TREE


def test_another_parent_or_none_in_nexus_reaches_the_phone(account, dav, family):
    sibling = "RELATED-TO;RELTYPE=SIBLING:x"
    edit_task(account, family["books"].id, parent_id=family["house"].id)
    assert related(dav, "tasks/books.ics") == [sibling, "RELATED-TO;RELTYPE=PARENT:house"]
    edit_task(account, family["books"].id, parent_id=None)
    assert related(dav, "tasks/books.ics") == [sibling]
    undo(account, account.revision.number)
    assert related(dav, "tasks/books.ics") == [sibling, "RELATED-TO;RELTYPE=PARENT:house"]


@pytest.mark.parametrize(
    ("line", "parent"),
    [("RELATED-TO:house", "house"), ("RELATED-TO", None), ("RELATED-TO:z", None)],
)
def test_another_parent_or_none_on_the_phone_reaches_nexus(account, dav, family, line, parent):
    edit_on_phone(dav, "tasks/books.ics", line)
    assert parents(account)["books"] == parent


def test_a_loop_is_taken_but_not_followed(account, dav, family):
    edit_on_phone(dav, "tasks/house.ics", "RELATED-TO:books")
    send(dav, "tasks/self.ics", todo("SUMMARY:self", "RELATED-TO:self", uid="self"))
    assert parents(account) == TREE | {"self": None}


def test_a_deleted_parent_that_comes_back_has_its_subtasks(account, dav, family):
    delete_task(account, family["house"].id)
    deletion = account.revision.number
    edit_on_phone(dav, "tasks/pack.ics", "PRIORITY:1")
    account.refresh()
    undo(account, deletion)
    assert parents(account) == TREE


def test_a_phone_that_cannot_see_the_parent_does_not_cut_the_tie(account, dav, family):
    dav.make_calendar("list/")
    dav.move("tasks/books.ics", "list/books.ics")
    edit_on_phone(dav, "list/books.ics", "RELATED-TO")
    assert parents(account) == TREE


@pytest.mark.parametrize("order", [("pack", "books"), ("books", "pack")])
def test_subtasks_join_their_parents_project(account, dav, order):
    send(dav, "tasks/house.ics", FAMILY["house"])
    project = create_project(account, title="Move")
    edit_task(account, by_title(account)["house"].id, project_id=project.id)
    for uid in order:
        send(dav, f"tasks/{uid}.ics", FAMILY[uid])
    assert {task.project_id for task in stored_tasks(account)} == {project.id}


def test_the_upgrade_links_the_subtasks_that_format_1_only_kept(table, account, dav, monkeypatch):
    dav.make_calendar("list/")
    with monkeypatch.context() as format_1:
        format_1.setattr("tasks_app.ical.storing.parent_sent", lambda *_: None)
        format_1.setattr("tasks_app.ical.storing.awaiting", lambda *_: [])
        for uid, data in FAMILY.items():
            send(dav, f"{'tasks' if uid == 'house' else 'list'}/{uid}.ics", data)
        for uid, parent in {"hen": "egg", "egg": "hen", "stray": "books"}.items():
            send(dav, f"tasks/{uid}.ics", todo(f"SUMMARY:{uid}", f"RELATED-TO:{parent}", uid=uid))
    served = lines_of(dav, "list/books.ics")
    format_2.migrate(table)
    catalogue.forget_user(account.user_id)
    account.refresh()

    assert parents(account) == TREE | {"hen": "egg", "egg": None, "stray": None}
    assert (lines_of(dav, "list/books.ics"), list(check_data())) == (served, [])
    edit_task(account, by_title(account)["pack"].id, parent_id=None)
    assert related(dav, "list/pack.ics") == []
