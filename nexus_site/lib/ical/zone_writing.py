"""Describe a zone as a VTIMEZONE whose last rules have no end, as a series without one needs."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from icalendar import vUTCOffset

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.zone_rules import FIRST_RULE_YEAR, WEEKDAYS

# The tz database lists single changes up to the 2080s. Rules that reach this year go on for ever.
HORIZON_YEAR = 2120
_PROBE_SECONDS = 5 * 86400


class Shift(NamedTuple):
    before: timedelta
    after: timedelta
    name: str
    is_daylight: bool


@dataclass
class Run:
    """The same shift in consecutive years, and the rules that would give all of its onsets."""

    shift: Shift
    first: datetime
    last: datetime
    rules: set[str]

    def extend(self, onset: datetime, rules: set[str]) -> bool:
        follows = onset.year == self.last.year + 1 and onset.time() == self.last.time()
        if follows and self.rules & rules:
            self.last, self.rules = onset, self.rules & rules
        return self.last == onset


@lru_cache(maxsize=256)
def describe_zone(tzid: str, zone: tzinfo, first_year: int) -> bytes:
    """A VTIMEZONE that is right from the start of that year."""
    start = datetime(min(max(first_year - 1, FIRST_RULE_YEAR), HORIZON_YEAR - 30), 1, 1)
    opening = start.replace(tzinfo=zone)
    runs = [Run(_shift(opening, opening), start, start, set())]
    latest: dict[Shift, Run] = {}
    for onset, shift in _changes(zone, opening):
        rules = set(_rules_giving(onset.date()))
        if shift not in latest or not latest[shift].extend(onset, rules):
            latest[shift] = Run(shift, onset, onset, rules)
            runs.append(latest[shift])
    header = [Property.of_text("TZID", tzid)]
    return Component("VTIMEZONE", header, [_observance(run) for run in runs]).to_bytes()


def _changes(zone: tzinfo, start: datetime) -> Iterator[tuple[datetime, Shift]]:
    """Each change of offset, at the time that the clock shows just before it."""

    def local(seconds: int) -> datetime:
        return (start.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(zone)

    span = datetime(HORIZON_YEAR + 1, 1, 1, tzinfo=UTC) - start
    offset = start.utcoffset()
    for high in range(0, int(span.total_seconds()), _PROBE_SECONDS):
        if local(high).utcoffset() == offset:
            continue
        low = high - _PROBE_SECONDS
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if local(middle).utcoffset() == offset else (low, middle)
        offset = local(high).utcoffset()
        onset = local(low).replace(tzinfo=None) + timedelta(seconds=1)
        yield onset, _shift(local(low), local(high))


def _shift(before: datetime, after: datetime) -> Shift:
    old, new = before.utcoffset() or timedelta(), after.utcoffset() or timedelta()
    # Ireland's winter time is "negative daylight saving", which calendar programs do not expect.
    is_daylight = bool(after.dst() or before.dst()) and new > old
    return Shift(old, new, after.tzname() or "", is_daylight)


def _rules_giving(day: date) -> Iterator[str]:
    weekday = WEEKDAYS[day.weekday()]
    yield f"BYMONTH={day.month};BYMONTHDAY={day.day}"
    yield f"BYMONTH={day.month};BYDAY={(day.day + 6) // 7}{weekday}"
    if day.day + 7 > calendar.monthrange(day.year, day.month)[1]:
        yield f"BYMONTH={day.month};BYDAY=-1{weekday}"
    # Such as "the Friday before the last Sunday": a weekday within some run of seven days.
    for lead in range(7):
        week = [day + timedelta(step - lead) for step in range(7)]
        if week[0].month == week[-1].month:
            days = ",".join(str(each.day) for each in week)
            yield f"BYMONTH={day.month};BYDAY={weekday};BYMONTHDAY={days}"
        elif week[0].year == week[-1].year:
            days = ",".join(str((each - date(day.year + 1, 1, 1)).days) for each in week)
            yield f"BYDAY={weekday};BYYEARDAY={days}"


def _observance(run: Run) -> Component:
    lines = [
        Property("DTSTART", moment_text(run.first)),
        Property("TZOFFSETFROM", vUTCOffset(run.shift.before).to_ical()),
        Property("TZOFFSETTO", vUTCOffset(run.shift.after).to_ical()),
        Property.of_text("TZNAME", run.shift.name),
    ]
    if run.last != run.first:
        rule = min(run.rules, key=lambda rule: (len(rule), rule))
        if run.last.year < HORIZON_YEAR:
            # A day late, because some readers take this UTC time for a local one.
            rule += f";UNTIL={moment_text(run.last + timedelta(1))}Z"
        lines.append(Property("RRULE", f"FREQ=YEARLY;{rule}"))
    return Component("DAYLIGHT" if run.shift.is_daylight else "STANDARD", lines)
