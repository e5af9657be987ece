"""Everything in a range of days, from every kind of item."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from nexus_site.core import entry as view_limit
from nexus_site.core.entry import Entry, EntrySource, LeftOut, Repeat
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window, local_date, resolve
from nexus_site.reads.timeline import rows_near


class Agenda(NamedTuple):
    # By start, with all-day entries first in their day.
    entries: list[Entry]
    left_out: LeftOut


def agenda_of(
    viewer: Viewer,
    rows: Iterable[EntrySource],
    window: Window,
    *,
    with_hidden: bool = False,
    only_bookings: bool = False,
    most_frequent: int | None = None,
) -> Agenda:
    """What falls in the window, of what the timeline found near it.

    `only_bookings` gives what can take up time, whether or not it is shown.
    """
    by_type: defaultdict[str, list[EntrySource]] = defaultdict(list)
    for row in rows:
        by_type[row.TYPE].append(row)
    singles: list[Entry] = []
    repeats: list[Repeat] = []
    for type_name, of_kind in by_type.items():
        if (timeline := kind_named(type_name).timeline) is None:
            continue
        # Before expanding, so that what is hidden costs no time and counts towards no limit.
        if only_bookings:
            wanted = timeline.taking_time(viewer, of_kind) if timeline.books_time else []
        else:
            wanted = of_kind if with_hidden else timeline.switched_on(viewer, of_kind)
        singles += timeline.entries(viewer, wanted, window)
        repeats += timeline.repeats(viewer, wanted, window)
    entries, left_out = view_limit.within_limit(singles, repeats, window, most_frequent)
    zone = window.zone
    entries.sort(
        key=lambda e: (resolve(e.start, zone), isinstance(e.start, datetime), e.title, e.id)
    )
    return Agenda(entries, left_out)


def entries_in(viewer: Viewer, window: Window, *, only_bookings: bool = False) -> list[Entry]:
    """For working out free time, so it refuses where a view would leave out something busy."""
    near = rows_near(viewer, window)
    entries, left_out = agenda_of(viewer, near, window, only_bookings=only_bookings)
    if left_out.busy:
        raise InvalidInput(
            f"These days hold more than {view_limit.MAX_ENTRIES:,} occurrences, or they take too "
            f"long to work out. Change how “{left_out.busy.title or 'an untitled event'}” repeats, "
            "or stop its calendar from blocking time."
        )
    return entries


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
