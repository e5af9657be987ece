"""The names of weekdays, months and holidays, and counting in months and working days."""

from calendar import MONDAY, SATURDAY, THURSDAY, monthrange
from collections.abc import Callable, Container
from datetime import date

from dateutil.easter import easter

from nexus_site.lib.moments import DAY

_WEEKDAYS = ("mo", "tu", "we", "th", "fr", "sa", "su")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

FULL_WEEKDAY = "(?:mon|tues?|wed(?:nes|ens|ns)|thurs?|fri|satur|sun)day"
WEEKDAY = rf"(?:{FULL_WEEKDAY}|(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)(?:\.(?=\s))?)"
MONTH = (
    "(?:january|febr?uary|march|april|may|june|july|august|september|october|november|december|"
    rf"(?:sept|{'|'.join(_MONTHS)})(?:\.(?= ?\d))?)"
)
WORKING_DAY = "(?:(?:business|working|work|biz) ?day|weekday)"
WORKING_DAYS = frozenset(range(SATURDAY))
EVERY_DAY = frozenset(range(7))


def weekday_number(name: str) -> int:
    return _WEEKDAYS.index(name[:2].lower())


def month_number(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


def months_after(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def coming(since: date, weekday: int) -> date:
    return since + DAY * ((weekday - since.weekday()) % 7)


def working_days_after(day: date, count: int) -> date:
    step = DAY if count > 0 else -DAY
    weeks, rest = divmod(abs(count) - 1, len(WORKING_DAYS))
    day += 7 * weeks * step
    for _ in range(rest + 1):
        day += step
        while day.weekday() not in WORKING_DAYS:
            day += step
    return day


def nth_in_month(month: date, nth: int, weekdays: Container[int]) -> date:
    """-1 is the last. ValueError if the month has too few."""
    days = (month.replace(day=day) for day in range(1, month_end(month).day + 1))
    fitting = [day for day in days if day.weekday() in weekdays]
    if not 0 < abs(nth) <= len(fitting):
        raise ValueError("The month has no such day.")
    return fitting[nth - 1 if nth > 0 else nth]


def _fixed(month: int, day: int) -> Callable[[int], date]:
    return lambda year: date(year, month, day)


def _moving(month: int, nth: int, weekday: int) -> Callable[[int], date]:
    return lambda year: nth_in_month(date(year, month, 1), nth, {weekday})


# A name comes before any shorter one that begins it.
HOLIDAYS: dict[str, Callable[[int], date]] = {
    "(?:christmas|xmas) eve": _fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "new year'?s? eve|nye": _fixed(12, 31),
    "new year'?s(?: day)?": _fixed(1, 1),
    "valentine'?s(?: day)?": _fixed(2, 14),
    r"st\.? patrick'?s day": _fixed(3, 17),
    "hallowe'?en": _fixed(10, 31),
    "good friday": lambda year: easter(year) - 2 * DAY,
    "easter monday": lambda year: easter(year) + DAY,
    "easter(?: sunday| day)?": easter,
    "memorial day": _moving(5, -1, MONDAY),
    "independence day": _fixed(7, 4),
    "labor day": _moving(9, 1, MONDAY),
    "thanksgiving(?: day)?": _moving(11, 4, THURSDAY),
}
