"""Plans a space for each folder, a project for each list, and a task or a note for each row."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from pathlib import PurePath
from typing import Any

from django.urls import reverse

from nexus_site.core.kinds import kind_named
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.ledger import digest_of
from nexus_site.features.imports.previews import date_order_question
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import (
    Fields,
    Ids,
    Maker,
    Plan,
    Record,
    Source,
    from_source,
)
from nexus_site.features.spaces.actions import create_space, edit_space
from nexus_site.lib.csv_tables import HEAD_BYTES, CsvRow
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.spellings import DateOrder, find_date_order, folded
from nexus_site.reads.catalogue import fold_title
from nexus_site.reads.spaces import space_titled
from tasks_app.importers.incoming import (
    IncomingItem,
    parents_first,
    reminder_records,
    section_names,
)
from tasks_app.importers.markdown import in_words
from tasks_app.importers.ticktick.rows import (
    COLUMNS,
    DATE_FIELDS,
    TickTickRowReader,
    is_ticktick_csv,
    position,
)
from tasks_app.models.task import Task

_SPACES = Maker(Space, create_space, edit_space)
# These can differ from one backup to the next while the task stays as it is.
_PASSING = {"id", "parent", "order", "section_order", "view_mode"}
_NO_COLUMN = ("", "Not Sectioned")

# A list's folder and name.
_Place = tuple[str, str]


class TickTickImporter(RecordImporter):
    name = "ticktick"
    description = "TickTick backup"
    how_to_get = "In TickTick on the web, choose Settings, Account, Generate Backup."

    def recognises(self, upload: Upload) -> bool:
        return not upload.archive and is_ticktick_csv(upload.rewound().file.read(HEAD_BYTES))

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        plan = Plan(result_url=reverse("tasks:board"))
        rows = _rows(upload, plan)
        reader = TickTickRowReader(viewer, _date_order(rows, upload, plan))
        by_line = {row.line: row for row in rows}
        by_id = {row.cells["id"]: row.line for row in rows if row.cells["id"] and not _is_note(row)}
        parents = {it.line: by_id[it.cells["parent"]] for it in rows if it.cells["parent"] in by_id}
        rows = [by_line[line] for line in parents_first(by_line, parents)]
        plan.records += _spaces(viewer, rows)
        sections = _add_projects(plan, rows)
        keys = _keys(rows)
        undated = Source("", PurePath(upload.name).stem, Task.TYPE)
        for row in rows:
            place, key = _place(row), keys[row.line]
            task = reader.task(row.cells, sections.get((place, row.cells["section"]), ""))
            parent_key = keys[parents[row.line]] if row.line in parents else ""
            said = {name: cell for name, cell in row.cells.items() if name not in _PASSING}
            content = digest_of([said, parent_key, reader.order])
            if _is_note(row):
                records = [_note(task, key, content, place, viewer.zone)]
            else:
                record = task.as_task(viewer, key, content, _project_key(place), parent_key)
                records = [record, *reminder_records(viewer, task, record)]
            plan.records += records if row.cells["created"] else from_source(undated, records)
        return plan


def _rows(upload: Upload, plan: Plan) -> list[CsvRow]:
    """In TickTick's order, and with one spelling of each folder and list."""
    table = COLUMNS.read(upload.rewound().file.read())
    if "title" not in table.header.positions:
        raise InvalidInput("This TickTick backup has no “Title” column.", "file")
    if table.unused_columns:
        unused = clipped(", ".join(table.unused_columns), 250)
        plan.problems.append(f"These columns were left out: {unused}.")
    rows, spellings = [], dict[str, str]()
    for row in table.rows:
        if row.fault or not (row.cells["title"] or row.cells["content"]):
            plan.problems.append(
                f"Line {row.line:,} was left out. {row.fault or 'It has no title.'}"
            )
        else:
            names = {field: row.cells[field] for field in ("folder", "project")}
            alike = {field: spellings.setdefault(fold_title(it), it) for field, it in names.items()}
            rows.append(row._replace(cells={**row.cells, **alike}))
    if not table.rows:
        raise InvalidInput("This TickTick backup has no tasks.", "file")
    return sorted(rows, key=lambda row: position(row.cells["order"]))


