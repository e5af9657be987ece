"""Reads a list's series. Whoever has read the list through their viewer may read all of them."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.patches.mbox import patch_as_mbox
from mail_app.patches.revisions import kept_patches, revision_order
from mail_app.patches.series import PatchSeries, SeriesPatch
from mail_app.series.rows import ALL, listed_key, position_of, stored_series, thread_facts
from mail_app.store.reading import find_discussions, raw_messages
from mail_app.store.rows import KEY
from nexus_site.core.connection import table
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.store import LAST_CHARACTER, Item, Query

MAX_REVISIONS = 60
_READ_TOGETHER = 25


class ListedSeries(NamedTuple):
    mailing_list: MailingList
    series: PatchSeries

    @property
    def id(self) -> str:
        return series_id(self.mailing_list, self.series.key)


def series_id(mailing_list: MailingList, key: str) -> str:
    return f"{mailing_list.id}-{key}"


def get_series(viewer: Viewer, asked_id: str) -> ListedSeries:
    list_id, _, key = asked_id.rpartition("-")
    mailing_list = mailing_lists.get(viewer, list_id)
    if series := find_series(mailing_list, key):
        return ListedSeries(mailing_list, series)
    raise NotFound("This series does not exist, or has expired.")


def find_series(mailing_list: MailingList, key: str) -> PatchSeries | None:
    """By its own key, or that of its cover letter or any of its patches."""
    if not KEY.fullmatch(key):
        return None
    if series := stored_series.read(mailing_list, [key]).get(key):
        return series
    discussion = find_discussions(mailing_list, [key]).get(key)
    found = series_in(mailing_list, [discussion.key]) if discussion else []
    return next((each for each in found if key in each.message_keys), None)


def series_in(mailing_list: MailingList, discussion_keys: Iterable[str]) -> list[PatchSeries]:
    """Oldest first."""
    threads = thread_facts.read(mailing_list, discussion_keys).values()
    found = stored_series.read(mailing_list, {key for it in threads for key in it.series_keys})
    return sorted(found.values(), key=revision_order)


def series_page(
    lists: Iterable[MailingList], paging: Paging, index: str = ALL, *, is_newest_first: bool = True
) -> Listing[ListedSeries]:
    each_list = (
        listed_series(each, index, paging.position, paging.limit + 2, is_newest_first)
        for each in lists
    )
    return paging.take(heapq.merge(*each_list, key=itemgetter(0), reverse=is_newest_first))


def listed_series(
    mailing_list: MailingList, index: str, cursor: str | None, size: int, is_newest_first: bool
) -> Iterator[tuple[str, ListedSeries]]:
    """From the cursor on, with positions that are in order across lists."""
    rows = listings(mailing_list, index, cursor, size, is_newest_first)
    while some := list(islice(rows, size)):
        found = stored_series.read(mailing_list, (position[-20:] for position, _ in some))
        for position, _ in some:
            series, place = found.get(position[-20:]), f"{position}#{mailing_list.id}"
            is_to_come = not cursor or (place < cursor if is_newest_first else place > cursor)
            # In the middle of a batch, a series that has moved is listed twice.
            if series and position_of(series) == position and is_to_come:
                yield place, ListedSeries(mailing_list, series)


def listings(
    mailing_list: MailingList, index: str, cursor: str | None, size: int, is_newest_first: bool
) -> Iterator[tuple[str, Item]]:
    """An index's rows with their positions, each of which ends in a key."""
    partition, prefix = listed_key(mailing_list, index)
    low, high = prefix, prefix + LAST_CHARACTER
    if cursor:
        start = min(prefix + "#".join(cursor[:100].split("#")[:3]), high)
        low, high = (low, start) if is_newest_first else (start, high)
    query = Query(partition, low, high, descending=is_newest_first, limit=size)
    return ((item["SK"].removeprefix(prefix), item) for item in table().query_all(query))


def earlier_revisions(mailing_list: MailingList, series: PatchSeries) -> Iterator[PatchSeries]:
    """Newest first."""
    for _ in range(MAX_REVISIONS):
        key = series.previous_key
        if not (key and (previous := stored_series.read(mailing_list, [key]).get(key))):
            return
        yield (series := previous)


def later_revisions(mailing_list: MailingList, series: PatchSeries) -> Iterator[PatchSeries]:
    """Oldest first. Where a series was split, it follows the part that was sent last."""
    for _ in range(MAX_REVISIONS):
        if not (found := stored_series.read(mailing_list, series.next_keys)):
            return
        yield (series := max(found.values(), key=revision_order))


def all_revisions(mailing_list: MailingList, series: PatchSeries) -> list[PatchSeries]:
    """Oldest first."""
    earlier = [*earlier_revisions(mailing_list, series)][::-1]
    return [*earlier, series, *later_revisions(mailing_list, series)]


def patches_to_apply(mailing_list: MailingList, series: PatchSeries) -> list[SeriesPatch]:
    kept = kept_patches(series, earlier_revisions(mailing_list, series))
    return sorted([*series.patches, *kept], key=lambda each: each.number)


def series_mbox(mailing_list: MailingList, series: PatchSeries) -> Iterator[bytes]:
    patches = iter(patches_to_apply(mailing_list, series))
    while some := list(islice(patches, _READ_TOGETHER)):
        raws = raw_messages(mailing_list, (each.key for each in some))
        for each in some:
            if each.key not in raws:
                raise NotFound("This series has expired.")
            yield patch_as_mbox(raws[each.key], each.added_trailers)
