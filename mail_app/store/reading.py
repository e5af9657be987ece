"""Reads a list's mail. Whoever has read the list through their viewer may read all of it."""

import heapq
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from operator import itemgetter

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.parsing import ParsedMessage, parse_message
from mail_app.store import filing
from mail_app.store.head import MailHead
from mail_app.store.partitions import bytes_key, discussion_key, id_key, log_key, outline_key
from mail_app.store.rows import KEY, Discussion, Posting, ThreadNode, message_key, postings_in
from mail_app.store.threading import threaded
from nexus_site.core.connection import table
from nexus_site.core.keys import ordered
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import Window
from nexus_site.store import LAST_CHARACTER, Item, Key, Query

Fetch = Callable[[list[Key]], Mapping[Key, Item]]


def _from_table(keys: list[Key]) -> dict[Key, Item]:
    """SQLite reads the keys of one partition together if they are next to each other."""
    return table().batch_get(sorted(keys))


def tally(mailing_list: MailingList) -> MailHead:
    return MailHead.read(mailing_list.store_id)


def log_entries(mailing_list: MailingList, first: int, last: int = 10**12 - 1) -> Iterator[Item]:
    """What has arrived and gone, from one position in the list's log to another."""
    low, high = (log_key(mailing_list.store_id, each) for each in (first, max(first, last)))
    return table().query_all(Query(low.partition, low.sort, high.sort, limit=20))


def discussions(
    mailing_list: MailingList,
    paging: Paging,
    window: Window | None = None,
    author: str = "",
    subsystem: str = "",
) -> Listing[Discussion]:
    """Latest activity first. `window` and `author`, an address or a name, match any message."""
    return discussions_of_several([mailing_list], paging, window, author, subsystem)


def discussions_of_several(
    lists: Iterable[MailingList],
    paging: Paging,
    window: Window | None = None,
    author: str = "",
    subsystem: str = "",
) -> Listing[Discussion]:
    each_list = (_listed(each, paging, window, author, subsystem) for each in lists)
    return paging.take(heapq.merge(*each_list, key=itemgetter(0), reverse=True))


def _listed(
    mailing_list: MailingList, paging: Paging, window: Window | None, author: str, subsystem: str
) -> Iterator[tuple[str, Discussion]]:
    """From the cursor on, with positions that are in order across lists."""
    index = filing.DAYS if window else filing.LATEST
    index = filing.subsystem_index(subsystem) if subsystem else index
    index = filing.author_index(author) if author else index
    span = range(int(window.start.timestamp()), int(window.end.timestamp())) if window else None
    low, high = ordered(max(span.start, 0)) if span else "", LAST_CHARACTER
    if span and index == filing.DAYS:
        # A day's row is filed under its last message, which can be after the window's end.
        high = ordered(max(span.stop + filing.DAY_SECONDS, 0))
    cursor = paging.position or LAST_CHARACTER
    partition, prefix = filing.index_key(mailing_list, index)
    query = Query(partition, prefix + low, prefix + min(high, cursor[:100]), descending=True)

    def is_wanted(discussion: Discussion, filed_at: int) -> bool:
        names = map(filing.subsystem_index, discussion.subsystems)
        if author and subsystem and filing.subsystem_index(subsystem) not in names:
            return False
        if span is None:
            return filed_at == int(discussion.last_at.timestamp())
        latest = max((time for time in discussion.times if time in span), default=None)
        if latest is None or index != filing.DAYS:
            return latest is not None
        return latest // filing.DAY_SECONDS == filed_at // filing.DAY_SECONDS

    for time, each in _filed(mailing_list, replace(query, limit=paging.limit + 2)):
        position = f"{ordered(time)}#{each.key}#{mailing_list.id}"
        if position < cursor and is_wanted(each, time):
            yield position, each


def _filed(mailing_list: MailingList, query: Query) -> Iterator[tuple[int, Discussion]]:
    sort_keys = (item["SK"] for item in table().query_all(query))
    while some := list(islice(sort_keys, query.limit)):
        found = stored_discussions(mailing_list, (each.rpartition("#")[2] for each in some))
        for sort_key in some:
            _, _, time, key = sort_key.split("#")
            if key in found:
                yield int(time), found[key]


