from itertools import permutations

import pytest

from nexus_site.features.undo.actions import undo
from nexus_site.ops.maintenance import format_2
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.reads import catalogue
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


def by_title(viewer):
    return {task.title: task for task in stored_tasks(viewer)}


def parents(viewer):
    titles = {task.id: task.title for task in stored_tasks(viewer)}
    return {title: titles.get(task.parent_id) for title, task in by_title(viewer).items()}


def related(dav, path):
    return [line for line in lines_of(dav, path) if line.startswith("RELATED-TO")]


@pytest.fixture
def family(viewer, dav):
    for uid, data in FAMILY.items():
        send(dav, f"tasks/{uid}.ics", data)
    return by_title(viewer)


@pytest.mark.parametrize("order", list(permutations(FAMILY)), ids=" ".join)
def test_subtasks_find_their_parents_in_any_order(viewer, dav, order):
    dav.make_calendar("list/")
    for uid in order:
        send(dav, f"list/{uid}.ics", FAMILY[uid])

    assert parents(viewer) == TREE
    for uid, data in FAMILY.items():
        assert sorted(lines_of(dav, f"list/{uid}.ics")) == sorted(data.split("\r\n")[3:-2])


@pytest.mark.parametrize("between", [0, 60])
def test_a_file_may_give_its_subtasks_first(viewer, between):
    others = "".join(todo("SUMMARY:other", uid=f"other-{n}") for n in range(between))
    data = (FAMILY["books"] + FAMILY["pack"] + others + FAMILY["house"]).encode()

    assert import_file(viewer, data).created == 3 + between
    assert parents(viewer).items() >= TREE.items()
    assert import_file(viewer, data).unchanged == 3 + between


def test_a_subtask_made_in_nexus_names_its_parent_in_the_parents_list(viewer, dav):
    dav.make_calendar("list/")
    send(dav, "list/house.ics", FAMILY["house"])
    pack = create_task(viewer, title="pack", parent_id=by_title(viewer)["house"].id)
    books = create_task(viewer, title="books", parent_id=pack.id)

    assert related(dav, f"list/{pack.id}.ics") == ["RELATED-TO;RELTYPE=PARENT:house"]
    assert related(dav, f"list/{books.id}.ics") == [f"RELATED-TO;RELTYPE=PARENT:{pack.id}"]
    edit_on_phone(dav, f"list/{books.id}.ics", "PRIORITY:1")
    assert parents(viewer) == TREE


def test_another_parent_or_none_in_nexus_reaches_the_phone(viewer, dav, family):
    sibling = "RELATED-TO;RELTYPE=SIBLING:x"
    edit_task(viewer, family["books"].id, parent_id=family["house"].id)
    assert related(dav, "tasks/books.ics") == [sibling, "RELATED-TO;RELTYPE=PARENT:house"]
    edit_task(viewer, family["books"].id, parent_id=None)
    assert related(dav, "tasks/books.ics") == [sibling]
    undo(viewer, viewer.revision.number)
    assert related(dav, "tasks/books.ics") == [sibling, "RELATED-TO;RELTYPE=PARENT:house"]


@pytest.mark.parametrize(
    ("line", "parent"),
    [("RELATED-TO:house", "house"), ("RELATED-TO", None), ("RELATED-TO:z", None)],
)
def test_another_parent_or_none_on_the_phone_reaches_nexus(viewer, dav, family, line, parent):
    edit_on_phone(dav, "tasks/books.ics", line)
    assert parents(viewer)["books"] == parent


def test_a_loop_is_taken_but_not_followed(viewer, dav, family):
    edit_on_phone(dav, "tasks/house.ics", "RELATED-TO:books")
    send(dav, "tasks/self.ics", todo("SUMMARY:self", "RELATED-TO:self", uid="self"))
    assert parents(viewer) == TREE | {"self": None}


def test_a_deleted_parent_that_comes_back_has_its_subtasks(viewer, dav, family):
    delete_task(viewer, family["house"].id)
    deletion = viewer.revision.number
    edit_on_phone(dav, "tasks/pack.ics", "PRIORITY:1")
    viewer.refresh()
    undo(viewer, deletion)
    assert parents(viewer) == TREE


def test_a_phone_that_cannot_see_the_parent_does_not_cut_the_tie(viewer, dav, family):
    dav.make_calendar("list/")
    dav.move("tasks/books.ics", "list/books.ics")
    edit_on_phone(dav, "list/books.ics", "RELATED-TO")
    assert parents(viewer) == TREE


@pytest.mark.parametrize("order", [("pack", "books"), ("books", "pack")])
def test_subtasks_join_their_parents_project(viewer, dav, order):
    send(dav, "tasks/house.ics", FAMILY["house"])
    project = create_project(viewer, title="Move")
    edit_task(viewer, by_title(viewer)["house"].id, project_id=project.id)
    for uid in order:
        send(dav, f"tasks/{uid}.ics", FAMILY[uid])
    assert {task.project_id for task in stored_tasks(viewer)} == {project.id}


def test_the_upgrade_links_the_subtasks_that_format_1_only_kept(table, viewer, dav, monkeypatch):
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
    catalogue.forget_user(viewer.user_id)
    viewer.refresh()

    assert parents(viewer) == TREE | {"hen": "egg", "egg": None, "stray": None}
    assert (lines_of(dav, "list/books.ics"), list(check_data())) == (served, [])
    edit_task(viewer, by_title(viewer)["pack"].id, parent_id=None)
    assert related(dav, "list/pack.ics") == []
