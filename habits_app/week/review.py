"""Habits in the weekly review."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize

from habits_app.habit import Habit
from habits_app.schedule import Per
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import HabitStanding, standings
from habits_app.week.days import is_offered, shown_habits
from nexus_site.core.viewer import Viewer
from nexus_site.lib.markdown.escaping import literal
from nexus_site.lib.moments import Window
from nexus_site.web.review_sections import ReviewSection


class HabitTally(NamedTuple):
    habit: Habit
    done: int
    # It is 0 for a habit that goes by the month, which asks nothing of any one week.
    wanted: int
    words: str
    streak: str


def _in_review(viewer: Viewer, week: Window) -> dict[str, Any] | None:
    days = week.dates
    stands = standings(viewer, shown_habits(viewer), days[0], days[-1]).values()
    tallies = [
        _tally(viewer, standing, days)
        for standing in stands
        if any(is_offered(viewer, standing, day) for day in days)
    ]
    return {"tallies": tallies} if tallies else None


def _tally(viewer: Viewer, standing: HabitStanding, days: Sequence[date]) -> HabitTally:
    done = sum(standing.on(day).is_done for day in days)
    skipped = sum(standing.on(day).state is DayState.SKIPPED for day in days)
    offered = [day for day in days if is_offered(viewer, standing, day)]
    period = standing.period(offered[-1])
    if period.per is Per.MONTH:
        month = f"{period.done} of {period.needed} in {period.first:%B}"
        wanted, words = 0, f"{done} day{pluralize(done)}, {month}"
    else:
        asked = sum(standing.period(day).needed > 0 for day in offered)
        wanted = period.needed if period.per is Per.WEEK else asked
        words = f"{done} of {wanted} day{pluralize(wanted)}"
    words += f", {skipped} skipped" if skipped else ""
    # The streak is today's, which says nothing of a week long past.
    is_recent = (viewer.today - days[-1]).days <= len(days)
    streak = standing.streak_words if is_recent and standing.streak else ""
    return HabitTally(standing.habit, done, wanted, words, streak)


def _in_words(viewer: Viewer, context: Mapping[str, Any]) -> Iterator[str]:
    yield "## Habits"
    for tally in context["tallies"]:
        streak = f" (streak: {tally.streak})" if tally.streak else ""
        yield f"- {literal(tally.habit.title)}: {tally.words}{streak}"


IN_REVIEW = ReviewSection("habits/week/review.html", 12, _in_review, _in_words)
