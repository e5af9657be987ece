"""Weeks and months as the user's calendar divides them."""

from calendar import THURSDAY, monthrange
from collections.abc import Sequence
from datetime import date
from math import ceil

from nexus_site.lib.moments import DAY, week_start

WEEK = 7 * DAY


def week_holding(day: date, first_weekday: int) -> list[date]:
    first = week_start(day, first_weekday).toordinal()
    return list(map(date.fromordinal, range(first, first + 7)))


def week_number(week: Sequence[date]) -> int:
    """ISO 8601 numbers a week by its Thursday, which serves whichever day it starts on."""
    return next(day for day in week if day.weekday() == THURSDAY).isocalendar().week


def weeks_of_month(month: date, first_weekday: int) -> list[list[date]]:
    first = month.replace(day=1)
    start = week_start(first, first_weekday)
    count = ceil(((first - start).days + monthrange(month.year, month.month)[1]) / 7)
    return [week_holding(start + WEEK * number, first_weekday) for number in range(count)]
