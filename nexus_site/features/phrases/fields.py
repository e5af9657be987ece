"""What is typed into a date or time field, where every word is about when."""

import re
from calendar import day_name
from datetime import date, datetime, time
from typing import NamedTuple

from nexus_site.features.phrases.calendar_words import MONTH, WEEKDAY, coming, weekday_number
from nexus_site.features.phrases.days import day_at
from nexus_site.features.phrases.reading import read_when
from nexus_site.features.phrases.times import time_at
from nexus_site.features.phrases.words import FLAGS, Cursor, Present
from nexus_site.lib.moments import DAY, wall_clock

_MAX_LENGTH = 100
_WHOLE_WORDS = ("today", "tomorrow", *(name.lower() for name in day_name))
# What only a field can be sure of, as a phrase would say it.
_SHORT_FORMS = {
    r"^(\d{4}-\d\d-\d\d)t(?=\d)": r"\1 ",
    r"^(\d\d?)\.(\d\d?)\.?(?=\s|$)": r"\1/\2",
    r"^(\d\d?)-(\d\d?)$": r"\1/\2",
    r"^(\d\d?)$": r"the \1th",
    r"^\+?(\d{1,3}) ?(d|w|y|days?|weeks?|months?|years?)$": r"in \1\2",
    r"^\+(\d{1,3})$": r"in \1d",
    r"^\+(\d{1,3})m$": r"in \1 months",
    rf"^({MONTH})( \d{{4}})?$": r"1 \1\2",
    r"^weekend\b": "this weekend",
}


class DayAndTime(NamedTuple):
    """On the user's clock. What was not said is None."""

    day: date | None
    at: time | None


def read_day_and_time(
    text: str, present: Present, *, prefers_time: bool = False
) -> DayAndTime | None:
    """None if any word is not understood. A lone number is a day, unless `prefers_time`."""
    text = " ".join(text.lower().split())
    if len(text) > _MAX_LENGTH:
        return None
    if text == "now":
        return _split(present.now.replace(second=0, microsecond=0), present)
    if (prefers_time or re.fullmatch(r"\d{3,4}", text)) and (at := _lone_time(text, present)):
        return DayAndTime(None, at)
    text = _spelled_out(text, present)
    day = day_at(Cursor(text, 0, present), present.today)
    # A weekday that contradicts its date has no row here to turn amber.
    if day and day.doubt and not day.has_just_passed:
        return None
    if day and day.end.at == len(text):
        return DayAndTime(day.day, None)
    found = read_when(text, present) or read_when(f"at {text}", present)
    if found is None or found[0].due is None or found[0].rule or found[0].start:
        return None
    due, facts = found[0].due, found[1]
    if not isinstance(due, datetime):
        return DayAndTime(due, None)
    split = _split(due, present)
    return split if facts.day or facts.instant else split._replace(day=None)


def _split(moment: datetime, present: Present) -> DayAndTime:
    local = wall_clock(moment, present.zone)
    return DayAndTime(local.date(), local.time().replace(second=0))


def _lone_time(text: str, present: Present) -> time | None:
    found = time_at(Cursor(text, 0, present))
    if found is None or found.end.at < len(text) or found.clock.tzid:
        return None
    early, late = found.clock.meanings[0], found.clock.meanings[-1]
    return early if early.hour >= 7 else late


def _spelled_out(text: str, present: Present) -> str:
    first, space, rest = text.partition(" ")
    if len(first) >= 2:
        text = next((each for each in _WHOLE_WORDS if each.startswith(first)), first) + space + rest
    if last := re.match(rf"last ({WEEKDAY})\b", text, FLAGS):
        day = coming(present.today - 7 * DAY, weekday_number(last[1]))
        text = text if " of " in text else f"{day}{text[last.end() :]}"
    for pattern, words in _SHORT_FORMS.items():
        text = re.sub(pattern, words, text, flags=FLAGS)
    return text
