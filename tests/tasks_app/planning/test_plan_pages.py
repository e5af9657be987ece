import re
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from nexus_site.features.undo.actions import undo
from tasks_app.blocks.actions import create_block
from tasks_app.planning.tray import tray_for
from tasks_app.repositories.blocks import blocks
from tasks_app.tasks.actions import create_task
from tests.support.users import signed_in

# Monday, 08:50 in Berlin. The clocks go forward on the Sunday.
NOW = datetime(2027, 3, 22, 7, 50, tzinfo=UTC)
MONDAY = date(2027, 3, 22)
NINE, HOUR = NOW + timedelta(minutes=10), timedelta(hours=1)
MEETING = {"title": "Meeting", "startUtc": "2027-03-22T08:00:00Z", "endUtc": "2027-03-22T09:00:00Z"}


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def show(client, url="/plan/"):
    """The proposal, and what its form would post."""
    response = client.get(url, headers={"HX-Request": "true"})
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    return response.context["proposal"], dict(hidden)


def stored(viewer):
    viewer.refresh()
    return sorted(((b.start_utc, b.end_utc), b.task_id) for b in blocks.every(viewer))


def free(viewer):
    viewer.refresh()
    return tray_for(viewer, MONDAY).hours.free


def chosen(viewer, **fields):
    return create_task(viewer, chosen_week=MONDAY, **fields)


@pytest.mark.parametrize(
    ("fields", "taken"),
    [
        ({}, 60),
        ({"isTransparent": True}, 0),
        ({"status": "CANCELLED"}, 0),
        ({"isAllDay": True, "startUtc": "2027-03-22", "endUtc": "2027-03-23"}, 0),
    ],
)
def test_only_busy_events_take_free_time(viewer, api, fields, taken):
    api.ok("POST", "events", MEETING | fields)
    assert free(viewer) == 40 * 60 - taken


def test_a_calendar_that_blocks_no_time_takes_none(viewer, api):
    event = api.ok("POST", "events", MEETING)
    api.ok("PATCH", f"calendars/{event['calendarId']}", {"blocksTime": False})
    assert free(viewer) == 40 * 60


def test_a_day_on_which_the_clocks_change_has_its_true_length(viewer, api):
    sunday = [{"weekday": 6, "fromMinute": 0, "untilMinute": 1440}]
    assert api.ok("PATCH", "preferences", {"workingHours": sunday})["workingHours"] == sunday
    assert free(viewer) == 23 * 60


@pytest.mark.parametrize("periods", [[(600, 540)], [(0, 1441)], [(0, 600), (540, 700)]])
def test_the_api_refuses_impossible_hours(api, periods):
    hours = [{"weekday": 0, "fromMinute": start, "untilMinute": end} for start, end in periods]
    response = api.send("PATCH", "preferences", {"workingHours": hours})
    assert 400 <= response.status_code < 500
    assert "workingHours" in response.text


def test_the_settings_take_a_break_and_days_off(client, viewer):
    url = "/settings/working-hours/"
    monday = {"works_0": "on", "from_0": "18:00", "until_0": "00:00", "pause_0": "20:00"}
    monday["version"] = client.get(url).context["form"].version
    assert client.post(url, monday).status_code == 422
    assert client.post(url, monday | {"resume_0": "19:00"}).status_code == 422
    assert client.post(url, monday | {"resume_0": "21:00"}).status_code == 303
    assert free(viewer) == 5 * 60
    assert 'name="resume_0" value="21:00"' in client.get(url).text


def test_accepting_stores_what_was_shown_once_under_one_undo(client, viewer, api):
    all_day = [{"weekday": day, "fromMinute": 0, "untilMinute": 1440} for day in range(7)]
    api.ok("PATCH", "preferences", {"workingHours": all_day})
    viewer.refresh()
    chosen(viewer, title="First", effort_minutes=60 * 60)
    chosen(viewer, title="Second", effort_minutes=60 * 60)
    proposal, form = show(client)
    assert (len(proposal.placements), stored(viewer)) == (60, [])
    first_commit = viewer.revision.number + 1
    for key in ("one", "one", "another"):
        client.post("/plan/accept/", form | {"request_key": key})
        assert stored(viewer) == proposal.placements
    undo(viewer, first_commit)
    assert stored(viewer) == []


