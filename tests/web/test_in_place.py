"""A few fields of an edit form stand in for the whole, and empty sections fold."""

import re
from datetime import UTC, datetime

import pytest

from nexus_site.web.panel_sections import with_empty_folded
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}
WHEN = "start_date start_time end_date end_time is_all_day"


def opened(client, url, only):
    page = client.get(f"{url}{'&' if '?' in url else '?'}only={only}", headers=HTMX).text
    return dict(re.findall(r'<input [^>]*name="([\w-]+)" value="([^"]*)"', page))


@pytest.fixture
def task(viewer):
    due = datetime(2037, 2, 1, 15, 0, 30, tzinfo=UTC)
    return create_task(viewer, title="Write", due_utc=due, labels={"a"}, rrule="FREQ=WEEKLY")


def save(viewer, task, values):
    response = signed_in(viewer).post(f"/tasks/{task.id}/edit/", values, headers=HTMX)
    viewer.refresh()
    return response


def test_one_field_is_saved_and_a_change_elsewhere_to_another_is_no_conflict(viewer, task):
    form = opened(signed_in(viewer), f"/tasks/{task.id}/edit/", "title")
    assert "due_date" not in form
    before = edit_task(viewer, task.id, description="Theirs")
    response = save(viewer, task, form | {"title": "Rewrite", "labels": "not shown"})
    assert "/undo/" in response["HX-Trigger"]
    after = tasks.get(viewer, task.id)
    changed = {name for name, value in after if value != getattr(before, name)}
    assert changed - {"updated_at", "version"} == {"title"}


def test_a_change_elsewhere_to_the_same_field_offers_a_choice_in_place(viewer, task):
    form = opened(signed_in(viewer), f"/tasks/{task.id}/edit/", "title")
    edit_task(viewer, task.id, title="Theirs")
    response = save(viewer, task, form | {"title": "Mine"})
    assert response.status_code == 422
    assert all(part in response.text for part in ("in-place", "Keep mine", "Theirs", "Mine"))
    assert tasks.get(viewer, task.id).title == "Theirs"


def test_a_field_that_is_at_fault_comes_into_view(viewer, task):
    form = opened(signed_in(viewer), f"/tasks/{task.id}/edit/", "start_time")
    response = save(viewer, task, form | {"start_time": "09:00"})
    assert 'name="only" value="start_time start_date"' in response.text
    assert "Add a date" in response.text


@pytest.mark.parametrize(
    ("scope", "hours"), [("THIS", [9, 11, 9]), ("FOLLOWING", [9, 11, 11]), ("ALL", [11, 11, 11])]
)
def test_the_scope_is_chosen_on_saving(viewer, api, scope, hours):
    times = {"startUtc": "2037-03-02T09:00:00Z", "endUtc": "2037-03-02T12:00:00Z"}
    event = api.ok("POST", "events", {"title": "Sync", "rrule": "FREQ=DAILY;COUNT=3"} | times)
    client, url = signed_in(viewer), f"/events/{event['id']}/edit/?occurrence=2037-03-03T09:00:00Z"
    form = opened(client, url, WHEN) | {"start_time": "12:00", "scope": scope}
    assert client.post(url, form, headers=HTMX).status_code == 204
    found = api.ok("GET", "occurrences?from=2037-03-01&to=2037-03-09")["items"]
    assert [int(each["startUtc"][11:13]) for each in found] == hours


@pytest.mark.parametrize(
    ("zone", "shown"), [("Europe/Berlin", None), ("America/New_York", "America/New_York")]
)
def test_a_time_in_another_zone_is_edited_beside_that_zone(viewer, api, zone, shown):
    times = {"startUtc": "2037-03-02T15:00:00Z", "endUtc": "2037-03-02T16:00:00Z"}
    event = api.ok("POST", "events", {"title": "Call", "startTzid": zone} | times)
    client, url = signed_in(viewer), f"/events/{event['id']}/edit/"
    form = opened(client, url, WHEN)
    assert form.get("zone") == shown
    assert "zone" not in opened(client, url, "title")
    assert client.post(url, form | {"end_time": "17:30"}, headers=HTMX).status_code == 204
    after = api.ok("GET", f"events/{event['id']}")
    assert (after["startUtc"], after["startTzid"]) == (times["startUtc"], zone)


def test_sections_with_nothing_below_their_header_fold_into_a_row():
    def section(body="", attributes=""):
        return f"<section{attributes}><header><h3>Name</h3></header>{body}</section>"

    empty = [section("<ul> </ul><input>"), section("<summary>Add</summary>", ' data-empty="true"')]
    full = [section("<ul><li><img></li></ul>"), section("Text"), section("", ' data-empty="false"')]
    folded = with_empty_folded("".join([full[0], *empty, *full[1:]]))
    assert folded == f'<div class="panel-adders">{"".join(empty)}</div>{"".join(full)}'
