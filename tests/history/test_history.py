from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.log import priors_of
from nexus_site.core.use_case import use_case
from nexus_site.features.history.difference import difference
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from notes_app.actions import create_note, delete_note, edit_note
from notes_app.repository import notes
from tests.support.users import signed_in


@use_case
def autosave(work, note_id, body):
    work.save(notes.get(work, note_id).changed(body=body), is_autosave=True)


def words(api, kind, item_id):
    return [line["text"] for line in api.ok("GET", f"history/{kind}/{item_id}")["items"]]


def kept_bodies(viewer, note):
    return [prior["item"]["body"] for prior in priors_of(viewer, note.id)]


def test_a_tasks_history_is_in_plain_words_newest_first(api):
    task_id = api.ok("POST", "tasks", {"title": "Post", "priority": 2})["id"]
    for change in ({"priority": 1}, {"status": "IN_PROGRESS"}, {"labels": ["{a}"]}):
        api.ok("PATCH", f"tasks/{task_id}", change)
    api.ok("DELETE", f"tasks/{task_id}")
    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")

    assert words(api, "task", task_id) == [
        "Restored",
        "Deleted",
        "Label {a} added",
        "Moved to In progress",
        "Priority raised from P2 to P1",
        "Created",
    ]


def test_events_and_reminders_have_their_own_words(api):
    start = "2099-03-02T09:00:00Z"
    event_id = api.ok("POST", "events", {"startUtc": start, "rrule": "FREQ=DAILY"})["id"]
    api.ok("PATCH", f"events/{event_id}/instances/{start}", {"title": "Once"})
    api.ok("PATCH", f"events/{event_id}", {"location": "Hall"})
    reminder_id = api.ok("POST", "reminders", {"title": "Call", "triggerUtc": start})["id"]
    api.ok("POST", f"reminders/{reminder_id}/complete")

    assert words(api, "event", event_id)[:2] == [
        "Location set to Hall",
        "An occurrence was changed",
    ]
    assert words(api, "reminder", reminder_id) == ["Completed", "Created"]


def test_a_long_history_folds_and_shows_titles_as_text(viewer):
    note, client = create_note(viewer, title="<i>0"), signed_in(viewer)
    for number in range(1, 8):
        edit_note(viewer, note.id, title=f"<i>{number}")

    panel = client.get(f"/notes/{note.id}/").text
    whole = client.get(f"/history/note/{note.id}/").text

    assert (panel.count("Renamed from"), whole.count("Renamed from")) == (5, 7)
    assert "Show all" in panel
    assert "<b>&lt;i&gt;7</b>" in panel


def test_autosaves_within_five_minutes_keep_one_earlier_version(viewer):
    note = create_note(viewer, body="0")
    for body in "123":
        autosave(viewer, note.id, body)
    with time_machine.travel(viewer.now + timedelta(minutes=6)):
        for body in "45":
            autosave(viewer, note.id, body)
        assert kept_bodies(viewer, note) == ["3", "0"]

        undo(viewer, viewer.undo_id)

    assert notes.get(viewer, note.id).body == "3"


def test_an_ordinary_edit_ends_a_run_of_autosaves(viewer):
    note = create_note(viewer, body="0")
    autosave(viewer, note.id, "1")
    edit_note(viewer, note.id, body="2")
    autosave(viewer, note.id, "3")

    assert kept_bodies(viewer, note) == ["2", "1", "0"]


def test_actions_on_one_item_are_undone_in_turn_and_only_once(viewer):
    note, undo_ids = create_note(viewer, title="First"), []
    for title in ("Second", "Third"):
        edit_note(viewer, note.id, title=title)
        undo_ids.append(viewer.undo_id)
    delete_note(viewer, note.id)

    for undo_id in [viewer.undo_id, *reversed(undo_ids)]:
        undo(viewer, undo_id)

    assert notes.get(viewer, note.id).title == "First"
    with pytest.raises(InvalidInput, match="changed since"):
        undo(viewer, undo_ids[0])


def test_a_version_is_restored_as_a_new_change_unless_the_note_has_moved_on(viewer):
    note = create_note(viewer, body="Old words")
    edit_note(viewer, note.id, body="New words", is_pinned=True)
    client, url = signed_in(viewer), f"/history/note/{note.id}/{viewer.revision.number}/"
    assert "<del>Old</del><ins>New</ins> words" in client.get(url).text

    assert client.post(url, {"version": 1}).status_code == 409
    client.post(url, {"version": 2})

    restored = notes.get(viewer, note.id)
    assert (restored.body, restored.is_pinned, restored.version) == ("Old words", True, 3)


def test_a_difference_of_long_texts_shows_only_what_changed():
    before = "".join(f"line {number}\n" for number in range(20_000))

    stretches = difference(before, before.replace("line 9000\n", "line nine\n"))

    changed = [each for each in stretches if each.mark in ("added", "removed")]
    assert changed == [("removed", "9000"), ("added", "nine")]
    assert sum(len(each.text) for each in stretches) < 1000


def test_the_poll_tells_of_a_change_of_preferences(viewer, api):
    client = signed_in(viewer)
    before = client.get("/poll/").json()["userVersion"]

    api.ok("PATCH", "preferences", {"defaultTzid": "Asia/Tokyo"})

    after = client.get("/poll/").json()["userVersion"]
    assert after != before
    assert f'data-user-version="{after}"' in client.get("/trash/").text
