"""Lists and counts of one kind, filtered by the facets that the kind declares.

A merged viewer asks the file of each partition. Facets and positions know only what all members
share, and none of a member's personal values.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from datetime import datetime
from operator import itemgetter
from sqlite3 import Connection
from typing import Any, Generic, NamedTuple

from nexus_site.core.cache import ViewerCache
from nexus_site.core.kinds import Kind, kind_named
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.personal_values import as_own
from nexus_site.core.repository import E
from nexus_site.core.space import SPACE_FACET
from nexus_site.core.targets import linkable_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.lib.fields import plain_text
from nexus_site.reads.catalogue.sync import as_filtered, with_kinds
from nexus_site.store import LAST_CHARACTER

# Facets and the values that they must have. None leaves a facet out of the filter.
Where = Mapping[str, str | None]

# A facet that fewer items have is quicker to start from than to look for in every item.
_RARE = 200
_ROWS_WITH_FACET = "SELECT row FROM facets WHERE type = ? AND name = ? AND value = ?"
# The rows that count in a space: those filed under it, and those filed under one of these.
# Few items have others filed under them, so those are found first.
ROWS_IN_SPACE = f"""
    WITH RECURSIVE lenders (id, holder) AS (
        SELECT DISTINCT lender.id, own.value
        FROM (SELECT DISTINCT value FROM facets WHERE name = '{SPACE_FACET}') filed
        CROSS JOIN synced CROSS JOIN items lender
        ON lender.type = synced.type AND lender.id = filed.value
        CROSS JOIN facets own ON own.row = lender.row AND own.name = '{SPACE_FACET}'
    ), holders (id) AS (
        {{}} UNION SELECT lenders.id FROM holders JOIN lenders ON lenders.holder = holders.id
    ) SELECT row FROM facets WHERE name = '{SPACE_FACET}' AND value IN holders"""
# The same for one type, whose lenders are of a known type. It visits no rows of the others.
_ROWS_OF_TYPE_IN_SPACE = f"""
    SELECT row FROM facets WHERE type = ? AND name = '{SPACE_FACET}' AND value IN (
        SELECT ? UNION ALL SELECT lender.id FROM facets f CROSS JOIN items lender USING (row)
        WHERE f.type = ? AND f.name = '{SPACE_FACET}' AND f.value = ?
    )"""

# Each is JSON that includes its question, so that the capacity bounds the keys too.
_short_answers: ViewerCache[str] = ViewerCache(capacity=3_000_000)
_MOST_ROWS_KEPT = 100


class _Filter(NamedTuple):
    """One facet, as a query for its rows and as a test of the row `i`. Both take `values`."""

    rows: str
    test: str
    values: tuple[str, ...]


class Outline(NamedTuple, Generic[E]):
    """An entity that has not been decoded, which is most of what listing it would cost."""

    id: str
    version: int
    updated_at: datetime
    # Those that were asked for.
    values: Sequence[Any]
    model: type[E]
    json: str

    def decoded(self) -> E:
        return self.model.model_validate_json(self.json)


def page(
    viewer: Viewer, of: type[E], where: Where, paging: Paging, *, descending: bool = False
) -> Listing[E]:
    """In the order of the kind's `Lists.position`."""
    beyond, order = ("<", "DESC") if descending else (">", "ASC")
    rest, values = f"ORDER BY position {order} LIMIT ?", [paging.limit + 1]
    if paging.position is None:
        rows = _select(viewer, of, where, "position, json", rest, *values)
    else:
        rest = f"AND position {beyond} ? {rest}"
        rows = _select(viewer, of, where, "position, json", rest, paging.position, *values)
    rows = sorted(rows, key=itemgetter(0), reverse=descending)[: paging.limit + 1]
    return paging.take(zip((row[0] for row in rows), _decoded(viewer, of, rows), strict=True))


def every(viewer: Viewer, of: type[E], where: Where) -> list[E]:
    rows = _select(viewer, of, where, "position, json", "ORDER BY position")
    return _decoded(viewer, of, sorted(rows, key=itemgetter(0)))


def outlines(viewer: Viewer, of: type[E], where: Where, *paths: str) -> list[Outline[E]]:
    """In no order. A path, such as `ical.uid`, names a value. An empty default is given as None."""
    values = "".join(f", json_extract(json, '$.{it}')" for it in ("version", "updatedAt", *paths))
    rows = _select(viewer, of, where, f"id, json{values}")
    return [
        Outline(row[0], row[2], datetime.fromisoformat(row[3]), row[4:], of, row[1]) for row in rows
    ]


def among(viewer: Viewer, of: type[E], entity_ids: Collection[str]) -> dict[str, E]:
    """Those of a few items that exist, where the table would charge a read unit for each."""
    if not entity_ids:
        return {}
    wanted = "AND id IN (SELECT value FROM json_each(?))", json.dumps(list(entity_ids))
    rows = _select(viewer, of, {}, "id, json", *wanted)
    return {entity.id: entity for entity in _decoded(viewer, of, rows)}


def ids(viewer: Viewer, of: type[E], where: Where) -> list[str]:
    rows = _select(viewer, of, where, "position, id", "ORDER BY position")
    return [entity_id for _, entity_id in sorted(rows)]


