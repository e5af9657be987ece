"""Everything in a range of days, from every kind of item."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from nexus_site.core import entry as view_limit
from nexus_site.core.entity import Entity
from nexus_site.core.entry import Entry, LeftOut, Repeat
from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window, local_date, resolve
from nexus_site.reads.timeline import entities_near


class Agenda(NamedTuple):
    # By start, with all-day entries first in their day.
    entries: list[Entry]
    left_out: LeftOut


def agenda_of(
    viewer: Viewer,
    entities: Iterable[Entity],
    window: Window,
    *,
    with_hidden: bool = False,
    most_frequent: int | None = None,
) -> Agenda:
    """What falls in the window, of entities that the timeline found near it."""
    by_type: defaultdict[str, list[Entity]] = defaultdict(list)
    for entity in entities:
        by_type[entity.TYPE].append(entity)
    singles: list[Entry] = []
    repeats: list[Repeat] = []
    for type_name, of_kind in by_type.items():
        if (timeline := kind_named(type_name).timeline) is None:
            continue
        # Before expanding, so that what is hidden costs no time and counts towards no limit.
        wanted = of_kind if with_hidden else timeline.switched_on(viewer, of_kind)
        singles += timeline.entries(viewer, wanted, window)
        repeats += timeline.repeats(viewer, wanted, window)
    entries, left_out = view_limit.within_limit(singles, repeats, window, most_frequent)
    entries.sort(key=lambda e: (resolve(e.start, window.zone), not e.is_all_day, e.title, e.id))
    return Agenda(entries, left_out)


def entries_in(viewer: Viewer, window: Window, *, only_bookings: bool = False) -> list[Entry]:
    """For working out free time, so it refuses where a view would leave out something busy."""
    near = entities_near(viewer, window)
    wanted = (each for each in near if not only_bookings or books_time(each))
    entries, left_out = agenda_of(viewer, wanted, window)
    if left_out.busy:
        raise InvalidInput(
            f"These days hold more than {view_limit.MAX_ENTRIES:,} occurrences, or they take too "
            f"long to work out. Change how “{left_out.busy.title or 'an untitled event'}” repeats, "
            "or hide its calendar."
        )
    return entries


def books_time(entity: Entity) -> bool:
    timeline = kind_of(entity).timeline
    return timeline is not None and timeline.books_time


def by_day(entries: Iterable[Entry], window: Window) -> dict[date, list[Entry]]:
    """Each of the window's days, with every entry that touches it."""
    days: dict[date, list[Entry]] = {day: [] for day in window.dates}
    for entry in entries:
        first, last = days_touched(entry, window)
        for offset in range((last - first).days + 1):
            days[first + DAY * offset].append(entry)
    return days


def days_touched(entry: Entry, window: Window) -> tuple[date, date]:
    """The first and last of the window's days that the entry touches."""
    first = local_date(entry.start, window.zone)
    last_second = resolve(entry.end, window.zone) - timedelta(seconds=1)
    last = max(first, local_date(last_second, window.zone))
    return max(first, window.first), min(last, window.dates[-1])
