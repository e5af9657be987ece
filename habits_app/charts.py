"""What the heat map and the charts of a habit's page show, for a span of about a year."""

import calendar
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from habits_app.schedule import amount_words, short_amount
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import HabitDay, HabitStanding
from nexus_site.lib.moments import week_start
from nexus_site.web.formats import short_date

# A cell of the heat map with its gap, and the room for the months above the cells.
_STEP, _TOP = 16, 18
_WEEKS_CHARTED = 16


class Span(NamedTuple):
    first: date
    last: date
    # None for the twelve months up to today.
    year: int | None = None

    @classmethod
    def of(cls, year: int | None, today: date, first_weekday: int) -> "Span":
        if year is None:
            return cls(week_start(today, first_weekday) - timedelta(weeks=52), today)
        return cls(date(year, 1, 1), min(today, date(year, 12, 31)), year)


class Label(NamedTuple):
    place: int
    text: str


class MonthCount(NamedTuple):
    name: str
    done: list[int]
    skipped: list[int]


class HeatMap(NamedTuple):
    width: int
    height: int
    cells: Markup
    months: list[Label]
    weekdays: list[str]
    counts: list[MonthCount]
    days_done: int


class ChartBar(NamedTuple):
    # Under the bar, and in the table.
    label: str
    name: str
    # From 0 to 1.
    share: float
    figure: str
    words: str


class Charts:
    def __init__(self, standing: HabitStanding, span: Span) -> None:
        self._unit, self._first_weekday = standing.habit.unit, standing.rules.first_weekday
        self._schedule, self._today = standing.habit.schedule, standing.today
        length = (span.last - span.first).days + 1
        self.days = [standing.on(span.first + timedelta(offset)) for offset in range(length)]
        self._start = week_start(span.first, self._first_weekday)
        # A leap year can touch one week more.
        self._weeks = max(53, (span.last - self._start).days // 7 + 1)

    @property
    def sums_amounts(self) -> bool:
        return self._schedule.is_counted

    def heat_map(self) -> HeatMap:
        months = [list(days) for _, days in groupby(self.days, lambda day: day.date.month)]
        firsts = (days[0].date for days in months if days[0].date.day == 1)
        counts = list(map(_month_count, months))
        return HeatMap(
            _STEP * self._weeks + 4,
            _TOP + _STEP * 7,
            Markup("".join(map(self._cell, self.days))),
            [Label(self._place(day)[0], calendar.month_abbr[day.month]) for day in firsts],
            [calendar.day_abbr[(self._first_weekday + row) % 7] for row in range(7)],
            counts,
            sum(len(each.done) for each in counts),
        )

    def by_week(self) -> list[ChartBar]:
        weeks = groupby(self.days, lambda day: (day.date - self._start).days // 7)
        latest = [list(days) for _, days in weeks][-_WEEKS_CHARTED:]
        totals = list(map(self._total, latest))
        most = max(*totals, 1 if self.sums_amounts else 7)
        return [
            ChartBar(
                short_date(days[0].date) if place % 4 == 1 else "",
                f"Week of {short_date(days[0].date)}",
                total / most,
                short_amount(total) if total else "",
                self._total_words(total),
            )
            for place, (days, total) in enumerate(zip(latest, totals, strict=True))
        ]

    def by_weekday(self) -> list[ChartBar]:
        done = [day.date.weekday() for day in self.days if day.is_done]
        counts = {it % 7: done.count(it % 7) for it in range(self._first_weekday, 14)}
        most = max(*counts.values(), 1)
        return [
            ChartBar(
                calendar.day_abbr[weekday],
                calendar.day_name[weekday],
                count / most,
                str(count or ""),
                _days_words(count),
            )
            for weekday, count in counts.items()
        ]

    def _total(self, days: Sequence[HabitDay]) -> float:
        if self.sums_amounts:
            return round(sum(day.value or 0 for day in days), 3)
        return sum(day.is_done for day in days)

    def _total_words(self, total: float) -> str:
        if self.sums_amounts:
            return f"{amount_words(total)} {self._unit}".rstrip()
        return _days_words(int(total))

    def _place(self, day: date) -> tuple[int, int]:
        week, row = divmod((day - self._start).days, 7)
        return 1 + _STEP * week, _TOP + _STEP * row

    def _cell(self, day: HabitDay) -> str:
        """There are hundreds, so they are not left to a template."""
        (x, y), words = self._place(day.date), day.words(self._unit)
        words = escape(words) if day.value is not None and self._unit else words
        classes = f"{day.look} today" if day.date == self._today else day.look
        return (
            f'<rect class="{classes}" x="{x}" y="{y}" width="13" height="13" rx="3" '
            f'data-day="{day.date}"><title>{short_date(day.date, weekday=True, year=True)}: '
            f"{words}</title></rect>"
        )


def _month_count(days: Sequence[HabitDay]) -> MonthCount:
    first = days[0].date
    return MonthCount(
        f"{calendar.month_name[first.month]} {first.year}",
        [day.date.day for day in days if day.is_done],
        [day.date.day for day in days if day.state is DayState.SKIPPED],
    )


def _days_words(count: int) -> str:
    return f"{count} day{'s' * (count != 1)}"
