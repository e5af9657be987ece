"""When a row's event takes place."""

from collections.abc import Mapping
from datetime import date, datetime, time, tzinfo
from enum import StrEnum
from typing import NamedTuple

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Moment, resolve
from nexus_site.lib.spellings import (
    DateOrder,
    read_boolean,
    read_clock,
    read_date,
    time_within,
)

Cells = Mapping[str, str]


class AllDayEnd(StrEnum):
    LAST_DAY = "LAST_DAY"
    DAY_AFTER = "DAY_AFTER"


class Span(NamedTuple):
    """A start and an end as the row gives them: dates, or times with no zone unless it has one."""

    start: Moment
    end: Moment | None
    is_all_day: bool

    @property
    def ends_at_midnight(self) -> bool:
        return _is_midnight(self.end)

    @property
    def has_open_end(self) -> bool:
        """Whether an all-day end could be the last day or the day after. 23:59 leaves no doubt."""
        is_bare = self.ends_at_midnight or not isinstance(self.end, datetime)
        return is_bare and _day(self.end or self.start) > _day(self.start)

    @property
    def identity(self) -> tuple[Moment, Moment | None]:
        """The same however an all-day end is read, so that another answer corrects the event."""
        return self.bounds(AllDayEnd.LAST_DAY)

    def bounds(self, all_day_end: AllDayEnd) -> tuple[Moment, Moment | None]:
        """The start and the exclusive end."""
        if not self.is_all_day:
            return self.start, self.end
        is_exclusive = self.has_open_end and all_day_end is AllDayEnd.DAY_AFTER
        last = _day(self.end or self.start)
        return _day(self.start), last if is_exclusive else last + DAY


def read_span(cells: Cells, order: DateOrder | None) -> Span:
    if not cells["start_date"]:
        raise InvalidInput("It has no start date.")
    start = _moment(cells["start_date"], cells["start_time"], order)
    end = _end(cells, start, order)
    if read_boolean(cells["is_all_day"]) or not isinstance(start, datetime):
        return Span(start, end, is_all_day=True)
    if end and not isinstance(end, datetime):
        # With no end time, a later end date counts in full.
        end = datetime.combine(end + DAY, time()) if end != start.date() else None
    # A spreadsheet adds midnight to plain dates.
    is_midnight = _is_midnight(start) and (end is None or _is_midnight(end))
    return Span(start, end, is_midnight and not (cells["start_time"] or cells["is_all_day"]))


def read_reminder(cells: Cells, order: DateOrder | None, start: Moment, zone: tzinfo) -> set[int]:
    """The alarm, in minutes before the start."""
    if not (read_boolean(cells["has_reminder"]) and cells["reminder_date"]):
        return set()
    due = _moment(cells["reminder_date"], cells["reminder_time"], order)
    return {int((resolve(start, zone) - resolve(due, zone)).total_seconds() // 60)}


def _end(cells: Cells, start: Moment, order: DateOrder | None) -> Moment | None:
    day, clock = cells["end_date"], cells["end_time"]
    # A column that is only called "End" may hold a time.
    if day and not clock and ":" in day[:3]:
        day, clock = "", day
    if day:
        return _moment(day, clock, order)
    if not (clock and isinstance(start, datetime)):
        return None
    end = read_clock(clock).on(start.date())
    return end + DAY if end.replace(tzinfo=None) < start.replace(tzinfo=None) else end


def _moment(day: str, clock: str, order: DateOrder | None) -> Moment:
    read = read_date(day, order)
    clock = clock or time_within(day)
    return read_clock(clock).on(read) if clock else read


def _is_midnight(moment: Moment | None) -> bool:
    return isinstance(moment, datetime) and moment.time() == time()


def _day(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
