"""Rules that take the last day of a month which is too short for theirs.

RFC 5545 skips such a month. "The last of the 28th to the 31st" is its way to say otherwise, so
phones and calendar files agree with Nexus.
"""

from calendar import monthrange
from dataclasses import replace
from datetime import date

from nexus_site.lib.recurrence.days import DayFilter
from nexus_site.lib.recurrence.rule import Frequency, Rule

_SHORTEST, _LONGEST = 28, 31
_COMMON_YEAR = 2001
_LAST = frozenset({-1})


def with_month_ends(rule: Rule, start: date) -> Rule:
    """The same rule, unless it would skip a short month."""
    is_yearly = rule.frequency is Frequency.YEARLY
    if not (is_yearly or rule.frequency is Frequency.MONTHLY) or _is_intricate(rule):
        return rule
    days = DayFilter.of(rule, start)
    shortest = min((monthrange(_COMMON_YEAR, month)[1] for month in days.months), default=_SHORTEST)
    day = max(days.month_days)
    if day <= shortest:
        return rule
    # BYSETPOS picks once from each period, so that must hold only the one day.
    if len(days.month_days) == 1 and not (is_yearly and len(days.months) != 1):
        return replace(rule, months=days.months, month_days=_up_to(day), positions=_LAST)
    if day == _LONGEST:
        return replace(rule, months=days.months, month_days=days.month_days - {day} | _LAST)
    return rule


def without_month_ends(rule: Rule) -> Rule:
    """The rule that names only the day that is meant."""
    day = max(rule.month_days, default=0)
    plain = replace(rule, month_days=frozenset({day}), positions=frozenset())
    is_ours = day > _SHORTEST and rule.positions and with_month_ends(plain, date.min) == rule
    return plain if is_ours else rule


def own_rule(text: str, start: date, old_start: date | None = None) -> str:
    """As a task or a reminder stores it. Pass `old_start` if only the start has changed."""
    rule = given = Rule.parse(text)
    plain = without_month_ends(rule)
    if old_start and plain != rule and plain.month_days == {old_start.day}:
        months = frozenset({start.month}) if rule.frequency is Frequency.YEARLY else rule.months
        rule = replace(plain, month_days=frozenset({start.day}), months=months)
    rule = with_month_ends(rule, start)
    return text if rule == given else str(rule)


def _up_to(day: int) -> frozenset[int]:
    return frozenset(range(_SHORTEST, day + 1))


def _is_intricate(rule: Rule) -> bool:
    has_several_times = max(map(len, (rule.hours, rule.minutes, rule.seconds))) > 1
    return has_several_times or any(
        (rule.weekdays, rule.positions, rule.year_days, rule.week_numbers)
    )
