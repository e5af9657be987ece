"""Z and Shift+Z."""

import json
from datetime import date, timedelta
from random import Random

import pytest
import time_machine

from calendar_app.actions.events import delete_occurrence, edit_event
from nexus_site.core.use_case import use_case
from nexus_site.features.containers.contents import Fate
from nexus_site.features.spaces.actions import delete_space
from nexus_site.features.trash.restoring import restore
from nexus_site.lib.markdown import checklist_items
from notes_app.actions import create_note, edit_note, make_task
from notes_app.merging import base_of
from notes_app.repository import notes
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import change_many, create_task, delete_task, edit_task
from tests.support.users import signed_in


@pytest.fixture
def press(viewer):
    """Like a tab, it remembers what it was told to pass over."""
    client, passed = signed_in(viewer), []

    def press(path="/undo/"):
        data = {"passed": " ".join(map(str, passed))}
        told = json.loads(client.post(path, data, headers={"HX-Request": "true"})["HX-Trigger"])
        passed.extend(told.get("nexus:undo-passed", {"ids": []})["ids"])
        viewer.refresh()
        press.toast = told["nexus:toast"]
        return press.toast["message"]

    press.passed = passed
    return press


def state(viewer):
    return sorted((task.title, task.priority) for task in tasks.every(viewer))


def test_it_walks_all_the_way_back_and_forth_twice(viewer, press):
    states = [state(viewer)]
    task = create_task(viewer, title="Rent")
    states.append(state(viewer))
    edit_task(viewer, task.id, priority=1)
    states.append(state(viewer))
    delete_task(viewer, task.id)
    states.append(state(viewer))
    words = ["added “Rent”", "“Rent”, priority raised from P3 to P1", "deleted “Rent”"]

    for _ in range(2):
        for step in (2, 1, 0):
            assert press() == f"Undone: {words[step]}"
            assert state(viewer) == states[step]
        assert press() == "Nothing to undo"
        for step in (0, 1, 2):
            assert press("/redo/") == f"Redone: {words[step]}"
            assert state(viewer) == states[step + 1]
        assert press("/redo/") == "Nothing to redo"


def test_a_new_action_leaves_nothing_to_redo(viewer, press):
    create_task(viewer, title="One")
    press()
    create_task(viewer, title="Two")

    assert press("/redo/") == "Nothing to redo"


def test_the_toast_offers_the_way_back_and_shares_the_stack(viewer, press):
    ids = [create_task(viewer, title=title).id for title in "ab"]
    change_many(viewer, ids, priority=1)

    assert press(f"/undo/{viewer.undo_id}/") == "Undone: changed 2 tasks"
    assert press.toast["undoLabel"] == "Redo"
    assert press(press.toast["undo"]) == "Redone: changed 2 tasks"
    assert [press(), press()] == ["Undone: changed 2 tasks", "Undone: added “b”"]


@pytest.mark.parametrize("channel", ["api", "caldav", "worker"])
def test_only_what_was_done_in_the_browser_is_taken_back(viewer, press, channel):
    create_task(viewer, title="By hand")
    create_task(type(viewer).load(viewer.user_id, channel), title="Synced")

    assert [press(), press()] == ["Undone: added “By hand”", "Nothing to undo"]
    assert state(viewer) == [("Synced", 3)]


def test_what_cannot_be_undone_says_why_and_is_then_passed(viewer, api, press):
    create_task(viewer, title="Earlier")
    task = create_task(viewer, title="Later")
    api.ok("PATCH", f"tasks/{task.id}", {"priority": 1})

    assert press() == (
        "Cannot undo: added “Later”. It has been changed since. Press Z again to go past it."
    )
    assert press() == "Undone: added “Earlier”"
    assert state(viewer) == [("Later", 1)]


def test_a_run_of_autosaves_is_one_step(viewer, press):
    note = create_note(viewer, title="Plan", body="Before")
    create_task(viewer, title="Rent")
    for body in ("A", "Af", "After"):
        autosave(viewer, note.id, body)

    press()
    assert notes.get(viewer, note.id).body == "Before"
    assert press() == "Undone: added “Rent”"
    press("/redo/"), press("/redo/")
    assert notes.get(viewer, note.id).body == "After"


def autosave(viewer, note_id, body):
    typed = notes.get(viewer, note_id).changed(body=body)
    use_case(lambda work: work.save(typed, is_autosave=True))(viewer)


