"""A month as rows of weeks, with every entry a bar across the days that it touches."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from calendar_app.layout.bar_rows import BarRows, bar_rows
from calendar_app.layout.periods import (
    day_name,
    is_weekend,
    shown_days,
    tense_of,
    week_number,
    weeks_of_month,
)
from calendar_app.layout.placing import localised, routines_last
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.web.reversing import day_url

# Rows of bars that fit on a screen, which the month's weeks share.
ROWS_IN_ALL = 26


class Cell(NamedTuple):
    day: date
    # "past", "today" or "future".
    tense: str
    is_weekend: bool
    is_in_month: bool
    url: str
    name: str
    # On the first of a month, its name.
    new_month: str


class WeekRow(NamedTuple):
    number: int
    cells: list[Cell]
    bars: BarRows

    @property
    def url(self) -> str:
        return day_url("calendar:week", self.cells[0].day)


class MonthGrid(NamedTuple):
    weeks: list[WeekRow]
    vars: str


def month_grid(month: date, entries: Sequence[Entry], viewer: Viewer) -> MonthGrid:
    preferences = viewer.preferences
    weeks = {
        week_number(week): shown_days(week, preferences)
        for week in weeks_of_month(month, preferences.first_weekday)
        if any(day.month == month.month for day in shown_days(week, preferences))
    }
    rows = ROWS_IN_ALL // len(weeks)
    everything, drawn = routines_last(localised(entries, viewer.zone)), []
    for number, days in weeks.items():
        cells = [_cell(day, month, viewer.today) for day in days]
        drawn.append(WeekRow(number, cells, bar_rows(everything, days, viewer, rows)))
    return MonthGrid(drawn, f"--days:{len(drawn[0].cells)};--rows:{rows}")


def _cell(day: date, month: date, today: date) -> Cell:
    new_month = f"{day:%b}" if day.day == 1 else ""
    return Cell(
        day=day,
        tense=tense_of(day, today),
        is_weekend=is_weekend(day),
        is_in_month=day.month == month.month,
        url=day_url("calendar:day", day),
        name=f"{day:%A} 1 {new_month}" if new_month else day_name(day),
        new_month=new_month,
    )
