"""One CSV as an outline: sections, tasks under tasks, and the comments on each."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nexus_site.lib.csv_tables import Columns, CsvRow
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.spellings import folded, keyword
from tasks_app.tasks.hierarchy import MAX_DEPTH

_PLAIN = "type content description priority indent author responsible date timezone duration"
_COLUMNS = Columns(
    {name: [name] for name in _PLAIN.split()}
    | {
        "date_lang": ["date_lang"],
        "duration_unit": ["duration_unit"],
        "deadline": ["deadline"],
        "labels": ["labels"],
        "completed": ["completed", "is_completed", "checked"],
        "completed_at": ["completed_at", "completed_date", "date_completed"],
        "reminder_type": ["reminder_type"],
        "reminder_offset": ["reminder_offset"],
        "reminder_date": ["reminder_date"],
        # Known, and of no use here.
        "reminder_date_lang": ["reminder_date_lang"],
        "icon": ["icon"],
        "calendar_layout": ["calendar_layout"],
        "calendar_days": ["calendar_visible_day_count"],
        "calendar_color": ["calendar_color"],
        "deadline_lang": ["deadline_lang"],
        "is_collapsed": ["is_collapsed"],
    }
)
# "Home [2203306141] (1)": Todoist adds the id, and a browser numbers a second download.
_FILE_STEM = re.compile(r"(?P<name>.*?)(?: ?\[(?P<id>\d+|[0-9A-Za-z]{16})\])?(?: ?\(\d\d?\))?")


@dataclass(eq=False)
class TodoistTask:
    """A task's row, and where it stands."""

    row: CsvRow
    section_line: int
    ancestors: tuple["TodoistTask", ...]
    indent: int
    is_too_deep: bool
    reminders: list[CsvRow] = field(default_factory=list)
    comments: list[CsvRow] = field(default_factory=list)


@dataclass
class TodoistOutline:
    name: str
    todoist_id: str
    description: str = ""
    sections: list[CsvRow] = field(default_factory=list)
    entries: list[TodoistTask] = field(default_factory=list)
    comments: list[CsvRow] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    row_count: int = 0


def is_todoist_csv(head: bytes) -> bool:
    header = _COLUMNS.find_header(head)
    found = set(header.positions) if header else set()
    if header is None or not found >= {"type", "content"}:
        return False
    # Any table can have these two columns, so the rest must not point elsewhere.
    return bool(found & {"indent", "date_lang"}) or len(found) == len(header.names)


def read_outline(file_name: str, data: bytes) -> TodoistOutline:
    table = _COLUMNS.read(data)
    stem = clipped(unicodedata.normalize("NFC", PurePosixPath(file_name).stem), 300)
    named = _FILE_STEM.fullmatch(stem)
    name, todoist_id = (named["name"].strip(), named["id"] or "") if named else (stem, "")
    reader = _Reader(TodoistOutline(name or "Todoist", todoist_id, row_count=len(table.rows)))
    for row in table.rows:
        if reason := reader.take(row):
            reader.outline.problems.append(f"Line {row.line:,} of {stem} was left out. {reason}")
    if table.unused_columns:
        unused = ", ".join(table.unused_columns)
        reader.outline.problems.append(f"These columns of {stem} were left out: {unused}.")
    return reader.outline


class _Reader:
    def __init__(self, outline: TodoistOutline) -> None:
        self.outline = outline
        # The last task, and those that it is under.
        self.path: tuple[TodoistTask, ...] = ()
        # Where a comment goes. None after a task that was left out.
        self.comments: list[CsvRow] | None = outline.comments

    def take(self, row: CsvRow) -> str:
        """Gives the reason, if the row is left out."""
        if not row.fault and not any(row.cells.values()):
            return ""
        kind = folded(row.cells["type"]) or "task"
        if reason := _fault_of(row, kind):
            self.comments = self.comments if kind in ("note", "reminder") else None
            return reason
        match kind:
            case "task":
                self._add_task(row)
            case "section":
                self.outline.sections.append(row)
                self.path, self.comments = (), self.outline.comments
            case "meta":
                self.outline.description = row.cells["description"] or self.outline.description
            case "projectnote":
                self.outline.comments.append(row)
            case _:
                return self._add_to_last(row, kind)
        return ""

    def _add_to_last(self, row: CsvRow, kind: str) -> str:
        if self.comments is None:
            noun = "comment" if kind == "note" else kind
            return f"It is a {noun} on a row that was left out."
        if kind == "note":
            self.comments.append(row)
        elif self.path:
            self.path[-1].reminders.append(row)
        else:
            return "It is a reminder that follows no task."
        return ""

    def _add_task(self, row: CsvRow) -> None:
        written = keyword(row.cells["indent"])
        indent = max(int(written), 1) if written.isdecimal() else 1
        above = tuple(each for each in self.path if each.indent < indent)
        section_line = self.outline.sections[-1].line if self.outline.sections else 0
        entry = TodoistTask(row, section_line, above[:MAX_DEPTH], indent, len(above) > MAX_DEPTH)
        self.outline.entries.append(entry)
        self.path, self.comments = (*entry.ancestors, entry), entry.comments


def _fault_of(row: CsvRow, kind: str) -> str:
    if row.fault:
        return row.fault
    if kind not in ("task", "section", "note", "projectnote", "meta", "reminder"):
        return f"Its TYPE is “{clipped(row.cells['type'], 40)}”, which Todoist does not write."
    return "Its CONTENT is empty." if kind == "task" and not row.cells["content"] else ""
