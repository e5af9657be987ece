"""A phone that was offline during the upgrade sends its changes under format 1's ETags."""

from hashlib import sha256

from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tests.dav.todos.support import lines_of, stored_tasks, todo


def stored_by_format_1(viewer, monkeypatch, **fields):
    """The task, its address and the ETag that format 1 gave it."""
    task = create_task(viewer, **fields)
    monkeypatch.setattr(
        "nexus_site.dav.resources.Resource._version_of", lambda _, it: f"{it.id}.{it.version}"
    )
    zone = viewer.preferences.default_tzid
    text = f"{viewer.revision.epoch} VTODO {task.id} {zone} {task.id}.1"
    return task, f"tasks/{task.id}.ics", f'"{sha256(text.encode()).hexdigest()[:24]}"'


def test_its_edit_is_taken_once_and_removes_no_parent(viewer, dav, monkeypatch):
    parent = create_task(viewer, title="Move house")
    task, path, etag = stored_by_format_1(viewer, monkeypatch, title="Pack", parent_id=parent.id)
    edit = todo("SUMMARY:Pack the books", "PRIORITY:5", uid=task.id)
    assert dav.get(path, If_None_Match=etag).status_code == 200

    response = dav.put(path, edit, If_Match=etag)

    assert (response.status_code, "ETag" in response) == (204, False)
    viewer.refresh()
    edited = tasks.get(viewer, task.id)
    assert (edited.title, edited.priority, edited.parent_id) == ("Pack the books", 3, parent.id)
    assert f"RELATED-TO;RELTYPE=PARENT:{parent.id}" in lines_of(dav, path)
    assert dav.put(path, edit, If_Match=etag).status_code == 412


def test_its_deletion_is_taken(viewer, dav, monkeypatch):
    _, path, etag = stored_by_format_1(viewer, monkeypatch, title="Pack")

    assert dav.delete(path, If_Match=etag).status_code == 204
    assert stored_tasks(viewer) == []


def test_it_cannot_overwrite_a_later_change(viewer, dav, monkeypatch):
    task, path, etag = stored_by_format_1(viewer, monkeypatch, title="Pack")
    edit_task(viewer, task.id, title="Pack today")

    assert dav.put(path, todo("SUMMARY:Old", uid=task.id), If_Match=etag).status_code == 412
    assert dav.delete(path, If_Match=etag).status_code == 412
