"""No VTODO names a task's project, so a client's edits must leave that alone."""

import pytest

from tasks_app.projects.actions import create_project
from tasks_app.tasks.actions import create_task, edit_task
from tests.dav.todos.support import PATH, edit_on_phone, send, stored_tasks, todo


def weekly(day, uid="one"):
    dates = f"DTSTART;VALUE=DATE:2037{day}", f"DUE;VALUE=DATE:2037{day}"
    return todo("SUMMARY:Water", "RRULE:FREQ=WEEKLY", *dates, uid=uid)


def place_of(task):
    return task.project_id, task.section, task.project_rank, task.parent_id


@pytest.fixture
def filed(viewer, dav):
    send(dav, PATH, weekly("0323"))
    [task] = stored_tasks(viewer)
    project, parent = create_project(viewer, title="Garden"), create_task(viewer, title="Beds")
    task = edit_task(viewer, task.id, project_id=project.id, section="Care", parent_id=parent.id)
    assert all(place_of(task))
    return task


def test_a_clients_edit_keeps_the_place(viewer, dav, filed):
    edit_on_phone(dav, PATH, "SUMMARY:Water well")
    task = stored_tasks(viewer)[0]
    assert (task.title, place_of(task)) == ("Water well", place_of(filed))


@pytest.mark.parametrize("made_by", ["nexus", "client, before", "client, after"])
def test_the_next_task_of_a_repeat_has_the_same_place(viewer, dav, filed, made_by):
    if made_by == "client, before":
        send(dav, "tasks/two.ics", weekly("0330", uid="two"))
    edit_on_phone(dav, PATH, "STATUS:COMPLETED")
    if made_by == "client, after":
        send(dav, "tasks/two.ics", weekly("0330", uid="two"))
    [following] = [task for task in stored_tasks(viewer) if task.rrule and not task.is_done]
    assert place_of(following) == place_of(filed)
