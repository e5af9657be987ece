"""Finds discussions by the words of their messages, in one list or for the site's search."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from mail_app.kind import mailing_list_kind
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.parsing import parse_message
from mail_app.search.index import index_path, own_words, with_index
from mail_app.store.reading import find_discussions, stored_messages, tally
from mail_app.store.rows import Discussion
from nexus_site.core.reference import Reference
from nexus_site.core.viewer import Viewer
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import resolve
from nexus_site.reads.search import Hit, Results, SearchQuery
from nexus_site.reads.search.excerpts import Highlighter
from nexus_site.reads.search.sources import SearchSource
from nexus_site.reads.spaces import spaces_titled
from nexus_site.web.formats import long_date
from nexus_site.web.reversing import url_of

# Of each list, the latest so many matches in subjects and as many in the rest are looked at.
MAX_MATCHES = 2000
_CATCH_UP_SECONDS = 2.0
_RESOLVED_TOGETHER = 100
_MATCHES = (
    "SELECT key, time FROM words(?) CROSS JOIN messages ON row = words.rowid"
    " WHERE time >= ? AND time < ? ORDER BY time DESC, key LIMIT ?"
)


class _MailMatch(NamedTuple):
    """The least is the best."""

    tier: int
    negative_time: int
    key: str
    list_id: str


class MailSearch(SearchSource):
    def find(self, viewer: Viewer, query: SearchQuery, limit: int, offset: int) -> Results:
        is_for_mail = MailingList.TYPE in query.types or not query.types
        if query.tags or query.project or not (is_for_mail and viewer.count(MailingList.TYPE)):
            return Results([])
        lists = mailing_lists.short_list(viewer)
        if query.space:
            space_ids = {each.id for each in spaces_titled(viewer, query.space)}
            lists = [each for each in lists if each.space_id in space_ids]
        return search_mail(viewer, lists, query, limit, offset)

    def index_state(self, here: Viewer) -> tuple[object, ...]:
        return tuple(
            (tally(each).position, index_path(each.store_id).exists()) for each in _lists_in(here)
        )

    def build_index(self, here: Viewer) -> bool:
        done = [with_index(each, _CATCH_UP_SECONDS, lambda file: None) for each in _lists_in(here)]
        return all(is_complete for _, is_complete in done)


def _lists_in(here: Viewer) -> list[MailingList]:
    return mailing_lists.short_list(here) if here.count(MailingList.TYPE) else []


def search_mail(
    viewer: Viewer, lists: Sequence[MailingList], query: SearchQuery, limit: int, offset: int = 0
) -> Results:
    """Each discussion once: matches in a subject first, and the latest first."""
    if not query.phrases:
        return Results([])
    by_id, streams, is_complete = {each.id: each for each in lists}, [], True
    for each in lists:
        matches, is_built = _matches_in(viewer, each, query, _CATCH_UP_SECONDS / len(lists))
        streams.append(_by_discussion(each, matches))
        is_complete &= is_built
    found = list(islice(heapq.merge(*streams, key=lambda it: it[0]), offset, offset + limit + 1))
    highlighter = Highlighter(query.phrases)
    hits = [
        _hit(viewer, by_id[match.list_id], discussion, match, highlighter)
        for match, discussion in found[:limit]
    ]
    return Results(hits, has_more=len(found) > limit, is_partial=not is_complete)


def _matches_in(
    viewer: Viewer, mailing_list: MailingList, query: SearchQuery, seconds: float
) -> tuple[list[_MailMatch], bool]:
    # A prefix of a letter or two would take in much of a large list's vocabulary.
    phrases = (f'"{" ".join(it)}"{"*" * (len(it[-1]) > 2)}' for it in query.phrases)
    words = " AND ".join(phrases)

    def seconds_at(day: date | None, otherwise: int) -> float:
        return resolve(day, viewer.zone).timestamp() if day else otherwise

    span = seconds_at(query.period.since, 0), seconds_at(query.period.before, 2**40)

    def ask(file: Connection) -> list[_MailMatch]:
        return [
            _MailMatch(tier, -time, key, mailing_list.id)
            for tier, match in enumerate([f"subject : ({words})", words])
            for key, time in file.execute(_MATCHES, (match, *span, MAX_MATCHES))
        ]

    return with_index(mailing_list, seconds, ask)


def _by_discussion(
    mailing_list: MailingList, matches: Iterable[_MailMatch]
) -> Iterator[tuple[_MailMatch, Discussion]]:
    waiting, seen = iter(matches), set[str]()
    while some := list(islice(waiting, _RESOLVED_TOGETHER)):
        found = find_discussions(mailing_list, (each.key for each in some))
        for match in some:
            if (discussion := found.get(match.key)) and discussion.key not in seen:
                seen.add(discussion.key)
                yield match, discussion


def _hit(
    viewer: Viewer,
    mailing_list: MailingList,
    discussion: Discussion,
    match: _MailMatch,
    highlighter: Highlighter,
) -> Hit:
    raws = (raw for _, raw, _ in stored_messages(mailing_list, [match.key]))
    text = next((own_words(parse_message(raw)) for raw in raws), "")
    sent_at = datetime.fromtimestamp(-match.negative_time, UTC)
    reference = Reference(
        type="DISCUSSION",
        id=discussion.id,
        title=discussion.subject or "(No subject)",
        url=url_of("mail:discussion", mailing_list.id, discussion.id),
        icon=mailing_list_kind.icon,
        color=Color.SLATE,
        detail=long_date(sent_at.astimezone(viewer.zone).date(), year=True),
        at=sent_at,
        shared_space_id=mailing_list.shared_space_id,
    )
    excerpt = highlighter.excerpt(text)
    return Hit(reference, "", mailing_list.title, "Mail", excerpt, highlighter, opens="main")
