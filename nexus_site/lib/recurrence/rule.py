"""Reading and writing RRULE text."""

import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, format_moment, parse_moment

MAX_RULE_LENGTH = 2000
MAX_NUMBER = 2**31 - 1
DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

# Each list of numbers: its field and its range. Where the range is signed, zero is no value.
_NUMBER_LISTS = {
    "BYMONTH": ("months", 1, 12),
    "BYWEEKNO": ("week_numbers", -53, 53),
    "BYYEARDAY": ("year_days", -366, 366),
    "BYMONTHDAY": ("month_days", -31, 31),
    "BYHOUR": ("hours", 0, 23),
    "BYMINUTE": ("minutes", 0, 59),
    "BYSECOND": ("seconds", 0, 60),
    "BYSETPOS": ("positions", -366, 366),
}


class Frequency(StrEnum):
    SECONDLY = "SECONDLY"
    MINUTELY = "MINUTELY"
    HOURLY = "HOURLY"
    DAILY = "DAILY"
    WEEKLY = "WEEKLY"
    MONTHLY = "MONTHLY"
    YEARLY = "YEARLY"


class Weekday(NamedTuple):
    """Monday is day 0. `nth` counts within the month or year, from its end if negative."""

    day: int
    nth: int = 0

    def __str__(self) -> str:
        return f"{self.nth or ''}{DAY_CODES[self.day]}"


@dataclass(frozen=True)
class Rule:
    frequency: Frequency
    interval: int = 1
    count: int | None = None
    until: Moment | None = None
    week_start: int = 0
    months: frozenset[int] = frozenset()
    week_numbers: frozenset[int] = frozenset()
    year_days: frozenset[int] = frozenset()
    month_days: frozenset[int] = frozenset()
    weekdays: frozenset[Weekday] = frozenset()
    hours: frozenset[int] = frozenset()
    minutes: frozenset[int] = frozenset()
    seconds: frozenset[int] = frozenset()
    positions: frozenset[int] = frozenset()

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(text: str) -> "Rule":
        parts = _parts_of(text)
        frequency = parts.pop("FREQ", "")
        if frequency not in Frequency.__members__:
            raise refusal("Say how often it repeats, such as FREQ=WEEKLY.")
        fields = dict(_field(name, value) for name, value in parts.items())
        return Rule(Frequency(frequency), **fields)

    @property
    def is_frequent(self) -> bool:
        """Whether it goes by periods shorter than a day, or names several times of day."""
        is_short = self.frequency in (Frequency.HOURLY, Frequency.MINUTELY, Frequency.SECONDLY)
        return is_short or max(map(len, (self.hours, self.minutes, self.seconds))) > 1

    def __str__(self) -> str:
        until = self.until and re.sub("[-:]", "", format_moment(self.until))
        parts = {
            "FREQ": self.frequency,
            "INTERVAL": self.interval > 1 and self.interval,
            "COUNT": self.count,
            "UNTIL": until,
            "BYDAY": ",".join(map(str, sorted(self.weekdays))),
            **{
                name: ",".join(map(str, sorted(getattr(self, field))))
                for name, (field, _, _) in _NUMBER_LISTS.items()
            },
            "WKST": self.week_start and DAY_CODES[self.week_start],
        }
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)


def refusal(reason: str) -> InvalidInput:
    return InvalidInput(reason, "rrule")


def _tidied(text: str) -> str:
    return "".join(text.upper().split()).removeprefix("RRULE:").strip(";")


def _parts_of(text: str) -> dict[str, str]:
    if len(text) > MAX_RULE_LENGTH:
        raise refusal(f"A repeat rule can have {MAX_RULE_LENGTH:,} characters at most.")
    if not re.fullmatch(r"[!-~]*", text := _tidied(text)):
        raise refusal("Write the repeat rule like FREQ=WEEKLY;BYDAY=MO.")
    parts: dict[str, str] = {}
    for part in filter(None, text.split(";")):
        name, equals, value = part.partition("=")
        if not equals:
            raise refusal("Write the repeat rule like FREQ=WEEKLY;BYDAY=MO.")
        if parts.setdefault(name, value) != value:
            raise refusal(f"The repeat rule gives {name} twice.")
    # RFC 7529 names other calendars. Its two defaults are what RFC 5545 does anyway.
    defaults = {("RSCALE", "GREGORIAN"), ("SKIP", "OMIT")}
    return {
        name: value
        for name, value in parts.items()
        if value and not name.startswith("X-") and (name, value) not in defaults
    }


def _field(name: str, value: str) -> tuple[str, Any]:
    items = [item for item in value.split(",") if item]
    match name:
        case "INTERVAL" | "COUNT":
            return name.lower(), _number(name, value, 1, MAX_NUMBER)
        case "UNTIL":
            return "until", _until(value)
        case "WKST" if value in DAY_CODES:
            return "week_start", DAY_CODES.index(value)
        case "BYDAY":
            return "weekdays", frozenset(map(_weekday, items))
        case _ if name in _NUMBER_LISTS:
            field, low, high = _NUMBER_LISTS[name]
            return field, frozenset(_number(name, item, low, high) for item in items)
    raise refusal(f"Nexus cannot repeat by {name}={value}.")


def _number(name: str, text: str, low: int, high: int) -> int:
    if re.fullmatch(r"[+-]?\d{1,10}", text):
        number = int(text)
        if low <= number <= high and (number or low == 0):
            return number
    but = ", but not 0" if low < 0 else ""
    raise refusal(f"{name} takes whole numbers from {low} to {high:,}{but}.")


def _weekday(text: str) -> Weekday:
    nth, code = text[:-2], text[-2:]
    if code not in DAY_CODES:
        raise refusal("BYDAY takes days such as MO, 2TU or -1FR.")
    return Weekday(DAY_CODES.index(code), _number("BYDAY", nth, -53, 53) if nth else 0)


def _until(text: str) -> Moment | None:
    try:
        # Some programs write "for ever" as the year 9999.
        if text.startswith("9") and date.fromisoformat(text.partition("T")[0]):
            return None
        return parse_moment(text)
    except ValueError:
        raise refusal("UNTIL takes a date like 20270322 or a time like 20270322T090000Z.") from None


def _checked_text(text: str | None) -> str | None:
    if not text or text.isspace():
        return None
    Rule.parse(text)
    return _tidied(text)


# An entity's `rrule`: a valid rule with its parts as they were written, or None.
RuleText = Annotated[str | None, AfterValidator(_checked_text)]
