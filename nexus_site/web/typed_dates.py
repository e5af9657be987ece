"""How a date or a time is written in its box, and how what was typed there is read."""

import re
from calendar import day_abbr, month_abbr
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from typing import Literal

from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from nexus_site.core.preferences import Preferences
from nexus_site.core.viewer import Viewer
from nexus_site.lib.spellings import DateOrder
from nexus_site.web.formats import clock_at
from nexus_site.web.request import UserRequest

Part = Literal["date", "time"]
# It is told whether a lone number is a time, and gives None for words that it cannot read.
WordsReader = Callable[[str, Viewer, bool], tuple[date | None, time | None] | None]

UNREADABLE = {
    "date": "Nexus cannot read this as a date. Try “tomorrow”, “fri” or “8 Jan”.",
    "time": "Nexus cannot read this as a time. Try “9:30” or “3pm”.",
}

_MAX_LENGTH = 100
_MONTHS = list(month_abbr)
# The weekday is skipped, so that changing the number beside it is enough.
_WRITTEN_DATES = [
    re.compile(rf"(?:{'|'.join(day_abbr)}),? {order},? (?P<year>[0-9]{{4}})")
    for order in (
        r"(?P<day>[0-9]{1,2}) (?P<month>\w{3})",
        r"(?P<month>\w{3}) (?P<day>[0-9]{1,2})",
    )
]
_ISO_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ISO_TIME = re.compile(r"[0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?")
_TWELVE_HOURS = re.compile("(1[0-2]|[1-9])(?::([0-5][0-9]))? ([ap])m")
_DIGITS = re.compile("([0-9]{1,2}?)[:.]?([0-9]{2})?")

_readers: list[WordsReader] = []


def use_words_reader(reader: WordsReader) -> None:
    """The plain-English reader is a feature, which this layer cannot import."""
    _readers[:] = [reader]


def written(value: date | time, preferences: Preferences) -> str:
    """Fri 8 Jan 2027 or Fri, Jan 8, 2027; 15:00 or 3 pm. `dates/values.js` writes the same."""
    if isinstance(value, time):
        return clock_at(value.hour * 60 + value.minute, preferences.uses_24_hours)
    weekday, month = day_abbr[value.weekday()], _MONTHS[value.month]
    if preferences.date_order is DateOrder.MDY:
        return f"{weekday}, {month} {value.day}, {value.year:04}"
    return f"{weekday} {value.day} {month} {value.year:04}"


def exact(text: str, part: Part) -> date | time | None:
    """An ISO value, or one as `written` gives it. These mean the same to every user."""
    with suppress(ValueError):
        return _exact_date(text) if part == "date" else _exact_time(text)
    return None


def read(text: str, part: Part, viewer: Viewer | None) -> dict[str, date | time]:
    """The parts that the text in a box for `part` says. Empty if it cannot be read."""
    if value := exact(text, part):
        return {part: value}
    if not viewer or not 0 < len(text) <= _MAX_LENGTH:
        return {}
    # An ISO value that does not exist, such as 30 February, must not become a guess.
    if _ISO_DATE.fullmatch(text) or _ISO_TIME.fullmatch(text):
        return {}
    if part == "time" and viewer.preferences.uses_24_hours and (digits := _DIGITS.fullmatch(text)):
        # On this clock 3:30 is at night, where a phrase would be taken for the afternoon.
        return read(f"{digits[1]:0>2}:{digits[2] or '00'}", part, viewer)
    day, at = _readers[0](text, viewer, part == "time") or (None, None)
    said = {name: value for name, value in (("date", day), ("time", at)) if value}
    return said if at or part == "date" else {}


@require_safe
def read_typed(request: UserRequest) -> HttpResponse:
    """Say what `?date=` or `?time=` means, as it is typed. Nothing is read or stored."""
    part: Part = "time" if "time" in request.GET else "date"
    said = read(request.GET.get(part, "").strip(), part, request.viewer)
    answer = {name: as_iso(value) for name, value in said.items()}
    return JsonResponse(answer or {"problem": UNREADABLE[part]})


def as_iso(value: date | time) -> str:
    return value.isoformat().removesuffix(":00")


def _exact_date(text: str) -> date | None:
    for pattern in _WRITTEN_DATES:
        if found := pattern.fullmatch(text):
            return date(int(found["year"]), _MONTHS.index(found["month"]), int(found["day"]))
    return date.fromisoformat(text) if _ISO_DATE.fullmatch(text) else None


def _exact_time(text: str) -> time | None:
    if found := _TWELVE_HOURS.fullmatch(text):
        return time(int(found[1]) % 12 + 12 * (found[3] == "p"), int(found[2] or 0))
    return time.fromisoformat(text) if _ISO_TIME.fullmatch(text) else None
