"""The rules of a streak, by example and against a reference that walks every day."""

import calendar
import random
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, groupby
from math import sqrt

import pytest

from habits_app import actions
from habits_app.actions import create_habit, edit_habit
from habits_app.repository import check_ins, habits
from nexus_site.accounts.preferences import change_preferences
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, Refusal
from nexus_site.ops.maintenance.checks.running import check_data
from tests.habits_app.helpers import TODAY, ago, clock, noon, record, standing, streaks  # noqa: F401

pytestmark = pytest.mark.usefixtures("clock")


@pytest.mark.parametrize(
    ("schedule", "done", "skipped", "expected"),
    [
        ({}, [0, 1, 2], [], (3, 3)),
        # Today breaks nothing yet, and yesterday does.
        ({}, [1, 2], [], (2, 2)),
        ({}, [2, 3], [], (0, 2)),
        ({}, [0, 2, 3], [1], (3, 3)),
        ({}, [], [0, 1], (0, 0)),
        # Sunday is none of its days.
        ({"weekdays": [0, 2, 4]}, [2, 3, 5, 7], [], (3, 3)),
        ({"weekdays": [0, 2, 4]}, [0, 5, 7], [], (1, 2)),
        ({"times": 2, "per": "WEEK"}, [0, 3, 9, 10, 11], [], (2, 2)),
        ({"times": 2, "per": "WEEK"}, [0, 1, 3, 9], [], (2, 2)),
        ({"times": 2, "per": "WEEK"}, [0, 1, 3, 10, 11], [], (1, 1)),
        # A skip stands in for one of the week's days, and that week then does not count.
        ({"times": 2, "per": "WEEK"}, [0, 1, 3, 10, 11], [4], (2, 2)),
        ({"times": 2, "per": "MONTH"}, [20, 21, 50, 51], [], (2, 2)),
        ({"times": 2, "per": "MONTH"}, [20, 50, 51], [], (0, 1)),
        ({"times": 31, "per": "MONTH"}, range(17, 45), [], (1, 1)),
    ],
)
def test_streak_and_best(viewer, schedule, done, skipped, expected):
    habit = create_habit(viewer, title="Gym", **schedule)

    record(viewer, habit, done)
    record(viewer, habit, skipped, is_skipped=True)

    assert streaks(viewer, habit) == expected


@pytest.mark.parametrize(
    ("goal", "values", "streak"),
    [
        ({"target": 5}, [4.9, 5, 7, 3, 5], 2),
        ({"target": 2, "is_at_most": True}, [0, 2, 3, 1], 2),
        ({"target": 0, "is_at_most": True}, [1, 0, 0], 2),
        ({"times": 3}, [2, 3, 4, 1], 2),
        ({}, [1, 0, 1], 1),
    ],
)
def test_a_day_counts_if_its_value_meets_the_goal(viewer, goal, values, streak):
    habit = create_habit(viewer, title="Run", **goal)

    for back, value in enumerate(values):
        record(viewer, habit, [back], value=value)

    assert standing(viewer, habit).streak == streak


def test_a_new_schedule_and_target_leave_the_past_alone(viewer, clock):  # noqa: F811
    habit = create_habit(viewer, title="Run", weekdays=[0, 2, 4], target=3)
    record(viewer, habit, [2, 5, 7, 9], value=3)

    edit_habit(viewer, habit.id, weekdays=[], target=10)

    assert streaks(viewer, habit) == (4, 4)
    record(viewer, habit, [0], value=3)
    clock.shift(timedelta(days=1))
    assert streaks(viewer, habit) == (0, 4)


@pytest.mark.parametrize(
    ("before", "after", "streak"),
    [
        ({}, {"weekdays": [6]}, 10),
        ({}, {"times": 5, "per": "WEEK"}, 10),
        ({"target": 1}, {"target": 9}, 10),
        ({"times": 3, "per": "WEEK"}, {"times": 7}, 2),
        ({"times": 3, "per": "WEEK"}, {"per": "DAY"}, 2),
    ],
)
def test_a_new_schedule_takes_back_nothing_that_is_kept_today(viewer, before, after, streak):
    habit = create_habit(viewer, title="Gym", **before)
    record(viewer, habit, range(10))

    edit_habit(viewer, habit.id, **after)

    assert streaks(viewer, habit) == (streak, streak)


