"""A habit's whole past in one row: a run for each year, and the marks of its latest days.

A period is settled once it is over everywhere on Earth, and then counts in the year in which it
began. So a reader adds only the latest periods to one run, and a writer judges at most two years.
"""

import struct
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import reduce
from itertools import takewhile
from typing import Self

from habits_app.streaks.rules import DayMark, MarkOn, PeriodRun, Rules, run_of
from habits_app.streaks.years import Marks, mark_in, mark_text
from nexus_site.core.viewer import Viewer
from nexus_site.store import Item, Key

SUMMARY_TYPE = "HABIT_SUMMARY"
# Travel can put a user's date back by this much.
_UNSETTLED = timedelta(days=2)
_NO_STRENGTH = 0.0005
_RUN = struct.Struct("<III?Idd")
_YEARS_RUN = struct.Struct("<HHH?Hff")


def summary_key(viewer: Viewer, habit_id: str) -> Key:
    return viewer.key(f"{SUMMARY_TYPE}#{habit_id}")


@dataclass
class Summary:
    first_weekday: int
    # The first day of the earliest period that is not settled.
    open_from: date
    # The earliest year that has had a check-in. The runs begin a year before, for New Year's week.
    first_year: int
    # The marks from `open_from` on.
    latest: dict[date, DayMark] = field(default_factory=dict)
    # The settled periods: all of them, and packed by year.
    settled: PeriodRun = field(default_factory=PeriodRun)
    packed_years: bytes = zlib.compress(b"")

    @classmethod
    def of(cls, rules: Rules, marks: Marks, today: date) -> Self:
        """From all of a habit's marks."""
        open_from = rules.period_of(today - _UNSETTLED).first
        first_year = min([open_from.year, *filter(marks.has_any_in, marks.years)])
        summary = cls(rules.first_weekday, open_from, first_year, dict(marks.since(open_from)))
        years = range(first_year - 1, open_from.year + 1)
        summary._keep({year: summary._judge(rules, marks, year) for year in years})
        return summary

    @classmethod
    def from_row(cls, row: Item) -> Self:
        open_from = date.fromisoformat(row["openFrom"])
        marks = ((date.fromisoformat(day), mark_in(text)) for day, text in row["latest"].items())
        latest = {day: mark for day, mark in marks if mark}
        settled = PeriodRun(*_RUN.unpack(row["settled"]))
        return cls(row["firstWeekday"], open_from, row["firstYear"], latest, settled, row["years"])

    def row(self, viewer: Viewer, habit_id: str) -> Item:
        return summary_key(viewer, habit_id).attributes() | {
            "entityType": SUMMARY_TYPE,
            "habitId": habit_id,
            "firstWeekday": self.first_weekday,
            "openFrom": self.open_from.isoformat(),
            "firstYear": self.first_year,
            "latest": {day.isoformat(): mark_text(mark) for day, mark in self.latest.items()},
            "settled": _RUN.pack(*self.settled),
            "years": self.packed_years,
        }

    def holds_for(self, rules: Rules, today: date) -> bool:
        """Not if weeks now begin on another day, or a clock that ran ahead has been corrected."""
        is_same_week = self.first_weekday == rules.first_weekday or not rules.has_weeks
        return is_same_week and self.open_from <= today

    def run_on(self, rules: Rules, today: date) -> PeriodRun:
        """All periods up to today's, and any later one that a traveller has already kept."""
        run, last_marked = self.settled, max(self.latest, default=date.min)
        for period in rules.periods_from(self.open_from, self.latest.get):
            if period.first > last_marked and self._is_final(rules, run, period.first, today):
                break
            run = run.then(run_of(period, is_over=period.last < today))
        return run

    def update(
        self, rules: Rules, marks: Marks, changes: Mapping[date, DayMark | None], today: date
    ) -> None:
        """`marks` has the changes, and the years that `years_around` gives for their days."""
        for day, mark in changes.items():
            self.latest.pop(day, None)
            if mark and day >= self.open_from:
                self.latest[day] = mark
        earlier = [day for day in changes if day < self.open_from]
        open_from = max(self.open_from, rules.period_of(today - _UNSETTLED).first)
        if not earlier and open_from == self.open_from:
            return
        runs = self._runs()
        first_year = min([self.first_year, *(day.year for day in earlier)])
        touched = {rules.period_of(day).first.year for day in earlier}
        for year in touched.union(range(first_year - 1, self.first_year - 1)):
            runs[year] = self._judge(rules, marks, year)
        for period in rules.periods_from(self.open_from, self.latest.get):
            if period.first >= open_from:
                break
            runs[period.first.year] = runs.get(period.first.year, PeriodRun()).then(run_of(period))
        self.first_year, self.open_from = first_year, open_from
        self.latest = {day: mark for day, mark in self.latest.items() if day >= open_from}
        self._keep(runs)

    @staticmethod
    def _is_final(rules: Rules, run: PeriodRun, day: date, today: date) -> bool:
        """Whether the periods from that day on, which have no marks, would change nothing."""
        if day > today:
            return True
        is_paused = rules.schedule_on(day).is_paused and rules.is_unchanged(day, date.max)
        return is_paused or (not run.streak and run.strength < _NO_STRENGTH)

    def _judge(self, rules: Rules, marks: Marks, year: int) -> PeriodRun:
        first, end = date(year, 1, 1), min(date(year + 1, 1, 1), self.open_from)
        is_blank = not (marks.has_any_in(year) or marks.has_any_in(year + 1))
        is_whole = year + 1 < self.open_from.year
        if is_blank and is_whole and rules.is_unchanged(first, date(year + 1, 1, 7)):
            return (
                PeriodRun()
                if rules.schedule_on(first).is_paused
                else PeriodRun(is_broken=True, carried=0)
            )
        return _run_between(rules, marks.on, first, end)

    def _runs(self) -> dict[int, PeriodRun]:
        runs = map(PeriodRun._make, _YEARS_RUN.iter_unpack(zlib.decompress(self.packed_years)))
        return dict(enumerate(runs, self.first_year - 1))

    def _keep(self, runs: Mapping[int, PeriodRun]) -> None:
        in_order = [
            runs.get(year, PeriodRun()) for year in range(self.first_year - 1, max(runs) + 1)
        ]
        self.settled = reduce(PeriodRun.then, in_order)
        self.packed_years = zlib.compress(b"".join(_YEARS_RUN.pack(*run) for run in in_order))


def years_around(days: Iterable[date]) -> set[int]:
    """Those that hold the periods which count in the same year as one of these days."""
    week = timedelta(days=6)
    return {year for day in days for year in range((day - week).year, day.year + 2)}


def _run_between(rules: Rules, mark_on: MarkOn, first: date, end: date) -> PeriodRun:
    periods = takewhile(lambda period: period.first < end, rules.periods_from(first, mark_on))
    return reduce(PeriodRun.then, map(run_of, periods), PeriodRun())
