"""A calendar's CSV file, and what can only be told from all of its rows together."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from calendar_app.importers.table.columns import COLUMNS, OUTLOOK_FIELDS
from nexus_site.features.imports.previews import Question, date_order_question
from nexus_site.lib.csv_tables import CsvRow
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Moment, resolve
from nexus_site.lib.spellings import (
    DateOrder,
    find_date_order,
    read_boolean,
    read_clock,
    read_date,
    time_within,
)

_REQUIRED = {"title": "Subject", "start_date": "Start Date"}
_DATES = ("start_date", "end_date", "reminder_date")

Cells = Mapping[str, str]


class AllDayEnd(StrEnum):
    LAST_DAY = "LAST_DAY"
    DAY_AFTER = "DAY_AFTER"


class RowTimes(NamedTuple):
    """A start and an end as the row gives them: dates, or times with no zone unless it has one."""

    start: Moment
    end: Moment | None
    is_all_day: bool

    @property
    def ends_at_midnight(self) -> bool:
        return _is_midnight(self.end)

    @property
    def has_open_end(self) -> bool:
        """An all-day end may be the last day or the day after, unless it is at 23:59."""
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


def is_calendar_csv(head: bytes) -> bool:
    """True also of one that lacks a required column, so that the refusal can name it."""
    header = COLUMNS.find_header(head)
    fields = set(header.positions if header else ())
    if "task_mark" in fields and "is_all_day" not in fields:
        return False
    is_timed = bool(fields & {"start_time", "end_date", "end_time", "is_all_day"})
    return (is_timed and len(fields) > 2) or fields >= set(_REQUIRED)


class EventSheet:
    def __init__(self, data: bytes, answers: Mapping[str, str]) -> None:
        self.table = COLUMNS.read(data)
        self._answers = answers
        for field, name in _REQUIRED.items():
            if field not in self.table.header.positions:
                line = self.table.header.line
                raise InvalidInput(f"The header on line {line} has no “{name}” column.", "file")
        if not self.table.rows:
            raise InvalidInput("This file has no events below its header.", "file")
        rows = (row for row in self.table.rows if not row.fault)
        self._found = find_date_order(row.cells[field] for row in rows for field in _DATES)

    @property
    def questions(self) -> list[Question]:
        return [each for each in (self._order_question, self._end_question) if each]

    @cached_property
    def order(self) -> DateOrder | None:
        answer = self._answer(self._order_question)
        return DateOrder(answer) if answer else self._found.order

    @property
    def awaits_order(self) -> bool:
        return bool(self._order_question) and self.order is None

    @cached_property
    def all_day_end(self) -> AllDayEnd:
        return AllDayEnd(self._answer(self._end_question) or AllDayEnd.LAST_DAY)

    @cached_property
    def first_long_all_day_row(self) -> CsvRow | None:
        """The first row whose length depends on how an all-day end is read."""
        return next((row for row, span in self._all_day_spans() if span.has_open_end), None)

    @cached_property
    def _order_question(self) -> Question | None:
        return date_order_question(self._found.doubtful) if self._found.doubtful else None

    @cached_property
    def _end_question(self) -> Question | None:
        if not self.first_long_all_day_row:
            return None
        choices = {
            AllDayEnd.LAST_DAY.value: "Its last day",
            AllDayEnd.DAY_AFTER.value: "The day after",
        }
        return Question(
            "allDayEnd", "What is an all-day event’s end date?", choices, self._usual_end()
        )

    def _usual_end(self) -> AllDayEnd:
        """Outlook ends at the next midnight. Google's form names the last day."""
        is_outlook = not OUTLOOK_FIELDS.isdisjoint(self.table.header.positions) or all(
            span.ends_at_midnight and span.has_open_end for _, span in self._all_day_spans()
        )
        return AllDayEnd.DAY_AFTER if is_outlook else AllDayEnd.LAST_DAY

    def _all_day_spans(self) -> Iterator[tuple[CsvRow, RowTimes]]:
        # Until the order is known, either shows which rows last all day.
        orders = list(DateOrder) if self.awaits_order else [self.order]
        for row in self.table.rows:
            for order in orders:
                with suppress(InvalidInput):
                    if not row.fault and (span := read_span(row.cells, order)).is_all_day:
                        yield row, span

    def _answer(self, question: Question | None) -> str | None:
        return question.answer_in(self._answers) if question else None


def read_span(cells: Cells, order: DateOrder | None) -> RowTimes:
    if not cells["start_date"]:
        raise InvalidInput("It has no start date.")
    start = _moment(cells["start_date"], cells["start_time"], order)
    end = _end(cells, start, order)
    if read_boolean(cells["is_all_day"]) or not isinstance(start, datetime):
        return RowTimes(start, end, is_all_day=True)
    if end and not isinstance(end, datetime):
        # With no end time, a later end date counts in full.
        end = datetime.combine(end + DAY, time()) if end != start.date() else None
    # A spreadsheet adds midnight to plain dates.
    is_midnight = _is_midnight(start) and (end is None or _is_midnight(end))
    return RowTimes(start, end, is_midnight and not (cells["start_time"] or cells["is_all_day"]))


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
