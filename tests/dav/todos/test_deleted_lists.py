"""The tasks of a client's list go on syncing after the list is deleted in Nexus."""

import pytest

from calendar_app.actions.calendars import delete_calendar
from calendar_app.repositories import calendars
from nexus_site.core.trash_entry import trash
from nexus_site.features.jobs.running import run_job
from nexus_site.features.trash.restoring import restore
from nexus_site.features.undo.actions import undo
from tasks_app.tasks.actions import delete_task
from tests.dav.todos.support import lines_of, send, stored_tasks, todo


def delete_list(viewer):
    viewer.refresh()
    [chores] = (each for each in calendars.every(viewer) if each.dav_name == "chores")
    job = delete_calendar(viewer, chores.id)
    run_job(viewer, job.id, should_pause=lambda: False)
    return job.undo_id


def test_they_fall_back_to_tasks_until_the_deletion_is_undone(viewer, dav):
    dav.make_calendar("chores/")
    send(dav, "chores/one.ics", todo("SUMMARY:Sweep", "X-KEPT:1"))
    token, before = dav.sync("tasks/").token, lines_of(dav, "chores/one.ics")

    undo_id = delete_list(viewer)

    synced = dav.sync("tasks/", token)
    [name] = synced
    assert lines_of(dav, f"tasks/{name}") == before

    undo(viewer, undo_id)

    assert dav.sync("tasks/", synced.token).statuses == {name: 404}
    assert list(dav.etags("chores/")) == ["one.ics"]


def test_a_name_and_a_uid_that_are_taken_there_lose_neither_task(viewer, dav):
    dav.make_calendar("chores/")
    send(dav, "tasks/one.ics", todo("SUMMARY:Shop"))
    send(dav, "chores/one.ics", todo("SUMMARY:Sweep"))

    delete_list(viewer)

    _, moved = stored_tasks(viewer)
    assert {"UID:one", "SUMMARY:Shop"} < set(lines_of(dav, "tasks/one.ics"))
    assert {f"UID:{moved.id}", "SUMMARY:Sweep"} < set(lines_of(dav, f"tasks/{moved.id}.ics"))


def trashed_chore(viewer, dav):
    dav.make_calendar("chores/")
    send(dav, "chores/one.ics", todo("SUMMARY:Sweep"))
    [task] = stored_tasks(viewer)
    delete_task(viewer, task.id)
    [entry] = trash.every(viewer)
    return entry


@pytest.mark.parametrize("is_uid_taken", [False, True])
def test_one_that_was_in_the_trash_meanwhile_is_restored_to_tasks(viewer, dav, is_uid_taken):
    entry = trashed_chore(viewer, dav)
    if is_uid_taken:
        send(dav, "tasks/one.ics", todo("SUMMARY:Shop"))
    delete_list(viewer)
    token = dav.sync("tasks/").token

    restore(viewer, entry.id)

    [name] = dav.sync("tasks/", token)
    uid = entry.item_id if is_uid_taken else "one"
    assert {f"UID:{uid}", "SUMMARY:Sweep"} < set(lines_of(dav, f"tasks/{name}"))


def test_one_whose_list_is_still_there_is_restored_to_it(viewer, dav):
    restore(viewer, trashed_chore(viewer, dav).id)

    assert (list(dav.etags("chores/")), list(dav.etags("tasks/"))) == (["one.ics"], [])