def test_a_schedule_that_is_corrected_before_any_day_holds_for_the_past(viewer):
    habit = create_habit(viewer, title="Gym")
    edit_habit(viewer, habit.id, weekdays=[0, 4])

    record(viewer, habit, [2, 5, 9])

    assert streaks(viewer, habit) == (3, 3)


@pytest.mark.parametrize("field", ["is_paused", "is_archived"])
def test_a_streak_waits_through_a_pause(viewer, clock, field):  # noqa: F811
    habit = create_habit(viewer, title="Gym")
    record(viewer, habit, [1, 2, 3])
    before = standing(viewer, habit).strength

    edit_habit(viewer, habit.id, **{field: True})
    clock.shift(timedelta(days=800))
    edit_habit(viewer, habit.id, **{field: False})

    assert (*streaks(viewer, habit), standing(viewer, habit).strength) == (3, 3, before)


def test_a_change_that_is_taken_back_on_its_day_leaves_no_trace(viewer):
    habit = create_habit(viewer, title="Gym")

    edit_habit(viewer, habit.id, is_paused=True)

    assert edit_habit(viewer, habit.id, is_paused=False).earlier_schedules == ()


def test_weeks_begin_on_the_users_first_weekday(viewer):
    habit = create_habit(viewer, title="Gym", times=2, per="WEEK")
    record(viewer, habit, [2, 3])
    assert streaks(viewer, habit) == (0, 0)

    change_preferences(viewer, first_weekday=6)

    assert streaks(viewer, habit) == (1, 1)


def test_strength_forgives_one_miss(viewer):
    habit = create_habit(viewer, title="Gym")

    record(viewer, habit, range(2, 200))

    assert (standing(viewer, habit).streak, standing(viewer, habit).strength) == (0, 95)


def test_travel_west_keeps_the_day_that_has_been_recorded(viewer, clock):  # noqa: F811
    clock.move_to(datetime(2027, 3, 16, 12, tzinfo=UTC))
    change_preferences(viewer, default_tzid="Pacific/Auckland")
    viewer.refresh()
    habit = create_habit(viewer, title="Gym")
    record(viewer, habit, [0, 1, 2])

    change_preferences(viewer, default_tzid="America/Los_Angeles")

    assert streaks(viewer, habit) == (3, 3)
    assert actions.check_in(viewer, habit.id, TODAY, note="In the air").value == 1
    with pytest.raises(InvalidInput):
        actions.check_in(viewer, habit.id, ago(-1))


def test_a_clock_that_ran_ahead_breaks_nothing(viewer, clock):  # noqa: F811
    habit = create_habit(viewer, title="Gym")
    record(viewer, habit, [0, 1, 2])
    clock.shift(timedelta(days=400))
    record(viewer, habit, [3])

    clock.move_to(noon(TODAY))

    assert streaks(viewer, habit) == (4, 4)


