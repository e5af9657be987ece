"""A CSV file of tasks, and what can only be told from all of its rows together."""

from collections.abc import Mapping
from dataclasses import replace

from nexus_site.features.imports.previews import Question, date_order_question
from nexus_site.lib.csv_tables import CsvRow
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.spellings import DateOrder, find_date_order, folded
from tasks_app.importers.table.cells import EffortUnit, is_bare_number
from tasks_app.importers.table.columns import COLUMNS, DATE_FIELDS, MINOR_FIELDS
from tasks_app.importers.table.notion import in_plain_cells
from tasks_app.importers.unsupported import refuse_foreign_table

_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totaal", "totale"}
_SUMMED = {"title", "effort", "hours", "minutes", "priority"}


def is_task_table(head: bytes) -> bool:
    """True also of one that lacks titles, so that the refusal can say so."""
    header = COLUMNS.find_header(head)
    if header is None:
        return False
    title = header.positions.get("title")
    # "Name" alone heads any list.
    return len(header.positions.keys() - MINOR_FIELDS) > 1 or (
        title is not None and folded(header.names[title]) != "name"
    )


class TaskSheet:
    def __init__(self, data: bytes, answers: Mapping[str, str]) -> None:
        table = COLUMNS.read(data)
        refuse_foreign_table(table.header.names)
        self.table = replace(table, rows=list(map(in_plain_cells, table.rows)))
        if "title" not in self.table.header.positions:
            message = (
                f"The header on line {self.table.header.line} has no “Title” or “Task” column."
            )
            raise InvalidInput(message, "file")
        if not self.table.rows:
            raise InvalidInput("This file has no tasks below its header.", "file")
        self.rows = [row for row in self.table.rows if not self.reason_to_skip(row)]
        found = find_date_order(row.cells[field] for row in self.rows for field in DATE_FIELDS)
        asks_order = date_order_question(found.doubtful) if found.doubtful else None
        bare = next(filter(is_bare_number, (row.cells["effort"] for row in self.rows)), None)
        asks_unit = _unit_question(bare) if bare else None
        self.questions = [question for question in (asks_order, asks_unit) if question]
        order = asks_order.answer_in(answers) if asks_order else found.order
        self.order = DateOrder(order) if order else None
        self.awaits_order = bool(asks_order) and not order
        self.unit = EffortUnit((asks_unit and asks_unit.answer_in(answers)) or EffortUnit.MINUTES)

    def reason_to_skip(self, row: CsvRow) -> str:
        # Backticks alone are the fence round a table that was copied from a chat.
        if row.fault or not row.cells["title"].strip("`"):
            return row.fault or "It has no title."
        return "It is the table's total." if row is self.table.rows[-1] and _is_total(row) else ""

    def heading(self, field: str) -> str:
        """What the file calls the column. One end of a range has none of its own."""
        header = self.table.header
        if field not in header.positions:
            return field.replace("_", " ").capitalize()
        return header.names[header.positions[field]]


def _is_total(row: CsvRow) -> bool:
    filled = {field for field, text in row.cells.items() if text}
    return folded(row.cells["title"]) in _TOTALS and filled <= _SUMMED


def _unit_question(text: str) -> Question:
    choices = {unit.value: unit.capitalize() for unit in EffortUnit}
    return Question("effortUnit", f"What is an effort of “{text}” in?", choices, EffortUnit.MINUTES)
