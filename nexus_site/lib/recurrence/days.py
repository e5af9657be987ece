"""Which days of the calendar a rule's BY parts allow."""

from bisect import bisect_left, bisect_right
from calendar import isleap, monthrange
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple, Self

from nexus_site.lib.recurrence.budget import spend
from nexus_site.lib.recurrence.rule import Frequency, Rule, Weekday


class DayFilter(NamedTuple):
    """An empty set allows anything."""

    months: frozenset[int]
    week_numbers: frozenset[int]
    year_days: frozenset[int]
    month_days: frozenset[int]
    weekdays: frozenset[Weekday]
    week_start: int
    counts_weekdays_in_year: bool

    @classmethod
    def of(cls, rule: Rule, start: date) -> Self:
        """What the rule leaves unsaid comes from the start."""
        months, month_days, weekdays = rule.months, rule.month_days, rule.weekdays
        is_yearly = rule.frequency is Frequency.YEARLY
        if not (is_yearly or rule.frequency is Frequency.MONTHLY):
            weekdays = frozenset(Weekday(weekday.day) for weekday in weekdays)
        if not (rule.year_days or month_days or weekdays):
            if rule.frequency is Frequency.WEEKLY or (is_yearly and rule.week_numbers):
                weekdays = frozenset({Weekday(start.weekday())})
            elif is_yearly:
                months, month_days = months or frozenset({start.month}), frozenset({start.day})
            elif rule.frequency is Frequency.MONTHLY:
                month_days = frozenset({start.day})
        in_year = is_yearly and not months
        return cls(
            months,
            rule.week_numbers,
            rule.year_days,
            month_days,
            weekdays,
            rule.week_start,
            in_year,
        )

    def between(self, first: date, last: date) -> Iterator[date]:
        for index in range(month_index(first), month_index(last) + 1):
            spend(1)
            year, month = divmod(index, 12)
            if not self.months or month + 1 in self.months:
                allowed = _allowed(self, year, month + 1)
                days = allowed[bisect_left(allowed, first) : bisect_right(allowed, last)]
                spend(3 + len(days))
                yield from days

    def allows(self, day: date, month_length: int) -> bool:
        in_month = day.day, day.day - month_length - 1
        if self.month_days and self.month_days.isdisjoint(in_month):
            return False
        if self.year_days and self.year_days.isdisjoint(_place_in_year(day)):
            return False
        if self.week_numbers:
            # A week belongs to the year that holds its fourth day.
            fourth = day + timedelta(3 - (day.weekday() - self.week_start) % 7)
            if self.week_numbers.isdisjoint(_in_weeks(_place_in_year(fourth))):
                return False
        if not self.weekdays:
            return True
        place = _place_in_year(day) if self.counts_weekdays_in_year else in_month
        return any((day.weekday(), nth) in self.weekdays for nth in (0, *_in_weeks(place)))


def month_index(day: date) -> int:
    return day.year * 12 + day.month - 1


@lru_cache(maxsize=4096)
def _allowed(days: DayFilter, year: int, month: int) -> tuple[date, ...]:
    spend(120 if days.week_numbers or days.year_days or days.counts_weekdays_in_year else 60)
    length = monthrange(year, month)[1]
    whole_month = (date(year, month, number) for number in range(1, length + 1))
    return tuple(day for day in whole_month if days.allows(day, length))


def _place_in_year(day: date) -> tuple[int, int]:
    """Counted from the start (1) and from the end (-1)."""
    number = (day - date(day.year, 1, 1)).days + 1
    return number, number - 366 - isleap(day.year)


def _in_weeks(place: tuple[int, int]) -> tuple[int, int]:
    from_start, from_end = place
    return (from_start + 6) // 7, from_end // 7
