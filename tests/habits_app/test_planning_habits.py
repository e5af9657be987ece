"""Habits with a length in Plan my week."""

import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from random import Random

import pytest
import time_machine

from habits_app.actions import check_in, create_habit, delete_habit, edit_habit
from habits_app.repository import check_ins
from habits_app.week.block import HabitBlock, habit_blocks
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.reads.agenda import entries_in
from nexus_site.web.reversing import url_of
from tasks_app.planning.actions import accept
from tasks_app.planning.proposal import Proposal
from tasks_app.planning.situation import PlanScope
from tasks_app.planning.tray import tray_for
from tasks_app.tasks.actions import create_task
from tests.support.app import Api, run_worker
from tests.support.users import new_viewer, signed_in

# Monday, 08:50 in Berlin. The working hours are 09:00 to 17:00 on weekdays.
NOW = datetime(2027, 3, 22, 7, 50, tzinfo=UTC)
MONDAY = date(2027, 3, 22)
GYM = {"title": "Gym", "times": 3, "per": "WEEK", "minutes": 60}


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


def plan(api):
    proposed = api.ok("POST", "plans")
    api.ok("POST", f"plans/{proposed['id']}/accept")
    return proposed


def shown(viewer):
    viewer.refresh()
    entries = entries_in(viewer, Window(MONDAY, 14, viewer.zone))
    return [entry for entry in entries if entry.source.TYPE == HabitBlock.TYPE]


def times(viewer):
    return [f"{entry.start.astimezone(viewer.zone):%a %H:%M}" for entry in shown(viewer)]


def days(viewer):
    return " ".join(each[:3] for each in times(viewer))


def post(viewer, url, data=None):
    response = signed_in(viewer).post(url, data, headers={"HX-Request": "true"})
    viewer.refresh()
    return response


@pytest.mark.parametrize(
    ("fields", "planned"),
    [
        ({}, "Mon Wed Fri"),
        ({"weekdays": [1, 3], "per": "DAY", "times": 1}, "Tue Thu"),
        ({"per": "DAY", "times": 1}, "Mon Tue Wed Thu Fri Sat Sun"),
        ({"weekdays": [5], "per": "DAY", "times": 1}, "Sat"),
        ({"per": "MONTH", "times": 1}, "Mon"),
        ({"minutes": None}, ""),
        ({"is_paused": True}, ""),
    ],
)
def test_a_habit_is_spread_over_its_days_and_a_second_plan_adds_nothing(
    viewer, api, fields, planned
):
    create_habit(viewer, **GYM | fields)
    first = plan(api)
    stored = list(habit_blocks.every(viewer.refreshed()))

    assert plan(api)["routineBlocks"] == first["routineBlocks"]
    assert days(viewer) == planned
    assert list(habit_blocks.every(viewer)) == stored


def test_the_api_keeps_its_blocks_for_tasks_and_names_what_does_not_fit(viewer, api):
    task = create_task(viewer, title="Report", due_utc=MONDAY, effort_minutes=60)
    habit = create_habit(viewer, title="Read", minutes=20)
    away = {"startUtc": "2027-03-26T20:00:00Z", "endUtc": "2027-03-28T20:00:00Z"}
    api.ok("POST", "events", {"title": "Away"} | away)

    proposed = plan(api)

    assert [block["taskId"] for block in proposed["blocks"]] == [task.id]
    assert proposed["routineBlocks"][0] == {
        "itemType": "HABIT",
        "itemId": habit.id,
        "startUtc": "2027-03-22T08:00:00Z",
        "endUtc": "2027-03-22T08:20:00Z",
    }
    [lacking] = proposed["routinesUnplaced"]
    assert lacking["reason"].startswith("No room for 2 blocks of 20 min")
    assert api.send("POST", f"plans/{proposed['id']}/accept").status_code == 409


def test_what_is_done_or_skipped_counts(viewer, api, clock):
    habit = create_habit(viewer, **GYM)
    clock.shift(DAY)
    viewer.refresh()
    check_in(viewer, habit.id, MONDAY, is_skipped=True)
    check_in(viewer, habit.id, MONDAY + DAY)

    plan(api)

    assert days(viewer) == "Fri"


def test_a_month_is_paced_and_a_later_week_counts_on_the_earlier(viewer, api, clock):
    clock.move_to(datetime(2027, 3, 1, 7, tzinfo=UTC))
    create_habit(viewer.refreshed(), **GYM | {"per": "MONTH", "times": 8})

    weeks = [api.ok("POST", "plans", {"from": f"2027-03-{day:02}"}) for day in (1, 8, 15, 22, 29)]

    assert [len(week["routineBlocks"]) for week in weeks][:4] == [2, 2, 2, 2]


