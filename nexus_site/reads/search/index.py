"""The questions that search puts to the catalogue."""

import json
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, date
from sqlite3 import Connection

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import all_kinds, kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve
from nexus_site.reads.catalogue.folding import fold_title
from nexus_site.reads.catalogue.lists import ROWS_IN_SPACE
from nexus_site.reads.catalogue.texts import IS_LIVE, live_containers, with_texts
from nexus_site.reads.search.query import SearchQuery
from nexus_site.reads.spaces import space_titled

_DISTANCE = "max(0, t.first - :now, :now - t.last)"
_HAS_TAGS = (
    # Looking for the text first spares most rows the parsing.
    "instr(t.tags, :first_tag) AND"
    " NOT EXISTS (SELECT value FROM json_each(:tags) EXCEPT SELECT value FROM json_each(t.tags))"
)
_IN_SPACE = f"t.row IN ({ROWS_IN_SPACE.format('SELECT :space')})"
# A project's tasks and files are filed under it, as a space's items are under the space.
_PROJECTS_NAMED = (
    "SELECT item FROM texts WHERE type IN (SELECT value FROM json_each(:holders))"
    " AND :project IN (title, item)"
)
_IN_PROJECT = f"t.row IN ({ROWS_IN_SPACE.format(_PROJECTS_NAMED)})"


def ranked(viewer: Viewer, query: SearchQuery, limit: int, offset: int = 0) -> list[Entity]:
    """Whole titles, then words of titles, then the rest; in each, the nearest to now first."""
    values = _values(viewer, query) | {"containers": live_containers(viewer)}
    wanted = offset + limit

    def choose(file: Connection) -> list[int]:
        # A series and its changed occurrences are one item, shown by its best row.
        rows: dict[str, int] = {}
        for sql in _searches(query):
            for item, row in _best_first(file, sql, values, wanted):
                rows.setdefault(item, row)
                if len(rows) == wanted:
                    return list(rows.values())[offset:]
        return list(rows.values())[offset:]

    return _entities(viewer, choose)


def recent(viewer: Viewer, limit: int, space_id: str | None = None) -> list[Entity]:
    sql = (
        f"SELECT row FROM texts t WHERE NOT is_part AND {IS_LIVE}"
        f" AND {_IN_SPACE if space_id else 1}"
        " ORDER BY changed DESC, row DESC LIMIT :limit"
    )
    values = {"limit": limit, "space": space_id, "containers": live_containers(viewer)}
    return _entities(viewer, lambda file: [row for (row,) in file.execute(sql, values)])


def has_word(viewer: Viewer, beginning: str) -> bool:
    sql, match = "SELECT 1 FROM words(?) LIMIT 1", f'"{beginning}"*'
    return with_texts(viewer, lambda file: bool(file.execute(sql, [match]).fetchall()))


def words_like(viewer: Viewer, word: str, others: list[str]) -> list[str]:
    """The indexed words of about this length and this first letter, or among `others`."""
    sql = (
        "SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND abs(length(term) - ?) <= 2"
        " UNION SELECT term FROM json_each(?) CROSS JOIN vocabulary ON term = value"
    )
    values = word[0], chr(ord(word[0]) + 1), len(word), json.dumps(others)
    return with_texts(viewer, lambda file: [term for (term,) in file.execute(sql, values)])


def _searches(query: SearchQuery) -> Iterator[str]:
    """Titles come first. A common word is in enough of them to leave the rest unread."""
    where = " AND ".join(_conditions(query))
    nearest = f"{_DISTANCE}, t.item DESC LIMIT :limit OFFSET :offset"
    if not query.phrases:
        yield f"SELECT t.item, t.row FROM texts t WHERE {where} ORDER BY {nearest}"
        return
    for match, order in (("in_title", f"t.title != :title, {nearest}"), ("match", nearest)):
        yield (
            f"SELECT t.item, t.row FROM words(:{match}) CROSS JOIN texts t ON t.row = words.rowid"
            f" WHERE {where} ORDER BY {order}"
        )


def _best_first(
    file: Connection, sql: str, values: Mapping[str, object], expected: int
) -> Iterator[tuple[str, int]]:
    """In growing batches, since keeping the best few rows costs far less than sorting them all."""
    limit, offset = 2 * expected, 0
    while True:
        rows = file.execute(sql, {**values, "limit": limit, "offset": offset}).fetchall()
        yield from rows
        if len(rows) < limit:
            return
        limit, offset = 8 * limit, offset + limit


def _conditions(query: SearchQuery) -> list[str]:
    wanted = {
        IS_LIVE: True,
        "NOT t.is_part": query.is_titles_only,
        "t.type IN (SELECT value FROM json_each(:types))": query.types,
        _HAS_TAGS: query.tags,
        _IN_SPACE: query.space,
        _IN_PROJECT: query.project,
        "t.last >= iif(t.is_floating, :wall_since, :since)": query.period.since,
        "t.first < iif(t.is_floating, :wall_before, :before)": query.period.before,
        # Punctuation makes no words, so on its own it is looked for as it stands.
        "length(:title) AND instr(t.title, :title)": query.terms and not query.phrases,
    }
    return [condition for condition, applies in wanted.items() if applies]


def _values(viewer: Viewer, query: SearchQuery) -> dict[str, object]:
    # Words hold no quotes, so nothing that was typed can be read as FTS5's own syntax.
    phrases = [f'"{" ".join(phrase)}"*' for phrase in query.phrases]
    match = (" OR " if query.is_loose else " AND ").join(phrases)
    in_title = f"title: ({match})"
    space = space_titled(viewer, query.space) if query.space else None
    holders = [kind.type for kind in all_kinds() if kind.container and kind.container.part_field]
    return {
        "space": space.id if space else None,
        "holders": json.dumps(holders),
        "project": fold_title(query.project),
        "match": in_title if query.is_titles_only or query.is_loose else match,
        "in_title": f"title: ({' AND '.join(phrases)})",
        "title": fold_title(" ".join(query.terms)),
        "types": json.dumps(query.types),
        "tags": json.dumps(query.tags),
        "first_tag": json.dumps(query.tags[0]) if query.tags else "",
        "now": int(viewer.now.timestamp()),
        **_bound(viewer, "since", query.period.since),
        **_bound(viewer, "before", query.period.before),
    }


def _bound(viewer: Viewer, name: str, day: date | None) -> dict[str, float]:
    zones = {name: viewer.zone, f"wall_{name}": UTC}
    return {key: resolve(day, zone).timestamp() for key, zone in zones.items()} if day else {}


def _entities(viewer: Viewer, choose: Callable[[Connection], list[int]]) -> list[Entity]:
    def ask(file: Connection) -> list[tuple[str, str]]:
        with file:
            # One snapshot, since another process may replace a row between the two reads.
            file.execute("BEGIN")
            whole = "SELECT type, json FROM items WHERE row = ?"
            return [file.execute(whole, [row]).fetchone() for row in choose(file)]

    return [
        kind_named(type_name).repository.entity_class.model_validate_json(stored)
        for type_name, stored in with_texts(viewer, ask)
    ]
