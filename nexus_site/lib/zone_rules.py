"""Compile a VTIMEZONE (RFC 5545, 3.6.5) into a `ZoneInfo`, which converts as fast as any other.

Clock changes are worked out here, year by year, because a general expander can be made to search
for ever by a rule that never matches.
"""

import calendar
import io
import re
import struct
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from nexus_site.lib.content_lines.components import Component

# Outlook's rules begin in 1601. Outside these years the nearest offset holds.
FIRST_RULE_YEAR, LAST_RULE_YEAR = 1900, 2200
MAX_RULE_YEARS = 5000
MAX_DEFINITION_LENGTH = 64 * 1024
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

_EPOCH = datetime(1970, 1, 1)
_OFFSET = re.compile(r"([+-]?)([01]\d|2[0-3]):?([0-5]\d)?:?([0-5]\d)?")
_WEEKDAY = re.compile(rf"([+-]?[1-5])?({'|'.join(WEEKDAYS)})")


class ZoneTransition(NamedTuple):
    """A clock change, in seconds since 1970 and seconds east of UTC."""

    at: int
    before: int
    after: int


def compile_zone(definition: str) -> ZoneInfo:
    """Raises ValueError when the text does not define a zone."""
    if len(definition) > MAX_DEFINITION_LENGTH:
        raise ValueError("it is too long")
    zones = Component.parse("", re.split(r"\r?\n", re.sub(r"\r?\n[ \t]", "", definition))).children
    observances = [observance for zone in zones[:1] for observance in zone.children]
    if not observances:
        raise ValueError("it gives no offset")
    if sum(len(_years(o, rule)) for o in observances for rule in _rules(o)) > MAX_RULE_YEARS:
        raise ValueError("it has too many rules")
    changes = {change.at: change for o in observances for change in _changes(o)}
    return ZoneInfo.from_file(io.BytesIO(_tzif(sorted(changes.values()))))


def _changes(observance: Component) -> Iterator[ZoneTransition]:
    after = _offset(observance.text("TZOFFSETTO"))
    before = _offset(observance.text("TZOFFSETFROM") or observance.text("TZOFFSETTO"))
    start = _start(observance)
    listed = [part for line in observance.every("RDATE") for part in line.value.split(",")]
    onsets = [start, *(_local(part, before) for part in listed)]
    for rule in _rules(observance):
        until = _local(rule["UNTIL"], before) if "UNTIL" in rule else datetime.max
        days = (day for year in _years(observance, rule) for day in _days(rule, year, start))
        times = (datetime.combine(day, start.time()) for day in days)
        # Writers disagree on whether UNTIL is local or UTC; a day's grace suits both.
        onsets += (t for t in times if start <= t and t - until <= timedelta(days=1))
    return (
        ZoneTransition(int((t - _EPOCH).total_seconds()) - before, before, after) for t in onsets
    )


def _rules(observance: Component) -> Iterator[dict[str, str]]:
    for line in observance.every("RRULE"):
        rule = dict(part.partition("=")[::2] for part in line.token.split(";"))
        if rule.get("FREQ") != "YEARLY":
            raise ValueError("its clock changes are not yearly")
        yield rule


def _years(observance: Component, rule: dict[str, str]) -> list[int]:
    first, step = _start(observance).year, max(1, int(rule.get("INTERVAL", 1)))
    last = min(LAST_RULE_YEAR, int(rule.get("UNTIL", "9999")[:4]))
    years = range(first, last + 1, step)[: int(rule["COUNT"]) if "COUNT" in rule else None]
    return [year for year in years if year >= FIRST_RULE_YEAR]


def _days(rule: dict[str, str], year: int, start: datetime) -> list[date]:
    """The day on which a rule fires in a year, if it does."""
    if "BYYEARDAY" in rule:
        numbers = [int(number) for number in rule["BYYEARDAY"].split(",", 7)[:7]]
        origins = {True: date(year - 1, 12, 31), False: date(year + 1, 1, 1)}
        days = [origins[n > 0] + timedelta(n) for n in numbers if abs(n) <= 366]
    else:
        month = int(rule.get("BYMONTH", start.month))
        length = calendar.monthrange(year, month)[1]
        if "BYMONTHDAY" in rule:
            numbers = [int(number) for number in rule["BYMONTHDAY"].split(",", 7)[:7]]
        else:
            numbers = list(range(1, 32)) if "BYDAY" in rule else [start.day]
        days = [date(year, month, n % (length + 1)) for n in numbers if 0 < abs(n) <= length]
    position = int(rule.get("BYSETPOS", 1))
    if "BYDAY" in rule:
        if not (weekday := _WEEKDAY.fullmatch(rule["BYDAY"])):
            raise ValueError("a rule names no single weekday")
        wanted = WEEKDAYS.index(weekday[2])
        days = [day for day in days if day.weekday() == wanted]
        position = int(weekday[1] or position)
    # As in Windows, the fifth Sunday of a month means its last.
    return sorted(days)[:position][-1:] if position > 0 else sorted(days)[position:][:1]


def _start(observance: Component) -> datetime:
    return _local(observance.text("DTSTART") or "16010101", 0)


def _local(text: str, offset: int) -> datetime:
    moment = datetime.fromisoformat(text.partition("/")[0].strip().upper())
    # Some writers mark "since for ever" and "for ever" with the first and last possible days.
    moment = moment.replace(year=min(max(moment.year, 4), 9996))
    return moment.replace(tzinfo=None) + timedelta(seconds=offset if moment.tzinfo else 0)


def _offset(text: str) -> int:
    if not (found := _OFFSET.fullmatch(text.strip())):
        raise ValueError("an offset is missing or wrong")
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[1:])
    return (hours * 3600 + minutes * 60 + seconds) * (-1 if found[1] == "-" else 1)


def _tzif(changes: list[ZoneTransition]) -> bytes:
    """The changes in the binary format of the tz database (RFC 8536, version 2)."""
    offsets = list(dict.fromkeys([changes[0].before, *(change.after for change in changes)]))
    if len(offsets) > 100:
        raise ValueError("it has too many offsets")
    header = struct.Struct(">5s15x6l")
    return b"".join(
        [
            header.pack(b"TZif2", 0, 0, 0, 0, 0, 0),
            header.pack(b"TZif2", 0, 0, 0, len(changes), len(offsets), 1),
            struct.pack(f">{len(changes)}q", *(change.at for change in changes)),
            bytes(offsets.index(change.after) for change in changes),
            *(struct.pack(">lBB", offset, 0, 0) for offset in offsets),
            b"\0\n\n",
        ]
    )
