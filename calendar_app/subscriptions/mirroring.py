"""Makes a calendar's events match a feed's, and writes only those that differ.

It keeps no checkpoint: after an interruption, comparing again finds what is left to do.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from json import dumps

from calendar_app.actions.whole_series import change_series
from calendar_app.event import Event
from calendar_app.ical.bundles import Arrival, Bundle, entries_by_uid, read_bundle
from calendar_app.ical.importing import BUNDLES_A_STEP, import_bundles
from calendar_app.ical.merging import in_place_of, merged
from calendar_app.repositories import calendars, events
from calendar_app.series import Series
from nexus_site.core.jobs import Job
from nexus_site.core.paging import MAX_LIMIT, Paging
from nexus_site.core.space import SpaceMember
from nexus_site.core.use_case import in_chunks
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.reading import CalendarFile
from nexus_site.reads import catalogue

# Many servers renew these in every reply.
_STAMP = re.compile(r"(DTSTAMP|LAST-MODIFIED|CREATED|SEQUENCE)[;:]")
_NOT_CONTENT = {
    *SpaceMember.model_fields,
    "master_id",
    "moves",
    "onward_overrides",
    "sequence",
    "ical_lines",
}


@dataclass
class _Held:
    """What the calendar holds under one UID, small enough to keep for all of them at once."""

    master_id: str | None = None
    ids: list[str] = field(default_factory=list)
    digests: set[bytes] = field(default_factory=set)


def mirror(viewer: Viewer, job: Job, calendar_id: str, file: CalendarFile) -> Iterator[Job]:
    held = _held_by_uid(viewer, calendar_id)
    groups = entries_by_uid(file.entries)
    arrivals = (read_bundle(uid, entries, calendar_id) for uid, entries in groups.items())
    while some := list(islice(arrivals, BUNDLES_A_STEP)):
        job = _mirror_some(viewer, job, calendar_id, some, held)
        yield job
    vanished = (id_ for uid, each in held.items() if uid not in groups for id_ in sorted(each.ids))
    while ids := list(islice(vanished, BUNDLES_A_STEP)):
        in_chunks(viewer, ids, _remove)
        yield job


def _held_by_uid(viewer: Viewer, calendar_id: str) -> dict[str, _Held]:
    """From the catalogue, so that an unchanged feed costs no reads of the table."""
    held: defaultdict[str, _Held] = defaultdict(_Held)
    cursor = None
    while True:
        page = catalogue.page(viewer, Event, {"calendar": calendar_id}, Paging(cursor, MAX_LIMIT))
        for event in page.items:
            held[event.uid].ids.append(event.id)
            held[event.uid].digests.add(_digest(event))
            if not event.is_override:
                held[event.uid].master_id = event.id
        if not (cursor := page.next):
            return dict(held)


def _mirror_some(
    viewer: Viewer, job: Job, calendar_id: str, arrivals: list[Arrival], held: dict[str, _Held]
) -> Job:
    new = []
    for arrival in arrivals:
        bundle, stored = arrival.bundle, held.get(arrival.bundle.uid)
        try:
            if stored and _brought_up_to_date(viewer, stored, bundle):
                job = job.with_problems(*arrival.problems)
            else:
                new.append(arrival)
        except InvalidInput as refusal:
            job = job.with_problems(f"{arrival.name} was not updated. {refusal.message}")
    return [job, *import_bundles(viewer, job, calendar_id, new)][-1]


def _brought_up_to_date(viewer: Viewer, held: _Held, incoming: Bundle) -> bool:
    """False if it had to be removed, and is to be added afresh."""
    wanted = merged(Bundle(incoming.uid), incoming, held.master_id or "new")
    # An event that has become unreadable is still in the feed, so its last version stays.
    if not wanted.events or set(map(_digest, wanted.events)) == held.digests:
        return True
    if master := held.master_id and wanted.master:
        series = Series(master, wanted.overrides)
        change_series(viewer, master.id, None, lambda _, stored: _replaced(stored, series))
        return True
    in_chunks(viewer, sorted(held.ids), _remove)
    return False


def _replaced(stored: Series, wanted: Series) -> Series:
    known = {override.id: override for override in stored.overrides}
    overrides = (_updated(known.get(override.id), override) for override in wanted.overrides)
    return Series(in_place_of(stored.master, wanted.master), tuple(overrides))


def _updated(stored: Event | None, wanted: Event) -> Event:
    if stored is None:
        return wanted
    return stored if _digest(stored) == _digest(wanted) else in_place_of(stored, wanted)


def _remove(work: Work, event_id: str) -> None:
    """Once the calendar is deleted, its events belong to that deletion and its undo."""
    if event := events.find(work, event_id):
        calendars.get(work, event.calendar_id)
        work.delete(event)


def _digest(event: Event) -> bytes:
    lines = sorted(line for line in event.ical_lines if not _STAMP.match(line))
    content = event.model_dump(mode="json", exclude=_NOT_CONTENT)
    return sha256(dumps([content, lines], sort_keys=True).encode()).digest()
