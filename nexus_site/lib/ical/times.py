"""Dates, times and durations (RFC 5545, 3.3.4 to 3.3.6). What cannot be read is a ValueError."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.moments import FIRST_YEAR, LAST_YEAR, Moment, format_moment, resolve, wall_clock

_MOMENT = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)"
    r"(?:T?(\d\d):?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?(Z|[+-]\d\d(?::?\d\d)?)?|[TZ])?"
)
_DURATION = re.compile(
    r"([+-]?)P(?=.*\d)(?:(\d{1,5})W)?(?:(\d{1,6})D)?"
    r"(?:T(?:(\d{1,7})H)?(?:(\d{1,9})M)?(?:(\d{1,10})S)?)?"
)


class Length(NamedTuple):
    """A DURATION. Days follow the wall clock and seconds are elapsed time, so they stay apart."""

    days: int
    seconds: int


def read_moment(text: str, zone: tzinfo | None = None) -> Moment:
    """A date or time as written: in its own offset if it has one, or else in the zone."""
    if not (found := _MOMENT.fullmatch("".join(text.upper().split()).rstrip(";"))):
        raise ValueError("not a date or a time")
    year, month, day, hour, minute, second = map(int, found.groups("0")[:6])
    if not FIRST_YEAR < year < LAST_YEAR:
        raise ValueError("the year is out of range")
    if found[4] is None:
        return date(year, month, day)
    if offset := found[7]:
        zone = UTC if offset == "Z" else datetime.strptime(offset.ljust(5, "0"), "%z").tzinfo
    if (hour, minute, second) == (24, 0, 0):
        return datetime(year, month, day, tzinfo=zone) + timedelta(1)
    return datetime(year, month, day, hour, minute, 59 if second == 60 else second, tzinfo=zone)


def read_length(text: str) -> Length:
    if not (found := _DURATION.fullmatch(text.strip().upper())):
        raise ValueError("not a duration")
    weeks, days, hours, minutes, seconds = (int(part or 0) for part in found.groups()[1:])
    sign = -1 if found[1] == "-" else 1
    return Length(sign * (weeks * 7 + days), sign * (hours * 3600 + minutes * 60 + seconds))


def length_text(length: Length) -> str:
    hours, seconds = divmod(abs(length.seconds), 3600)
    minutes, seconds = divmod(seconds, 60)
    # The grammar allows seconds after hours only with minutes between them.
    parts = [(hours, "H", hours), (minutes, "M", minutes or (hours and seconds))]
    time = "".join(f"{n}{unit}" for n, unit, shown in [*parts, (seconds, "S", seconds)] if shown)
    text = (f"{abs(length.days)}D" if length.days else "") + (f"T{time}" if time else "")
    return f"{'-' if min(length) < 0 else ''}P{text or 'T0S'}"


def moment_text(moment: Moment) -> str:
    """Such as 20270322, 20270322T090000 or, for any instant, 20270322T080000Z."""
    return format_moment(moment).replace("-", "").replace(":", "")


def moment_line(name: str, moment: Moment, tzid: str = "", zone: tzinfo = UTC) -> Property:
    """An instant is written in the zone, unless it lies in an hour that the clocks repeat."""
    if not isinstance(moment, datetime):
        return Property(name, moment_text(moment), ";VALUE=DATE")
    if tzid and moment.tzinfo:
        wall = wall_clock(moment, zone)
        if not wall.fold and resolve(wall, zone) == moment:
            return Property(name, moment_text(wall), _zone_parameter(tzid))
    return Property(name, moment_text(moment))


@lru_cache(maxsize=256)
def _zone_parameter(tzid: str) -> str:
    return Property("", "").with_parameter("TZID", tzid).parameters
