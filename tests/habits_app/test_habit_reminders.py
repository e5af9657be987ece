"""A habit's reminder, and checking in from it."""

from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from habits_app.actions import check_in, create_habit, edit_habit, remove_check_in
from habits_app.repository import check_ins
from nexus_site.core.notifications import answer_done, notifications
from nexus_site.core.viewer import Viewer
from nexus_site.features.channels.senders.push import _actions
from nexus_site.lib.moments import DAY
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.web.reversing import url_of
from tests.support.app import run_worker
from tests.support.users import signed_in

# Friday in Berlin, where the clocks go forward on the Sunday.
NOW = datetime(2027, 3, 26, 0, 0, tzinfo=UTC)
FRIDAY = date(2027, 3, 26)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


@pytest.fixture
def rung_after(viewer, clock):
    """Lets the worker run every half hour, and gives the times in UTC of all that has rung."""

    def after(hours):
        for _ in range(hours * 2):
            clock.shift(timedelta(minutes=30))
            run_worker()
        viewer.refresh()
        return [f"{each.due_at:%a %H:%M}" for each in notifications.every(viewer)]

    return after


def reading(viewer, at="08:00", **fields):
    return create_habit(viewer, title="Read", reminder_time=at, **fields)


@pytest.mark.parametrize(
    ("at", "fields", "rung"),
    [
        ("08:00", {}, ["Fri 07:00", "Sat 07:00", "Sun 06:00", "Mon 06:00"]),
        ("02:30", {}, ["Fri 01:30", "Sat 01:30", "Sun 01:30", "Mon 00:30"]),
        ("08:00", {"weekdays": [0, 5]}, ["Sat 07:00", "Mon 06:00"]),
        ("08:00", {"is_paused": True}, []),
    ],
)
def test_it_rings_at_its_time_on_its_days(viewer, rung_after, at, fields, rung):
    reading(viewer, at, **fields)

    assert rung_after(4 * 24) == rung
    assert notifications.unseen_count(viewer) == min(len(rung), 1)


@pytest.mark.parametrize(
    ("fields", "given", "rung"),
    [
        ({}, {}, ["Sat", "Sun", "Mon"]),
        ({}, {"is_skipped": True}, ["Sat", "Sun", "Mon"]),
        ({"target": 20}, {"value": 5}, ["Fri", "Sat", "Sun", "Mon"]),
        ({"times": 1, "per": "WEEK"}, {}, ["Mon"]),
    ],
)
def test_it_is_silent_once_the_day_or_the_week_is_done(viewer, rung_after, fields, given, rung):
    check_in(viewer, reading(viewer, **fields).id, FRIDAY, **given)

    assert [each[:3] for each in rung_after(4 * 24)] == rung


def test_it_rings_after_an_untick_and_after_a_pause(viewer, rung_after):
    habit = reading(viewer)
    check_in(viewer, habit.id, FRIDAY)
    remove_check_in(viewer, habit.id, FRIDAY)
    rung_after(24)
    edit_habit(viewer, habit.id, is_paused=True)
    rung_after(24)
    edit_habit(viewer, habit.id, is_paused=False)

    assert rung_after(24) == ["Fri 07:00", "Sun 06:00"]


def test_flying_west_does_not_repeat_the_day(viewer, api, rung_after):
    reading(viewer)
    rung_after(9)
    api.ok("PATCH", "preferences", {"defaultTzid": "America/New_York"})

    assert rung_after(30) == ["Fri 07:00", "Sat 12:00"]


def test_a_worker_that_was_down_tells_only_of_today(viewer, clock, rung_after):
    reading(viewer)
    clock.shift(3 * DAY + timedelta(hours=12))

    assert rung_after(1) == ["Mon 06:00"]


@pytest.mark.parametrize("way", ["toast", "list", "push"])
def test_an_answer_after_midnight_is_for_the_day_that_was_told(viewer, rung_after, way):
    habit = reading(viewer, "22:00")
    rung_after(25)
    client, [told] = signed_in(viewer), notifications.every(viewer)
    push, _ = _actions(told)
    page, url = {
        "toast": ("/poll/", f"/habits/{habit.id}/{FRIDAY}/tick/"),
        "list": ("/notifications/", f"/alerts/{told.id}/done/"),
        "push": ("", push["url"]),
    }[way]
    assert push["title"] == "Check in"
    assert not page or url in client.get(page, headers={"HX-Request": "true"}).text

    for _ in range(2):
        assert client.post(url, headers={"HX-Request": "true"}).status_code < 300

    viewer = Viewer.load(viewer.user_id)
    assert [(it.date, it.version) for it in check_ins.between(viewer, habit.id)] == [(FRIDAY, 1)]
    assert notifications.unseen_count(viewer) == 0
    assert "Check in" not in client.get("/notifications/").text


def snooze(viewer, choice):
    told = next(notifications.unseen(viewer))
    client, url = signed_in(viewer), url_of("snooze-alert", told.id, choice)
    assert url in client.get("/poll/").text
    assert client.post(url, headers={"HX-Request": "true"}).status_code < 300


def test_a_snooze_rings_again_unless_the_day_is_done_by_then(viewer, rung_after):
    habit = reading(viewer)
    rung_after(7)
    snooze(viewer, "hour")
    assert list(check_data()) == []
    assert rung_after(2) == ["Fri 07:00", "Fri 08:00"]

    snooze(viewer, "10-minutes")
    check_in(viewer.refreshed(), habit.id, FRIDAY)

    assert rung_after(24) == ["Fri 07:00", "Fri 08:00", "Sat 07:00"]


@pytest.mark.parametrize(("choice", "hours", "day"), [("hour", 1, 26), ("tomorrow", 10, 27)])
def test_a_snooze_just_past_midnight_is_still_for_its_day(viewer, rung_after, choice, hours, day):
    habit = reading(viewer, "23:00")
    rung_after(22)
    snooze(viewer, choice)
    rung_after(hours)

    answer_done(viewer, next(notifications.unseen(viewer)).id)

    assert [each.date.day for each in check_ins.between(viewer.refreshed(), habit.id)] == [day]


def test_an_answer_that_arrives_twice_adds_one(viewer, rung_after):
    habit = reading(viewer, times=3)
    check_in(viewer, habit.id, FRIDAY, value=1)
    rung_after(8)
    [told] = notifications.every(viewer)

    for _ in range(2):
        answer_done(viewer.refreshed(), told.id)

    assert check_ins.on(viewer.refreshed(), habit.id, FRIDAY).value == 2