def test_a_habit_gives_way_to_a_task_that_would_be_late(viewer, api):
    create_habit(viewer, **GYM)
    plan(api)
    create_task(viewer.refreshed(), title="Tender", due_utc=MONDAY + DAY, effort_minutes=16 * 60)

    assert plan(api)["late"] == []
    assert days(viewer) == "Wed Thu Fri"


def test_a_task_with_time_to_spare_gives_way_to_a_habit(viewer, api):
    create_habit(viewer, **GYM)
    create_task(viewer, title="Tender", due_utc=MONDAY + 4 * DAY, effort_minutes=30 * 60)

    assert plan(api)["late"] == []
    assert days(viewer) == "Mon Wed Fri"


def test_a_block_goes_near_the_reminder_and_around_events(viewer, api):
    create_habit(viewer, **GYM, reminder_time="12:00")
    lunch = {"title": "Lunch", "startUtc": "2027-03-24T10:30:00Z", "endUtc": "2027-03-24T11:30:00Z"}
    api.ok("POST", "events", lunch)

    plan(api)

    assert times(viewer) == ["Mon 12:00", "Wed 12:30", "Fri 12:00"]
    assert tray_for(viewer, MONDAY).hours.free == (40 - 4) * 60


@pytest.mark.parametrize(
    ("fields", "planned"),
    [
        ({"reminder_time": "19:00"}, ["Mon 19:30", "Thu 19:00", "Sat 19:00"]),
        ({"reminder_time": "07:00"}, ["Tue 07:00", "Thu 07:00", "Sat 07:00"]),
        ({"reminder_time": "23:30", "times": 1}, ["Mon 23:30"]),
        (
            {"reminder_time": "18:00", "weekdays": [2, 6], "per": "DAY", "times": 1},
            ["Wed 16:00", "Sun 18:00"],
        ),
    ],
)
def test_a_liked_time_holds_outside_the_working_hours(viewer, api, fields, planned):
    create_habit(viewer, **GYM | fields)
    for start, end in [("22T17:00", "22T18:30"), ("24T16:00", "24T22:00")]:
        times_utc = {"startUtc": f"2027-03-{start}:00Z", "endUtc": f"2027-03-{end}:00Z"}
        api.ok("POST", "events", {"title": "Out"} | times_utc)

    plan(api)

    assert times(viewer) == planned
    assert Proposal(viewer, PlanScope(MONDAY)).routine_changes == []
    assert tray_for(viewer, MONDAY).hours.free == (40 - ("Wed 16:00" in planned)) * 60


def test_an_event_on_a_block_is_mended_by_one_replan(viewer, api):
    create_habit(viewer, **GYM)
    plan(api)
    call = {"title": "Call", "startUtc": "2027-03-24T08:00:00Z", "endUtc": "2027-03-24T09:00:00Z"}
    api.ok("POST", "events", call)
    before = shown(viewer)
    assert before[1].mark == "clashing"

    post(viewer, url_of("planning:replan"))

    assert times(viewer) == ["Mon 09:00", "Wed 10:00", "Fri 09:00"]
    assert [entry.id for entry in shown(viewer)] == [entry.id for entry in before]


def test_a_missed_block_moves_on(viewer, api, clock):
    create_habit(viewer, **GYM)
    plan(api)
    clock.shift(DAY)
    assert shown(viewer)[0].mark == "missed"

    plan(api)

    assert days(viewer) == "Tue Wed Fri"


def test_a_moved_block_is_pinned_and_counts_and_removing_it_is_undone(viewer, api):
    create_habit(viewer, **GYM)
    plan(api)
    moved = {"start": "2027-03-27T09:00:00Z", "end": "2027-03-27T10:00:00Z", "version": 1}
    assert post(viewer, shown(viewer)[2].move_url, moved).status_code == 204
    assert post(viewer, shown(viewer)[2].move_url, moved).status_code == 409

    plan(api)
    assert times(viewer) == ["Mon 09:00", "Wed 09:00", "Sat 10:00"]

    post(viewer, shown(viewer)[2].remove_url)
    assert days(viewer) == "Mon Wed"
    undo(viewer, viewer.revision.number)
    assert days(viewer) == "Mon Wed Sat"

    post(viewer, url_of("habits:unpin-block", shown(viewer)[2].id))
    plan(api)
    assert days(viewer) == "Mon Wed Fri"


def test_ticking_a_block_checks_in_for_its_day_and_frees_its_time(viewer, api):
    habit = create_habit(viewer, **GYM)
    plan(api)
    monday, wednesday, _ = shown(viewer)

    assert post(viewer, wednesday.tick_url).status_code >= 400
    post(viewer, monday.tick_url)

    assert [each.date for each in check_ins.between(viewer, habit.id)] == [MONDAY]
    assert [(each.is_done, each.is_busy) for each in shown(viewer)][:2] == [(1, 0), (0, 1)]
    plan(api)
    assert days(viewer) == "Mon Wed Fri"
    post(viewer, shown(viewer)[0].tick_url)
    assert not check_ins.has_any(viewer, habit.id)


