"""When other members are busy, for those who have chosen to let a space see that."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import ClassVar, NamedTuple

from nexus_site.accounts import users
from nexus_site.core.cache import ViewerCache
from nexus_site.core.connection import table
from nexus_site.core.entity import Entity
from nexus_site.core.entry import Entry
from nexus_site.core.kinds import Kind
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, Window, resolve
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.timeline import rows_near


class BusyConsent(Entity):
    """A member lets the others in a space see when they are busy. Its id is the user's."""

    TYPE: ClassVar[str] = "BUSY_CONSENT"
    IS_SHAREABLE = True
    # No undo may turn it on again.
    IS_LOGGED = False


class BusyTime(NamedTuple):
    start: datetime
    end: datetime


EntryTest = Callable[[Entry], bool]

consents = Repository(BusyConsent)
consent_kind = Kind(consents, keeps_history=False, not_exported="It ends with the membership.")

_busy_times: ViewerCache[list[BusyTime]] = ViewerCache(capacity=50_000)


def consenting_in(viewer: Viewer) -> dict[str, list[str]]:
    """By shared space, the ids of the members who have consented there."""
    used = (each.id for each in viewer.shared if each.head.count(BusyConsent.TYPE))
    return {id_: [it.id for it in consents.short_list(viewer.within(id_))] for id_ in used}


def consenting_viewers(viewer: Viewer, user_ids: Iterable[str]) -> dict[str, Viewer]:
    """Of those users who let this viewer know. Nothing but busy times may be shown from these."""
    by_space = consenting_in(viewer)
    allowed = {id_ for ids in by_space.values() for id_ in ids}
    wanted = [id_ for id_ in dict.fromkeys(user_ids) if id_ in allowed]
    items = table().batch_get(key for id_ in wanted for key in Viewer.keys(id_)) if wanted else {}
    return {id_: Viewer.from_items(id_, items) for id_ in wanted if users.among(id_, items)}


def busy_times_of(
    viewer: Viewer, user_ids: Sequence[str], window: Window, ignored: EntryTest | None = None
) -> Mapping[str, list[BusyTime]]:
    """By user id. The viewer may ask for their own, and whoever has not consented is left out."""
    known = consenting_viewers(viewer, user_ids) | {viewer.user_id: viewer}
    return {id_: busy_times(known[id_], window, ignored) for id_ in user_ids if id_ in known}


def busy_times(person: Viewer, window: Window, ignored: EntryTest | None = None) -> list[BusyTime]:
    """What their own planner works around, merged so that no count or inner boundary shows."""
    if ignored:
        return _merged(_bookings(person, window, ignored), window)
    key = person.revision.number, person.user_version, window.start, window.end
    return _busy_times.get(person, key, lambda: _merged(_bookings(person, window), window))


def _bookings(
    person: Viewer, asked: Window, ignored: EntryTest | None = None
) -> Iterator[BusyTime]:
    # Their all-day and floating events go by their own clock, which can be over a day apart.
    window = Window(asked.first - 2 * DAY, asked.days + 4, person.zone)
    rows = rows_near(person, window, only_bookings=True)
    entries, left_out = agenda_of(person, rows, window, only_bookings=True)
    for entry in entries:
        if entry.is_busy and not (ignored and ignored(entry)):
            yield BusyTime(resolve(entry.start, window.zone), resolve(entry.end, window.zone))
    if left_out.busy:
        # What could not be worked out must not pass for free.
        yield BusyTime(min(cut.since for cut in left_out.cuts if cut.item.is_busy), window.end)


def _merged(times: Iterable[BusyTime], window: Window) -> list[BusyTime]:
    merged: list[BusyTime] = []
    for start, end in sorted(
        (max(it.start, window.start), min(it.end, window.end)) for it in times
    ):
        if merged and start <= merged[-1].end:
            merged[-1] = BusyTime(merged[-1].start, max(end, merged[-1].end))
        elif start < end:
            merged.append(BusyTime(start, end))
    return merged
