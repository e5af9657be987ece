"""A calendar's CSV file, and what can only be told from all of its rows together."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from calendar_app.csv_import.columns import COLUMNS, OUTLOOK_FIELDS
from calendar_app.csv_import.times import AllDayEnd, Span, read_span
from nexus_site.features.imports.previews import Question, date_order_question
from nexus_site.lib.csv_tables import CsvRow
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.spellings import DateOrder, find_date_order

_REQUIRED = {"title": "Subject", "start_date": "Start Date"}
_DATES = ("start_date", "end_date", "reminder_date")


def is_calendar_csv(head: bytes) -> bool:
    """True also of one that lacks a required column, so that the refusal can name it."""
    header = COLUMNS.find_header(head)
    fields = set(header.positions if header else ())
    if "task_mark" in fields and "is_all_day" not in fields:
        return False
    is_timed = bool(fields & {"start_time", "end_date", "end_time", "is_all_day"})
    return (is_timed and len(fields) > 2) or fields >= set(_REQUIRED)


class Sheet:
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

    def _all_day_spans(self) -> Iterator[tuple[CsvRow, Span]]:
        # Until the order is known, either shows which rows last all day.
        orders = list(DateOrder) if self.awaits_order else [self.order]
        for row in self.table.rows:
            for order in orders:
                with suppress(InvalidInput):
                    if not row.fault and (span := read_span(row.cells, order)).is_all_day:
                        yield row, span

    def _answer(self, question: Question | None) -> str | None:
        return question.answer_in(self._answers) if question else None
