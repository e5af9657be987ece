"""Weeks and months as the user's calendar divides them."""

from calendar import THURSDAY, Calendar
from collections.abc import Sequence
from datetime import date

from nexus_site.lib.moments import DAY, week_start

WEEK = 7 * DAY


def week_holding(day: date, first_weekday: int) -> list[date]:
    first = week_start(day, first_weekday)
    return [first + DAY * offset for offset in range(7)]


def week_number(week: Sequence[date]) -> int:
    """ISO 8601 numbers a week by its Thursday, which serves whichever day it starts on."""
    return next(day for day in week if day.weekday() == THURSDAY).isocalendar().week


def weeks_of_month(month: date, first_weekday: int) -> list[list[date]]:
    return Calendar(first_weekday).monthdatescalendar(month.year, month.month)