def position_at(part: Viewer, of: type[E], prefix: str, offset: int) -> str:
    """Among the positions that begin with the prefix, and without it. It is "" past their end."""
    rest = "AND position > ? AND position < ? ORDER BY position LIMIT 1 OFFSET ?"
    rows = _select_in(part, of, {}, "position", rest, prefix, prefix + LAST_CHARACTER, offset)
    return str(rows[0][0]).removeprefix(prefix) if rows else ""


def count(viewer: Viewer, of: type[E], where: Where) -> int:
    return sum(number for (number,) in _select(viewer, of, where, "count(*)"))


def facet_counts(viewer: Viewer, of: type[E], facet: str) -> dict[str, int]:
    """How many items have each value of a facet, the commonest first."""
    sql = "SELECT value, count(*) FROM facets WHERE type = ? AND name = ? GROUP BY value"
    kinds, counts = [kind_named(of.TYPE)], Counter[str]()

    def ask(file: Connection) -> list[Any]:
        return file.execute(sql, (of.TYPE, facet)).fetchall()

    for part in viewer.parts_with(of):
        counts.update(dict(_rows_of(part, kinds, (of.TYPE, facet), ask)))
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def _decoded(viewer: Viewer, of: type[E], rows: Sequence[Sequence[str]]) -> list[E]:
    return as_own(viewer.committed, [of.model_validate_json(row[1]) for row in rows])


def _select(
    viewer: Viewer, of: type[E], where: Where, columns: str, rest: str = "", *more: object
) -> list[Any]:
    """The rows of one partition after another. All that a shared one holds is in its space."""
    space_id, rows = where.get(SPACE_FACET), []
    for part in viewer.parts_with(of, space_id):
        if not part.partition.is_shared or space_id is None:
            rows += _select_in(part, of, where, columns, rest, *more)
        elif part.partition.id == space_id:
            rows += _select_in(part, of, {**where, SPACE_FACET: None}, columns, rest, *more)
    return rows


def _select_in(
    viewer: Viewer, of: type[E], where: Where, columns: str, rest: str, *more: object
) -> list[Any]:
    kind = kind_named(of.TYPE)
    filters = list(_filters(kind, where))

    def ask(file: Connection) -> list[Any]:
        rare = next((each for each in filters if _is_rare(file, each)), None)
        tests = [f"i.row IN ({each.rows})" if each is rare else each.test for each in filters]
        # The plus keeps SQLite from walking the type's index instead.
        condition = " AND ".join(["+i.type = ?" if rare else "i.type = ?", *tests])
        values = [kind.type, *(value for each in filters for value in each.values), *more]
        sql = f"SELECT {columns} FROM items i WHERE {condition} {rest}"
        return file.execute(sql, values).fetchall()

    question = tuple(where.items()), columns, rest, more
    return _rows_of(viewer, _kinds_behind(kind, where), (kind.type, question), ask)


def _rows_of(
    part: Viewer, kinds: list[Kind[Any]], question: Hashable, ask: Callable[[Connection], list[Any]]
) -> list[Any]:
    """A member's short answers are kept: most spaces are unchanged, and opening a file is slow."""
    if not part.whole.shared:
        return with_kinds(part, kinds, ask)
    here = part.committed
    key = max(here.revision.mark(kind.type) for kind in kinds), question
    if known := _short_answers.find(here, key):
        return list(map(tuple, json.loads(known)[1]))
    rows = with_kinds(part, kinds, ask)
    if len(rows) <= _MOST_ROWS_KEPT:
        _short_answers.keep(here, key, json.dumps([question, rows]))
    return rows


def _is_rare(file: Connection, wanted: _Filter) -> bool:
    return not file.execute(f"{wanted.rows} LIMIT 1 OFFSET {_RARE}", wanted.values).fetchall()


def _filters(kind: Kind[Any], where: Where) -> Iterator[_Filter]:
    for name, value in where.items():
        if value is None:
            continue
        if name == SPACE_FACET:
            rows, values = _rows_in_space(kind, plain_text(value))
            yield _Filter(rows, f"+i.row IN ({rows})", values)
        else:
            values = kind.type, *as_filtered(name, plain_text(value))
            yield _Filter(_ROWS_WITH_FACET, f"EXISTS ({_ROWS_WITH_FACET} AND row = i.row)", values)


def _rows_in_space(kind: Kind[Any], space_id: str) -> tuple[str, tuple[str, ...]]:
    lender_type = kind.space_lender.type if kind.space_lender else ""
    if lender_type is None:
        return ROWS_IN_SPACE.format("SELECT ?"), (space_id,)
    return _ROWS_OF_TYPE_IN_SPACE, (kind.type, space_id, lender_type, space_id)


def _kinds_behind(kind: Kind[Any], where: Where) -> list[Kind[Any]]:
    """A filter by space also depends on the items that lend theirs."""
    if where.get(SPACE_FACET) is None or kind.space_lender is None:
        return [kind]
    if kind.space_lender.type is None:
        return linkable_kinds()
    return [kind, kind_named(kind.space_lender.type)]
