"""The rules that the editor can express, in the terms of its controls."""

from calendar import day_name
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple, Self

from nexus_site.lib.moments import DAY, Moment, normalised
from nexus_site.lib.recurrence import Frequency, Rule, Weekday
from nexus_site.lib.recurrence.schedule import day_meant_by

MAX_INTERVAL = 999
MAX_COUNT = 9999
LAST = -1
UNITS = {
    Frequency.DAILY: "days",
    Frequency.WEEKLY: "weeks",
    Frequency.MONTHLY: "months",
    Frequency.YEARLY: "years",
}

_WEEK = timedelta(weeks=1)
_WORKING_DAYS = frozenset(range(5))
_DAY_NAMES = list(day_name)
_DAY_GROUPS = {"weekday": _WORKING_DAYS, "weekend day": frozenset({5, 6})}
# What a month's days can be counted in, and how many of each a month has at most.
KINDS = {"day": 31, "weekday": 23, "weekend day": 10} | dict.fromkeys(_DAY_NAMES, 5)


class DayOfMonth(NamedTuple):
    """Such as the 15th day, the second Tuesday or the last weekday."""

    place: int
    kind: str

    @classmethod
    def weekday_of(cls, day: date) -> Self:
        """A fifth Friday counts as the last, since most months have none."""
        place = (day.day + 6) // 7
        return cls(place if place < 5 else LAST, _DAY_NAMES[day.weekday()])

    @classmethod
    def of(cls, rule: Rule) -> "DayOfMonth | None":
        weekdays = rule.weekdays
        if len(weekdays) == len(rule.positions) == 1 and not (rule.month_days or min(weekdays).nth):
            # Outlook writes the second Tuesday as BYDAY=TU;BYSETPOS=2.
            nth = Weekday(min(weekdays).day, min(rule.positions))
            rule = replace(rule, weekdays=frozenset({nth}), positions=frozenset())
        bare = replace(rule, weekdays=frozenset(), month_days=frozenset(), positions=frozenset())
        every = (cls(n, kind) for kind, most in KINDS.items() for n in (*range(1, most + 1), LAST))
        return next((each for each in every if each.narrowing(bare) == rule), None)

    def narrowing(self, rule: Rule) -> Rule:
        place = frozenset({self.place})
        if self.kind == "day":
            return replace(rule, month_days=place)
        if group := _DAY_GROUPS.get(self.kind):
            return replace(rule, weekdays=frozenset(map(Weekday, group)), positions=place)
        return replace(rule, weekdays=frozenset({Weekday(_DAY_NAMES.index(self.kind), self.place)}))


@dataclass(frozen=True)
class RepeatChoices:
    """Every control has a value, though a frequency uses only some of them."""

    weekdays: frozenset[int]
    day: DayOfMonth
    month: int
    frequency: Frequency = Frequency.WEEKLY
    interval: int = 1
    until: date | None = None
    count: int | None = None

    @classmethod
    def weekly(cls, start: date) -> Self:
        return cls(frozenset({start.weekday()}), DayOfMonth(start.day, "day"), start.month)

    @classmethod
    def of(cls, rule: Rule, start: Moment) -> Self | None:
        """None if the controls cannot express the rule."""
        if not _is_plain(rule) or (days := _days_in(rule)) is None:
            return None
        return replace(
            cls.weekly(start),
            **days,
            month=min(rule.months, default=start.month),
            frequency=rule.frequency,
            interval=rule.interval,
            until=rule.until and _last_day(rule.until, start),
            count=rule.count,
        )

    def rule(self, start: Moment) -> Rule:
        rule = Rule(self.frequency, self.interval, self.count, self._until_like(start))
        is_anniversary = (self.day, self.month) == ((start.day, "day"), start.month)
        match self.frequency:
            case Frequency.WEEKLY:
                return replace(rule, weekdays=frozenset(map(Weekday, self.weekdays)))
            case Frequency.MONTHLY:
                return self.day.narrowing(rule)
            case Frequency.YEARLY if not is_anniversary:
                return self.day.narrowing(replace(rule, months=frozenset({self.month})))
        return rule

    def following(self, old: date, new: date) -> Self:
        """Whatever named the old start names the new one."""
        if old == new:
            return self
        days = {DayOfMonth(old.day, "day"): DayOfMonth(new.day, "day")}
        if last := _as_last_weekday(old):
            days[last] = _as_last_weekday(new) or DayOfMonth.weekday_of(new)
        days[DayOfMonth.weekday_of(old)] = DayOfMonth.weekday_of(new)
        is_one_day = self.weekdays == {old.weekday()}
        return replace(
            self,
            weekdays=frozenset({new.weekday()}) if is_one_day else self.weekdays,
            day=days.get(self.day, self.day),
            month=new.month if self.month == old.month else self.month,
        )

    def _until_like(self, start: Moment) -> Moment | None:
        """RFC 5545 wants UNTIL in the form of the start."""
        if self.until and isinstance(start, datetime):
            return normalised(datetime.combine(self.until, time.max, start.tzinfo))
        return self.until


def presets(start: date) -> dict[str, RepeatChoices]:
    weekly = RepeatChoices.weekly(start)
    monthly = replace(weekly, frequency=Frequency.MONTHLY)
    nth, last = DayOfMonth.weekday_of(start), _as_last_weekday(start)
    month_days = {
        "monthly": monthly.day,
        "month-end": DayOfMonth(LAST, "day") if (start + DAY).day == 1 else None,
        "monthly-weekday": nth,
        "monthly-last-weekday": last if last != nth else None,
    }
    return {
        "daily": replace(weekly, frequency=Frequency.DAILY),
        "weekdays": replace(weekly, weekdays=_WORKING_DAYS),
        "weekly": weekly,
        "fortnightly": replace(weekly, interval=2),
        **{key: replace(monthly, day=day) for key, day in month_days.items() if day},
        "yearly": replace(weekly, frequency=Frequency.YEARLY),
    }


def _as_last_weekday(day: date) -> DayOfMonth | None:
    is_last = (day + _WEEK).month != day.month
    return DayOfMonth(LAST, _DAY_NAMES[day.weekday()]) if is_last else None


def _is_plain(rule: Rule) -> bool:
    has_no_control = (
        rule.week_numbers or rule.year_days or rule.hours or rule.minutes or rule.seconds
    )
    return (
        rule.frequency in UNITS
        and not (has_no_control or (rule.count and rule.until))
        and len(rule.months) <= (1 if rule.frequency is Frequency.YEARLY else 0)
        and rule.interval <= MAX_INTERVAL
        and (rule.count or 0) <= MAX_COUNT
    )


def _days_in(rule: Rule) -> dict[str, Any] | None:
    if not (rule.weekdays or rule.month_days or rule.positions):
        return {}
    if rule.frequency is Frequency.WEEKLY:
        is_odd = rule.month_days or rule.positions or any(nth for _, nth in rule.weekdays)
        return None if is_odd else {"weekdays": frozenset(day for day, _ in rule.weekdays)}
    is_within_month = rule.frequency is Frequency.MONTHLY or rule.months
    return {"day": day} if is_within_month and (day := DayOfMonth.of(rule)) else None


def _last_day(until: Moment, start: Moment) -> date:
    if not isinstance(until, datetime):
        return until
    if not isinstance(start, datetime):
        return day_meant_by(until)
    wall = until.astimezone(start.tzinfo) if until.tzinfo and start.tzinfo else until
    return wall.date() if wall.time() >= start.time() else wall.date() - DAY