@pytest.mark.parametrize(
    "stop",
    [
        lambda viewer, habit: edit_habit(viewer, habit.id, is_paused=True),
        lambda viewer, habit: edit_habit(viewer, habit.id, is_archived=True),
        lambda viewer, habit: delete_habit(viewer, habit.id),
    ],
)
def test_blocks_go_with_their_habit_and_return_with_an_undo(viewer, api, stop):
    habit = create_habit(viewer, **GYM)
    plan(api)
    viewer.refresh()

    stop(viewer, habit)
    assert days(viewer) == ""
    assert tray_for(viewer, MONDAY).hours.free == 40 * 60

    undo(viewer, viewer.revision.number)
    assert days(viewer) == "Mon Wed Fri"


def test_blocks_return_from_the_trash_and_are_erased_with_their_habit(viewer, api):
    habit = create_habit(viewer, **GYM, reminder_time="12:00")
    plan(api)
    assert list(check_data()) == []

    for path, method, left in [("/restore", "POST", "Mon Wed Fri"), ("", "DELETE", "")]:
        api.ok("DELETE", f"habits/{habit.id}")
        assert list(check_data()) == []
        [entry] = api.ok("GET", "trash")["items"]
        api.ok(method, f"trash/{entry['id']}{path}")
        run_worker()
        assert days(viewer) == left

    assert list(habit_blocks.every(viewer)) == []
    assert list(check_data()) == []


def test_making_a_habit_is_not_undone_from_under_its_blocks(viewer, api):
    create_habit(viewer, **GYM)
    made = viewer.revision.number
    plan(api)

    with pytest.raises(InvalidInput, match="has time blocks now"):
        undo(viewer.refreshed(), made)


def test_the_page_unticks_a_habit_drags_a_block_and_accepts(viewer):
    gym, other = create_habit(viewer, **GYM), create_habit(viewer, **GYM | {"title": "<b>Swim"})
    tuesday = int((NOW + DAY).timestamp()) // 60 + 10
    query = {"untick": other.id, "pin": f"{gym.id}.{tuesday}.60"}
    page = signed_in(viewer).get("/plan/", query, headers={"HX-Request": "true"}).text
    assert "3 blocks added" in page
    assert "&lt;b&gt;Swim" in page

    post(
        viewer,
        url_of("planning:accept"),
        dict(re.findall(r'"hidden" name="(\w+)" value="(.*?)"', page)),
    )

    assert [(it.title, it.entity.is_pinned) for it in shown(viewer) if it.entity.is_pinned] == [
        ("Gym", True)
    ]
    assert len(shown(viewer)) == 3
    undo(viewer, viewer.revision.number)
    assert shown(viewer) == []


@pytest.mark.parametrize("seed", range(20))
def test_no_week_makes_a_task_late_overlaps_or_passes_the_cap(table, clock, seed):
    chance, viewer = Random(seed), new_viewer("busy")
    cap = chance.choice([None, 300])
    Api(viewer).ok("PATCH", "preferences", {"dailyCapMinutes": cap})
    viewer.refresh()
    ids = []
    for _ in range(chance.randint(2, 9)):
        due, effort = MONDAY + DAY * chance.randrange(9), chance.randint(1, 20) * 30
        fields = {"due_utc": due, "effort_minutes": effort, "priority": chance.randint(1, 4)}
        waits_for = ids[-1:] if seed % 2 and chance.random() < 0.4 else []
        clock.shift(1)
        ids.append(create_task(viewer, title="Task", depends_on=waits_for, **fields).id)
    scope = PlanScope(MONDAY)
    late_alone = {each.task_id for each in Proposal(viewer, scope).late}
    for _ in range(chance.randint(1, 4)):
        fields = {"times": chance.randint(1, 6), "minutes": chance.choice([10, 45, 120])}
        clock.shift(1)
        create_habit(viewer, **GYM | fields)

    viewer.refresh()
    for _ in range(2):
        proposal = Proposal(viewer, scope)
        assert {each.task_id for each in proposal.late} <= late_alone
        accept(viewer, scope, proposal.digest, viewer.now)
        entries = [it for it in entries_in(viewer, Window(MONDAY, 7, viewer.zone)) if it.is_block]
        assert all(first.end <= second.start for first, second in pairwise(entries))
        minutes = Counter()
        for entry in entries:
            minutes[entry.start.date()] += (entry.end - entry.start) // timedelta(minutes=1)
        assert max(minutes.values()) <= (cap or 8 * 60)
        a_day = Counter((it.entity.habit_id, it.start.date()) for it in shown(viewer))
        assert set(a_day.values()) <= {1}
    # Among dependencies, a second plan can find room that the first did not.
    assert seed % 2 or proposal.routine_changes == []
