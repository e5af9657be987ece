"""The wall-clock times that a rule gives, a day at a time, ignoring COUNT and UNTIL.

dateutil's rrule walks from a series' first day, and cannot be stopped while it searches for a
match that never comes. Here the cost depends only on the days that are asked for.
"""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import groupby

from nexus_site.lib.recurrence.budget import spend
from nexus_site.lib.recurrence.days import DayFilter, month_index
from nexus_site.lib.recurrence.rule import Frequency, Rule

SECONDS_A_DAY = 86400
SHORT_PERIODS = {Frequency.HOURLY: 3600, Frequency.MINUTELY: 60, Frequency.SECONDLY: 1}
_LONGEST_DAYS = {Frequency.DAILY: 1, Frequency.WEEKLY: 7, Frequency.MONTHLY: 31}

# A day, and the seconds after its midnight at which the rule falls, in order.
DayTimes = tuple[date, Sequence[int]]


def second_of_day(moment: datetime) -> int:
    return moment.hour * 3600 + moment.minute * 60 + moment.second


class Pattern:
    def __init__(self, rule: Rule, start: datetime) -> None:
        self._rule = rule
        self._start = start
        self._filter = DayFilter.of(rule, start.date())
        self._unit = SHORT_PERIODS.get(rule.frequency, SECONDS_A_DAY)
        self._offsets = self._offsets_in_unit()
        self._times_by_phase: dict[int, list[int]] = {}
        self._picks_by_size: dict[int, dict[int, list[int]]] = {}

    def days(self, first: date, last: date) -> Iterator[DayTimes]:
        """The days with a time, from the first to the last, both included."""
        found: Iterator[DayTimes]
        if self._unit < SECONDS_A_DAY:
            found = ((day, self._short_times(day)) for day in self._filter.between(first, last))
        elif self._rule.positions:
            found = self._picked_days(first, last)
        else:
            found = ((day, self._offsets) for day in self._days_in_step(first, last))
        return (each for each in found if each[1])

    def _offsets_in_unit(self) -> list[int]:
        """Seconds into each day, or into each period where that is shorter."""
        rule, start = self._rule, self._start
        hours = (rule.hours or {start.hour}) if self._unit > 3600 else {0}
        minutes = (rule.minutes or {start.minute}) if self._unit > 60 else {0}
        seconds = (rule.seconds or {start.second}) - {60} if self._unit > 1 else {0}
        spend(len(hours) * len(minutes) * len(seconds) // 4)
        offsets = sorted(h * 3600 + m * 60 + s for h in hours for m in minutes for s in seconds)
        if rule.positions and self._unit < SECONDS_A_DAY:
            return [offsets[index] for index in self._picked_indexes(len(offsets))]
        return offsets

    def _period_of(self, day: date) -> int:
        match self._rule.frequency:
            case Frequency.YEARLY:
                return day.year
            case Frequency.MONTHLY:
                return month_index(day)
            case Frequency.WEEKLY:
                return (day.toordinal() - 1 - self._rule.week_start) // 7
        return day.toordinal()

    def _days_in_step(self, first: date, last: date) -> Iterator[date]:
        days, interval = self._filter.between(first, last), self._rule.interval
        if interval == 1:
            return days
        origin = self._period_of(self._start.date())
        return (day for day in days if (self._period_of(day) - origin) % interval == 0)

    def _picked_days(self, first: date, last: date) -> Iterator[tuple[date, list[int]]]:
        """BYSETPOS counts within whole periods, so read past both ends."""
        margin = timedelta(_LONGEST_DAYS.get(self._rule.frequency, 366) - 1)
        for _, period in groupby(
            self._days_in_step(first - margin, last + margin), self._period_of
        ):
            days = list(period)
            for index, times in self._picks(len(days)).items():
                if first <= days[index] <= last:
                    yield days[index], times

    def _picks(self, day_count: int) -> dict[int, list[int]]:
        if day_count not in self._picks_by_size:
            picks = defaultdict(list)
            for index in self._picked_indexes(day_count * len(self._offsets)):
                day, offset = divmod(index, len(self._offsets))
                picks[day].append(self._offsets[offset])
            # Only when it is whole, since threads share a series' pattern.
            self._picks_by_size[day_count] = picks
        return self._picks_by_size[day_count]

    def _picked_indexes(self, size: int) -> list[int]:
        spend(len(self._rule.positions))
        in_reach = (position for position in self._rule.positions if abs(position) <= size)
        return sorted({position - 1 if position > 0 else size + position for position in in_reach})

    def _short_times(self, day: date) -> list[int]:
        """Periods shorter than a day fall alike on all days that they enter at the same second."""
        spend(1)
        step = self._unit * self._rule.interval
        origin = second_of_day(self._start) // self._unit * self._unit
        phase = (origin - (day - self._start.date()).days * SECONDS_A_DAY) % step
        if phase >= SECONDS_A_DAY or not self._offsets:
            return []
        if phase not in self._times_by_phase:
            spend(2 + SECONDS_A_DAY // step * (len(self._offsets) + 3) // 10)
            periods = filter(self._allows_period, range(phase, SECONDS_A_DAY, step))
            self._times_by_phase[phase] = [
                at + offset for at in periods for offset in self._offsets
            ]
        return self._times_by_phase[phase]

    def _allows_period(self, second: int) -> bool:
        rule = self._rule
        return (
            (not rule.hours or second // 3600 in rule.hours)
            and (not rule.minutes or self._unit > 60 or second // 60 % 60 in rule.minutes)
            and (not rule.seconds or self._unit > 1 or second % 60 in rule.seconds)
        )


def is_plain(rule: Rule) -> bool:
    """Whether it goes by the start's time and day, or by weekdays. Nearly all rules do."""
    by_weekdays = rule.frequency in (Frequency.DAILY, Frequency.WEEKLY)
    return rule.frequency not in SHORT_PERIODS and not (
        (rule.weekdays and not by_weekdays)
        or rule.months
        or rule.week_numbers
        or rule.year_days
        or rule.month_days
        or rule.hours
        or rule.minutes
        or rule.seconds
        or rule.positions
    )


class PlainPattern:
    """The days of a rule that `is_plain`, by arithmetic. `Pattern` gives the same, more slowly."""

    def __init__(self, rule: Rule, start: date) -> None:
        self._weekdays = {weekday.day for weekday in rule.weekdays}
        self._origin, self._step, self._offsets = start.toordinal(), rule.interval, [0]
        # For a rule that goes by months. Its origin and its step are then in months too.
        self._day_of_month = 0
        if rule.frequency is Frequency.WEEKLY:
            weekdays = self._weekdays or [start.weekday()]
            self._origin -= (start.weekday() - rule.week_start) % 7
            self._step *= 7
            self._offsets = sorted((day - rule.week_start) % 7 for day in weekdays)
        elif rule.frequency is not Frequency.DAILY:
            self._origin, self._day_of_month = month_index(start), start.day
            self._step *= 12 if rule.frequency is Frequency.YEARLY else 1

    def days(self, first: date, last: date) -> Iterator[date]:
        """From the first to the last, both included."""
        if self._day_of_month:
            return self._by_months(first, last)
        return self._by_days(first.toordinal(), last.toordinal())

    def _by_days(self, first: int, last: int) -> Iterator[date]:
        weekdays, offsets = self._weekdays, self._offsets
        for period in range(first - (first - self._origin) % self._step, last + 1, self._step):
            spend(1 + len(offsets))
            for offset in offsets:
                ordinal = period + offset
                if first <= ordinal <= last and (not weekdays or (ordinal - 1) % 7 in weekdays):
                    yield date.fromordinal(ordinal)

    def _by_months(self, first: date, last: date) -> Iterator[date]:
        low = month_index(first) + (first.day > self._day_of_month)
        high = month_index(last) - (last.day < self._day_of_month)
        for index in range(low + (self._origin - low) % self._step, high + 1, self._step):
            spend(2)
            year, month = divmod(index, 12)
            # RFC 5545 3.3.10: a month that lacks the day is passed over.
            if self._day_of_month <= monthrange(year, month + 1)[1]:
                yield date(year, month + 1, self._day_of_month)
