"""Habits on the Today page, and above the hours of a week."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.schedule import amount_words
from habits_app.streaks.standing import HabitStanding, standings
from habits_app.week.block import HabitBlock
from habits_app.week.days import (
    is_offered,
    panel_url,
    progress_words,
    shown_habits,
    tap_url,
    uses_habits,
)
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, Window
from nexus_site.web import formats
from nexus_site.web.day_sources import DayLine, DaySource
from nexus_site.web.day_strips import DayStrip
from nexus_site.web.offline import Copy
from nexus_site.web.reversing import url_of


class HabitSource(DaySource):
    type = Habit.TYPE
    checklist_heading = "Habits"

    def checklist(self, viewer: Viewer, day: date) -> Iterator[DayLine]:
        """Tomorrow has them too, since its page is the one that is kept for the morning offline."""
        own = shown_habits(viewer) if day <= viewer.today + DAY else []
        for standing in standings(viewer, own, day, day).values():
            if is_offered(viewer, standing, day):
                yield _line(viewer, standing, day)


def _line(viewer: Viewer, standing: HabitStanding, day: date) -> DayLine:
    habit, is_done = standing.habit, standing.on(day).is_done
    entry = Entry(habit, habit.id, habit.title, day, day + DAY, panel_url(habit), habit.color)
    entry.is_done, entry.tick_url = is_done, tap_url(standing, day)
    streak = f"Streak: {standing.streak_words}" if day == viewer.today and standing.streak else ""
    at = habit.reminder_time
    return DayLine(
        entry,
        label="Habit",
        label_color=habit.color,
        time=formats.clock_at(at.hour * 60 + at.minute, viewer.preferences.uses_24_hours)
        if at
        else "Any time",
        remark=" · ".join(filter(None, (progress_words(standing, day), streak))),
    )


class HabitBlockSource(DaySource):
    type = HabitBlock.TYPE

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[DayLine]:
        owners = {habit.id: habit for habit in shown_habits(viewer)} if entries else {}
        for entry in entries:
            if isinstance(block := entry.entity, HabitBlock):
                yield DayLine(
                    entry,
                    owner=owners[block.habit_id],
                    label="Habit",
                    label_color=entry.color,
                    effort_minutes=block.minutes,
                )


class StripTick(NamedTuple):
    habit: Habit
    title: str
    is_done: bool
    url: str


def _tick(standing: HabitStanding, day: date) -> StripTick:
    its_day, title = standing.on(day), standing.habit.title
    if its_day.value and not its_day.is_done:
        title = f"{amount_words(its_day.value)}/{amount_words(its_day.schedule.goal)} {title}"
    return StripTick(standing.habit, title, its_day.is_done, tap_url(standing, day))


def _strip(viewer: Viewer, window: Window, space_id: str) -> dict[str, Any] | None:
    own = [habit for habit in shown_habits(viewer) if space_id in ("", habit.space_id)]
    if not own:
        return None
    ticks: dict[str, list[StripTick]] = {day.isoformat(): [] for day in window.dates}
    for standing in standings(viewer, own, window.first, window.dates[-1]).values():
        for day in window.dates:
            if is_offered(viewer, standing, day):
                ticks[day.isoformat()].append(_tick(standing, day))
    return {"ticks": ticks} if any(ticks.values()) else None


def offline_copies(viewer: Viewer, opened: Sequence[str]) -> Iterator[Copy]:
    if uses_habits(viewer):
        yield Copy(url_of("habits:list"), label="Habits", shows=(Habit.TYPE, CheckIn.TYPE))


WEEK_STRIP = DayStrip("habits/week/strip.html", _strip)
