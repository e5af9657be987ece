"""Fills a list's items in from TMDB in the worker, a few at a time, and keeps them fresh.

It runs from timers and not as a job, so that Undo does not take its changes for the user's.
"""

import zlib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from lists_app.films import Film
from lists_app.models import ListItem
from lists_app.repositories import curated_lists, list_items
from lists_app.tmdb import client
from lists_app.tmdb.client import TmdbBusy
from lists_app.tmdb.records import record_like
from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.moments import utc_now
from nexus_site.lib.outbound import OutboundError
from nexus_site.store import LAST_CHARACTER, Put, Query

FILL, REFRESH = "TMDB_FILL", "TMDB_REFRESH"
# With the days for which a record is kept, this stays within TMDB's six months.
REFRESHED_EVERY = timedelta(days=150)
ITEMS_A_STEP = 20
_AFTER_AN_OUTAGE = timedelta(minutes=15)
_FILLED_IF_EMPTY = ("year", "minutes", "genres", "tmdb_id", "imdb_id")


def start_filling(viewer: Viewer, list_id: str) -> None:
    """The caller has checked that the user may edit the list."""
    there = viewer.home_of(curated_lists.get(viewer, list_id))
    table().put(_timer(there, FILL, list_id, utc_now()).item())


class RefreshFromTmdb(CommitHook):
    def before_commit(self, work: Work) -> None:
        """A list has one such day in each period, so all its items leave the same timer."""
        for edit in work.edits if client.is_on() else ():
            if isinstance(item := edit.after, ListItem) and item.tmdb_id:
                due_at = _next_refresh(item.list_id, work.now)
                work.write(Put(_timer(edit.viewer, REFRESH, item.list_id, due_at).item()))


def _next_refresh(list_id: str, now: datetime) -> datetime:
    first = datetime.fromtimestamp(zlib.crc32(list_id.encode()) % 10**8, UTC)
    return now + REFRESHED_EVERY - (now - first) % REFRESHED_EVERY


def _timer(there: Viewer, sort: str, subject_id: str, due_at: datetime) -> Timer:
    place = {"partition_id": there.partition.id, "due_at": due_at}
    return Timer.checked(subject_type=sort, subject_id=subject_id, **place)


@timer_handler(FILL, lane="feeds")
@timer_handler(REFRESH, lane="feeds")
def _take_a_step(viewer: Viewer, timer: Timer) -> datetime | None:
    """The subject is the list's id, and after the first step the last item that was looked at."""
    there, (list_id, _, after) = viewer.personal, timer.subject_id.partition(".")
    if not client.is_on():
        return None
    items = list(islice(_items_after(there, list_id, after), ITEMS_A_STEP))
    is_refresh = timer.subject_type == REFRESH
    if not after and is_refresh and items:
        table().put(_timer(there, REFRESH, list_id, _next_refresh(list_id, utc_now())).item())
    if curated_lists.find(there, list_id) is None:
        return None
    records: dict[str, Film | None] = {}
    next_at = utc_now()
    try:
        for item in items:
            is_wanted = bool(item.tmdb_id) if is_refresh else not item.poster_path
            records[item.id] = record_like(item) if is_wanted else None
    except OutboundError as error:
        pause = timedelta(seconds=error.seconds + 1) if isinstance(error, TmdbBusy) else None
        next_at = utc_now() + (pause or _AFTER_AN_OUTAGE)
    _fill(there, {item.id: item for item in items}, records)
    if not records and items:
        return next_at
    if len(records) < len(items) or len(items) == ITEMS_A_STEP:
        last = next(reversed(records)).removeprefix(f"{list_id}-")
        table().put(_timer(there, timer.subject_type, f"{list_id}.{last}", next_at).item())
    return None


def _items_after(there: Viewer, list_id: str, after: str) -> Iterable[ListItem]:
    prefix = f"{ListItem.TYPE}#{list_id}-"
    query = Query(
        there.partition.key, prefix + after, prefix + LAST_CHARACTER, limit=ITEMS_A_STEP + 1
    )
    return (list_items.decode(row) for row in there.read(query) if row["SK"] != prefix + after)


@use_case
def _fill(work: Work, asked: Mapping[str, ListItem], records: Mapping[str, Film | None]) -> None:
    for item in list_items.find_many(work, filter(records.get, records)).values():
        record = records[item.id]
        # It may have been edited into another title while TMDB was asked.
        if record and item.title_keys == asked[item.id].title_keys:
            work.save(item.changed(**facts_to_add(item, record)))


def facts_to_add(film: Film, record: Film) -> dict[str, Any]:
    """What a curator has typed stays."""
    names = [name for name in _FILLED_IF_EMPTY if not film.facts[name]]
    names += ["seasons"] * (sum(record.seasons) > sum(film.seasons))
    return {name: record.facts[name] for name in (*names, "poster_path")}
