"""Lists and counts of one kind, filtered by the facets that the kind declares."""

from collections.abc import Collection, Mapping, Sequence
from sqlite3 import Connection
from typing import Any

from nexus_site.core.kinds import Kind, kind_named
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.repository import E
from nexus_site.core.space import SPACE_FACET
from nexus_site.core.targets import linkable_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.fields import plain_text
from nexus_site.lib.tags import TAG_FACETS, tag_key
from nexus_site.reads.catalogue.files import with_file
from nexus_site.reads.catalogue.sync import catch_up

# Facets and the values that they must have. None leaves a facet out of the filter.
Where = Mapping[str, str | None]

_HAS_FACET = (
    " AND EXISTS (SELECT 1 FROM facets f WHERE f.row = i.row AND f.name = ? AND f.value = ?)"
)
_HAS_TAG = _HAS_FACET.replace("f.value", "tag_key(f.value)")
# The rows that count in a space: those filed under it, and those filed under one of these.
ROWS_IN_SPACE = f"""
    WITH RECURSIVE inside (row) AS (
        SELECT row FROM facets WHERE name = '{SPACE_FACET}' AND value IN ({{}})
        UNION SELECT filed.row FROM inside CROSS JOIN items lender USING (row)
        CROSS JOIN facets filed ON filed.name = '{SPACE_FACET}' AND filed.value = lender.id
    ) SELECT row FROM inside"""
# The same for one type, whose lenders are of a known type. It visits no rows of the others.
_ROWS_OF_TYPE_IN_SPACE = f"""
    SELECT row FROM facets WHERE type = ? AND name = '{SPACE_FACET}' AND value IN (
        SELECT ? UNION ALL SELECT lender.id FROM facets f CROSS JOIN items lender USING (row)
        WHERE f.type = ? AND f.name = '{SPACE_FACET}' AND f.value = ?
    )"""


def page(
    viewer: Viewer, of: type[E], where: Where, paging: Paging, *, descending: bool = False
) -> Listing[E]:
    """In the order of the kind's `Lists.position`."""
    condition, values = _condition(of, where)
    if paging.position is not None:
        condition += " AND position < ?" if descending else " AND position > ?"
        values.append(paging.position)
    order = "DESC" if descending else "ASC"
    sql = f"SELECT position, json FROM items i WHERE {condition} ORDER BY position {order} LIMIT ?"
    rows = _rows(viewer, of, where, sql, [*values, paging.limit + 1])
    return paging.take((position, of.model_validate_json(json)) for position, json in rows)


def every(viewer: Viewer, of: type[E], where: Where) -> list[E]:
    condition, values = _condition(of, where)
    sql = f"SELECT json FROM items i WHERE {condition} ORDER BY position"
    return [of.model_validate_json(json) for (json,) in _rows(viewer, of, where, sql, values)]


def among(viewer: Viewer, of: type[E], entity_ids: Collection[str]) -> dict[str, E]:
    """Those of a few items that exist, where the table would charge a read unit for each."""
    if not entity_ids:
        return {}
    places = ", ".join("?" * len(entity_ids))
    sql = f"SELECT id, json FROM items WHERE type = ? AND id IN ({places})"
    rows = _rows(viewer, of, {}, sql, [of.TYPE, *entity_ids])
    return {entity_id: of.model_validate_json(json) for entity_id, json in rows}


def ids(viewer: Viewer, of: type[E], where: Where) -> list[str]:
    condition, values = _condition(of, where)
    sql = f"SELECT id FROM items i WHERE {condition} ORDER BY position"
    return [entity_id for (entity_id,) in _rows(viewer, of, where, sql, values)]


def count(viewer: Viewer, of: type[E], where: Where) -> int:
    condition, values = _condition(of, where)
    return int(
        _rows(viewer, of, where, f"SELECT count(*) FROM items i WHERE {condition}", values)[0][0]
    )


def facet_counts(viewer: Viewer, of: type[E], facet: str, where: Where) -> dict[str, int]:
    """How many items have each value of a facet, the commonest first."""
    condition, values = _condition(of, where)
    sql = (
        f"SELECT value, count(*) FROM facets i WHERE {condition} AND name = ?"
        " GROUP BY value ORDER BY count(*) DESC, value"
    )
    return dict(_rows(viewer, of, where, sql, [*values, facet]))


def _condition(of: type[E], where: Where) -> tuple[str, list[str]]:
    wanted = [(name, plain_text(value)) for name, value in where.items() if value is not None]
    condition, values = "i.type = ?", [of.TYPE]
    for name, value in wanted:
        if name == SPACE_FACET:
            rows, more = _rows_in_space(kind_named(of.TYPE), value)
            condition += f" AND i.row IN ({rows})"
            values += more
        elif name in TAG_FACETS:
            condition += _HAS_TAG
            values += name, tag_key(value)
        else:
            condition += _HAS_FACET
            values += name, value
    return condition, values


def _rows_in_space(kind: Kind[Any], space_id: str) -> tuple[str, list[str]]:
    lender_type = kind.space_lender.type if kind.space_lender else ""
    if lender_type is None:
        return ROWS_IN_SPACE.format("?"), [space_id]
    return _ROWS_OF_TYPE_IN_SPACE, [kind.type, space_id, lender_type, space_id]


def _kinds_behind(kind: Kind[Any], where: Where) -> list[Kind[Any]]:
    """A filter by space also depends on the items that lend theirs."""
    if where.get(SPACE_FACET) is None or kind.space_lender is None:
        return [kind]
    if kind.space_lender.type is None:
        return linkable_kinds()
    return [kind, kind_named(kind.space_lender.type)]


def _rows(
    viewer: Viewer, of: type[E], where: Where, sql: str, values: Sequence[object]
) -> list[Any]:
    # A work shows what it has saved so far, which must not be copied: it may never commit.
    committed = viewer.committed if isinstance(viewer, Work) else viewer

    def ask(file: Connection) -> list[Any]:
        for kind in _kinds_behind(kind_named(of.TYPE), where):
            catch_up(file, committed, kind)
        file.create_function("tag_key", 1, tag_key, deterministic=True)
        return file.execute(sql, values).fetchall()

    return with_file(viewer, ask)
