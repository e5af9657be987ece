"""Which row is a subtask of which, and what tells a row from the others in a later export."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from nexus_site.lib.csv_tables import CsvRow
from nexus_site.reads.catalogue import fold_title
from tasks_app.importers.incoming import parents_first

# A short id, such as a row's number, means another task in another file.
_LASTING_ID_LENGTH = 8
# As long as Asana's. One such as "TASK-001" lasts, but is in many people's files.
_UNIQUE_ID_LENGTH = 15


def has_unique_id(row: CsvRow) -> bool:
    return len(row.cells["id"]) >= _UNIQUE_ID_LENGTH


def parents_of(rows: Sequence[CsvRow]) -> dict[int, CsvRow]:
    """By line. The Parent cell holds an id, or a title: the nearest above, or else any."""
    by_id = {row.cells["id"]: row for row in reversed(rows)}
    anywhere = {fold_title(row.cells["title"]): row for row in reversed(rows)}
    above: dict[tuple[str, str], CsvRow] = {}
    parents = {}
    for row in rows:
        project, wanted = row.cells["project"], row.cells["parent"]
        title = fold_title(wanted)
        found = (by_id.get(wanted), above.get((project, title)), above.get(("", title)))
        if wanted and (parent := next(filter(None, (*found, anywhere.get(title))), None)):
            parents[row.line] = parent
        own = fold_title(row.cells["title"])
        above[project, own] = above["", own] = row
    return parents


def blockers_of(rows: Sequence[CsvRow]) -> dict[int, dict[str, CsvRow | None]]:
    """By line, and then by the id or title that the row waits for. None if no row has it."""
    named = {fold_title(row.cells[name]): row for name in ("title", "id") for row in reversed(rows)}

    def names_in(line: str) -> Iterable[str]:
        return [line] if fold_title(line) in named else map(str.strip, line.split(","))

    return {
        row.line: {
            name: named.get(fold_title(name))
            for line in row.cells["blocked_by"].split("\n")
            for name in filter(None, names_in(line))
        }
        for row in rows
    }


def in_making_order(
    rows: Sequence[CsvRow],
    parents: dict[int, CsvRow],
    blockers: Mapping[int, Mapping[str, CsvRow | None]],
) -> list[CsvRow]:
    """A parent first and, where it can be, what a row waits for. Otherwise the file's order.

    A tie that closes a circle of parents is taken out of `parents`.
    """
    by_line = {row.line: row for row in rows}
    above = {line: parent.line for line, parent in parents.items()}
    lines = parents_first(by_line, above)
    for line in parents.keys() - above.keys():
        del parents[line]
    ordered: dict[int, None] = {}
    seen = set[int]()
    for first in lines:
        # A row is stacked twice: to be looked into, and to be placed after what it needs.
        stack = [(first, False)]
        while stack:
            line, is_ready = stack.pop()
            if is_ready:
                ordered[line] = None
            elif line not in seen:
                seen.add(line)
                needs = (row.line for row in blockers[line].values() if row)
                stack += [(line, True), *((each, False) for each in needs)]
    return [by_line[line] for line in parents_first(ordered, above)]


def keys_of(rows: Sequence[CsvRow], parents: dict[int, CsvRow]) -> dict[int, str]:
    """By line."""
    seen: Counter[str] = Counter()
    keys = {}
    for row in rows:
        parent = parents[row.line].cells["title"] if row.line in parents else ""
        place = [fold_title(row.cells["project"]), parent, row.cells["title"]]
        has_id = len(row.cells["id"]) >= _LASTING_ID_LENGTH
        key = json.dumps([row.cells["id"]] if has_id else place)
        seen[key] += 1
        keys[row.line] = f"{key}#{seen[key]}"
    return keys
