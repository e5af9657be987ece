"""The evenings on which a title fits, for the user and the members whom they have chosen."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from lists_app.films import Film, FilmKind
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.busy_times import BusyTime, busy_times_of, consenting_in
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window
from nexus_site.reads.members import other_members

DAYS_AHEAD = 28
MOST_PROPOSED = 6
# From the earliest start until midnight.
LONGEST_MINUTES = 6 * 60
_USUAL_MINUTES = {FilmKind.MOVIE: 120, FilmKind.SHOW: 45, FilmKind.OTHER: 60}
# In minutes from midnight.
_STARTS, _BEST_START, _BEST_END = range(18 * 60, 22 * 60 + 1, 15), 20 * 60, 23 * 60


class Companion(NamedTuple):
    """Someone with whom the user shares a space."""

    id: str
    username: str
    # If not, no proposal knows when they are busy.
    shares_busy_times: bool
    space_ids: frozenset[str]


def companions_of(viewer: Viewer) -> dict[str, Companion]:
    consenting = {id_ for ids in consenting_in(viewer).values() for id_ in ids}
    found: dict[str, Companion] = {}
    for space in viewer.shared:
        for member in other_members(viewer, space.id):
            space_ids = found[member.id].space_ids if member.id in found else frozenset()
            is_known = member.id in consenting
            found[member.id] = Companion(
                member.id, member.username, is_known, space_ids | {space.id}
            )
    return found


def chosen_companions(viewer: Viewer, user_ids: Iterable[str]) -> list[Companion]:
    known, wanted = companions_of(viewer), dict.fromkeys(user_ids)
    wanted.pop(viewer.user_id, None)
    if wanted.keys() - known.keys():
        raise InvalidInput("Choose people with whom you share a space.", "member_ids")
    return [known[id_] for id_ in wanted]


def minutes_for(film: Film) -> int:
    return min(film.minutes or _USUAL_MINUTES[film.kind], LONGEST_MINUTES)


def free_evenings(viewer: Viewer, people: Sequence[Companion], minutes: int) -> list[BusyTime]:
    """The first few days that have room, each at its best time."""
    return list(islice(_evenings(viewer, people, minutes), MOST_PROPOSED))


def _evenings(viewer: Viewer, people: Sequence[Companion], minutes: int) -> Iterator[BusyTime]:
    """Calendars are read a week at a time, since the first mostly has enough."""
    for days_ahead in range(0, DAYS_AHEAD, 7):
        week = Window(viewer.today + days_ahead * DAY, 7, viewer.zone)
        busy = _busy(viewer, people, week)
        for day in (week.first + number * DAY for number in range(7)):
            yield from islice((it for it in _times(viewer, day, minutes) if _fits(it, busy)), 1)


def is_free(viewer: Viewer, people: Sequence[Companion], wanted: BusyTime) -> bool:
    window = Window(wanted.start.astimezone(viewer.zone).date(), 2, viewer.zone)
    return _fits(wanted, _busy(viewer, people, window))


def _busy(viewer: Viewer, people: Sequence[Companion], window: Window) -> list[BusyTime]:
    by_user = busy_times_of(viewer, [viewer.user_id, *(it.id for it in people)], window)
    return [each for times in by_user.values() for each in times]


def _times(viewer: Viewer, day: date, minutes: int) -> Iterator[BusyTime]:
    """The best first. A long film starts earlier, so that it does not end late."""
    best = min(_BEST_START, _BEST_END - minutes)
    for start in sorted(_STARTS, key=lambda start: (abs(start - best), start)):
        instant = datetime.combine(day, time(*divmod(start, 60)), viewer.zone).astimezone(UTC)
        if instant > viewer.now and start + minutes <= 24 * 60:
            yield BusyTime(instant, instant + timedelta(minutes=minutes))


def _fits(wanted: BusyTime, busy: Iterable[BusyTime]) -> bool:
    return not any(each.start < wanted.end and wanted.start < each.end for each in busy)
