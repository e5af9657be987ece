"""A page that shows as much as before takes about as much work, however the account has grown."""

import pytest

from nexus_site.core.use_case import in_chunks
from nexus_site.features.spaces.actions import create_space
from notes_app.actions import create_note
from tasks_app.projects.actions import create_project
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.effort import calls_made_by
from tests.support.users import signed_in

MORE = 300


def calls_for_each_added(viewer, ask, **fields):
    """Each request follows a write, so that no list is simply remembered."""
    written = create_task(viewer, title="Written to")

    def calls(title):
        for _ in range(2):
            viewer.refresh()
            edit_task(viewer, written.id, title=(title := title + "!"))
            counted = calls_made_by(ask)
        return counted

    before = calls("Before")
    add_tasks(viewer, MORE, **fields)
    return (calls("After") - before) / MORE


def add_tasks(viewer, count, **fields):
    in_chunks(viewer, range(count), lambda work, n: create_task(work, title=f"T{n}", **fields))


def page(viewer, path):
    client = signed_in(viewer)

    def ask():
        assert client.get(path).status_code == 200

    return ask


@pytest.mark.parametrize("through", ["page", "API"])
def test_backlinks_that_are_not_shown_are_not_read(viewer, api, through):
    hub = create_note(viewer, title="Hub")
    add_tasks(viewer, 130, description="See [[Hub]].")
    ask = {
        "page": page(viewer, f"/notes/{hub.id}/"),
        "API": lambda: api.ok("GET", f"backlinks/note/{hub.id}"),
    }[through]

    assert calls_for_each_added(viewer, ask, description="See [[Hub]].") < 1


@pytest.mark.parametrize("path", ["/tasks/list/", "/tasks/?label=home", "/tasks/?priority=1"])
def test_finished_tasks_that_are_not_shown_are_not_read(viewer, path):
    add_tasks(viewer, 31, labels=["home"])
    add_tasks(viewer, 1, labels=["home"], status="COMPLETED")

    assert calls_for_each_added(viewer, page(viewer, path), status="COMPLETED") < 1


def test_a_space_does_not_read_its_open_tasks_again_after_each_write(viewer):
    space = create_space(viewer, title="Home")
    add_tasks(viewer, 31, space_id=space.id)

    assert (
        calls_for_each_added(viewer, page(viewer, f"/spaces/{space.id}/"), space_id=space.id) < 15
    )


def test_a_project_reads_in_full_only_the_tasks_that_it_shows(viewer):
    project = create_project(viewer, title="Move")
    fields = {"project_id": project.id, "labels": ["home"], "due_utc": viewer.today}
    add_tasks(viewer, 201, **fields)

    assert calls_for_each_added(viewer, page(viewer, f"/projects/{project.id}/"), **fields) < 25


def test_a_projects_board_reads_in_full_only_the_finished_tasks_that_it_shows(viewer):
    project = create_project(viewer, title="Move")
    fields = {"project_id": project.id, "labels": ["home"], "status": "COMPLETED"}
    add_tasks(viewer, 32, **fields)
    board = page(viewer, f"/projects/{project.id}/board/")

    assert calls_for_each_added(viewer, board, **fields) < 35


def test_the_apis_description_is_worked_out_once(viewer):
    ask = page(viewer, "/api/v1/openapi.json")
    ask()

    assert calls_made_by(ask) < 10_000