def reference(viewer, habit):
    """Streak, best, days done and strength, from the check-ins and schedules alone."""
    entries = {each.date: each for each in check_ins.between(viewer, habit.id)}
    today, first_weekday = viewer.today, viewer.preferences.first_weekday
    start = min([today, *entries]) - timedelta(days=40)
    days = [start + timedelta(days=offset) for offset in range((today - start).days + 40)]
    schedules = habit.schedules
    schedule = {day: next(s for s in schedules if day < (s.until or date.max)) for day in days}

    def period_name(day):
        week = day - timedelta(days=(day.weekday() - first_weekday) % 7)
        names = {"DAY": day, "WEEK": week, "MONTH": (day.year, day.month)}
        return schedule[day].per, names[schedule[day].per]

    def is_done(day):
        entry, rule = entries.get(day), schedule[day]
        goal = rule.target if rule.target is not None else rule.times if rule.per == "DAY" else 1
        if entry is None or entry.is_skipped:
            return False
        return entry.value <= goal if rule.is_at_most else entry.value >= goal

    streak = best = total = strength = 0
    for (per, _), group in groupby(days, period_name):
        period = list(group)
        last, rule = period[-1], schedule[period[-1]]
        length = {"DAY": 1, "WEEK": 7, "MONTH": calendar.monthrange(last.year, last.month)[1]}[per]
        is_chosen = not rule.weekdays or last.weekday() in rule.weekdays
        needed = int(is_chosen) if per == "DAY" else min(rule.times, length)
        done = sum(map(is_done, period))
        if per != "DAY":
            so_far = accumulate(map(is_done, period))
            reached = (
                n
                for n, day in zip(so_far, period, strict=False)
                if is_done(day) and n >= schedule[day].times
            )
            needed = min([needed, *reached])
        excused = length - len(period)
        for day in period:
            is_excused = schedule[day].is_paused or (day in entries and entries[day].is_skipped)
            excused += is_excused and not is_done(day)
        total += done
        if needed and done >= needed:
            streak += 1
        elif last < today and done + excused < needed:
            streak = 0
        else:
            continue
        best = max(best, streak)
        kept = 0.5 ** (sqrt(needed * {"DAY": 1, "WEEK": 7, "MONTH": 30}[per]) / 13)
        strength = strength * kept + (1 - kept) * min(1, done / needed)
    return streak, best, total, pytest.approx(strength * 100, abs=0.6)


SCHEDULES = [
    {"per": "DAY", "target": None},
    {"per": "DAY", "times": 2, "target": None},
    {"weekdays": [0, 2, 5]},
    {"per": "WEEK", "times": 1},
    {"per": "WEEK", "times": 4},
    {"per": "MONTH", "times": 6},
    {"per": "WEEK", "times": 2, "target": 2, "is_at_most": False},
    {"per": "DAY", "target": 1, "is_at_most": True},
]
ANSWERS = [{}, {}, {}, {}, {}, {}, {"value": 2}, {"value": 0}, {"is_skipped": True}]


@pytest.mark.parametrize("seed", range(12))
def test_the_summary_always_agrees_with_the_reference(viewer, clock, seed):  # noqa: F811
    dice, undo_ids = random.Random(seed), []
    clock.move_to(noon(date(2026, 12, 20)))
    viewer.refresh()
    id_ = create_habit(viewer, title="Gym", **SCHEDULES[seed % len(SCHEDULES)]).id

    def some_day():
        near_new_year = (viewer.today - date(viewer.today.year - dice.randrange(3), 1, 1)).days
        back = dice.choice([0, 1, 5, 30, 400, 2000, near_new_year + 5, near_new_year + 5])
        return viewer.today - timedelta(days=max(0, back - dice.randrange(9)))

    def fill_in():
        last, length = some_day(), dice.choice([1, 1, 10, 40])
        answers = ANSWERS[: dice.choice([1, len(ANSWERS)])]
        days = {last - timedelta(days=back): dice.choice(answers) for back in range(length)}
        actions.check_in_many(viewer, id_, days)

    def take_back():
        with suppress(Refusal):
            undo(viewer, dice.choice(undo_ids[-3:] or [1_000]))

    steps = [
        *[fill_in] * 5,
        take_back,
        lambda: actions.remove_check_in(viewer, id_, some_day()),
        lambda: edit_habit(viewer, id_, **dice.choice(SCHEDULES)),
        lambda: edit_habit(viewer, id_, is_paused=dice.random() < 0.4),
        lambda: change_preferences(viewer, first_weekday=dice.choice([0, 5, 6])),
        lambda: change_preferences(viewer, default_tzid=dice.choice(["Pacific/Apia", "US/Samoa"])),
        *[lambda: clock.shift(timedelta(days=dice.choice([1, 1, 1, 3, 9, 45, 800])))] * 3,
    ]
    for _ in range(45):
        revision = viewer.revision.number
        dice.choice(steps)()
        viewer.refresh()
        if viewer.revision.number > revision:
            undo_ids.append(viewer.revision.number)
        found = standing(viewer, habits.get(viewer, id_))
        figures = found.streak, found.best, found.days_done, found.strength
        assert figures == reference(viewer, found.habit)
    assert [each for each in check_data() if each.topic == "habits"] == []
