from datetime import UTC, date, datetime

import pytest

from nexus_site.core.connection import using_table
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.tables import LaggingTable
from tests.support.users import signed_in

NEW = {"title": "Plan", "priority": "3", "status": "BACKLOG"}


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def shown(client, url="/tasks/"):
    """The titles in each column that has any."""
    return {
        column.status: [card.task.title for card in column.cards]
        for column in client.get(url).context["columns"]
        if column.cards
    }


def opened_form(client, task):
    """What a browser would post from the edit form, left as it is."""
    form = client.get(f"/tasks/{task.id}/edit/").context["form"]
    values = {f.name: f.field.widget.format_value(f.value()) or "" for f in form}
    return values | {"version": form.version, "opened": form.opened}


def test_the_form_reads_times_in_the_users_zone(client, viewer):
    typed = {"due_date": "2027-03-29", "due_time": "09:00", "start_date": "2027-03-22"}
    assert client.post("/tasks/new/", NEW | typed | {"labels": "a, #b"}).status_code == 303
    (task,) = tasks.every(viewer)
    assert (task.start_utc, task.due_utc) == (
        date(2027, 3, 22),
        datetime(2027, 3, 29, 7, tzinfo=UTC),
    )
    assert task.labels == {"a", "b"}


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [("", None), ("45", 45), ("1.5 h", 90), ("1,25H", 75), ("2 h 15 min", 135), ("1h5", 65)],
)
def test_effort_is_read_as_people_write_it(client, viewer, typed, minutes):
    client.post("/tasks/new/", NEW | {"effort_minutes": typed})
    assert [task.effort_minutes for task in tasks.every(viewer)] == [minutes]


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"title": " "}, "title"),
        ({"title": "x" * 501}, "title"),
        ({"priority": "9"}, "priority"),
        ({"effort_minutes": "ages"}, "effort_minutes"),
        ({"effort_minutes": "1001 h"}, "effort_minutes"),
        ({"due_time": "09:00"}, "due_date"),
        ({"due_date": "0001-01-01", "due_time": "00:00"}, "due_date"),
        ({"start_date": "9999-12-31"}, "start_date"),
        ({"start_date": "2027-03-23", "due_date": "2027-03-22"}, "due_date"),
        ({"labels": "x" * 61}, "labels"),
    ],
)
def test_bad_input_gets_a_message_beside_its_field(client, viewer, typed, field):
    response = client.post("/tasks/new/", NEW | typed)
    assert (response.status_code, list(response.context["form"].errors)) == (422, [field])
    assert not list(tasks.every(viewer))


@pytest.mark.parametrize("path", ["add/", "{}/move/", "{}/priority/"])
def test_a_write_without_its_values_is_refused(client, viewer, path):
    task = create_task(viewer, title="x")
    assert client.post(f"/tasks/{path.format(task.id)}").status_code == 400


def test_an_edit_leaves_alone_what_the_form_cannot_express(client, viewer):
    task = create_task(viewer, title="x", due_utc="2027-03-22T09:00:30", labels=["a, b"])
    client.post(f"/tasks/{task.id}/edit/", opened_form(client, task) | {"title": "y"})
    differing = tasks.get(viewer, task.id).fields_differing_from(task)
    assert set(differing) - {"updated_at"} == {"title", "version"}


def test_clearing_the_time_leaves_the_date(client, viewer):
    task = create_task(viewer, title="x", due_utc="2027-03-22T23:30:00Z")
    client.post(f"/tasks/{task.id}/edit/", opened_form(client, task) | {"due_time": ""})
    assert tasks.get(viewer, task.id).due_utc == date(2027, 3, 23)


def test_a_stale_edit_shows_both_versions_and_saves_nothing(client, viewer):
    task = create_task(viewer, title="First")
    posted = opened_form(client, task) | {"title": "Mine"}
    edit_task(viewer, task.id, title="Theirs", status="IN_PROGRESS")

    response = client.post(f"/tasks/{task.id}/edit/", posted)
    differences = [(d.mine, d.theirs, d.is_choice) for d in response.context["form"].differences]
    assert differences == [("Mine", "Theirs", True), ("Backlog", "In progress", False)]
    assert tasks.get(viewer, task.id).title == "Theirs"


def test_users_text_stays_text(client, viewer):
    markup = '"><img src=x>'
    task = create_task(viewer, title=markup, description=markup, labels=[markup])
    for path in ("", "edit/"):
        html = client.get(f"/tasks/{task.id}/{path}").text
        assert "&lt;img src=x&gt;" in html
        assert "<img" not in html


def test_archived_is_folded_until_one_of_its_tasks_is_opened(client, viewer):
    task = create_task(viewer, title="Old", status="ARCHIVED")
    assert shown(client) == shown(client, "/tasks/?column=x&archived=-1") == {}
    assert shown(client, f"/tasks/{task.id}/") == {"ARCHIVED": ["Old"]}


def test_the_board_shows_a_move_that_the_index_has_not_seen(client, viewer, table):
    moved, _ = (create_task(viewer, title=title) for title in ("Moved", "Stays"))
    with using_table(LaggingTable(table)):
        client.post(f"/tasks/{moved.id}/move/", {"status": "COMPLETED"})
        assert shown(client) == {"BACKLOG": ["Stays"], "COMPLETED": ["Moved"]}