def _date_order(rows: Sequence[CsvRow], upload: Upload, plan: Plan) -> DateOrder | None:
    """Only a backup that a spreadsheet has saved again can leave it open."""
    found = find_date_order(row.cells[field] for row in rows for field in DATE_FIELDS)
    if not found.doubtful:
        return found.order
    plan.questions.append(question := date_order_question(found.doubtful))
    answer = question.answer_in(upload.answers)
    return DateOrder(answer) if answer else None


def _is_note(row: CsvRow) -> bool:
    return folded(row.cells["kind"]) == "note"


def _place(row: CsvRow) -> _Place:
    return row.cells["folder"], row.cells["project"]


def _project_key(place: _Place) -> str:
    return f"list {json.dumps(place)}"


def _space_key(folder: str) -> str:
    return f"folder {folder}"


def _keys(rows: Sequence[CsvRow]) -> dict[int, str]:
    """By line. A backup numbers its tasks afresh, so one is known by its title and its creation."""
    seen: Counter[str] = Counter()
    keys = {}
    for row in sorted(rows, key=lambda row: row.line):
        key = json.dumps([row.cells["created"] or _place(row), row.cells["title"]])
        seen[key] += 1
        keys[row.line] = f"{key}#{seen[key]}"
    return keys


def _spaces(viewer: Viewer, rows: Sequence[CsvRow]) -> Iterator[Record]:
    """A space that the user has already, by its title, is filled rather than made again."""
    for folder in sorted({row.cells["folder"] for row in rows} - {""}):
        title = clipped(folder, MAX_TITLE_LENGTH)
        known = space_titled(viewer, title)
        yield Record(
            _SPACES,
            _space_key(folder),
            title,
            {"title": title},
            same_as=known.id if known else None,
        )


def _add_projects(plan: Plan, rows: Sequence[CsvRow]) -> dict[tuple[_Place, str], str]:
    """Gives each section's name, by its list and its column. The Inbox is no project."""
    columns: defaultdict[_Place, dict[str, float]] = defaultdict(dict)
    for row in rows:
        if not _is_note(row) and _place(row) != ("", "Inbox") and row.cells["project"]:
            columns[_place(row)][row.cells["section"]] = position(row.cells["section_order"])
    sections: dict[tuple[_Place, str], str] = {}
    for place, orders in sorted(columns.items()):
        project = IncomingItem(place[1])
        headings = [it for it in sorted(orders, key=orders.__getitem__) if it not in _NO_COLUMN]
        names = section_names(project, {heading: heading for heading in headings})
        sections |= {(place, heading): name for heading, name in names.items()}
        record = project.as_project(_project_key(place), names.values())
        plan.records.append(_in_folder(record, place[0]))
    return sections


def _note(note: IncomingItem, key: str, content: str, place: _Place, zone: tzinfo) -> Record:
    """A note is in no project, so its list becomes a tag."""
    note.label([*note.fields["labels"], "" if place == ("", "Inbox") else place[1]])
    if due := note.fields["due_utc"]:
        note.set_aside("Date", in_words(due, zone), "has no place on a note")
    fitted = note.fitted()
    fields = {"title": fitted["title"], "body": fitted["description"], "tags": fitted["labels"]}
    maker = Maker(kind_named("NOTE").repository.entity_class)
    return _in_folder(Record(maker, key, note.title, fields, "", note.remarks, content), place[0])


def _in_folder(record: Record, folder: str) -> Record:
    """Only a new item is filed, since the user may have moved one that is imported again."""
    maker = record.maker

    def fields(ids: Ids) -> Fields:
        return {**record.fields_with(ids), "space_id": ids.of(_space_key(folder))}

    def update(work: Work, item_id: str, space_id: str | None, **changes: Any) -> Any:
        item = kind_named(record.type).repository.get(work, item_id)
        return maker.save(work, item, changes)

    return replace(record, maker=replace(maker, edit=update), fields=fields) if folder else record
