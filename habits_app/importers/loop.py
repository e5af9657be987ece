"""The zip that Loop Habit Tracker exports: Habits.csv, and a folder of days for each habit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from habits_app.frequencies import nearest_frequency
from habits_app.habit import MAX_HABITS, MAX_UNIT_LENGTH, Habit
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
from nexus_site.lib.archives import ArchiveMember
from nexus_site.lib.csv_tables import HEAD_BYTES, Columns, CsvRow
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.moments import DAY
from nexus_site.lib.shades import nearest_color
from nexus_site.lib.spellings import keyword, read_boolean

# Older versions have the second names, and none of the columns from `type` on.
_HABITS = Columns(
    {
        "position": ["Position"],
        "name": ["Name"],
        "description": ["Description"],
        "times": ["FrequencyNumerator", "NumRepetitions"],
        "days": ["FrequencyDenominator", "Interval"],
        "color": ["Color"],
        "question": ["Question"],
        "type": ["Type"],
        "unit": ["Unit"],
        "bound": ["Target Type"],
        "target": ["Target Value"],
        "archived": ["Archived?"],
    }
)
_DAYS = Columns({"date": ["Date"], "value": ["Value"], "note": ["Notes"]})
_UNKNOWN, _NO, _EXCUSED, _YES, _SKIP = -1, 0, 1, 2, 3
_CODES = {"unknown": _UNKNOWN, "no": _NO, "yesauto": _EXCUSED, "yesmanual": _YES, "skip": _SKIP}
# Loop stores a number in thousandths, in the same column as those codes.
_THOUSAND = 1000
_MOST_ROWS = 1_000_000
_SHADE = re.compile("#[0-9A-Fa-f]{6}")


class _Listed(NamedTuple):
    row: CsvRow
    days: Sequence[CsvRow] | None


class LoopImporter(RecordImporter):
    name = "loop"
    description = "Loop Habit Tracker's zip"
    how_to_get = "In Loop, choose Settings, Export as CSV."

    def recognises(self, upload: Upload) -> bool:
        if upload.archive is None:
            return _lists_habits(upload.file.read(HEAD_BYTES))
        return _list_in(upload) is not None

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        listed = list(_listed(upload))
        dates = (row.cells["date"] for each in listed for row in each.days or ())
        days, problems = DayReader(dates, upload, viewer.today), list[str]()
        incoming = []
        for each in listed:
            try:
                incoming.append(_habit(each, days, problems))
            except InvalidInput as refusal:
                problems.append(
                    f"Habits.csv, line {each.row.line}, was left out. {refusal.message}"
                )
        return plan_of(incoming, problems, days, upload.place)


def _lists_habits(head: bytes) -> bool:
    header = _HABITS.find_header(head)
    return header is not None and {"position", "name", "times", "days"} <= header.positions.keys()


def _list_in(upload: Upload) -> ArchiveMember | None:
    """It may be inside a folder, if the export was unpacked and zipped again."""
    assert upload.archive
    named = (it for it in upload.archive.members if it.path.name.lower() == "habits.csv")
    member = min(named, key=lambda it: len(it.path.parts), default=None)
    return member if member and _lists_habits(upload.text_of(member)[:HEAD_BYTES]) else None


def _listed(upload: Upload) -> Iterator[_Listed]:
    if upload.archive is None or (member := _list_in(upload)) is None:
        raise InvalidInput(
            "This is Loop's list alone. Import the whole zip, which has the days.", "file"
        )
    rows = _HABITS.read(upload.text_of(member)).rows
    if len(rows) > MAX_HABITS:
        raise TooLarge(f"This file is over the limit of {MAX_HABITS} habits.", "file")
    files, count = _files_by_position(upload.archive.members, member.path.parent), 0
    upload.archive.verify(files.values())
    for row in rows:
        file = files.get(keyword(row.cells["position"]))
        days = _days_in(upload.text_of(file)) if file else None
        if (count := count + len(days or ())) > _MOST_ROWS:
            raise TooLarge(f"This zip is over the limit of {_MOST_ROWS:,} rows.", "file")
        yield _Listed(row, days)


def _files_by_position(
    members: Sequence[ArchiveMember], root: PurePosixPath
) -> dict[str, ArchiveMember]:
    """A folder's name has only the ASCII of its habit's, so the number before it is what counts."""
    return {
        keyword(numbered[0]): member
        for member in members
        if member.path.name.lower() == "checkmarks.csv" and member.path.parent != root
        if member.path.parent.parent == root
        if (numbered := re.match(r"[0-9]{1,4}\b", member.path.parent.name))
    }


def _days_in(data: bytes) -> Sequence[CsvRow]:
    """Older versions write no header, and no notes."""
    header = _DAYS.find_header(data)
    if header and {"date", "value"} <= header.positions.keys():
        return _DAYS.read(data).rows
    separator = found[0] if (found := re.search(rb"[,;\t]", data[:HEAD_BYTES])) else b","
    named = separator.join([b"Date", b"Value", b"Notes"]) + b"\n"
    rows = _DAYS.read(named + data.removeprefix(b"\xef\xbb\xbf")).rows
    return [row._replace(line=row.line - 1) for row in rows]


def _habit(listed: _Listed, days: DayReader, problems: list[str]) -> IncomingHabit:
    cells = listed.row.cells
    if listed.row.fault or not cells["name"]:
        raise InvalidInput(listed.row.fault or "It has no name.")
    description = "\n\n".join(filter(None, (cells["question"], cells["description"])))
    fields = {"description": description, "is_archived": read_boolean(cells["archived"])}
    if _SHADE.fullmatch(cells["color"]):
        fields["color"] = nearest_color(cells["color"])
    habit = IncomingHabit(cells["name"], fields)
    coded = []
    for row in listed.days or ():
        try:
            coded.append((row, _code_in(row)))
        except InvalidInput as refusal:
            problems.append(_left_out(habit, row, refusal))
    # An older export does not say which habits are numbers, but their values do.
    kind = keyword(cells["type"])
    is_number = kind in ("numerical", "1") or (not kind and any(it > _SKIP for _, it in coded))
    _set_schedule(habit, cells, is_number=is_number)
    for row, code in coded:
        try:
            if day := _day(code, row.cells["note"], habit.fields, is_number=is_number):
                habit.days[days.read(row.cells["date"])] = day
        except InvalidInput as refusal:
            problems.append(_left_out(habit, row, refusal))
    if fields["is_archived"] and habit.days:
        # An archived habit is paused, which would excuse every miss from before that.
        schedule = Habit.checked(title="Habit", **fields | {"is_archived": False}).schedule
        fields["earlier_schedules"] = (schedule.changed(until=max(habit.days) + DAY),)
    if listed.days is None:
        habit.remarks.append("The zip has no folder for it, so it has no check-ins.")
    return habit


def _left_out(habit: IncomingHabit, row: CsvRow, refusal: InvalidInput) -> str:
    return f"Line {row.line:,} of “{clipped(habit.title, 60)}” was left out. {refusal.message}"


def _code_in(row: CsvRow) -> float:
    if row.fault:
        raise InvalidInput(row.fault)
    text = row.cells["value"] or "unknown"
    return _CODES[keyword(text)] if keyword(text) in _CODES else read_amount(text)


def _day(
    code: float, note: str, fields: Mapping[str, Any], *, is_number: bool
) -> IncomingDay | None:
    """A day that was not done is kept only for its note."""
    if code == _SKIP:
        return IncomingDay(0, is_skipped=True, note=note)
    if is_number and code >= 0 and (code or fields["is_at_most"]):
        return IncomingDay(code / _THOUSAND, note=note)
    if code == _YES:
        return IncomingDay(1, note=note)
    if code not in (_UNKNOWN, _NO, _EXCUSED):
        raise InvalidInput(f"{code:g} is not one of Loop's values for a yes or no.")
    # Nothing would be within a limit, which a day with no value is not known to have been.
    return IncomingDay(0, bool(fields.get("is_at_most")), note) if note else None


def _set_schedule(habit: IncomingHabit, cells: Mapping[str, str], *, is_number: bool) -> None:
    times, days = (round(read_amount(cells[name] or "1")) for name in ("times", "days"))
    if min(times, days) < 1:
        raise InvalidInput("Its frequency is not a number of times in a number of days.")
    if is_number:
        _set_target(habit, cells, days)
        return
    near = nearest_frequency(times, days)
    habit.fields |= near.fields
    if not near.is_exact:
        often = {1: "Once", 2: "Twice"}.get(times, f"{times} times")
        habit.remarks.append(f"{often} in {days} days became {near.words}, which is the nearest.")


def _set_target(habit: IncomingHabit, cells: Mapping[str, str], days: int) -> None:
    """Loop's target is for all the days of its period together, and Nexus's for one day."""
    is_at_most = keyword(cells["bound"]) in ("atmost", "1")
    total, unit = read_amount(cells["target"] or "0"), clipped(cells["unit"], MAX_UNIT_LENGTH)
    target = round(total / days, 3)
    habit.fields |= {"target": target, "unit": unit, "is_at_most": is_at_most}
    if target <= 0 and not is_at_most:
        habit.fields["target"] = 1
        habit.remarks.append("The file has no target for it, so that is at least 1.")
    elif days > 1:
        whole, each = (f"{amount_words(it)} {unit}".rstrip() for it in (total, target))
        habit.remarks.append(f"{whole} in {days} days became {each} a day, which is the nearest.")
