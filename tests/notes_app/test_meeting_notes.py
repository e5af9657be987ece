"""Taking notes at an event."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.repositories import events
from notes_app.repository import notes
from tests.support.users import signed_in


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


def section(client, series, day):
    page = client.get(f"/events/{series}/?occurrence=2027-03-{day}T09:00:00Z").text
    return page.partition('aria-label="Meeting notes"')[2].partition("</section>")[0]


def test_an_occurrence_has_one_note_however_often_it_is_asked_for(viewer, series):
    clients = [signed_in(viewer) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        opened = set(pool.map(lambda client: take(client, series, "08")["Location"], clients))

    [note] = notes.every(viewer)
    assert opened == {f"/notes/{note.id}/edit/"}
    assert (note.title, note.links) == ("Sync, 8 Mar 2027", (note.event,))
    assert take(clients[0], series, "15")["Location"] not in opened
    assert take(clients[0], series, "09").status_code == 404


def test_an_occurrence_shows_the_last_notes_before_it_and_those_of_the_series(viewer, api, series):
    client = signed_in(viewer)
    for day in ("01", "08", "29"):
        take(client, series, day)
    api.ok("POST", "notes", {"title": "Standing agenda", "body": "For [[Sync]]"})

    shown = section(client, series, "22")

    assert "Sync, 8 Mar" in shown
    assert "Standing agenda" in shown
    assert shown.count("<li") == 2
    assert "Last time" not in section(client, series, "01")


def test_notes_stay_with_their_occurrence_when_the_series_splits_and_moves(viewer, series):
    client = signed_in(viewer)
    first = take(client, series, "08")["Location"]

    viewer.refresh()
    monday, tuesday = (datetime(2027, 3, day, 9, tzinfo=UTC) for day in (8, 9))
    edit_in_scope(viewer, series, monday, EditScope.FOLLOWING, None, start_utc=tuesday)
    [later] = (event for event in events.every(viewer) if event.id != series)

    assert take(client, later.id, "09")["Location"] == first


def test_nobody_takes_notes_at_the_event_of_another(stranger, series):
    assert take(signed_in(stranger), series, "08").status_code == 404
