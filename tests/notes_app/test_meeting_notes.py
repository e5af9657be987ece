"""Taking notes at an event."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.repositories import events
from nexus_site.lib.markdown import checklist_items
from notes_app.repository import notes
from tests.support.users import signed_in
from tests.support.writing import OpenEditor


@pytest.fixture
def series(api):
    event = {"title": "Sync", "startUtc": "2027-03-01T09:00:00Z", "rrule": "FREQ=WEEKLY"}
    return api.ok(
        "POST",
        "events",
        event | {"calendarId": api.ok("POST", "calendars", {"name": "Work"})["id"]},
    )["id"]


def take(client, series, day):
    query = f"type=EVENT&id={series}&recurrenceId=2027-03-{day}T09:00:00Z"
    return client.post(f"/notes/take/?{query}")


def opened(viewer, series, day):
    client = signed_in(viewer)
    return OpenEditor(client, viewer.user_id, take(client, series, day)["Location"])


def write(viewer, series, day, body=None):
    return opened(viewer, series, day).save(body)["id"]


def bodies(api, *ids):
    return [api.ok("GET", f"notes/{id_}")["body"] for id_ in ids]


def press(viewer, api, note_id, words, action="tick", is_done=True):
    [item] = (it for it in checklist_items(*bodies(api, note_id)) if words in it.label)
    signed_in(viewer).post(f"/notes/{note_id}/{action}/", {"item": item.key, "is_done": is_done})


def section(client, series, day):
    page = client.get(f"/events/{series}/?occurrence=2027-03-{day}T09:00:00Z").text
    return page.partition('aria-label="Meeting notes"')[2].partition("</section>")[0]


def test_an_occurrence_has_one_note_however_often_it_is_asked_for(viewer, series):
    client, editors = signed_in(viewer), [opened(viewer, series, "08") for _ in range(3)]
    assert list(notes.every(viewer)) == []
    with ThreadPoolExecutor() as pool:
        urls = set(pool.map(lambda editor: editor.save()["editUrl"], editors))

    [note] = notes.every(viewer)
    assert urls == {take(client, series, "08")["Location"]} == {f"/notes/{note.id}/edit/"}
    assert (note.title, note.links) == ("Sync, 8 Mar 2027", (note.event,))
    assert take(client, series, "15")["Location"] not in urls
    assert take(client, series, "09").status_code == 404


def test_an_occurrence_shows_the_last_notes_before_it_and_those_of_the_series(viewer, api, series):
    client = signed_in(viewer)
    for day in ("01", "08", "22"):
        write(viewer, series, day)
    api.ok("POST", "notes", {"title": "Standing agenda", "body": "For [[Sync]]"})

    shown = section(client, series, "15")

    assert "Sync, 8 Mar" in shown
    assert "Standing agenda" in shown
    assert shown.count("<li") == 2
    assert "Last time" not in section(client, series, "01")


def test_notes_stay_with_their_occurrence_when_the_series_splits_and_moves(viewer, series):
    client = signed_in(viewer)
    first = opened(viewer, series, "08").save()["editUrl"]

    viewer.refresh()
    monday, tuesday = (datetime(2027, 3, day, 9, tzinfo=UTC) for day in (8, 9))
    edit_in_scope(viewer, series, monday, EditScope.FOLLOWING, None, start_utc=tuesday)
    [later] = (event for event in events.every(viewer) if event.id != series)

    assert take(client, later.id, "09")["Location"] == first


def test_nobody_takes_notes_at_the_event_of_another(stranger, series):
    assert take(signed_in(stranger), series, "08").status_code == 404


def test_a_series_has_a_template_with_a_place_for_last_times_open_actions(viewer, api, series):
    body = "{{title}} on {{date}}\n\n- [ ] Metrics\n{{actions}}\n"
    template = api.ok("POST", "note-templates", {"title": "Weekly", "body": body})["id"]
    client, url = signed_in(viewer), f"/notes/templates/series/?type=EVENT&id={series}"
    client.post(url, {"template": template})
    first = write(viewer, series, "01", "- [ ] Metrics\n- [x] Done\n    - [ ] Call\n\n`- [ ] Code`")

    editor = opened(viewer, series, "15")
    assert editor.body == "Sync on 15 March 2027\n\n- [ ] Metrics\n- [ ] Call\n"
    editor.save(editor.body.replace("[ ]", "[x]"))
    assert bodies(api, first)[0].startswith("- [ ] Metrics\n- [x] Done\n    - [x] Call")

    viewer.refresh()
    monday, tuesday = (datetime(2027, 3, day, 9, tzinfo=UTC) for day in (22, 23))
    edit_in_scope(viewer, series, monday, EditScope.FOLLOWING, None, start_utc=tuesday)
    [later] = (event.id for event in events.every(viewer) if event.id != series)
    assert opened(viewer, later, "23").body == "Sync on 23 March 2027\n\n- [ ] Metrics\n\n"
    client.post(url.replace(series, later), {"template": "", "request_key": ""})
    assert opened(viewer, later, "23").body == ""


@pytest.mark.parametrize("made_in", [None, 0, 1, 2])
def test_a_carried_action_is_one_task_and_one_tick_everywhere(viewer, api, series, made_in):
    ids = [write(viewer, series, "01", "- [ ] Call Ann\n- [ ] Other")]
    if made_in is None:
        press(viewer, api, ids[0], "Call Ann", "task")
    ids += [write(viewer, series, day) for day in ("08", "15")]
    for note_id in ids[made_in or 0 :] + ids:
        press(viewer, api, note_id, "Call Ann", "task")
    [task] = api.ok("GET", "tasks")["items"]

    def ticks():
        status = api.ok("GET", f"tasks/{task['id']}")["status"]
        return [status == "COMPLETED", *(body.count("[x]") == 1 for body in bodies(api, *ids))]

    for note_id in ids:
        press(viewer, api, note_id, "Call Ann")
        assert all(ticks())
        api.ok("PATCH", f"tasks/{task['id']}", {"status": "BACKLOG"})
        assert not any(ticks())
    api.ok("PATCH", f"tasks/{task['id']}", {"status": "COMPLETED"})
    assert all(ticks())
    assert opened(viewer, series, "22").body == "## Open from last time\n\n- [ ] Other\n\n"
    press(viewer, api, ids[2], "Call Ann", is_done=False)
    assert not any(ticks())


def test_a_plain_action_stays_tied_past_a_deleted_note_and_through_undo(viewer, api, series):
    first = write(viewer, series, "01", "- [ ] Call")
    between, last = (write(viewer, series, day) for day in ("08", "15"))
    api.ok("DELETE", f"notes/{between}")

    press(viewer, api, last, "Call")
    assert ["[x] Call" in body for body in bodies(api, first, last)] == [True, True]
    signed_in(viewer).post(f"/undo/{api.ok('GET', 'changes')['items'][-1]['undoId']}/")
    assert ["[ ] Call" in body for body in bodies(api, first, last)] == [True, True]


def test_an_action_finished_while_the_editor_was_open_is_not_reopened(viewer, api, series):
    first = write(viewer, series, "01", "- [ ] Call")
    editor = opened(viewer, series, "08")
    press(viewer, api, first, "Call")
    assert all("[x] Call" in body for body in bodies(api, first, editor.save()["id"]))


def test_an_archived_task_is_not_carried(viewer, api, series):
    press(viewer, api, write(viewer, series, "01", "- [ ] Call"), "Call", "task")
    api.ok("PATCH", f"tasks/{api.ok('GET', 'tasks')['items'][0]['id']}", {"status": "ARCHIVED"})
    assert opened(viewer, series, "08").body == ""


def test_text_is_kept_if_its_event_is_deleted_before_it_is_saved(viewer, api, series):
    editor = opened(viewer, series, "08")
    api.ok("DELETE", f"events/{series}")
    assert bodies(api, editor.save("Precious")["id"]) == ["Precious"]


def test_a_meetings_note_is_in_the_meetings_space(viewer, api, series):
    work = api.ok("POST", "spaces", {"title": "Work"})["id"]
    api.ok("PATCH", f"events/{series}", {"spaceId": work})
    assert api.ok("GET", f"notes/{write(viewer, series, 22, 'Agreed')}")["spaceId"] == work
