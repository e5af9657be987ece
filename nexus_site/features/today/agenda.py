"""The sections of the page: what is overdue, each day, and what was done on a past one."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from datetime import date

from nexus_site.core.entry import MAX_FREQUENT_DRAWN, Entry, LeftOut
from nexus_site.core.viewer import Viewer
from nexus_site.features.today.rows import Row, rows_of_day
from nexus_site.lib.moments import DAY, Window
from nexus_site.reads.agenda import agenda_of, days_touched
from nexus_site.reads.timeline import rows_near
from nexus_site.web import formats
from nexus_site.web.day_sources import DaySource, Line, day_sources


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    rows: list[Row]
    # Left out, the heading counts the rows instead.
    day: date | None = None

    @property
    def can_move(self) -> bool:
        return any(row.line.can_move_to_today for row in self.rows)

    @property
    def behind_count(self) -> int:
        return sum(row.is_behind for row in self.rows)

    @property
    def now_position(self) -> int:
        """How many rows come before the now-line."""
        return sum(
            row.place == 0 or (row.place == 1 and row.start <= row.viewer.now) for row in self.rows
        )


def rows_by_day(viewer: Viewer, window: Window) -> tuple[dict[date, list[Row]], LeftOut]:
    near = rows_near(viewer, window)
    entries, left_out = agenda_of(viewer, near, window, most_frequent=MAX_FREQUENT_DRAWN)
    by_type: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_type[entry.entity.TYPE].append(entry)
    days: dict[date, list[Line]] = {day: [] for day in window.dates}
    for source in day_sources().values():
        for line in source.lines(viewer, by_type[source.type]):
            first, last = days_touched(line.entry, window)
            for offset in range((last - first).days + 1):
                days[first + DAY * offset].append(line)
    return {day: rows_of_day(viewer, lines, day) for day, lines in days.items()}, left_out


def sections_of(
    viewer: Viewer, days: dict[date, list[Row]], only: str, item_ids: Set[str] | None = None
) -> list[Section]:
    """The first day always has one. Any other section is left out if it is empty."""
    sources = [source for source in day_sources().values() if only in ("", source.group)]
    types, first = {source.type for source in sources}, min(days)
    sections = [
        _day_section(viewer, day, [row for row in rows if row.entry.entity.TYPE in types])
        for day, rows in days.items()
    ]
    if first == viewer.today:
        sections.insert(0, _overdue(viewer, sources))
    elif first < viewer.today:
        sections += _happened(viewer, sources, first)
    if item_ids is not None:
        sections = [_narrowed(section, item_ids) for section in sections]
    return [section for section in sections if section.rows or section.day == first]


def _narrowed(section: Section, item_ids: Set[str]) -> Section:
    rows = [row for row in section.rows if (row.line.owner or row.entry).id in item_ids]
    return replace(section, rows=rows)


def _day_section(viewer: Viewer, day: date, rows: list[Row]) -> Section:
    is_near = abs(day - viewer.today) <= DAY
    title = formats.day(day, viewer) if is_near else f"{day:%A}"
    return Section("today" if day == viewer.today else day.isoformat(), title, rows, day)


def _overdue(viewer: Viewer, sources: list[DaySource]) -> Section:
    lines = (line for source in sources for line in source.overdue(viewer))
    rows = [Row(viewer, line, viewer.today, is_overdue=True) for line in lines]
    return Section("overdue", "Overdue", sorted(rows, key=lambda row: row.start))


def _happened(viewer: Viewer, sources: list[DaySource], day: date) -> Iterator[Section]:
    for source in sources:
        lines = source.happened(viewer, Window(day, 1, viewer.zone))
        yield Section(source.type.lower(), source.past_heading, rows_of_day(viewer, lines, day))
