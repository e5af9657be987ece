"""The API's operations, run with no HTTP, and rehearsed on a work that never commits."""

import socket
from datetime import timedelta
from io import BytesIO
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.test import RequestFactory
from django.urls import resolve
from pydantic.alias_generators import to_camel

from nexus_site.api.actions import action_for, action_named, all_actions, run_action
from nexus_site.core.edit import commit_hooks
from nexus_site.core.reference import Target
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.features.files.actions import add_file
from nexus_site.lib.errors import InvalidInput, NotAllowed, Refusal, VersionConflict
from tests.access import mail_routes
from tests.kinds.conftest import with_recipes  # noqa: F401
from tests.support.app import Api
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.sharing import shared_space
from tests.support.users import new_viewer


def everything(table):
    files = sorted(Path(default_storage.location).rglob("*"))
    return sorted(map(repr, table.scan())), files


def meeting_inputs(viewer, at):
    host, guest = new_viewer("host"), new_viewer("guest")
    meeting = {"title": "Meet", "startUtc": at}
    run_action(host, "create_event", meeting | {"attendees": [{"username": "owner"}]})
    viewer.refresh()
    [copy] = run_action(viewer, "list_events", {})["items"]
    own = run_action(viewer, "create_event", meeting | {"attendees": [{"username": "guest"}]})
    guest.refresh()
    [theirs] = run_action(guest, "list_events", {})["items"]
    later = {"startUtc": at.replace("T09", "T11")}
    run_action(guest, "propose_another_time", {"eventId": theirs["id"]} | later)
    lines = ("UID:a", "SUMMARY:Old", "DTSTART:20370302T090000Z", "ATTENDEE:mailto:a@example.org")
    import_file(viewer, vcalendar(vevent(*lines)))
    viewer.refresh()
    [old] = (it for it in run_action(viewer, "list_events", {})["items"] if it["title"] == "Old")
    decision = {"address": own["attendees"][0]["address"], "isAccepted": True}
    return {
        "answer_invitation": {"eventId": copy["id"], "status": "ACCEPTED"},
        "propose_another_time": {"eventId": copy["id"]} | later,
        "decide_on_proposed_time": {"eventId": own["id"]} | decision,
        "invite_imported_guests": {"eventId": old["id"]},
    }


def inputs_for(viewer):
    """An input for each proposable action, about items that this stores."""
    day = viewer.today + timedelta(days=1)
    at = f"{day}T09:00:00Z"

    def made(action, **fields):
        return run_action(viewer, action, fields)["id"]

    meetings = meeting_inputs(viewer, f"{day + timedelta(days=30)}T09:00:00Z")
    home = shared_space(viewer)
    task = made("create_task", title="Pay", description="- [ ] Ask", effortMinutes=30, dueUtc=at)
    add_file(viewer, BytesIO(b"Bill"), "bill.txt", attached_to=(Target(type="TASK", id=task),))
    [file] = run_action(viewer, "list_files", {})["items"]
    [line] = run_action(viewer, "list_checklist", {"taskId": task})["items"]
    new = {
        "task": {"title": "New"},
        "event": {"title": "Run", "startUtc": at, "rrule": "FREQ=DAILY"},
        "block": {"taskId": task, "startUtc": at, "endUtc": f"{day}T09:15:00Z"},
        "reminder": {"title": "Call", "triggerUtc": at},
        "calendar": {"name": "Club"},
    }
    for noun in ("note", "note_template", "project", "space", "filter", "recipe"):
        new[noun] = {"title": noun}
    for noun in ("habit", "list", "mailing_list"):
        new[noun] = {"title": noun}
    mail_id = mail_routes.fill(viewer, Api(viewer), "Kernel")["mail_id"]
    inputs, ids = {}, {"file": {"fileId": file["id"]}, "mail": {"mailId": mail_id}}
    viewer.refresh()
    for noun, fields in new.items():
        inputs[f"create_{noun}"] = fields | ({"title": "Other"} if "title" in fields else {})
        ids[noun] = {to_camel(f"{noun}_id"): made(f"create_{noun}", **fields)}
    edits = {"calendar": {"name": "Choir"}, "block": {"isDone": True}}
    for noun, id_ in ids.items():
        inputs[f"edit_{noun}"] = id_ | edits.get(noun, {"title": "Renamed"})
        inputs[f"delete_{noun}"] = id_
    later = f"{day + timedelta(days=1)}T09:00:00Z"
    one, rest = ids["event"] | {"recurrenceId": later}, ids["event"] | {"from": later}
    due = f"{day + timedelta(days=4)}T09:00:00Z"
    made("create_task", title="Write", effortMinutes=60, dueUtc=due)
    today = ids["habit"] | {"date": str(viewer.today)}
    made("check_in", **today)
    show = ids["list"] | {"kind": "SHOW", "title": "Dark", "seasons": [10], "minutes": 50}
    title = ids["list"] | {"listItemId": made("add_title", **show)}
    return (
        inputs
        | meetings
        | {
            "check_in": today | {"isSkipped": True},
            "remove_check_in": today,
            "add_title": ids["list"] | {"title": "Heat"},
            "edit_title": title | {"rating": 4},
            "remove_title": title,
            "watch_next_episode": title,
            "plan_evening": title | {"startUtc": f"{day}T19:00:00Z"},
            # Its file goes along, whose bytes a real move copies before the commit.
            "edit_task": {"taskId": task, "spaceId": home},
            "edit_occurrence": one | {"title": "Walk"},
            "delete_occurrence": one,
            "edit_following": rest | {"title": "Walk"},
            "delete_following": rest,
            "change_many": {"ids": [task], "priority": 1},
            "set_status_of_many": {"ids": [task], "status": "COMPLETED"},
            "set_task_status": {"taskId": task, "status": "COMPLETED"},
            "tick_checklist_item": {"taskId": task, "key": line["key"], "isDone": True},
            "snooze_reminder": ids["reminder"] | {"until": later},
            "complete_reminder": ids["reminder"],
            "dismiss_reminder": ids["reminder"],
            "accept_plan": {"planId": made("propose_plan")},
        }
    )