@pytest.mark.parametrize("in_new_tabs", [False, True])
def test_it_goes_on_past_a_run_of_autosaves(viewer, press, in_new_tabs):
    note = create_note(viewer, title="Plan", body="One")
    edit_note(viewer, note.id, body="Two")
    autosave(viewer, note.id, "T")
    create_task(viewer, title="Rent")
    for body in ("Th", "Three"):
        autosave(viewer, note.id, body)

    def after(path):
        if in_new_tabs:
            press.passed.clear()
        press(path)
        return [each.body for each in notes.every(viewer)], len(state(viewer))

    states = [([], 0), (["One"], 0), (["Two"], 0), (["Two"], 1), (["Three"], 1)]
    for _ in range(2):
        assert [after("/undo/") for _ in range(4)] == states[-2::-1]
        assert [after("/redo/") for _ in range(4)] == states[1:]


def test_a_tick_in_the_middle_of_a_run_goes_back_with_it(viewer, press):
    note = create_note(viewer, title="Plan", body="- [ ] Rent")
    note = make_task(viewer, note.id, checklist_items(note.body)[0].key)
    ticked = note.body.replace("[ ]", "[x]")
    sent = {"user": viewer.user_id, "id": note.id, "title": "Plan", "color": note.color}
    base = base_of(note)
    for body in (f"{note.body}\nA", f"{ticked}\nA", f"{ticked}\nAb"):
        answer = signed_in(viewer).post("/notes/autosave/", sent | {"base": base, "body": body})
        base = answer.json()["base"]
    assert next(tasks.every(viewer)).is_done

    press()

    assert notes.get(viewer, note.id).body == note.body
    assert not next(tasks.every(viewer)).is_done


def deleting_a_task(viewer, api):
    task = create_task(viewer, title="Rent")
    return lambda: delete_task(viewer, task.id)


def deleting_a_space(viewer, api):
    space = api.ok("POST", "spaces", {"title": "Rent"})["id"]
    api.ok("POST", "tasks", {"title": "Pay", "spaceId": space})
    return lambda: delete_space(viewer.refreshed(), space, None, contents=Fate.TRASH)


def deleting_an_occurrence(viewer, api):
    daily = {"title": "Rent", "startUtc": str(viewer.today), "rrule": "FREQ=DAILY"}
    series = api.ok("POST", "events", daily)["id"]
    day = viewer.today + timedelta(1)
    return lambda: delete_occurrence(viewer.refreshed(), series, day, None)


@pytest.mark.parametrize("prepare", [deleting_a_task, deleting_a_space, deleting_an_occurrence])
def test_it_goes_on_past_a_restore_from_the_trash(viewer, api, press, prepare):
    def seen():
        series = [each["exdates"] for each in api.ok("GET", "events")["items"]]
        return state(viewer), len(api.ok("GET", "spaces")["items"]), series

    delete = prepare(viewer, api)
    whole = seen()
    delete()
    deleted = seen()
    entry = next(each for each in api.ok("GET", "trash")["items"] if each["title"] == "Rent")
    restore(viewer.refreshed(), entry["id"])
    press(), press("/redo/")

    press()
    assert seen() == deleted != whole
    assert press().startswith("Undone")
    assert (seen(), api.ok("GET", "trash")["items"]) == (whole, [])


def test_it_reaches_back_one_day(viewer, press):
    create_task(viewer, title="Old")

    with time_machine.travel(viewer.now + timedelta(hours=25)):
        assert press() == "Nothing to undo"


def test_any_run_of_edits_undos_and_redos_behaves_as_an_editor_does(viewer, press):
    task, random = create_task(viewer, title="0"), Random(14)
    past, future = ["0"], []
    for step in range(1, 120):
        move = random.choice(["edit", "undo", "undo", "redo", "redo"])
        if move == "edit":
            past, future = [*past, edit_task(viewer, task.id, title=str(step)).title], []
        elif move == "undo" and len(past) > 1:
            press()
            future.append(past.pop())
        elif move == "redo":
            press("/redo/")
            past += [future.pop()] if future else []
        assert tasks.get(viewer, task.id).title == past[-1]


def test_a_move_is_named_for_its_event_and_not_for_what_is_anchored_to_it(viewer, api, press):
    flight = api.ok("POST", "events", {"title": "Flight", "startUtc": "2040-03-22"})["id"]
    api.ok("POST", "tasks", {"title": "Pack", "anchor": {"type": "EVENT", "id": flight}})
    viewer.refresh()
    edit_event(viewer, flight, None, start_utc=date(2040, 3, 21), end_utc=date(2040, 3, 22))

    for path in ("/undo/", "/redo/") * 2:
        assert "“Flight”" in press(path)
