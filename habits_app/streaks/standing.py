"""How habits stand: their streaks, and each day and period of a span, from one read for all."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.schedule import HabitSchedule, Per, amount_words, short_amount
from habits_app.streaks.rules import DayMark, DayState, HabitPeriod, PeriodRun, Rules, state_of
from habits_app.streaks.summary import Summary, summary_key
from habits_app.streaks.years import Marks, mark_of, year_key, year_rows
from nexus_site.core.connection import table
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.store import Item

_LONGEST_PERIOD = timedelta(days=30)


class HabitDay(NamedTuple):
    date: date
    state: DayState
    # None without a check-in, and on a skipped day.
    value: float | None
    has_note: bool
    schedule: HabitSchedule

    @property
    def is_done(self) -> bool:
        return self.state is DayState.DONE

    @property
    def tap_adds_one(self) -> bool:
        """A day of several times is counted up, where any other is done at once."""
        return self.schedule.is_counted and self.schedule.target is None and not self.is_done

    @property
    def look(self) -> str:
        """Its state, or "partial" on the way to a target."""
        is_partial = self.state is DayState.SHORT and self.value and not self.schedule.is_at_most
        return "partial" if is_partial else self.state.value

    @property
    def figure(self) -> str:
        """Its number, as it fits in a box. Empty for a yes or no."""
        is_shown = self.value is not None and self.schedule.is_counted
        return short_amount(self.value or 0) if is_shown else ""

    def words(self, unit: str) -> str:
        """Such as "done", "3 of 5 km" or "skipped"."""
        if self.value is None or not self.schedule.is_counted:
            return _STATE_WORDS[self.state]
        amount, goal = amount_words(self.value), amount_words(self.schedule.goal)
        if self.is_done:
            return f"{amount} {unit}".rstrip() + ", done"
        if self.schedule.is_at_most:
            return f"{amount} {unit}".rstrip() + f", over {goal}"
        return f"{amount} of {goal} {unit}".rstrip()


_STATE_WORDS = {
    DayState.DONE: "done",
    DayState.SHORT: "not done",
    DayState.SKIPPED: "skipped",
    DayState.PAUSED: "paused",
    DayState.OFF: "a day off",
    DayState.EMPTY: "no check-in",
}


def day_of(habit: Habit, entry: CheckIn) -> HabitDay:
    return _day(habit.schedule_on(entry.date), entry.date, mark_of(entry))


def _day(schedule: HabitSchedule, day: date, mark: DayMark | None) -> HabitDay:
    state = state_of(schedule, day, mark)
    if mark is None:
        return HabitDay(day, state, None, False, schedule)
    return HabitDay(day, state, None if mark.is_skipped else mark.value, mark.has_note, schedule)


class HabitStanding:
    """It knows the days that `standings` was asked for, and the periods that they lie in."""

    def __init__(self, there: Viewer, habit: Habit, summary: Item | None, marks: Marks) -> None:
        self.habit, self.today, self.marks = habit, there.today, marks
        self.rules = Rules(habit, there.preferences.first_weekday)
        self._there, self._row = there, summary

    def on(self, day: date) -> HabitDay:
        return _day(self.rules.schedule_on(day), day, self.marks.on(day))

    def period(self, day: date) -> HabitPeriod:
        return self.rules.period_of(day, self.marks.on)

    def is_due(self, day: date) -> bool:
        """Whether doing it on that day would help to keep its period."""
        today = self.on(day)
        is_unmet = today.state is DayState.SHORT and not today.schedule.is_at_most
        is_open = today.state is DayState.EMPTY or (is_unmet and not today.schedule.is_paused)
        return is_open and self.period(day).left > 0

    @property
    def streak(self) -> int:
        return self._run.streak

    @property
    def best(self) -> int:
        return self._run.best

    @property
    def strength(self) -> int:
        """In per cent."""
        return round(self._run.strength * 100)

    @property
    def days_done(self) -> int:
        return self._run.days_done

    @property
    def first_year(self) -> int:
        """No check-in is earlier."""
        return self._summary.first_year

    def streak_unit(self, count: int) -> str:
        """A streak carries on through a change of schedule, so it can be of mixed periods."""
        periods = {each.per for each in self.rules.schedules}
        per: Per | None = periods.pop() if len(periods) == 1 else None
        return f"{per.noun}{'s' * (count != 1)}" if per else "in a row"

    @property
    def streak_words(self) -> str:
        return f"{self.streak:,} {self.streak_unit(self.streak)}"

    @property
    def period_words(self) -> str:
        """Such as "2 of 3 this week". Empty for a habit that goes by the day."""
        period = self.period(self.today)
        if period.per is Per.DAY:
            return ""
        return f"{period.done} of {period.needed} this {period.per.noun}"

    @cached_property
    def _run(self) -> PeriodRun:
        return self._summary.run_on(self.rules, self.today)

    @cached_property
    def _summary(self) -> Summary:
        summary = Summary.from_row(self._row) if self._row else None
        if summary and summary.holds_for(self.rules, self.today):
            return summary
        # The next check-in stores this.
        return Summary.of(self.rules, Marks(year_rows(self._there, self.habit.id)), self.today)


def standings(
    viewer: Viewer, habits: Iterable[Habit], first: date | None = None, last: date | None = None
) -> dict[str, HabitStanding]:
    """Of one user's habits, by id. The span includes both ends, and always takes in today."""
    there = viewer.personal
    return standings_among([(there, habit) for habit in habits], first, last)


def standing_of(
    viewer: Viewer, habit: Habit, first: date | None = None, last: date | None = None
) -> HabitStanding:
    return standings(viewer, [habit], first, last)[habit.id]


def standings_among(
    found: Sequence[tuple[Viewer, Habit]], first: date | None = None, last: date | None = None
) -> dict[str, HabitStanding]:
    """Of several users' habits, each with a viewer of its owner's partition."""
    wanted = [
        (
            there,
            habit,
            summary_key(there, habit.id),
            [year_key(there, habit.id, year) for year in _years(there.today, first, last)],
        )
        for there, habit in found
    ]
    keys = [key for _, _, own, years in wanted for key in (own, *years)]
    # A use case reads through its work, which remembers the rows for its commit.
    work = next((there for there, _ in found if isinstance(there, Work)), None)
    rows = work.fetch(keys) if work else table().batch_get(keys) if keys else {}
    return {
        habit.id: HabitStanding(there, habit, rows.get(own), Marks.among(rows, years))
        for there, habit, own, years in wanted
    }


def _years(today: date, first: date | None, last: date | None) -> set[int]:
    spans = (today, today), (first or today, last or max(today, first or today))
    return {
        year
        for start, end in spans
        for year in range((start - _LONGEST_PERIOD).year, (end + _LONGEST_PERIOD).year + 1)
    }
