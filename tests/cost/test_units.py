"""What the commonest requests cost on DynamoDB. After changing a figure, renew docs/cost.md."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from unittest.mock import patch
from urllib.parse import urlencode

import pytest
import time_machine

from nexus_site.core.connection import table
from nexus_site.core.timers import SHARDS
from nexus_site.lib.moments import utc_now
from nexus_site.store import capacity
from notes_app.actions import create_note
from tasks_app.reminders.actions import create_reminder
from tests.cost.bare import BareDay, BareTab
from tests.cost.bill import Measured, Term, reads_a_look, stored_after, terms
from tests.cost.day import CREATING, Day, autosave_times
from tests.cost.extras import EditingDay, PhoneDay
from tests.cost.inputs import Inputs
from tests.cost.meter import Meter, Units
from tests.cost.tab import FIRING, PAGES, Tab
from tests.support.users import new_viewer


@pytest.fixture
def day(sqlite_table):
    """A tab on this week, in an account that has its first event."""
    meter, morning = Meter(), datetime(2027, 3, 9, 7, tzinfo=UTC)
    with time_machine.travel(morning, tick=False) as clock, meter.watching(sqlite_table):
        viewer = new_viewer("owner")
        create_note(viewer, title="First")
        day = Day(Tab(viewer, meter, clock), viewer, Inputs(alarms=0, typing_seconds=10))
        day.viewer = viewer
        day.tab.load("", "", "/")
        day.api.ok("POST", "events", {"title": "First", "startUtc": "2027-03-09T15:00:00Z"})
        day.tab.wait(30)
        meter.reset()
        yield day


def used(day, name):
    (units,) = (units for (_, each), units in day.tab.meter.units.items() if each == name)
    return units


@pytest.mark.parametrize(
    ("step", "name", "reads", "writes"),
    [
        ("create_event", "Create an event", 4, 5),
        ("create_task", "Create a task", 3, 5),
        ("create_reminder", "Create a reminder", 3, 7),
        ("write_note", "Create a note", 4, 4),
    ],
)
def test_creating_an_item(day, step, name, reads, writes):
    getattr(day, step)()
    assert used(day, name) == Units(1, reads, writes)


def test_a_week_costs_the_sign_in_and_one_query(day):
    day.tab.visit("Week", "/calendar/week/2027-04-05/")
    assert used(day, "Week") == Units(1, 3.5, 0)


def test_a_poll_that_has_heard_everything_reads_only_the_sign_in(day):
    state = day.tab.get("", "", "/poll/").json()["state"]
    day.tab.clock.shift(timedelta(hours=1))  # No cache lasts this long.
    assert day.tab.get("", "Again", f"/poll/?heard={state}").status_code == 204
    assert used(day, "Again") == Units(1, 3, 0)
    day.create_task()
    assert day.tab.get("", "", f"/poll/?heard={state}").json()["state"] != state


def test_a_session_that_the_process_has_seen_signs_in_for_one_unit(day):
    day.tab.hide()
    day.tab.wait(60)
    state = day.tab.get("", "", "/poll/").json()["state"]
    assert day.tab.get("", "Again", f"/poll/?heard={state}").status_code == 204
    assert used(day, "Again") == Units(1, 1, 0)


def test_a_poll_with_a_receipt_costs_half_a_unit(day):
    receipt = day.tab.get("", "", "/poll/")["Nexus-Receipt"]
    assert day.tab.get("", "Quiet", f"/poll/?receipt={receipt}").status_code == 204
    assert used(day, "Quiet") == Units(1, 0.5, 0)


def test_the_offline_plan_reads_no_note_that_has_not_changed(day):
    day.viewer.refresh()
    made = [create_note(day.viewer, title=f"Note {number}") for number in range(5)]
    url = "/offline/plan/?" + "&".join(f"opened=/notes/{note.id}/" for note in made)
    day.tab.get("", "", url)
    copies = day.tab.get("", "Plan", url).json()["copies"]
    assert len({copy["keptFor"] for copy in copies} - {""}) == 5
    assert used(day, "Plan") == Units(1, 3, 0)


def test_the_offline_pages_read_no_part_of_the_timeline_twice(day):
    planned = day.tab.get("", "", "/offline/plan/").json()["copies"]
    day.tab.clock.shift(timedelta(hours=1))
    queries, query = [], table().query
    with patch.object(table(), "query", lambda asked: queries.append(asked) or query(asked)):
        url = "/offline/pages/?" + urlencode({"url": [it["url"] for it in planned]}, doseq=True)
        pages = day.tab.get("", "", url).json()
    assert "First" in pages["/calendar/week/2027-03-09/"]["html"]
    ranges = sorted((each.low, each.high) for each in queries if each.partition.endswith("#2027"))
    assert ranges
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(ranges))


def test_firing_a_reminder_outdates_no_offline_copy(day):
    day.viewer.refresh()
    create_reminder(day.viewer, title="Call", trigger_utc=utc_now() + timedelta(minutes=5))
    before = day.tab.get("", "", "/offline/plan/").json()
    day.tab.hide()
    day.tab.wait(600)
    assert used(day, "Fire a reminder or an alarm").writes == 9
    assert day.tab.get("", "", "/offline/plan/").json() == before


def test_the_bare_day_meters_only_its_creates_pages_and_reminders(day):
    tab, inputs = day.tab, Inputs(events=1, tasks=1, reminders=1, notes=1, pages=5, visits=1)
    day.viewer.refresh()
    BareDay(BareTab(day.viewer, tab.meter, tab.clock), day.viewer, inputs).live()

    assert {term for term, _ in tab.meter.units} == {CREATING, FIRING, PAGES}
    assert used(day, "Create a note").requests == 1


def test_a_phone_fetches_only_what_has_changed(day):
    day.viewer.refresh()
    PhoneDay(day.tab, day.viewer, Inputs(phone_syncs=96))
    day.tab.hide()
    day.tab.wait(3600)
    assert used(day, "List the collections").requests == 5
    assert used(day, "Fetch the changes").requests == 1


def test_an_edit_is_saved(day):
    day.viewer.refresh()
    editing = EditingDay(day.tab, day.viewer, Inputs())
    editing.edit_event()
    assert [each["title"] for each in day.api.ok("GET", "events")["items"]] == ["Review, take 0"]
    assert used(day, "Edit an event").writes > 0


def test_the_workers_look_at_a_busy_site_costs_a_unit_a_shard(table, viewer):
    assert reads_a_look(table, viewer) == SHARDS


def test_a_minute_of_typing_is_saved_five_times():
    assert list(autosave_times(60)) == [20, 24, 45, 49, 60]


def test_storage_counts_the_overhead_the_indexes_and_how_long_an_item_lasts():
    now, keys = utc_now(), {"PK": "u", "SK": "s"}
    assert capacity.stored_bytes(keys) == (106, 0)
    assert capacity.stored_bytes(keys | {"GSI1PK": "p", "GSI1SK": "s", "a": "b"}) == (122, 122)
    assert capacity.stored_bytes(keys | {"GSI4PK": "p", "GSI4SK": "s", "a": "b"}) == (122, 120)
    assert stored_after([keys], now, days=360) == (106 * 360, 0)
    expiring = keys | {"ttl": int(now.timestamp()) + 30 * 86_400}
    in_table, _ = stored_after([expiring], now, days=360)
    assert in_table == pytest.approx(capacity.stored_bytes(expiring)[0] * 30, rel=1e-3)


def test_the_bill_multiplies_units_by_users_days_and_prices():
    meter, inputs = Meter(), Inputs()
    meter.units["Term", "Request"] = Units(1, reads=800, writes=160)
    bill = {term.name: term for term in terms(Measured(meter, 1024**2, 0, 4), inputs, 10_240)}
    assert bill["Term"] == Term("Term", 245_760_000, 49_152_000)
    assert bill["Term"].on_demand(inputs) == pytest.approx(30.72 + 30.72)
    assert bill["Storage of the table"].on_demand(inputs) == pytest.approx(2.5)
    assert bill["Point-in-time recovery"].on_demand(inputs) == pytest.approx(2)
