"""How something repeats, and when it stops."""

import re
from calendar import SATURDAY
from dataclasses import replace

from nexus_site.features.phrases.days import (
    ANY_DAY,
    FULL_WEEKDAY,
    MONTH,
    SUFFIX,
    WEEKDAY,
    read_day,
    weekday_number,
)
from nexus_site.features.phrases.facts import (
    FLAGS,
    NUMBER,
    THROUGH,
    Facts,
    Needs,
    Present,
    number,
    wording,
)
from nexus_site.features.phrases.times import PART_OF_DAY, PARTS_OF_DAY
from nexus_site.lib.recurrence import Frequency, Rule, Weekday


def _weekly_on(*days: int) -> Rule:
    return Rule(Frequency.WEEKLY, weekdays=frozenset(map(Weekday, days)))


_UNITS = {
    "minute": Rule(Frequency.MINUTELY),
    "min": Rule(Frequency.MINUTELY),
    "hour": Rule(Frequency.HOURLY),
    "day": Rule(Frequency.DAILY),
    "weekday": _weekly_on(*range(SATURDAY)),
    "workday": _weekly_on(*range(SATURDAY)),
    "weekend": _weekly_on(*range(SATURDAY, 7)),
    "week": Rule(Frequency.WEEKLY),
    "fortnight": Rule(Frequency.WEEKLY, 2),
    "month": Rule(Frequency.MONTHLY),
    "quarter": Rule(Frequency.MONTHLY, 3),
    "year": Rule(Frequency.YEARLY),
}
_ADVERBS = {f"{unit}ly": unit for unit in ("hour", "week", "fortnight", "month", "quarter", "year")}
_ADVERBS |= {"daily": "day", "annually": "year", "weekdays": "weekday", "weekends": "weekend"}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1}

_EVERY = "(?:every(?P<bang>!)?|each)"
_INTERVAL = f"(?:(?P<interval>other|{NUMBER}) )?"
_AND = r"(?:,? and |\s*[,/&]\s*| )"
_WEEKDAYS = f"(?P<weekdays>{WEEKDAY}s?(?:{_AND}{WEEKDAY}s?){{0,6}})"
_NTH_WEEKDAY = f"(?P<nth>[1-5]{SUFFIX}|{'|'.join(_ORDINALS)}) (?P<weekdays>{WEEKDAY})"
_MONTH_DAY = rf"(?P<month_day>(?:[12]\d|3[01]|[1-9]){SUFFIX}|last day)"
_OF_MONTH = "of (?:the|each|every) month"


def _ordinal(words: str) -> int:
    word = words.split()[0].lower()
    return _ORDINALS.get(word) or int(word[:-2])


def _rule(words: dict[str, str], unit: str, present: Present) -> Rule:
    rule, nth = _UNITS[unit], _ordinal(words.get("nth", "0th"))
    if interval := words.get("interval"):
        rule = replace(
            rule, interval=rule.interval * (2 if interval == "other" else number(interval))
        )
    if names := re.findall(WEEKDAY, words.get("weekdays", ""), FLAGS):
        rule = replace(rule, weekdays=frozenset(Weekday(weekday_number(n), nth) for n in names))
    if "month_day" in words:
        rule = replace(rule, month_days=frozenset({_ordinal(words["month_day"])}))
    if rule.frequency is Frequency.WEEKLY and rule.interval > 1:
        rule = replace(rule, week_start=present.first_weekday)
    return rule


def _repeat(found: re.Match[str], present: Present) -> Facts | None:
    words = {name: value.lower() for name, value in found.groupdict().items() if value}
    is_monthly = "nth" in words or "month_day" in words
    implied = "month" if is_monthly else "day" if "part" in words else "week"
    unit = words.get("unit", implied)
    unit = _ADVERBS.get(unit, unit)
    # A weekly rule cannot say "every third working day".
    if "interval" in words and unit in {"weekday", "workday"}:
        return None
    return Facts(
        rule=_rule(words, unit, present),
        from_completion="bang" in words or None,
        part_of_day=PARTS_OF_DAY.get(words.get("part", "")),
    )


def _run_of_weekdays(found: re.Match[str], _: Present) -> Facts:
    first, last = weekday_number(found["first"]), weekday_number(found["last"])
    return Facts(rule=_weekly_on(*((first + step) % 7 for step in range((last - first) % 7 + 1))))


def _anniversary(found: re.Match[str], present: Present) -> Facts:
    return Facts(rule=_UNITS["year"], day=read_day(found["day"], present.today, present))


def _until(found: re.Match[str], present: Present) -> Facts:
    read_day(found["day"], present.today, present)
    return Facts(until=found["day"])


def _count(found: re.Match[str], _: Present) -> Facts | None:
    count = number(found["count"])
    return Facts(count=count) if count > 1 else None


_MONTHLY = f"(?:{_EVERY} {_INTERVAL}months?|monthly)"
_DATE = rf"\d\d?{SUFFIX}? (?:of )?{MONTH}|{MONTH} \d\d?{SUFFIX}?"

WORDINGS = [
    wording(f"{_EVERY} {_INTERVAL}(?P<unit>{'|'.join(_UNITS)})s?", _repeat),
    wording(f"{_EVERY} {_INTERVAL}{PART_OF_DAY}", _repeat),
    wording(f"{_EVERY} {_INTERVAL}{_WEEKDAYS}", _repeat),
    wording(f"{_EVERY} {_INTERVAL}(?P<unit>week|fortnight)s? on {_WEEKDAYS}", _repeat),
    wording(f"(?P<unit>weekly|fortnightly) on {_WEEKDAYS}", _repeat, Needs.NO_QUALIFIER),
    wording(f"(?:on )?(?={FULL_WEEKDAY}s){_WEEKDAYS}", _repeat, Needs.PAUSE),
    wording(f"(?:on )?(?P<unit>{'|'.join(_ADVERBS)})", _repeat, Needs.PAUSE),
    *(
        wording(pattern, _repeat)
        for day in (_NTH_WEEKDAY, _MONTH_DAY)
        for pattern in (
            f"{_EVERY} {day}(?: {_OF_MONTH})?",
            f"(?:on )?(?:the )?{day} of (?:each|every) month",
            f"{_MONTHLY} on the {day}",
        )
    ),
    wording(f"(?:every|each) (?P<first>{WEEKDAY}){THROUGH}(?P<last>{WEEKDAY})", _run_of_weekdays),
    wording(f"{_EVERY} (?P<day>{_DATE})", _anniversary),
    wording(f"(?:until|till|ending) (?P<day>{ANY_DAY})", _until),
    wording(f"(?:for )?(?P<count>{NUMBER}) times", _count),
]
