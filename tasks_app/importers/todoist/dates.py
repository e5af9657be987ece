"""Todoist's dates, which are whatever the user typed: "2027-10-30", "Dec 5", "every! 3 weeks"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time, timedelta

from nexus_site.core.drafts import Draft
from nexus_site.features.phrases import Present, read_due
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.moments import DAY, Moment
from nexus_site.lib.spellings import (
    DateOrder,
    OrderFound,
    find_date_order,
    read_clock,
    read_date,
)

_MAX_LENGTH = 200
_WORD = r"[^\W\d]{3,}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = r"(?:(?:t|,? (?:at |um |à |@ ?)?)(?P<time>\d\d?(?:[:h]\d\d| ?[ap]\.?m\b| uhr).*))?"
# `read_date` skips words that it does not know, and those could be a repeat in another language.
_FULL_DATE = re.compile(
    rf"{_WEEKDAY}(?P<day>\d{{1,4}}[./-] ?\d\d?[./-] ?\d{{1,4}}|\d{{5}}|\d{{8}}"
    rf"|\d\d?\.? (?:de )?{_WORD},? (?:de )?\d{{4}}|\d\d?-{_WORD}-\d{{2,4}}){_TIME}"
)
_DAY = r"\d\d?(?:\.|st|nd|rd|th)?"
_DAY_AND_MONTH = re.compile(
    rf"{_WEEKDAY}(?P<day>{_DAY}[ -](?:de |of )?{_WORD}|{_WORD} {_DAY}){_TIME}"
)
# How a spreadsheet saves a time that has lost its format: days, and a fraction of one.
_SERIAL = re.compile(r"(?P<day>\d{5})[.,](?P<fraction>\d+)")
# Todoist's own wordings, as quick add says them.
_SYNONYMS = {
    r"^ev\b": "every",
    r"^everyday\b": "every day",
    r"^after(?= \d)": "every!",
    r"^tod\b": "today",
    r"^tom\b": "tomorrow",
    r"^(every!? \d\d?)(?=$| at | @)": r"\1th",
    r"\bwork day\b": "workday",
}


def date_order_in(texts: Iterable[str]) -> OrderFound:
    matches = (_FULL_DATE.fullmatch(_tidied(text)) for text in texts)
    return find_date_order(found["day"] for found in matches if found)


def read_when(text: str, present: Present, order: DateOrder | None) -> Draft | None:
    """Its `due` is a date, a time on the clock of `present`, or an instant. None if unreadable."""
    if not text or len(text) > _MAX_LENGTH:
        return None
    text = _tidied(text)
    with suppress(InvalidInput, TooLarge, ValueError, OverflowError):
        if found := _FULL_DATE.fullmatch(text):
            return Draft("", due=_moment(found["day"], found["time"], order))
        if found := _SERIAL.fullmatch(text):
            minutes = round(float(f"0.{found['fraction']}") * 24 * 60)
            midnight = datetime.combine(read_date(found["day"]), time.min)
            return Draft("", due=midnight + timedelta(minutes=minutes))
        return _in_this_year(text, present) or read_due(_as_quick_add(text, present), present)
    return None


def _tidied(text: str) -> str:
    return " ".join(text[:_MAX_LENGTH].lower().split())


def _as_quick_add(text: str, present: Present) -> str:
    for pattern, words in _SYNONYMS.items():
        text = re.sub(pattern, words, text)
    return re.sub(r"^yesterday\b", str(present.today - DAY), text)


def _in_this_year(text: str, present: Present) -> Draft | None:
    """Todoist leaves out the year of a date in the current one, even if that date has passed."""
    if found := _DAY_AND_MONTH.fullmatch(text):
        with suppress(InvalidInput):
            day = f"{found['day']} {present.today.year}"
            return Draft("", due=_moment(day, found["time"], None))
    return None


def _moment(day_text: str, time_text: str | None, order: DateOrder | None) -> Moment:
    day = read_date(day_text, order)
    return read_clock(time_text).on(day) if time_text else day
