"""Everything in a range of days, from every kind of item."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from operator import itemgetter
from typing import NamedTuple

from nexus_site.core import entry as view_limit
from nexus_site.core.entry import Entry, EntryMark, EntrySource, LeftOut, Repeat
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
    marked_types = set()
    for type_name, of_kind in by_type.items():
        if (timeline := kind_named(type_name).timeline) is None:
            continue
        # Before expanding, so that what is hidden costs no time and counts towards no limit.
        if only_bookings:
            wanted = timeline.taking_time(viewer, of_kind) if timeline.books_time else []
        else:
            wanted = of_kind if with_hidden else timeline.switched_on(viewer, of_kind)
        if timeline.marks_clashes:
            marked_types.add(type_name)
        singles += timeline.entries(viewer, wanted, window)
        repeats += timeline.repeats(viewer, wanted, window)
    entries, left_out = view_limit.within_limit(singles, repeats, window, most_frequent)
    zone = window.zone
    entries.sort(
        key=lambda e: (resolve(e.start, zone), isinstance(e.start, datetime), e.title, e.id)
    )
    if marked_types and not with_hidden:
        unseen = [] if only_bookings else _hidden_bookings(viewer, by_type, window)
        _mark_clashes([*entries, *unseen], marked_types, window)
    return Agenda(entries, left_out)


def _hidden_bookings(
    viewer: Viewer, by_type: Mapping[str, Sequence[EntrySource]], window: Window
) -> list[Entry]:
    """What takes up time although it is not shown."""
    hidden: list[EntrySource] = []
    for type_name, rows in by_type.items():
        timeline = kind_named(type_name).timeline
        if timeline is None or not timeline.books_time:
            continue
        shown = set(map(id, timeline.switched_on(viewer, rows)))
        if len(shown) < len(rows) and set(map(id, timeline.taking_time(viewer, rows))) - shown:
            # A hidden series needs its changed occurrences too, and those count as shown.
            hidden += rows
    found = agenda_of(viewer, hidden, window, only_bookings=True).entries if hidden else []
    return [entry for entry in found if entry.is_hidden]


def _mark_clashes(entries: Iterable[Entry], types: Container[str], window: Window) -> None:
    """One pass by start finds every overlap, with the entry that lasts longest so far."""
    zone = window.zone
    busy = [(resolve(e.start, zone), resolve(e.end, zone), e) for e in entries if e.is_busy]
    longest: tuple[datetime, Entry] | None = None
    for start, end, entry in sorted(busy, key=itemgetter(0)):
        if longest and start < min(end, longest[0]):
            for each in (entry, longest[1]):
                if each.source.TYPE in types and each.mark is not EntryMark.MISSED:
                    each.mark = EntryMark.CLASHING
        if longest is None or end > longest[0]:
            longest = end, entry


def entries_in(viewer: Viewer, window: Window, *, only_bookings: bool = False) -> list[Entry]:
    """For working out free time, so it refuses where a view would leave out something busy."""
    near = rows_near(viewer, window, only_bookings=only_bookings)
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
