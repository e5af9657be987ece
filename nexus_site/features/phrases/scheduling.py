"""Turns what was said about days, times and repeats into a start, an end and a rule."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from nexus_site.features.phrases.days import read_day
from nexus_site.features.phrases.facts import Facts, Present
from nexus_site.features.phrases.times import NOON, PARTS_OF_DAY
from nexus_site.lib.moments import DAY, Moment, is_day, local_date, resolve, wall_clock
from nexus_site.lib.recurrence import Frequency, Rule, Schedule

_HOUR = timedelta(hours=1)
_SHORT_STEPS = {Frequency.MINUTELY: timedelta(minutes=1), Frequency.HOURLY: _HOUR}
_PERIOD_DAYS = {Frequency.WEEKLY: 7, Frequency.MONTHLY: 28, Frequency.YEARLY: 366}


def with_series_bounds(facts: Facts) -> Facts:
    """A range of days that is too long to repeat says when the series starts and stops."""
    rule, first, last = facts.rule, facts.day, facts.last_day
    if not (rule and first and last) or facts.until or facts.count:
        return facts
    if not rule.weekdays and (last - first).days < _PERIOD_DAYS.get(rule.frequency, 0):
        return facts
    return replace(facts, last_day=None, until=last.isoformat())


def start_of(facts: Facts, present: Present, *, needs_time: bool = False) -> Moment | None:
    """The next moment that fits: a date, a time on the user's clock, or an instant."""
    if facts.instant:
        return facts.instant
    at = _time_of_day(facts)
    step = _SHORT_STEPS.get(facts.rule.frequency) if facts.rule else None
    if facts.rule and step and not (at or facts.day):
        return (present.now + step * facts.rule.interval).replace(second=0, microsecond=0)
    if at:
        return _timed_start(facts, at, present)
    if (needs_time or step) and (facts.day or facts.rule):
        return _timed_start(facts, PARTS_OF_DAY["morning"], present)
    if facts.day or facts.rule or facts.days or facts.is_all_day:
        return _first_fit(facts.rule, facts.day or present.today, present)
    return None


def end_of(facts: Facts, start: Moment, present: Present) -> Moment | None:
    """Exclusive. None if only a number of minutes, or nothing, was said."""
    first = local_date(start, present.zone)
    last = first + (facts.last_day - facts.day) if facts.day and facts.last_day else first
    if facts.ends_at:
        end = datetime.combine(last, _in_part_of_day(facts.ends_at, facts))
        if end <= wall_clock(start, present.zone):
            end += DAY
        # A start that the clocks skip moves later, and may pass its end.
        return max(resolve(end, present.zone), resolve(start, present.zone))
    if facts.days and not facts.rule:
        return start + DAY * facts.days
    return last + DAY if facts.last_day or is_day(start) else None


def rule_of(facts: Facts, start: Moment, present: Present, *, is_zoned: bool) -> str | None:
    """RFC 5545 3.3.10: a series in a zone ends at an instant."""
    if facts.rule is None:
        return None
    first = local_date(start, present.zone)
    until: Moment | None = first + DAY * (facts.days - 1) if facts.days else None
    if facts.until:
        until = read_day(facts.until, first, present)
    if until and is_zoned and not is_day(start):
        until = resolve(until + DAY, present.zone) - timedelta(seconds=1)
    return str(replace(facts.rule, until=until, count=facts.count))


def _time_of_day(facts: Facts) -> time | None:
    return _in_part_of_day(facts.at, facts) if facts.at else facts.part_of_day


def _in_part_of_day(at: time, facts: Facts) -> time:
    if not (facts.is_guessed and facts.part_of_day):
        return at
    return at.replace(hour=at.hour % NOON + NOON * (facts.part_of_day.hour >= NOON))


def _timed_start(facts: Facts, at: time, present: Present) -> datetime:
    day = facts.day or present.today
    # "Tonight at 1am" and "midnight today" are after this day has ended.
    is_night = facts.part_of_day == PARTS_OF_DAY["night"] and at.hour < NOON
    if facts.day and (is_night or (at == time.min and day == present.today)):
        day += DAY
    if resolve(datetime.combine(day, at), present.zone) <= present.now:
        if facts.day is None:
            day += DAY
        elif facts.is_weekday:
            day += 7 * DAY
        elif facts.at is None and day == present.today:
            return next_hour(present)
    return datetime.combine(_first_fit(facts.rule, day, present), at)


def next_hour(present: Present) -> datetime:
    later = (present.now + _HOUR).astimezone(present.zone)
    return resolve(later.replace(minute=0, second=0, microsecond=0), present.zone)


def _first_fit(rule: Rule | None, since: date, present: Present) -> date:
    if rule is None or not (rule.weekdays or rule.month_days):
        return since
    # A schedule always holds its own start, so this one starts the day before.
    eve = since - DAY
    return Schedule(eve, present.zone, replace(rule, interval=1)).after(eve) or since
