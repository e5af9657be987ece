"""Which row is a subtask of which, and what tells a row from the others in a later export."""

import json
from collections import Counter
from collections.abc import Sequence

from nexus_site.core.catalogue import fold_title
from nexus_site.core.csv_tables import Row

# A short id, such as a row's number, means another task in another file.
_LASTING_ID_LENGTH = 8
# As long as Asana's. One such as "TASK-001" lasts, but is in many people's files.
_UNIQUE_ID_LENGTH = 15


def has_unique_id(row: Row) -> bool:
    return len(row.cells["id"]) >= _UNIQUE_ID_LENGTH


def parents_of(rows: Sequence[Row]) -> dict[int, Row]:
    """By line. The Parent cell holds an id, or a title: the nearest above, or else any."""
    by_id = {row.cells["id"]: row for row in reversed(rows)}
    anywhere = {fold_title(row.cells["title"]): row for row in reversed(rows)}
    above: dict[tuple[str, str], Row] = {}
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


def parents_first(rows: Sequence[Row], parents: dict[int, Row]) -> list[Row]:
    """Otherwise in the file's order. A tie that closes a circle is taken out of `parents`."""
    ordered: dict[int, Row] = {}
    for first in rows:
        chain: dict[int, Row] = {}
        row: Row | None = first
        while row and row.line not in ordered:
            chain[row.line] = row
            if (parent := parents.get(row.line)) and parent.line in chain:
                del parents[row.line]
            row = parents.get(row.line)
        ordered.update(reversed(chain.items()))
    return list(ordered.values())


def keys_of(rows: Sequence[Row], parents: dict[int, Row]) -> dict[int, str]:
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