def test_an_outdated_proposal_gives_way_to_a_fresh_one(client, viewer, api):
    chosen(viewer, title="Write")
    _, form = show(client)
    api.ok("POST", "events", MEETING)
    response = client.post("/plan/accept/", form, follow=True)
    assert "no longer holds" in response.text
    assert stored(viewer) == []
    assert show(client)[0].placements[0].span.start == NINE + HOUR


@pytest.mark.parametrize(("minutes", "blocks_stored"), [(12, 1), (40, 0)])
def test_there_is_a_quarter_of_an_hour_to_decide(client, viewer, clock, minutes, blocks_stored):
    chosen(viewer, title="Write")
    _, form = show(client)
    clock.shift(timedelta(minutes=minutes))
    client.post("/plan/accept/", form)
    assert len(stored(viewer)) == blocks_stored


def test_a_proposal_counts_blocks_and_respects_snoozes_and_dependencies(client, viewer):
    base = create_task(viewer, title="Base", effort_minutes=120, snoozed_until=date(2027, 3, 23))
    top = chosen(viewer, title="Top", priority=1, depends_on=[base.id])
    start = NINE + 24 * HOUR
    create_block(viewer, base.id, start_utc=start, end_utc=start + HOUR)
    assert show(client)[0].placements == [
        ((start + HOUR, start + 2 * HOUR), base.id),
        ((start + 2 * HOUR, start + 2.5 * HOUR), top.id),
    ]


def test_what_does_not_fit_is_named_with_its_reason(client, viewer):
    huge = chosen(viewer, title="<b>{huge}", effort_minutes=100 * 60)
    chosen(viewer, title="After", depends_on=[huge.id])
    page = client.get("/plan/").text
    assert "No room for 60 h." in page
    assert "Waits for “&lt;b&gt;{huge}”" in page


def test_replanning_moves_only_unfinished_blocks(client, viewer):
    task = create_task(viewer, title="Write", effort_minutes=600)
    create_task(viewer, title="Other", priority=1)
    friday = NINE - 72 * HOUR
    create_block(viewer, task.id, start_utc=friday, end_utc=friday + HOUR, is_done=True)
    create_block(viewer, task.id, start_utc=friday + HOUR, end_utc=friday + 3 * HOUR)
    client.post("/plan/unfinished/")
    spans = [span for span, _ in stored(viewer)]
    assert spans == [(friday, friday + HOUR), (NINE, NINE + 2 * HOUR)]


def test_replanning_asks_first_if_a_task_would_be_late(client, viewer):
    task = create_task(viewer, title="Write", due_utc=NINE + HOUR / 2)
    create_block(viewer, task.id, start_utc=NINE - 3 * HOUR, end_utc=NINE - HOUR)
    before = stored(viewer)
    assert "Will be late" in client.post("/plan/unfinished/", follow=True).text
    assert stored(viewer) == before


def test_at_the_weekend_the_next_week_is_planned(viewer, clock):
    clock.shift(timedelta(days=5))
    assert show(signed_in(viewer))[0].scope.first_day == date(2027, 3, 29)


@pytest.mark.parametrize("week", ["x", "0001-01-01", "1000-01-01", "9000-12-31", "9999-12-31"])
def test_no_week_breaks_the_page(client, viewer, week):
    chosen(viewer, title="Write")
    form = {"week": week, "digest": "x", "made_at": "0001-01-01T00:00+14:00"}
    assert client.get(f"/plan/?week={week}").status_code < 500
    assert client.post("/plan/accept/", form).status_code < 500
