"""A rule in plain words, such as "Every 2 weeks on Tuesday, 10 times"."""

from calendar import day_name, month_name
from collections.abc import Iterable
from datetime import UTC, date, datetime

from nexus_site.lib.moments import Moment, local_date
from nexus_site.lib.recurrence.days import DayFilter
from nexus_site.lib.recurrence.month_ends import without_month_ends
from nexus_site.lib.recurrence.rule import Frequency, Rule, Weekday
from nexus_site.lib.recurrence.schedule import day_meant_by

_UNITS = dict(
    zip(Frequency, ["second", "minute", "hour", "day", "week", "month", "year"], strict=True)
)
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", -1: "last"}
_WORKING_DAYS = frozenset(map(Weekday, range(5)))
_DAY_GROUPS = {
    _WORKING_DAYS: "weekday",
    frozenset(map(Weekday, (5, 6))): "weekend day",
    frozenset(map(Weekday, range(7))): "day",
}


def describe(rule: Rule, start: Moment) -> str:
    """Give a zoned start in its own zone, since the rule runs on that zone's clock."""
    plain = without_month_ends(rule)
    short_months = ", or the last day" if plain != rule else ""
    if short_months and rule.frequency is Frequency.YEARLY:
        on = f"on {max(rule.month_days)} {month_name[min(rule.months)]}"
        return f"{_every(rule)} {on}{short_months}{_ending(rule, start)}"
    return _repeat(plain, DayFilter.of(plain, start)) + short_months + _ending(rule, start)


def _every(rule: Rule) -> str:
    unit = _UNITS[rule.frequency]
    return f"Every {unit}" if rule.interval == 1 else f"Every {rule.interval} {unit}s"


def _repeat(rule: Rule, days: DayFilter) -> str:
    every = _every(rule)
    has_times = rule.hours or rule.minutes or rule.seconds
    has_odd_positions = rule.positions and (days.month_days or not days.weekdays)
    if rule.week_numbers or rule.year_days or has_times or has_odd_positions:
        return f"{every}, by a custom rule"
    months = _listed(month_name[month] for month in sorted(days.months))
    if rule.frequency is Frequency.YEARLY and not (rule.month_days or rule.weekdays):
        return f"{every} on {min(days.month_days)} {months}"
    on = _days(rule, days)
    if on == "weekdays" and every in ("Every day", "Every week"):
        every, on = "Every weekday", ""
    return every + (on and f" on {on}") + (months and f" in {months}")


def _days(rule: Rule, days: DayFilter) -> str:
    numbers = _listed(
        _numbered(day) if day > 0 else f"{_ordinal(day)} day" for day in _ordered(days.month_days)
    )
    names = [
        f"the {_ordinal(nth)} {day_name[day]}" if nth else day_name[day]
        for day, nth in sorted(days.weekdays)
    ]
    if rule.positions:
        which = _listed(map(_ordinal, _ordered(rule.positions)))
        return f"the {which} {_DAY_GROUPS.get(days.weekdays) or _listed(names, 'or')}"
    if numbers:
        return f"the {numbers}" + (f" if it is a {_listed(names, 'or')}" if names else "")
    return "weekdays" if days.weekdays == _WORKING_DAYS else _listed(names)


def _ending(rule: Rule, start: Moment) -> str:
    if rule.count:
        return ", once" if rule.count == 1 else f", {rule.count:,} times"
    if not rule.until:
        return ""
    last: date = rule.until
    if isinstance(start, datetime):
        last = local_date(rule.until, start.tzinfo or UTC)
    elif isinstance(rule.until, datetime):
        last = day_meant_by(rule.until)
    return f", until {last.day} {month_name[last.month]} {last.year}"


def _ordered(places: Iterable[int]) -> list[int]:
    return sorted(places, key=lambda place: (place < 0, place))


def _ordinal(place: int) -> str:
    return _ORDINALS.get(place) or (_numbered(place) if place > 0 else f"{_ordinal(-place)} last")


def _numbered(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _listed(words: Iterable[str], conjunction: str = "and") -> str:
    *others, final = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {final}" if others else final
