"""What a rule becomes when one of its occurrences moves and takes the others along."""

from calendar import monthrange
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import product
from math import fmod

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.recurrence.days import month_index
from nexus_site.lib.recurrence.pattern import SECONDS_A_DAY, SHORT_PERIODS, Pattern, second_of_day
from nexus_site.lib.recurrence.rule import Frequency, Rule, Weekday, refusal

# "The second Tuesday" and "the second Wednesday" are not the same number of days apart each month.
# They never stray as far as this, and no two days of such a rule are within twice this.
MONTHLY_SLACK = timedelta(days=13)
_SHORTEST_MONTH = 28


def shifted(rule: Rule, old: datetime, new: datetime) -> Rule:
    """The rule that gives `new` as this one gives `old`, both by the wall clock."""
    if old.time() != new.time():
        rule = _with_times_shifted(rule, old, new)
    if old.date() != new.date():
        rule = _with_days_shifted(rule, old.date(), new.date())
    if not any(Pattern(rule, new).days(new.date(), new.date())):
        raise _cannot_follow("day")
    return rule


def goes_by_month(rule: Rule) -> bool:
    return rule.frequency in (Frequency.MONTHLY, Frequency.YEARLY)


def days_astray(rule: Rule | None, ruled: date, shown: date) -> int:
    """How far an occurrence that was moved alone lies from the day that the rule names for it.

    A series that is moved through that occurrence must go as much further to fall on its new day.
    """
    days = (shown - ruled).days
    if rule and rule.frequency is Frequency.WEEKLY:
        return int(fmod(days, 7))
    return days if rule and goes_by_month(rule) and abs(days) < _SHORTEST_MONTH else 0


def nearest_day(rule: Rule, anchor: datetime, day: date) -> date | None:
    """The rule's closest day within the slack. `anchor` is any of its starts, even a later one."""
    days = Pattern(rule, anchor).days(day - MONTHLY_SLACK, day + MONTHLY_SLACK)
    return min((each for each, _ in days), key=lambda each: abs(each - day), default=None)


def _with_times_shifted(rule: Rule, old: datetime, new: datetime) -> Rule:
    names_times = rule.hours or rule.minutes or rule.seconds
    if rule.frequency in SHORT_PERIODS and (names_times or rule.weekdays or rule.month_days):
        raise _cannot_follow("time")
    if not names_times:
        return rule
    shift = second_of_day(new) - second_of_day(old)
    parts = rule.hours or {old.hour}, rule.minutes or {old.minute}, rule.seconds or {old.second}
    times = {h * 3600 + m * 60 + s + shift for h, m, s in product(*parts)}
    hours = frozenset(time // 3600 for time in times)
    minutes = frozenset(time // 60 % 60 for time in times)
    seconds = frozenset(time % 60 for time in times)
    stays_in_the_day = min(times) >= 0 and max(times) < SECONDS_A_DAY
    if not stays_in_the_day or len(hours) * len(minutes) * len(seconds) != len(times):
        raise _cannot_follow("time")
    return replace(
        rule,
        hours=rule.hours and hours,
        minutes=rule.minutes and minutes,
        seconds=rule.seconds and seconds,
    )


def _with_days_shifted(rule: Rule, old: date, new: date) -> Rule:
    if rule.year_days or rule.week_numbers or (rule.month_days and rule.weekdays):
        raise _cannot_follow("day")
    if goes_by_month(rule):
        months = month_index(new) - month_index(old)
        rule = replace(rule, months=frozenset((m - 1 + months) % 12 + 1 for m in rule.months))
    if rule.month_days:
        return replace(rule, month_days=_month_days(rule.month_days, old, new))
    is_numbered = rule.positions or any(weekday.nth for weekday in rule.weekdays)
    if goes_by_month(rule) and rule.weekdays and is_numbered:
        return _with_numbered_weekday(rule, new)
    return _with_weekdays_shifted(rule, (new - old).days)


def _month_days(numbers: frozenset[int], old: date, new: date) -> frozenset[int]:
    is_same_month = month_index(old) == month_index(new)
    if len(numbers) == 1:
        from_the_end = min(numbers) < 0 and is_same_month
        return frozenset({new.day - _month_length(new) - 1 if from_the_end else new.day})
    moved = {number: number + new.day - old.day for number in numbers}
    keep_their_month = (0 < abs(b) <= _SHORTEST_MONTH and a * b > 0 for a, b in moved.items())
    if not (is_same_month and all(keep_their_month)):
        raise _cannot_follow("day")
    return frozenset(moved.values())


def _with_numbered_weekday(rule: Rule, new: date) -> Rule:
    counts_in_year = rule.frequency is Frequency.YEARLY and (
        not rule.months or (rule.positions and len(rule.months) > 1)
    )
    if len(rule.weekdays) > 1 or len(rule.positions) > 1 or counts_in_year:
        raise _cannot_follow("day")
    nth = (new.day + 6) // 7
    was_from_the_end = (min(rule.weekdays).nth or min(rule.positions)) < 0
    if nth == 5 or (was_from_the_end and new.day + 7 > _month_length(new)):
        nth = -1
    return replace(rule, weekdays=frozenset({Weekday(new.weekday(), nth)}), positions=frozenset())


def _with_weekdays_shifted(rule: Rule, days: int) -> Rule:
    weeks = {((weekday.day - rule.week_start) % 7 + days) // 7 for weekday in rule.weekdays}
    # Days that shared a week must go on doing so, where the rule counts weeks or counts in them.
    if (
        rule.frequency is Frequency.WEEKLY
        and len(weeks) > 1
        and (rule.interval > 1 or rule.positions)
    ):
        rule = replace(rule, week_start=(rule.week_start + days) % 7)
    return replace(rule, weekdays=frozenset(Weekday((day + days) % 7) for day, _ in rule.weekdays))


def _month_length(day: date) -> int:
    return monthrange(day.year, day.month)[1]


def _cannot_follow(what: str) -> InvalidInput:
    return refusal(
        f"The way this repeats cannot follow it to another {what}. "
        "Choose a new repeat as well, or move only this occurrence."
    )
