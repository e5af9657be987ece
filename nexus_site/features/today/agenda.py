"""The sections of the page: what is overdue, each day, and what was done on a past one."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from datetime import date
from types import SimpleNamespace

from nexus_site.core.entry import MAX_FREQUENT_DRAWN, Entry, LeftOut
from nexus_site.core.viewer import Viewer
from nexus_site.features.today.rows import TodayRow, rows_of_day
from nexus_site.lib.moments import DAY, Window
from nexus_site.reads.agenda import agenda_of, days_touched
from nexus_site.reads.timeline import rows_near
from nexus_site.web import formats
from nexus_site.web.day_sources import DayLine, DaySource, day_sources
from nexus_site.web.rendering import icon
from nexus_site.web.reversing import url_of


@dataclass(frozen=True)
class TodaySection:
    name: str
    title: str
    rows: list[TodayRow]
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


def rows_by_day(viewer: Viewer, window: Window) -> tuple[dict[date, list[TodayRow]], LeftOut]:
    near = rows_near(viewer, window)
    entries, left_out = agenda_of(viewer, near, window, most_frequent=MAX_FREQUENT_DRAWN)
    by_type: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_type[entry.entity.TYPE].append(entry)
    days: dict[date, list[DayLine]] = {day: [] for day in window.dates}
    for source in day_sources().values():
        for line in source.lines(viewer, by_type[source.type]):
            first, last = days_touched(line.entry, window)
            for offset in range((last - first).days + 1):
                days[first + DAY * offset].append(line)
    return {day: rows_of_day(viewer, lines, day) for day, lines in days.items()}, left_out


def sections_of(
    viewer: Viewer, days: dict[date, list[TodayRow]], only: str, item_ids: Set[str] | None = None
) -> list[TodaySection]:
    """The first day always has one. Any other section is left out if it is empty."""
    sources = [source for source in day_sources().values() if only in ("", source.group)]
    types, first = {source.type for source in sources}, min(days)
    sections = [
        _day_section(viewer, day, [row for row in rows if row.entry.entity.TYPE in types])
        for day, rows in days.items()
    ]
    sections[1:1] = _checklists(viewer, sources, first)
    if first == viewer.today:
        sections.insert(0, _overdue(viewer, sources))
    elif first < viewer.today:
        sections += _happened(viewer, sources, first)
    if item_ids is not None:
        sections = [_narrowed(section, item_ids) for section in sections]
    return [section for section in sections if section.rows or section.day == first]


def _narrowed(section: TodaySection, item_ids: Set[str]) -> TodaySection:
    rows = [row for row in section.rows if (row.line.owner or row.entry).id in item_ids]
    return replace(section, rows=rows)


def _day_section(viewer: Viewer, day: date, rows: list[TodayRow]) -> TodaySection:
    is_near = abs(day - viewer.today) <= DAY
    title = formats.day(day, viewer) if is_near else f"{day:%A}"
    return TodaySection("today" if day == viewer.today else day.isoformat(), title, rows, day)


def _overdue(viewer: Viewer, sources: list[DaySource]) -> TodaySection:
    lines = (line for source in sources for line in source.overdue(viewer))
    rows = [TodayRow(viewer, line, viewer.today, is_overdue=True) for line in lines]
    return TodaySection("overdue", "Overdue", sorted(rows, key=lambda row: row.start))


def _checklists(viewer: Viewer, sources: list[DaySource], day: date) -> Iterator[TodaySection]:
    for source in sources:
        if rows := [TodayRow(viewer, line, day) for line in source.checklist(viewer, day)]:
            yield TodaySection(f"{source.type.lower()}-checklist", source.checklist_heading, rows)


def _happened(viewer: Viewer, sources: list[DaySource], day: date) -> Iterator[TodaySection]:
    for source in sources:
        lines = source.happened(viewer, Window(day, 1, viewer.zone))
        yield TodaySection(
            source.type.lower(), source.past_heading, rows_of_day(viewer, lines, day)
        )


def printed_rows(
    section: TodaySection, limit: int, next_row: TodayRow | None
) -> list[SimpleNamespace]:
    """The first rows, and the now-line if it falls among them."""
    rows = [_printed(section, row, row is next_row) for row in section.rows[:limit]]
    if section.name == "today" and rows and (position := section.now_position) <= len(rows):
        viewer = section.rows[0].viewer
        now = formats.clock(viewer.now, viewer)
        rows.insert(position, SimpleNamespace(is_now_line=True, time=now))
    return rows


def _printed(section: TodaySection, row: TodayRow, is_next: bool) -> SimpleNamespace:
    line, entry = row.line, row.entry
    states = {
        " day-row--behind": row.is_behind,
        " day-row--struck": entry.is_done or entry.is_cancelled or entry.answer == "declined",
        " day-row--unsure": entry.answer in ("unanswered", "maybe"),
        " day-row--next": is_next,
    }
    checklist = line.checklist if line.checklist and line.checklist.total else None
    shared_space_id = entry.shared_space_id
    # Jinja tries an attribute before a key, so a dictionary would cost an exception a value.
    return SimpleNamespace(
        is_now_line=False,
        id=f"{section.name}-{row.key}",
        states="".join(state for state, holds in states.items() if holds),
        time=row.time,
        title=entry.title,
        url=entry.url,
        color=str(entry.color),
        icon=icon(line.icon),
        is_deadline=line.is_deadline,
        is_done=entry.is_done,
        is_blocked=line.is_blocked,
        is_repeating=entry.is_repeating,
        priority=line.priority,
        priority_color=line.priority_color,
        lateness=row.lateness,
        effort=formats.duration(line.effort_minutes) if line.effort_minutes else "",
        label=line.label,
        label_color=line.label_color,
        label_names_kind=bool(line.icon) and not line.label_color,
        details=row.details,
        has_marks=any(
            (checklist, row.link_count, line.is_blocked, entry.is_repeating, shared_space_id)
        ),
        shared_space_id=shared_space_id,
        is_fixed=line.is_fixed,
        checklist=checklist,
        link_count=row.link_count,
        tick_url=entry.tick_url,
        has_actions=any((line.can_move_to_today, line.snooze_url, line.done_url)),
        move_url=_move_url(row) if line.can_move_to_today else "",
        snooze_url=line.snooze_url,
        done_url=line.done_url,
        version=str(entry.entity.version),
    )


def _move_url(row: TodayRow) -> str:
    return url_of("move-to-today", row.entry.entity.TYPE.lower(), row.entry.id)
