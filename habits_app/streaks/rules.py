"""Judges a habit's days and periods, and adds periods up. It knows no storage."""

from bisect import bisect_right
from calendar import monthrange
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from enum import StrEnum
from functools import cache
from math import sqrt
from typing import NamedTuple

from habits_app.habit import Habit
from habits_app.schedule import HabitSchedule, Per
from nexus_site.lib.moments import DAY, week_start

# A daily habit loses half of its strength in this many days of misses.
_HALF_LIFE_DAYS = 13
_DAYS_IN = {Per.DAY: 1, Per.WEEK: 7, Per.MONTH: 30}


class DayMark(NamedTuple):
    """As much of a check-in as a streak or a chart needs."""

    value: float
    is_skipped: bool = False
    # It has a note or a picture.
    has_note: bool = False


MarkOn = Callable[[date], DayMark | None]


class DayState(StrEnum):
    DONE = "done"
    # It has a value which does not meet the target, or is a plain no.
    SHORT = "short"
    SKIPPED = "skipped"
    # The rest have no check-in.
    PAUSED = "paused"
    # It is not one of the chosen weekdays.
    OFF = "off"
    EMPTY = "empty"


def state_of(schedule: HabitSchedule, day: date, mark: DayMark | None) -> DayState:
    if mark is None:
        if schedule.is_paused:
            return DayState.PAUSED
        return DayState.EMPTY if schedule.includes(day) else DayState.OFF
    if mark.is_skipped:
        return DayState.SKIPPED
    return DayState.DONE if schedule.is_met_by(mark.value) else DayState.SHORT


class HabitPeriod(NamedTuple):
    """A day, a week or a month, or the part of one in which the habit went by that period."""

    first: date
    last: date
    per: Per
    # In days. A day that is not one of the chosen weekdays needs none.
    needed: int
    done: int
    # Days that are skipped, paused or cut off. Each stands in for one that is needed.
    excused: int

    @property
    def is_kept(self) -> bool:
        return 0 < self.needed <= self.done

    @property
    def left(self) -> int:
        """How many more days it takes to keep it."""
        return max(0, self.needed - self.done)

    @property
    def is_short(self) -> bool:
        """Whether it breaks the streak, if it ends like this."""
        return self.done + self.excused < self.needed


class PeriodRun(NamedTuple):
    """Consecutive periods, added up. Two runs join into the run of all their periods."""

    # The periods that were kept before its first break, and since its last.
    leading: int = 0
    streak: int = 0
    best: int = 0
    is_broken: bool = False
    days_done: int = 0
    # The share of an earlier strength that outlasts it, and the strength that it adds.
    carried: float = 1
    strength: float = 0

    def then(self, later: "PeriodRun") -> "PeriodRun":
        across = self.streak + later.leading
        return PeriodRun(
            self.leading if self.is_broken else across,
            later.streak if later.is_broken else across,
            max(self.best, later.best, across),
            self.is_broken or later.is_broken,
            self.days_done + later.days_done,
            self.carried * later.carried,
            self.strength * later.carried + later.strength,
        )


def run_of(period: HabitPeriod, *, is_over: bool = True) -> PeriodRun:
    """A period counts as soon as it is kept, and breaks nothing until it is over."""
    is_missed = is_over and period.is_short
    return _run(period.per, period.needed, period.done, period.is_kept, is_missed)


@cache
def _run(per: Per, needed: int, done: int, is_kept: bool, is_missed: bool) -> PeriodRun:
    if not (is_kept or is_missed):
        return PeriodRun(days_done=done)
    # The rarer a habit is, the more slowly its strength moves from day to day.
    carried = 0.5 ** (sqrt(needed * _DAYS_IN[per]) / _HALF_LIFE_DAYS)
    strength = (1 - carried) * min(1, done / needed)
    kept = int(is_kept)
    return PeriodRun(kept, kept, kept, is_missed, done, carried, strength)


class Rules:
    """One habit's schedules, with the day on which its owner's week begins."""

    def __init__(self, habit: Habit, first_weekday: int) -> None:
        self.schedules, self.first_weekday = habit.schedules, first_weekday
        self._ends = [each.until or date.max for each in habit.earlier_schedules]

    @property
    def has_weeks(self) -> bool:
        return any(each.per is Per.WEEK for each in self.schedules)

    def schedule_on(self, day: date) -> HabitSchedule:
        return self.schedules[bisect_right(self._ends, day)]

    def is_unchanged(self, first: date, last: date) -> bool:
        return self.schedule_on(first) is self.schedule_on(last)

    def schedules_through(self, day: date) -> list[HabitSchedule]:
        """All that decides how the days up to that one are judged."""
        *earlier, last = self.schedules[: bisect_right(self._ends, day) + 1]
        return [*earlier, last.model_copy(update={"until": None})]

    def period_of(self, day: date, mark_on: MarkOn = lambda day: None) -> HabitPeriod:
        schedule = self.schedule_on(day)
        per = schedule.per
        if per is Per.DAY:
            state = state_of(schedule, day, mark_on(day))
            is_excused = schedule.is_paused or state is DayState.SKIPPED
            needed, done = int(schedule.includes(day)), int(state is DayState.DONE)
            return HabitPeriod(day, day, per, needed, done, int(is_excused))
        days, length = self._days_with(day, per)
        done, excused, reached = 0, length - len(days), length
        for each in days:
            schedule = self.schedule_on(each)
            state = state_of(schedule, each, mark_on(each))
            if state is DayState.DONE:
                done += 1
                reached = min(reached, done) if done >= schedule.times else reached
            elif schedule.is_paused or state is DayState.SKIPPED:
                excused += 1
        # A new number of times holds for the period in which it was chosen, unless that was kept.
        return HabitPeriod(days[0], days[-1], per, min(schedule.times, reached), done, excused)

    def periods_from(self, first: date, mark_on: MarkOn) -> Iterator[HabitPeriod]:
        """Without end, from the first that begins on that day or later."""
        period = self.period_of(first, mark_on)
        if period.first == first:
            yield period
        while True:
            period = self.period_of(period.last + DAY, mark_on)
            yield period

    def _days_with(self, day: date, per: Per) -> tuple[list[date], int]:
        """The days of its period, and the length of the whole week or month."""
        if per is Per.WEEK:
            start, length = week_start(day, self.first_weekday), 7
        else:
            start, length = day.replace(day=1), monthrange(day.year, day.month)[1]
        days = [start + timedelta(offset) for offset in range(length)]
        if self.is_unchanged(start, days[-1]):
            return days, length
        others = [each for each in days if self.schedule_on(each).per is not per]
        before = max((each for each in others if each < day), default=date.min)
        after = min((each for each in others if each > day), default=date.max)
        return [each for each in days if before < each < after], length
