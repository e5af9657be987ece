"""The pages of Discover. The index suggests lists, and each is checked for the reader."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lists_app.discover import index
from lists_app.discover.index import LIKE, DiscoverCard, IndexEntry
from lists_app.discover.indexing import rerank
from lists_app.models import CuratedList
from nexus_site.core.connection import table
from nexus_site.core.keys import user_partition
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.keys import shown_key
from nexus_site.features.community.marks import PERSON, mark_counts, marked_ids
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Shown, shown_many
from nexus_site.store import Query

# Of the curators whom a person follows, and of their lists.
MOST_FOLLOWED, _LISTS_OF_EACH, _LISTS_OF_ALL = 100, 24, 200
_MOST_MENDED = 3


@dataclass(frozen=True)
class DiscoverFilter:
    text: str = ""
    tag: str = ""
    by_likes: bool = True
    is_following: bool = False
    is_liked: bool = False

    @property
    def terms(self) -> list[str]:
        return [*index.words_in(self.text), *([index.tag_term(self.tag)] if self.tag else [])]


class _Ranked(NamedTuple):
    entry: IndexEntry
    found: Shown[CuratedList]


def discovered(
    viewer: Viewer, wanted: DiscoverFilter, paging: Paging
) -> Listing[Shown[CuratedList]]:
    by_likes, after, about = wanted.by_likes, paging.position, paging.limit
    if wanted.is_following or wanted.is_liked:
        ids = (
            marked_ids(viewer, LIKE, CuratedList.TYPE) if wanted.is_liked else _of_followed(viewer)
        )
        rest: Iterator[IndexEntry] = (
            each for each in _entries_of(ids, wanted) if not after or each.position < after
        )
    elif wanted.text.strip() or wanted.tag:
        rest = index.matching(wanted.terms, by_likes=by_likes, after=after, about=about)
    else:
        rest = index.in_order(by_likes=by_likes, after=after, about=about)
    page = paging.take((it.entry.position, it) for it in _visible(viewer, rest, paging.limit + 1))
    ranked = _by_exact_likes(page.items) if wanted.by_likes else page.items
    return Listing([each.found for each in ranked], page.next)


def _of_followed(viewer: Viewer) -> list[str]:
    ids: list[str] = []
    for user_id in marked_ids(viewer, "follow", PERSON)[:MOST_FOLLOWED]:
        first = shown_key(user_partition(user_id), CuratedList.TYPE)
        page = table().query(Query.prefix(*first, descending=True, limit=_LISTS_OF_EACH))
        ids += (row["SK"].removeprefix(first.sort) for row in page.items)
    return ids


def _entries_of(ids: Iterable[str], wanted: DiscoverFilter) -> list[IndexEntry]:
    rows = table().batch_get(map(DiscoverCard.key_of, sorted(ids, reverse=True)[:_LISTS_OF_ALL]))
    cards, terms = map(DiscoverCard.model_validate, rows.values()), set(wanted.terms)
    entries = (
        IndexEntry("", card.since, card.list_id).with_rank(card.rank if wanted.by_likes else 0)
        for card in cards
        if terms.issubset(card.terms)
    )
    return sorted(entries, reverse=True)


def _visible(viewer: Viewer, entries: Iterator[IndexEntry], at_a_time: int) -> Iterator[_Ranked]:
    seen: set[str] = set()
    while some := list(islice(entries, at_a_time)):
        founds = shown_many(viewer, CuratedList.TYPE, (each.list_id for each in some))
        for entry in some:
            found = founds.get(entry.list_id)
            # A list that is liked during the read can come up twice.
            if found and is_on_show(found) and entry.list_id not in seen:
                seen.add(entry.list_id)
                yield _Ranked(entry, found)


def is_on_show(found: Shown[CuratedList]) -> bool:
    """An insider also finds a list that is private or hidden."""
    is_shown = found.item.visibility is not Visibility.PRIVATE
    return is_shown and found.is_placed and not found.is_hidden


def _by_exact_likes(page: Iterable[_Ranked]) -> list[_Ranked]:
    """The index rounds large counts, and misses the likes that go with a deleted account."""
    page = list(page)
    counts = mark_counts(None, (each.entry.list_id for each in page))
    likes = {list_id: count[LIKE] for list_id, count in counts.items()}
    entries = (each.entry for each in page)
    stale = (it for it in entries if int(it.position[:10]) != index.rank_of(likes[it.list_id]))
    for entry in islice(stale, _MOST_MENDED):
        rerank(entry.list_id)
    return sorted(page, key=lambda each: -likes[each.entry.list_id])
