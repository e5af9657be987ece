"""The importer of a CSV file of tasks."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from django.urls import reverse

from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Fit, Precedence, TableReading, Upload
from nexus_site.features.imports.previews import Question
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Fields, Ids, Maker, Plan, Record, Source
from nexus_site.lib.csv_tables import HEAD_BYTES, CsvRow
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.reads.catalogue import fold_title
from tasks_app.importers.table import outline
from tasks_app.importers.table.columns import COLUMNS, MINOR_FIELDS
from tasks_app.importers.table.rows import TaskRowReader
from tasks_app.importers.table.sheet import TaskSheet, is_task_table
from tasks_app.models.project import MAX_SECTION_LENGTH, Project
from tasks_app.models.task import Task
from tasks_app.projects.actions import create_project, edit_project
from tasks_app.repositories.projects import projects
from tasks_app.tasks.actions import create_task, edit_task

_PROJECTS = Maker(Project, create_project, edit_project)
_TASKS = Maker(Task, create_task, edit_task)

Homes = Mapping[int, tuple[str, str]]


class TaskTableImporter(RecordImporter):
    name = "task-csv"
    description = "any CSV of tasks"
    how_to_get = (
        "Save a spreadsheet as CSV, or export one from Asana, Outlook, Notion or the like. "
        "It needs a Title column. Notes, Due, Status, Priority, Labels, Project, Section and "
        "Parent are read too."
    )
    precedence = Precedence.TABLE

    def recognises(self, upload: Upload) -> bool:
        return not upload.archive and is_task_table(upload.rewound().file.read(HEAD_BYTES))

    def table_reading(self, upload: Upload) -> TableReading:
        header = COLUMNS.find_header(upload.file.read(HEAD_BYTES))
        fields = set(header.positions if header else ())
        fit = Fit.GOOD if fields - {"title", "description"} else Fit.TITLES
        return TableReading("TASKS", "Tasks", fit if "title" in fields else Fit.POSSIBLE)

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        return TaskSheet(upload.file.read(), upload.answers).questions

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        sheet = TaskSheet(upload.file.read(), upload.answers)
        parents = outline.parents_of(sheet.rows)
        blockers = outline.blockers_of(sheet.rows)
        rows = outline.in_making_order(sheet.rows, parents, blockers)
        keys = outline.keys_of(sheet.rows, parents)
        homes = _homes(rows, parents, PurePath(upload.name).stem or "Imported")
        source = Source("", PurePath(upload.name).stem, Task.TYPE)
        # The project that is named after the file stays the same one when the file is renamed.
        records = [
            replace(it, source=source, place="project") if it.name == source.name else it
            for it in _project_records(viewer, homes)
        ]
        made: dict[int, str] = {}
        for row in rows:
            parent = keys[parents[row.line].line] if row.line in parents else ""
            record = _task_record(viewer, sheet, row, keys[row.line], parent, homes)
            if waits_for := blockers[row.line]:
                earlier = {name: it and made.get(it.line) for name, it in waits_for.items()}
                record = _waiting(record, earlier)
            made[row.line] = record.key
            records.append(record if outline.has_unique_id(row) else replace(record, source=source))
        return Plan(
            records,
            problems=list(_problems(sheet)),
            notes=list(_notes(sheet, viewer)),
            questions=sheet.questions,
            result_url=reverse("tasks:board"),
        )


def _homes(rows: Sequence[CsvRow], parents: Mapping[int, CsvRow], file_name: str) -> Homes:
    """By line, each row's project and section. A subtask that names none takes its parent's."""
    homes: dict[int, tuple[str, str]] = {}
    for row in rows:
        project, section = row.cells["project"], row.cells["section"]
        if parent := parents.get(row.line):
            its_project, its_section = homes[parent.line]
            if project in ("", its_project):
                project, section = its_project, section or its_section
        project = project or (file_name if section else "")
        homes[row.line] = clipped(project, MAX_TITLE_LENGTH), clipped(section, MAX_SECTION_LENGTH)
    return homes


def _project_records(viewer: Viewer, homes: Homes) -> Iterator[Record]:
    """A project that the user has already, by its title, is filled rather than made again."""
    found: dict[str, tuple[str, dict[str, None]]] = {}
    for title, section in homes.values():
        if title:
            found.setdefault(fold_title(title), (title, {}))[1][section] = None
    existing = {fold_title(each.title): each.id for each in projects.by_id(viewer).values()}
    for name, (title, sections) in found.items():
        detail = ", ".join(filter(None, sections))
        # Its tasks add the sections, so that another file's do not replace these.
        fields = {"title": title}
        yield Record(
            _PROJECTS,
            _project_key(title),
            title,
            fields,
            detail,
            content="",
            same_as=existing.get(name),
        )


def _task_record(
    viewer: Viewer, sheet: TaskSheet, row: CsvRow, key: str, parent_key: str, homes: Homes
) -> Record:
    reading, (project, section) = TaskRowReader(sheet, row, viewer), homes[row.line]
    if row.cells["parent"] and not parent_key:
        parent = clipped(row.cells["parent"], 40)
        reading.remarks.append(f"Line {row.line}: no other row can be its parent, “{parent}”.")

    def fields(ids: Ids) -> Fields:
        project_id = ids.of(_project_key(project))
        place = {"project_id": project_id, "section": section if project_id else ""}
        return reading.fields | place | {"parent_id": ids.of(parent_key)}

    # Not the fields, since "tomorrow" is another day at each import.
    # Columns that few files have count only where they say something.
    cells = {name: cell for name, cell in row.cells.items() if cell or name not in MINOR_FIELDS}
    content = json.dumps([cells, project, section, parent_key, sheet.order, sheet.unit])
    return Record(_TASKS, key, row.cells["title"], fields, reading.detail, reading.remarks, content)


def _waiting(record: Record, keys: Mapping[str, str | None]) -> Record:
    """`keys` has the key of each row that it waits for, by the name that the file gives."""

    def fields(ids: Ids) -> Fields:
        found = (ids.of(key) for key in keys.values() if key)
        return {**record.fields_with(ids), "depends_on": list(filter(None, found))}

    lost = (name for name, key in keys.items() if not key)
    remarks = (f"It could not be made to wait for “{clipped(name, 40)}”." for name in lost)
    return replace(record, fields=fields, remarks=[*record.remarks, *remarks])


def _project_key(title: str) -> str:
    return f"project#{fold_title(title)}"


def _problems(sheet: TaskSheet) -> Iterator[str]:
    if unused := sheet.table.unused_columns:
        yield f"These columns were left out: {clipped(', '.join(unused), 250)}."
    for row in sheet.table.rows:
        if reason := sheet.reason_to_skip(row):
            yield f"Line {row.line} was left out. {reason}"


def _notes(sheet: TaskSheet, viewer: Viewer) -> Iterator[str]:
    yield f"Times are in {viewer.preferences.default_tzid}."
    if any(row.cells["priority"].isdecimal() for row in sheet.rows):
        yield "Priority 1 is the highest."
