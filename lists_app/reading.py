"""Reads a list in order. `there` is the part of a viewer that holds it, as `Shown.there` is."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import NamedTuple

from lists_app.actions import place_at
from lists_app.films import FilmKind, end_of, title_keys
from lists_app.models import CuratedList, ListItem, TitleProgress
from lists_app.progress import UNSEEN, progress_for, watched_test
from lists_app.repositories import list_items
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showing import Shown
from nexus_site.lib.tags import tag_key, tag_keys
from nexus_site.store import Item

PAGE_SIZE = 60


class ListRow(NamedTuple):
    # In the whole list, from 1.
    position: int
    item: ListItem
    progress: TitleProgress = UNSEEN


class ListPage(NamedTuple):
    rows: list[ListRow]
    number: int
    has_next: bool
    # None under a filter, whose matches are not counted.
    last_number: int | None

    def as_seen(self, found: Shown[CuratedList]) -> "ListPage":
        return self._replace(rows=[row._replace(item=row.item.as_seen(found)) for row in self.rows])

    def with_progress(self, viewer: Viewer) -> "ListPage":
        own = progress_for(viewer, [row.item for row in self.rows])
        rows = [row._replace(progress=it) for row, it in zip(self.rows, own, strict=True)]
        return self._replace(rows=rows)


@dataclass(frozen=True)
class ListFilter:
    is_unseen: bool = False
    most_minutes: int | None = None
    genre: str = ""

    def __bool__(self) -> bool:
        return bool(self.is_unseen or self.most_minutes or self.genre)


def every_item(there: Viewer, list_id: str) -> Iterator[ListItem]:
    return map(list_items.decode, list_items.rows_in_order(there, list_id))


def first_items(there: Viewer, list_id: str, count: int) -> list[ListItem]:
    rows = list_items.rows_in_order(there, list_id, limit=count)
    return list(map(list_items.decode, islice(rows, count)))


def items_from(there: Viewer, list_id: str, paging: Paging) -> Listing[ListItem]:
    rows = list_items.rows_in_order(there, list_id, start=paging.position, limit=paging.limit + 2)
    return paging.take((item.place, item) for item in map(list_items.decode, rows))


def numbered_page(there: Viewer, list_id: str, count: int, number: int = 1) -> ListPage:
    """One query, whichever page it is. `count` is the tally's, and a page too far is the last."""
    last_number = max(ceil(count / PAGE_SIZE), 1)
    number = min(max(number, 1), last_number)
    first = (number - 1) * PAGE_SIZE + 1
    size, is_from_end = min(PAGE_SIZE, count - first + 1), 1 < number == last_number
    start = place_at(there, list_id, first) if 1 < number < last_number else None
    stored = list_items.rows_in_order(
        there, list_id, start=start or None, descending=is_from_end, limit=size
    )
    items = list(map(list_items.decode, islice(stored, size))) if size else []
    rows = [ListRow(*each) for each in enumerate(items[::-1] if is_from_end else items, first)]
    return ListPage(rows, number, number < last_number, last_number)


def filtered_page(
    viewer: Viewer, there: Viewer, list_id: str, wanted: ListFilter, number: int = 1
) -> ListPage:
    """It reads the list only as far as the page reaches."""
    found = list(islice(_matching(viewer, there, list_id, wanted), number * PAGE_SIZE + 1))
    number = min(number, max(ceil(len(found) / PAGE_SIZE), 1))
    shown = found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    rows = [ListRow(position, list_items.decode(row)) for position, row in shown]
    return ListPage(rows, number, len(found) > number * PAGE_SIZE, None)


def pick_one(
    viewer: Viewer, there: Viewer, list_id: str, wanted: ListFilter, but_id: str = ""
) -> ListItem | None:
    """Any match is as likely as another. `but_id` is picked only if nothing else matches."""
    ids = [row["id"] for _, row in _matching(viewer, there, list_id, wanted)]
    others = [id_ for id_ in ids if id_ != but_id]
    return list_items.find(there, random.choice(others or ids)) if ids else None


def _matching(
    viewer: Viewer, there: Viewer, list_id: str, wanted: ListFilter
) -> Iterator[tuple[int, Item]]:
    """It looks at stored rows, since decoding them would take most of the time."""
    is_watched = watched_test(viewer) if wanted.is_unseen else None
    genre, most = tag_key(wanted.genre), wanted.most_minutes
    for position, row in enumerate(list_items.rows_in_order(there, list_id, limit=500), 1):
        if most and not 0 < row.get("minutes", 0) <= most:
            continue
        if genre and genre not in tag_keys(row.get("genres", ())):
            continue
        if not (is_watched and is_watched(_keys_of(row), end_of(row.get("seasons", ())))):
            yield position, row


def _keys_of(row: Item) -> tuple[str, ...]:
    ids = row.get("tmdbId"), row.get("imdbId")
    return title_keys(FilmKind(row["kind"]), row["title"], row.get("year"), *ids)
