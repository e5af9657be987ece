"""HabitBull's CSV: a row for each day of each habit, with no schedule and no target."""

from habits_app.importers.incoming import (
    DayReader,
    IncomingDay,
    IncomingHabit,
    plan_of,
    read_amount,
)
from habits_app.schedule import amount_words
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Plan
from nexus_site.lib.csv_tables import HEAD_BYTES, Columns, CsvRow
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text

_COLUMNS = Columns(
    {
        "name": ["HabitName"],
        "description": ["HabitDescription"],
        "category": ["HabitCategory"],
        "date": ["CalendarDate"],
        "value": ["Value"],
        "note": ["CommentText"],
    }
)
_NO_SCHEDULE = "HabitBull's file does not say how often a habit is due, so each is daily."


class HabitBullImporter(RecordImporter):
    name = "habitbull"
    description = "HabitBull CSV"
    how_to_get = "Export your data from HabitBull as CSV."

    def recognises(self, upload: Upload) -> bool:
        header = None if upload.archive else _COLUMNS.find_header(upload.file.read(HEAD_BYTES))
        return header is not None and {"name", "date"} <= header.positions.keys()

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        table = _COLUMNS.read(upload.rewound().file.read())
        if "value" not in table.header.positions:
            raise InvalidInput("This file has no Value column.", "file")
        days = DayReader((row.cells["date"] for row in table.rows), upload, viewer.today)
        found: dict[str, IncomingHabit] = {}
        problems = []
        for row in table.rows:
            try:
                _take(row, days, found)
            except InvalidInput as refusal:
                problems.append(f"Line {row.line:,} was left out. {refusal.message}")
        for habit in found.values():
            _set_target(habit)
        problems = [_NO_SCHEDULE, *problems] if found else problems
        return plan_of(list(found.values()), problems, days, upload.place)


def _take(row: CsvRow, days: DayReader, found: dict[str, IncomingHabit]) -> None:
    cells = row.cells
    # The name is all that ties a habit's rows together, so what cannot be seen must not part them.
    name = " ".join(plain_text(cells["name"]).split())
    if row.fault or not name:
        raise InvalidInput(row.fault or "It names no habit.")
    day = days.read(cells["date"])
    value = read_amount(cells["value"] or "0")
    if value < 0:
        raise InvalidInput("Its value is below 0.")
    category = f"Category: {cells['category']}" if cells["category"] else ""
    description = "\n\n".join(filter(None, (cells["description"], category)))
    new = IncomingHabit(name, {"description": description})
    habit = found.setdefault(name, new)
    if cells["value"] or cells["note"]:
        # The file can list a day twice, which is still one day.
        earlier = habit.days.get(day, IncomingDay(0))
        habit.days[day] = IncomingDay(max(value, earlier.value), note=cells["note"] or earlier.note)


def _set_target(habit: IncomingHabit) -> None:
    """Any value but 0 and 1 shows that it is a number. Every day that has some counts as done."""
    values = {day.value for day in habit.days.values()} - {0}
    if values - {1}:
        habit.fields["target"] = target = min(*values, 1)
        habit.remarks.append(
            f"The file has no target for it, so that is at least {amount_words(target)}."
        )
