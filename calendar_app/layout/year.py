"""A year as twelve small months, with each day shaded by how busy it is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from math import ceil
from typing import NamedTuple

from calendar_app.event import EventStatus
from calendar_app.layout.periods import day_name, week_number, weeks_of_month
from calendar_app.layout.placing import LocalEntry, localised
from calendar_app.layout.time_axis import MINUTE
from calendar_app.occurrences import EventRow
from nexus_site.core.entry import Entry, EntrySource
from nexus_site.lib.moments import DAY, Window, resolve
from nexus_site.web.formats import duration

SHADES = 4
# In minutes: what an entry that books no time weighs, and the least that earns the darkest shade.
UNTIMED_WEIGHT, FULL_DAY = 30, 8 * 60


@dataclass(slots=True)
class Load:
    timed: int = 0
    untimed: int = 0
    minutes: int = 0

    @property
    def weight(self) -> int:
        return self.minutes + self.untimed * UNTIMED_WEIGHT

    def __str__(self) -> str:
        count = self.timed + self.untimed
        items = {0: "nothing planned", 1: "1 item"}.get(count, f"{count} items")
        return f"{items}, {duration(self.minutes)}" if self.minutes else items


class ShadedDay(NamedTuple):
    day: date
    number: str
    shade: str
    label: str


class SmallMonth(NamedTuple):
    first: date
    # Each week's number and days. None stands for a day of another month.
    weeks: list[tuple[int, list[ShadedDay | None]]]


def split_plain(
    rows: Iterable[EntrySource], zone: tzinfo
) -> tuple[list[tuple[str, date, int]], list[EntrySource]]:
    """The calendar, day and minutes of each plain event, and the rows that are anything else.

    Most of a year is single events within one day and with no tags, which need no entries.
    """
    plain, others = [], []
    for row in rows:
        if isinstance(row, EventRow) and not (row.is_master or row.recurrence_id or row.tags):
            start, end = row.start_utc, row.end_utc
            if isinstance(start, datetime) and isinstance(end, datetime) and start.tzinfo:
                day, length = start.astimezone(zone).date(), end - start
                is_within_day = length.days == 0 and end.astimezone(zone).date() == day
                if length and is_within_day and row.status != EventStatus.CANCELLED:
                    plain.append((row.calendar_id, day, ceil(length.seconds / 60)))
                    continue
        others.append(row)
    return plain, others


def loads_of(entries: Iterable[Entry], window: Window) -> dict[date, Load]:
    """What each day holds. Days with nothing are left out, and so is what is cancelled."""
    loads: defaultdict[date, Load] = defaultdict(Load)
    first, last = window.first, window.dates[-1]
    for local in localised((entry for entry in entries if not entry.is_cancelled), window.zone):
        is_timed = local.start != local.end and not local.fills_a_day
        for day in local.days(first, last):
            load = loads[day]
            if is_timed:
                load.timed += 1
                load.minutes += _minutes_on(day, local, window)
            else:
                load.untimed += 1
    return dict(loads)


def small_months(year: int, loads: Mapping[date, Load], first_weekday: int) -> list[SmallMonth]:
    darkest = _darkest_weight(loads.values())

    def shaded(day: date) -> ShadedDay:
        load = loads.get(day, Load())
        shade = min(SHADES, ceil(SHADES * load.weight / darkest))
        return ShadedDay(day, str(day.day), str(shade), f"{day_name(day)}: {load}")

    def small_month(first: date) -> SmallMonth:
        weeks = [
            (week_number(week), [shaded(day) if day.month == first.month else None for day in week])
            for week in weeks_of_month(first, first_weekday)
        ]
        return SmallMonth(first, weeks)

    return [small_month(date(year, month, 1)) for month in range(1, 13)]


def _minutes_on(day: date, local: LocalEntry, window: Window) -> int:
    start = local.start if day == local.first_day else resolve(day, window.zone)
    end = local.end if day == local.last_day else resolve(day + DAY, window.zone)
    return ceil((end - start) / MINUTE)


def _darkest_weight(loads: Iterable[Load]) -> int:
    """The scale stretches for a full calendar, but a few freak days do not pale the others."""
    weights = sorted(load.weight for load in loads)
    return max(FULL_DAY, weights[len(weights) * 19 // 20]) if weights else FULL_DAY
