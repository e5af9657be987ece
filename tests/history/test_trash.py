from datetime import timedelta
from pathlib import Path

import pytest
import time_machine

from calendar_app.actions.events import create_event
from nexus_site.core.use_case import in_chunks
from nexus_site.features.trash.purging import ENTRIES_A_STEP
from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import format_moment
from nexus_site.store import Query
from notes_app.actions import create_note, delete_note
from tasks_app.tasks.actions import delete_task
from tests.support.app import on_both_back_ends, run_worker

START, END = "2099-03-02T09:00:00Z", "2099-03-02T10:00:00Z"
SECRET = "zanzibar"


def make(api, path, **fields):
    return api.ok("POST", path, fields)["id"]


def in_trash(api):
    return {entry["title"]: entry["id"] for entry in api.ok("GET", "trash")["items"]}


def restore(api, title):
    return api.send("POST", f"trash/{in_trash(api)[title]}/restore")


def make_series(api, title, **fields):
    event_id = make(api, "events", title=title, startUtc=START, rrule="FREQ=DAILY", **fields)
    api.ok("PATCH", f"events/{event_id}/instances/{START}", {"title": f"{title} once"})
    return event_id


def titles_at_start(api):
    return [each["title"] for each in api.ok("GET", "occurrences?from=2099-03-02&days=2")["items"]]


def test_one_task_of_a_bulk_delete_comes_back_alone_with_its_blocks(viewer, api):
    ids = [make(api, "tasks", title=title) for title in "AB"]
    blocks = [make(api, "blocks", taskId=id_, startUtc=START, endUtc=END) for id_ in ids]
    viewer.refresh()
    with viewer.one_undo():
        in_chunks(viewer, ids, delete_task)

    assert restore(api, "B").json()["id"] == ids[1]

    assert [api.send("GET", f"blocks/{id_}").status_code for id_ in blocks] == [404, 200]
    assert list(in_trash(api)) == ["A"]


@on_both_back_ends
def test_a_series_comes_back_with_its_overrides(api):
    api.ok("DELETE", f"events/{make_series(api, 'Gym')}")
    assert list(in_trash(api)) == ["Gym"]

    restore(api, "Gym")

    assert titles_at_start(api) == ["Gym once", "Gym"]


def test_a_calendar_is_one_entry_and_comes_back_before_an_event_deleted_from_it(api):
    calendar_id = make(api, "calendars", name="Club")
    make_series(api, "Gym", calendarId=calendar_id)
    api.ok(
        "DELETE",
        f"events/{make(api, 'events', title='Swim', startUtc=END, calendarId=calendar_id)}",
    )
    api.ok("DELETE", f"calendars/{calendar_id}")
    run_worker()
    assert list(in_trash(api)) == ["Club", "Swim"]
    assert "Restore that first" in restore(api, "Swim").text

    restore(api, "Club")
    restore(api, "Swim")

    assert titles_at_start(api) == ["Gym once", "Swim", "Gym"]


def test_an_event_whose_calendar_is_gone_for_good_goes_to_the_default_one(api):
    home_id, club_id = (make(api, "calendars", name=name) for name in ("Home", "Club"))
    api.ok("DELETE", f"events/{make_series(api, 'Gym', calendarId=club_id)}")
    api.ok("DELETE", f"calendars/{club_id}")
    api.ok("DELETE", f"trash/{in_trash(api)['Club']}")
    run_worker()

    assert restore(api, "Gym").json()["calendarId"] == home_id
    assert titles_at_start(api) == ["Gym once", "Gym"]


def test_a_taken_uid_is_refused_with_what_to_do(viewer, api):
    event = api.ok("POST", "events", {"title": "Gym", "startUtc": START})
    api.ok("DELETE", f"events/{event['id']}")
    viewer.refresh()
    create_event(viewer, uid=event["uid"], start_utc=viewer.now)

    assert "Delete that one, then restore this" in restore(api, "Gym").text
    assert list(in_trash(api)) == ["Gym"]


def test_an_undone_deletion_leaves_the_trash_and_an_undone_creation_enters_it(viewer, api):
    note = create_note(viewer, title="Draft", body="Worth keeping")
    created = viewer.undo_id
    delete_note(viewer, note.id)

    undo(viewer, viewer.undo_id)
    assert in_trash(api) == {}
    undo(viewer, created)

    assert restore(api, "Draft").json()["body"] == "Worth keeping"


def delete_one_of_everything(viewer, api):
    calendar_id = make(api, "calendars", name=SECRET)
    make_series(api, SECRET, calendarId=calendar_id)
    note_id, task_id = make(api, "notes", title=SECRET), make(api, "tasks", title=SECRET)
    api.ok("PATCH", f"notes/{note_id}", {"body": SECRET})
    due = format_moment(viewer.now - timedelta(seconds=5))
    reminder_id = make(api, "reminders", title=SECRET, triggerUtc=due)
    make(api, "reminders", title="Stays", triggerUtc=due, about={"type": "TASK", "id": task_id})
    run_worker()
    for path in ("notes", "tasks", "events"):
        api.ok("GET", path)
    for path in (
        f"notes/{note_id}",
        f"tasks/{task_id}",
        f"reminders/{reminder_id}",
        f"calendars/{calendar_id}",
    ):
        api.ok("DELETE", path)


@pytest.fixture
def places_with_the_secret(viewer, table, settings):
    def find():
        files = Path(settings.NEXUS_DATA_DIR, "catalogues").glob(f"{viewer.user_id}.*")
        items = table.query_all(Query(viewer.partition.key))
        return [item["SK"] for item in items if SECRET in str(item)] + [
            path.name for path in files if SECRET.encode() in path.read_bytes()
        ]

    return find


def test_emptying_leaves_the_text_nowhere(viewer, api, places_with_the_secret):
    delete_one_of_everything(viewer, api)
    assert any(".sqlite3" in place for place in places_with_the_secret())

    api.ok("DELETE", "trash")
    run_worker()

    assert places_with_the_secret() == []
    assert [each["title"] for each in api.ok("GET", "notifications")["items"]] == ["Stays"]


def test_after_thirty_days_it_all_goes_by_itself(viewer, api, places_with_the_secret):
    delete_one_of_everything(viewer, api)
    run_worker()
    with time_machine.travel(viewer.now + timedelta(days=29)):
        run_worker()
        assert len(api.ok("GET", "trash")["items"]) == 4

    with time_machine.travel(viewer.now + timedelta(days=30, minutes=1)):
        run_worker()
        run_worker()
        assert places_with_the_secret() == []


def test_a_large_trash_is_emptied_by_a_job_that_spares_later_deletions(viewer, api):
    many = [create_note(viewer, title="Old").id for _ in range(ENTRIES_A_STEP + 1)]
    in_chunks(viewer, many, delete_note)

    assert api.send("DELETE", "trash").status_code == 202
    api.ok("DELETE", f"notes/{make(api, 'notes', title='Later')}")
    run_worker()

    assert list(in_trash(api)) == ["Later"]
    assert restore(api, "Later").status_code == 200
