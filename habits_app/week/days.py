"""Which of a user's habits a page offers on a day, and how each is ticked there."""

from datetime import date

from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.schedule import Per
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import HabitStanding
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import local_date
from nexus_site.web.reversing import url_of


def uses_habits(viewer: Viewer) -> bool:
    return viewer.preferences.uses_app("habits")


def shown_habits(viewer: Viewer) -> list[Habit]:
    """None while the app is off, and then nothing is read."""
    own = habits.own(viewer) if uses_habits(viewer) else []
    return [habit for habit in own if not habit.is_archived]


def is_offered(viewer: Viewer, standing: HabitStanding, day: date) -> bool:
    """It has a value on that day, or is asked for then. No day before it was made asks for it."""
    if standing.on(day).state in (DayState.DONE, DayState.SHORT):
        return True
    return standing.is_due(day) and local_date(standing.habit.created_at, viewer.zone) <= day


def progress_words(standing: HabitStanding, day: date) -> str:
    """Such as "2 of 5 km · 1 of 3 this week"."""
    habit, its_day, period = standing.habit, standing.on(day), standing.period(day)
    schedule, words = its_day.schedule, []
    if schedule.is_counted and its_day.value is not None:
        words.append(its_day.words(habit.unit).removesuffix(", done"))
    elif schedule.is_counted:
        words.append(schedule.target_words(habit.unit) or schedule.frequency_words)
    if period.per is not Per.DAY:
        which = "this" if period.first <= standing.today <= period.last else "that"
        words.append(f"{period.done} of {period.needed} {which} {period.per.noun}")
    return " · ".join(words)


def tick_url(habit: Habit, day: date, *, is_done: bool) -> str:
    """The day is in the address, so a tick that waits offline keeps it."""
    return url_of("habits:untick" if is_done else "habits:tick", habit.id, day)


def tap_url(standing: HabitStanding, day: date) -> str:
    its_day = standing.on(day)
    url = tick_url(standing.habit, day, is_done=its_day.is_done)
    return f"{url}?adds_one=1" if its_day.tap_adds_one else url


def panel_url(habit: Habit) -> str:
    return url_of("habits:details", habit.id)