def stored_discussions(
    mailing_list: MailingList, keys: Iterable[str], fetch: Fetch = _from_table
) -> dict[str, Discussion]:
    """Those that have these keys now."""
    items = fetch([discussion_key(mailing_list, key) for key in keys]).values()
    return {item["key"]: Discussion.from_item(mailing_list.id, item) for item in items}


def find_discussions(mailing_list: MailingList, keys: Iterable[str]) -> dict[str, Discussion]:
    """By the key that was asked for, which is a discussion's, a former one or a message's."""
    wanted = {id_key(mailing_list, key): key for key in keys if KEY.fullmatch(key)}
    leads = {wanted[key]: item["discussion"] for key, item in _from_table([*wanted]).items()}
    found = stored_discussions(mailing_list, set(leads.values()))
    return {key: found[current] for key, current in leads.items() if current in found}


def get_discussion(viewer: Viewer, discussion_id: str) -> tuple[MailingList, Discussion]:
    list_id, _, key = discussion_id.rpartition("-")
    mailing_list = mailing_lists.get(viewer, list_id)
    if discussion := find_discussions(mailing_list, [key]).get(key):
        return mailing_list, discussion
    raise NotFound("This discussion does not exist, or has expired.")


def outline(mailing_list: MailingList, discussion: Discussion) -> list[ThreadNode]:
    """Its messages in thread order, without their text."""
    return threaded(postings_of(mailing_list, [discussion])[discussion.key])


def postings_of(
    mailing_list: MailingList, some: Iterable[Discussion], fetch: Fetch = _from_table
) -> dict[str, list[Posting]]:
    """By the discussion's key, in the order in which they joined it."""
    keys = {
        each.key: [outline_key(mailing_list, each.key, page) for page in range(each.page_count)]
        for each in some
    }
    pages = fetch([key for each in keys.values() for key in each])
    return {
        name: [posting for key in each if key in pages for posting in postings_in(pages[key])]
        for name, each in keys.items()
    }


def find_posting(mailing_list: MailingList, message_id: str) -> tuple[Discussion, Posting] | None:
    key = message_key(message_id)
    discussion = find_discussions(mailing_list, [key]).get(key)
    postings = postings_of(mailing_list, [discussion])[discussion.key] if discussion else []
    return next(((discussion, it) for it in postings if discussion and it.key == key), None)


def raw_messages(mailing_list: MailingList, keys: Iterable[str]) -> dict[str, bytes]:
    """The bytes that arrived, by the keys of those messages that are here."""
    return {key: raw for key, raw, _ in stored_messages(mailing_list, keys)}


def messages(mailing_list: MailingList, keys: Iterable[str]) -> dict[str, ParsedMessage]:
    return {key: parse_message(raw) for key, raw, _ in stored_messages(mailing_list, keys)}


def stored_messages(
    mailing_list: MailingList, keys: Iterable[str]
) -> Iterator[tuple[str, bytes, int]]:
    """In the order asked, each with its key and time. One is unpacked at a time."""
    wanted = {key: bytes_key(mailing_list, key) for key in keys}
    firsts = _from_table(list(wanted.values()))
    for key, first in ((key, firsts[it]) for key, it in wanted.items() if it in firsts):
        more = [bytes_key(mailing_list, key, part) for part in range(1, first.get("parts", 1))]
        rest = _from_table(more) if more else {}
        if len(rest) == len(more):
            packed = b"".join([first["bytes"], *(rest[each]["bytes"] for each in more)])
            yield key, zlib.decompress(packed), first["time"]


def every_discussion(mailing_list: MailingList, before: int | None = None) -> Iterator[Discussion]:
    """Those that have been quiet the longest come first. `before` is in seconds since 1970."""
    start = filing.index_key(mailing_list, filing.LATEST)
    high = start.sort + (LAST_CHARACTER if before is None else ordered(max(before, 0)))
    filed = _filed(mailing_list, Query(start.partition, start.sort, high, limit=100))
    return (each for time, each in filed if time == int(each.last_at.timestamp()))
