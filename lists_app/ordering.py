"""Finds the rank for a place in a list, so that a move writes only the item that moves."""

import heapq
from collections.abc import Iterator
from itertools import takewhile
from operator import attrgetter

from lists_app import ranks
from lists_app.models import ListItem
from lists_app.repositories import list_items
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput


def ranks_at_end(here: Work, list_id: str) -> Iterator[str]:
    """As many as are asked for."""
    last = next(_in_order(here, list_id, descending=True), None)
    rank = last.rank if last else None
    while rank := ranks.between(rank, None):
        yield rank
    raise InvalidInput("There is no room after the last item. Move that one up first.")


def rank_after(here: Work, list_id: str, after_id: str | None, moving_id: str = "") -> str:
    """Right after that item, or with None at the top."""
    above = list_items.find(here, after_id) if after_id is not None else None
    if after_id is not None and (above is None or above.list_id != list_id):
        raise InvalidInput("The item to put it after is not in this list.", "after_id")
    rest = _in_order(here, list_id, above.place if above else None)
    below = next((item for item in rest if item.id != after_id), None)
    if below and below.id == moving_id:
        return below.rank
    rank = ranks.between(above.rank if above else None, below.rank if below else None)
    if rank is None and above is None:
        raise InvalidInput("There is no room above the first item. Move that one down first.")
    return rank or _make_room(here, above, moving_id)


def _make_room(here: Work, above: ListItem | None, moving_id: str) -> str:
    """For a gap that was halved some 1,800 times, or two items that an undo gave one rank."""
    assert above is not None
    prefix = ranks.crowded_prefix(above.rank)
    rest = _in_order(here, above.list_id, prefix)
    ids = [it.id for it in takewhile(lambda it: it.rank.startswith(prefix), rest)]
    ids = [id_ for id_ in ids if id_ != moving_id]
    crowd = list_items.find_many(here, ids)
    ids.insert(ids.index(above.id) + 1, moving_id)
    spread = dict(zip(ids, ranks.spread(prefix, len(ids)), strict=True))
    for item in crowd.values():
        here.save(item.changed(rank=spread[item.id]))
    return spread[moving_id]


def _in_order(
    here: Work, list_id: str, start: str | None = None, *, descending: bool = False
) -> Iterator[ListItem]:
    """With what this work has saved, which no index shows yet."""
    edits = [edit for edit in here.own_edits if edit.kind.model is ListItem]
    edited_ids = {edit.subject.id for edit in edits}
    saved = [
        item
        for item in (edit.after for edit in edits)
        if isinstance(item, ListItem) and item.list_id == list_id and item.place >= (start or "")
    ]
    rows = list_items.rows_in_order(here, list_id, start=start, descending=descending, limit=4)
    stored = (list_items.decode(row) for row in rows if row["id"] not in edited_ids)
    place = attrgetter("place")
    saved.sort(key=place, reverse=descending)
    return heapq.merge(stored, saved, key=place, reverse=descending)
