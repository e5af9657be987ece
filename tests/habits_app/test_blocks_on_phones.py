"""The blocks of habits in CalDAV's plan."""

from datetime import timedelta

import pytest

from habits_app.actions import check_in, create_habit, delete_habit, edit_habit, remove_check_in
from habits_app.week.block import create_block, delete_block
from nexus_site.accounts.app_switches import switch_app
from tests.dav.todos.support import lines_of
from tests.habits_app.helpers import TODAY, clock, noon  # noqa: F401
from tests.support.app import run_worker

pytestmark = pytest.mark.usefixtures("clock")

BUSY = """<free-busy-query xmlns="urn:ietf:params:xml:ns:caldav">
<time-range start="20270317T000000Z" end="20270318T000000Z"/></free-busy-query>"""


@pytest.fixture
def gym(viewer):
    """Once a week, with a block today and another tomorrow."""
    habit = create_habit(viewer, title="Gym; legs", times=1, per="WEEK", minutes=60)
    starts = (noon(TODAY + timedelta(days=ahead)) for ahead in (0, 1))
    blocks = [
        create_block(viewer, habit.id, at, at + timedelta(hours=1), is_pinned=False)
        for at in starts
    ]
    return habit.id, blocks


def test_a_block_is_a_busy_event_until_its_day_is_done(viewer, dav, gym):
    habit_id, blocks = gym
    path = f"plan/habit-block-{blocks[0].id}.ics"
    assert {"SUMMARY:Gym\\; legs", "DTEND:20270317T120000Z"} < set(lines_of(dav, path))
    assert "20270317T110000Z/20270317T120000Z" in dav.send("REPORT", "plan/", BUSY).text
    assert dav.delete(path).status_code == 403

    check_in(viewer, habit_id, TODAY)

    assert {"SUMMARY:✓ Gym\\; legs", "TRANSP:TRANSPARENT"} < set(lines_of(dav, path))
    switch_app(viewer.refreshed(), "habits", is_on=False)
    assert dav.etags("plan/") == {}


def test_a_client_that_follows_the_sync_has_the_blocks_that_the_week_shows(viewer, api, dav, gym):
    (habit_id, blocks), held, token = gym, {}, ""
    for change, count in [
        (lambda: None, 2),
        (lambda: check_in(viewer, habit_id, TODAY), 1),
        (lambda: remove_check_in(viewer, habit_id, TODAY), 2),
        (lambda: edit_habit(viewer, habit_id, title="Swim"), 2),
        (lambda: edit_habit(viewer, habit_id, is_paused=True), 0),
        (lambda: edit_habit(viewer, habit_id, is_paused=False), 2),
        (lambda: delete_block(viewer, blocks[0].id), 1),
        (lambda: delete_habit(viewer, habit_id), 0),
    ]:
        change()
        earlier, token = token, (delta := dav.sync("plan/", token)).token
        held |= {name: answer.text("D:getetag") for name, answer in delta.items()}
        assert {name: etag for name, etag in held.items() if etag} == dav.etags("plan/")
        assert len(dav.etags("plan/")) == count

    api.ok("DELETE", "trash")
    run_worker()

    with pytest.raises(AssertionError, match="valid-sync-token"):
        dav.sync("plan/", earlier)
