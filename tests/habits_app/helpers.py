"""A stopped clock, and short ways to record days and read a streak."""

from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from habits_app import actions
from habits_app.repository import habits
from habits_app.streaks.standing import standing_of

# A Wednesday.
TODAY = date(2027, 3, 17)


@pytest.fixture
def clock():
    with time_machine.travel(noon(TODAY)) as traveller:
        yield traveller


def noon(day):
    return datetime(day.year, day.month, day.day, 11, tzinfo=UTC)


def ago(days):
    return TODAY - timedelta(days=days)


def record(viewer, habit, days, **given):
    """`days` count back from `TODAY`."""
    actions.check_in_many(viewer, habit.id, {ago(back): given for back in days})


def standing(viewer, habit):
    viewer.refresh()
    return standing_of(viewer, habits.get(viewer, habit.id))


def streaks(viewer, habit):
    found = standing(viewer, habit)
    return found.streak, found.best
