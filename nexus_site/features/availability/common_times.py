"""The times that suit the user and the people with whom they share a space."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.busy_times import (
    BusyTime,
    EntryTest,
    busy_times_of,
    consenting_in,
)
from nexus_site.lib.moments import DAY, Window
from nexus_site.reads.members import other_members

DAYS_AHEAD = 28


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


def common_times(
    viewer: Viewer,
    people: Sequence[Companion],
    minutes: int,
    starts: Callable[[date], Iterable[int]],
    *,
    first: date,
    each_day: int = 1,
    ignored: EntryTest | None = None,
) -> Iterator[BusyTime]:
    """`starts` gives a day's choices in minutes from midnight, the best first.

    Calendars are read a week at a time, since the first mostly has enough.
    """
    for days_ahead in range(0, DAYS_AHEAD, 7):
        week = Window(first + days_ahead * DAY, 7, viewer.zone)
        busy = _busy(viewer, people, week, ignored)
        for day in (week.first + number * DAY for number in range(7)):
            times = _times(viewer, day, starts(day), minutes)
            yield from islice((each for each in times if fits(each, busy)), each_day)


def is_free(viewer: Viewer, people: Sequence[Companion], wanted: BusyTime) -> bool:
    window = Window(wanted.start.astimezone(viewer.zone).date(), 2, viewer.zone)
    return fits(wanted, _busy(viewer, people, window))


def fits(wanted: BusyTime, busy: Iterable[BusyTime]) -> bool:
    return not any(each.start < wanted.end and wanted.start < each.end for each in busy)


def _busy(
    viewer: Viewer, people: Sequence[Companion], window: Window, ignored: EntryTest | None = None
) -> list[BusyTime]:
    by_user = busy_times_of(viewer, [viewer.user_id, *(it.id for it in people)], window, ignored)
    return [each for times in by_user.values() for each in times]


def _times(viewer: Viewer, day: date, starts: Iterable[int], minutes: int) -> Iterator[BusyTime]:
    for start in starts:
        instant = datetime.combine(day, time(*divmod(start, 60)), viewer.zone).astimezone(UTC)
        if instant > viewer.now and start + minutes <= 24 * 60:
            yield BusyTime(instant, instant + timedelta(minutes=minutes))
