"""Days, and ranges of them. A day with no year is the next such day."""

import re
from calendar import SATURDAY, monthrange
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date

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
from nexus_site.lib.moments import DAY, week_start

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST_RANGE = 366 * DAY

FULL_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
WEEKDAY = f"(?:{FULL_WEEKDAY}|tues|weds|thurs?|{'|'.join(_WEEKDAYS)})"
MONTH = (
    "(?:january|february|march|april|june|july|august|sept(?:ember)?|october|november|december|"
    f"{'|'.join(_MONTHS)})"
)
SUFFIX = "(?:st|nd|rd|th)"
_NTH = rf"(\d\d?){SUFFIX}?"
_YEAR = r"((?:19|20|21)\d\d)"
_ANY_YEAR = f"(?:,? {_YEAR})?"
# In "Call April 3 pm" the number belongs to what follows it.
_NO_UNIT = r"(?! (?:[ap]m|min(?:ute)?s?|hours?|times)\b)"


def weekday_number(name: str) -> int:
    return _WEEKDAYS.index(name[:3].lower())


def month_number(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


def months_after(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _first_real(candidates: Iterable[tuple[int, int, int]], since: date) -> date:
    for candidate in candidates:
        with suppress(ValueError):
            if (day := date(*candidate)) >= since:
                return day
    raise ValueError("There is no such day.")


def _dated(since: date, day: int, month: int, year: str | None) -> date:
    if year:
        return date(int(year), month, day)
    # Leap days can be eight years apart.
    return _first_real(((since.year + ahead, month, day) for ahead in range(9)), since)


def _day_first(since: date, _: Present, day: str, month: str, year: str | None) -> date:
    return _dated(since, int(day), month_number(month), year)


def _month_first(since: date, present: Present, month: str, day: str, year: str | None) -> date:
    return _day_first(since, present, day, month, year)


def _numeric(since: date, _: Present, first: str, second: str, year: str | None = None) -> date:
    month, day = sorted((int(first), int(second)))
    if month != day and day <= len(_MONTHS):
        raise ValueError("Either number could be the month.")
    return _dated(since, day, month, year)


def _of_any_month(since: date, _: Present, day: str) -> date:
    months = (months_after(since, ahead) for ahead in range(3))
    return _first_real(((month.year, month.month, int(day)) for month in months), since)


def _coming(since: date, weekday: int) -> date:
    return since + DAY * ((weekday - since.weekday()) % 7)


def _next_week(present: Present) -> date:
    return week_start(present.today, present.first_weekday) + 7 * DAY


def _in_next_week(_: date, present: Present, weekday: str) -> date:
    return _coming(_next_week(present), weekday_number(weekday))


def _later(_: date, present: Present, amount: str, unit: str) -> date:
    days, months = {"d": (1, 0), "w": (7, 0), "m": (0, 1), "y": (0, 12)}[unit[0].lower()]
    return months_after(present.today, months * number(amount)) + DAY * days * number(amount)


# Each is called with the earliest day that can be meant, the present, and the pattern's groups.
_Forms = dict[str, Callable[..., date]]
_DATES: _Forms = {
    rf"{_YEAR}-(\d\d)-(\d\d)": lambda _, __, *parts: date(*map(int, parts)),
    f"(?:the )?{_NTH} (?:of )?({MONTH}){_ANY_YEAR}": _day_first,
    f"({MONTH}) (?:the )?{_NTH}{_NO_UNIT}{_ANY_YEAR}": _month_first,
    rf"(\d\d?)[/.-](\d\d?)[/.-]{_YEAR}": _numeric,
}
_RELATIVE: _Forms = {
    "today": lambda _, present: present.today,
    "tomorrow|tmrw?": lambda _, present: present.today + DAY,
    "(?:the )?day after tomorrow": lambda _, present: present.today + 2 * DAY,
    f"next ({WEEKDAY})": _in_next_week,
    f"({WEEKDAY}) next week": _in_next_week,
    f"next week (?:on )?({WEEKDAY})": _in_next_week,
    "next week": lambda _, present: _next_week(present),
    "next month": lambda _, present: months_after(present.today.replace(day=1), 1),
    "this weekend": lambda since, _: max(since, _coming(since - DAY, SATURDAY)),
    f"in ({NUMBER}) (day|week|month|year)s?": _later,
}
# These are as often something else: a drill bit, a floor, sun cream.
_DOUBTFUL: _Forms = {
    r"(?!24/7)(\d\d?)/(\d\d?)": _numeric,
    rf"the (\d\d?){SUFFIX}": _of_any_month,
    f"(?:this )?({WEEKDAY})": lambda since, _, name: _coming(since, weekday_number(name)),
}
_FORMS = _DATES | _RELATIVE | _DOUBTFUL


def _any_of(forms: _Forms) -> str:
    return f"(?:{'|'.join(forms)})"


ANY_DAY = _any_of(_FORMS)


def read_day(words: str, since: date, present: Present) -> date:
    """The day that words matching `ANY_DAY` mean. ValueError if there is none."""
    for pattern, read in _FORMS.items():
        if found := re.fullmatch(pattern, " ".join(words.split()), FLAGS):
            return read(since, present, *found.groups())
    raise ValueError("These words name no day.")


def _day(found: re.Match[str], present: Present) -> Facts | None:
    day, words = read_day(found["day"], present.today, present), found.groupdict()
    if words.get("weekday") and weekday_number(words["weekday"]) != day.weekday():
        return None
    is_weekday = re.fullmatch(WEEKDAY, found["day"], FLAGS) is not None
    return Facts(day=day, is_weekday=is_weekday, is_due=bool(words.get("due")) or None)


def _span(first: date, last: date) -> Facts | None:
    return Facts(day=first, last_day=last) if first < last < first + _LONGEST_RANGE else None


def _range(found: re.Match[str], present: Present) -> Facts | None:
    first = read_day(found["first"], present.today, present)
    return _span(first, read_day(found["last"], first, present))


def _range_in_month(found: re.Match[str], present: Present) -> Facts | None:
    """The end settles the year, so that a range which is under way stays in this one."""
    last = _dated(present.today, int(found["last"]), month_number(found["month"]), found["year"])
    return _span(last.replace(day=int(found["first"])), last)


DUE = "(?P<due>due(?: on| by| at)?|by)"
_LEAD_IN = f"(?:{DUE}|on|for|starting(?: on| from)?)"
_DAYS = rf"(?P<first>\d\d?){SUFFIX}?{THROUGH}(?P<last>\d\d?){SUFFIX}?{_NO_UNIT}"
_NAMED_YEAR = f"(?:,? (?P<year>{_YEAR}))?"
_FROM = "(?:(?:from|on) )?"
_SURE = f"{_any_of(_RELATIVE)}|this {WEEKDAY}|{FULL_WEEKDAY}"

WORDINGS = [
    wording(f"(?:{_LEAD_IN} )?(?:(?P<weekday>{WEEKDAY}),? )?(?P<day>{_any_of(_DATES)})", _day),
    wording(f"(?:{_LEAD_IN} )?(?P<day>{_SURE})", _day, Needs.NO_QUALIFIER),
    wording(f"{_LEAD_IN} (?P<day>{ANY_DAY})", _day, Needs.PAUSE),
    wording(rf"(?P<day>{WEEKDAY}|\d\d?/\d\d?)", _day, Needs.PAUSE),
    wording(f"from (?P<day>{ANY_DAY})", _day, Needs.LEAD),
    wording(f"{_FROM}(?P<first>{ANY_DAY}){THROUGH}(?P<last>{ANY_DAY})", _range),
    wording(f"{_FROM}{_DAYS} (?P<month>{MONTH}){_NAMED_YEAR}", _range_in_month),
    wording(f"{_FROM}(?P<month>{MONTH}) {_DAYS}{_NAMED_YEAR}", _range_in_month),
]