@pytest.mark.usefixtures("with_recipes")
def test_rehearsing_changes_no_item_and_no_file_and_sends_nothing(viewer, table, monkeypatch):
    inputs = inputs_for(viewer)
    before = everything(table)
    for name in ("getaddrinfo", "create_connection", "socket"):
        monkeypatch.setattr(socket, name, lambda *args, **kwargs: pytest.fail("It went out."))

    assert {name for name, each in all_actions().items() if each.is_proposable} == set(inputs)
    for name, given in inputs.items():
        work = Work.rehearsal(viewer)
        run_action(work, name, given)
        for hook in commit_hooks:
            hook.before_commit(work)
        assert work.edits, name
        assert everything(table) == before, name


def test_what_reaches_beyond_a_work_cannot_join_one(viewer, table):
    home = shared_space(viewer)
    before = everything(table)

    for name, given in {
        "create_calendar": {"feedUrl": "http://127.0.0.1/feed.ics"},
        "delete_space": {"spaceId": home},
        "edit_preferences": {"theme": "dark"},
        "empty_trash": {},
    }.items():
        with pytest.raises((NotAllowed, InvalidInput)):
            run_action(Work.rehearsal(viewer), name, given)

    assert everything(table) == before


def test_an_action_answers_as_its_route_does(viewer, api):
    task = run_action(viewer, "create_task", {"title": "Pay", "labels": ["home"]})

    assert task == api.ok("GET", f"tasks/{task['id']}")
    assert run_action(viewer, "list_tasks", {"label": "home"}) == api.ok("GET", "tasks?label=home")
    assert run_action(viewer, "delete_task", {"taskId": task["id"]}) is None


def test_actions_on_one_work_commit_together(viewer, api):
    @use_case
    def both(work):
        first = run_action(work, "create_task", {"title": "Move"})
        run_action(work, "create_task", {"title": "Pack", "parentId": first["id"]})

    both(viewer)

    assert len(api.ok("GET", "tasks")["items"]) == 2
    assert viewer.revision.number == 1


@pytest.mark.parametrize(
    ("given", "named"),
    [({"due": "x"}, "due"), ({"due_utc": None}, "due_utc"), ({"links": [{"x": 1}]}, "links")],
)
def test_an_unknown_field_is_refused_by_name(viewer, given, named):
    with pytest.raises(InvalidInput, match=named):
        run_action(viewer, "create_task", {"title": "Pay"} | given)


def test_version_stands_for_if_match(viewer):
    one = {"taskId": run_action(viewer, "create_task", {"title": "Pay"})["id"]}
    run_action(viewer, "edit_task", one | {"title": "Pay now", "version": 1})

    with pytest.raises(VersionConflict):
        run_action(viewer, "edit_task", one | {"title": "Stale", "version": 1})


def test_a_views_refusal_is_raised(viewer):
    due = f"{viewer.today + timedelta(days=4)}T09:00:00Z"
    task = {"title": "Write", "effortMinutes": 60, "dueUtc": due}
    plan = run_action(viewer, "propose_plan", {})
    run_action(viewer, "create_task", task)

    with pytest.raises(Refusal, match="out of date"):
        run_action(viewer, "accept_plan", {"planId": plan["id"]})


def test_a_request_is_mapped_to_its_action_and_input():
    path = "/api/v1/users/me/events/E1/future"
    body = {"title": "Walk", "id": "ignored", "links": [{"type": "NOTE", "id": "N1"}]}
    request = RequestFactory().patch(
        f"{path}?from=2027-03-22", body, "application/json", headers={"If-Match": '"3"'}
    )
    request.resolver_match = resolve(path)

    action = action_for(request)

    assert (action.name, action.deletes) == ("edit_following", False)
    del body["id"]
    assert action.input_of(request) == body | {"eventId": "E1", "from": "2027-03-22", "version": 3}
    assert action_named("delete_following").deletes


def test_every_action_has_a_name_and_an_input_of_its_own(api):
    paths = api.client.get("/api/v1/openapi.json").json()["paths"]

    assert len(all_actions()) == sum(len(it) for path, it in paths.items() if "{userId}" in path)
    for action in (each for each in all_actions().values() if each.is_json):
        assert set(action.input_model.model_json_schema()["properties"]) == action.input_names
