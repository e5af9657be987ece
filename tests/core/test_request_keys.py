"""A form's key is kept in its change, and in a receipt only where that cannot be searched."""

import pytest

from nexus_site.core.jobs import start_job
from nexus_site.core.request_keys import LOGGED_WITHIN
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import RequestKey
from nexus_site.lib.errors import AlreadyDone
from notes_app.actions import create_note
from notes_app.repository import notes
from tasks_app.tasks.actions import create_task
from tests.support.app import key_from
from tests.support.users import signed_in


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def others_save(viewer, count):
    viewer.refresh()
    for _ in range(count):
        create_task(viewer, title="Other")


def receipts(table):
    return sum(item["SK"].startswith("RECEIPT#") for item in table.scan())


@pytest.mark.parametrize("after", [0, 1, LOGGED_WITHIN + 5])
@pytest.mark.parametrize("before", [0, LOGGED_WITHIN - 1, LOGGED_WITHIN])
def test_a_form_is_applied_once_whatever_is_saved_around_it(viewer, client, table, before, after):
    others_save(viewer, 1)
    form = {"title": "Once", "color": "blue", "request_key": key_from(client)}

    others_save(viewer, before)
    client.post("/notes/new/", form)
    others_save(viewer, after)
    again = client.post("/notes/new/", form, headers={"HX-Request": "true"})

    assert "already been saved" in again["HX-Trigger"]
    assert len(list(notes.every(viewer))) == 1
    assert receipts(table) == (before == LOGGED_WITHIN)


def test_another_key_or_other_text_is_another_request(viewer, client):
    others_save(viewer, 1)
    first, second = key_from(client), key_from(client)
    for title, key in [("A", first), ("A", second), ("B", first)]:
        client.post("/notes/new/", {"title": title, "color": "blue", "request_key": key})

    assert [note.title for note in notes.every(viewer)] == ["A", "A", "B"]


@use_case
def add_many(work):
    return [create_note(work, title="Note") for _ in range(150)][-1]


@pytest.mark.parametrize(
    "action",
    [add_many, lambda viewer: start_job(viewer, "export")],
    ids=["a large change", "a commit with no entity"],
)
def test_a_repeat_that_read_the_head_too_early_is_refused_when_it_clashes(viewer, table, action):
    others_save(viewer, 1)
    first, second = viewer.refreshed(), viewer.refreshed()
    first.request_key = second.request_key = RequestKey("k", made_at=viewer.revision.position())

    result = action(first)
    with pytest.raises(AlreadyDone) as done:
        action(second)

    assert (done.value.entity_id, receipts(table)) == (result.id, 0)
    assert (first.undo_id is not None) == (action is add_many)
