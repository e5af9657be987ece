"""A line in the words that its row shows on one day."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from nexus_site.core.entry import Entry
from nexus_site.core.linkable import Linkable
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, local_date, resolve
from nexus_site.web import formats
from nexus_site.web.day_sources import DayLine


@dataclass
class TodayRow:
    viewer: Viewer
    line: DayLine
    day: date
    is_overdue: bool = False
    # The title of something earlier that is still going on when this starts.
    overlaps: str = ""

    @property
    def entry(self) -> Entry:
        return self.line.entry

    @cached_property
    def start(self) -> datetime:
        return resolve(self.entry.start, self.viewer.zone)

    @cached_property
    def end(self) -> datetime:
        return resolve(self.entry.end, self.viewer.zone)

    @property
    def key(self) -> str:
        return f"{self.entry.id}-{self.start:%Y%m%d%H%M%S}"

    @property
    def place(self) -> int:
        """All-day events open a day, and what is due at no time closes it."""
        if not self.entry.is_all_day:
            return 1
        return 2 if self.line.is_deadline else 0

    @property
    def has_ended(self) -> bool:
        return not self.entry.is_all_day and self.end <= self.viewer.now

    @property
    def is_behind(self) -> bool:
        """Over, and asking nothing more of the user."""
        is_waiting = self.line.is_deadline or self.entry.mark is not None
        return self.has_ended and (self.entry.is_done or not is_waiting)

    @property
    def time(self) -> str:
        if self.line.time:
            return self.line.time
        first = local_date(self.start, self.viewer.zone)
        if self.is_overdue:
            is_recent = self.day - first < DAY * 7
            return f"{first:%a}" if is_recent else formats.short_date(first)
        if self.entry.is_all_day:
            return "Due" if self.line.is_deadline else "All day"
        return "Ongoing" if first < self.day else formats.clock(self.start, self.viewer)

    @cached_property
    def lateness(self) -> str:
        if self.is_overdue:
            days = (self.day - local_date(self.start, self.viewer.zone)).days
            return f"{days:,} {'day' if days == 1 else 'days'} overdue"
        if self.entry.mark:
            return self.entry.mark.value.capitalize()
        return "Overdue" if self.has_ended and not self.is_behind else ""

    @cached_property
    def details(self) -> str:
        entry = self.entry
        status = "Cancelled" if entry.is_cancelled else "Tentative" if entry.is_tentative else ""
        overlap = f"Overlaps {self.overlaps}" if self.overlaps else ""
        said = (
            entry.answer.capitalize(),
            status,
            self._length,
            entry.location,
            self.line.remark,
            overlap,
        )
        return " · ".join(filter(None, said))

    @cached_property
    def link_count(self) -> int:
        """Those that the item holds itself, since they cost no read."""
        item = self.line.owner or self.entry.entity
        return len(item.links) + len(item.mentions) if isinstance(item, Linkable) else 0

    @property
    def _length(self) -> str:
        viewer = self.viewer
        if self.end == self.start or self.entry.tick_url:
            return ""
        if self.entry.is_all_day:
            last = local_date(self.end, viewer.zone) - DAY
            return f"Until {formats.full_day(last, viewer)}" if last > self.day else ""
        if local_date(self.start, viewer.zone) < self.day or self.end - self.start >= DAY:
            until = formats.full_day(self.end, viewer), formats.clock(self.end, viewer)
            return f"Until {', '.join(until)}"
        return formats.duration((self.end - self.start) // timedelta(minutes=1))


def rows_of_day(viewer: Viewer, lines: Iterable[DayLine], day: date) -> list[TodayRow]:
    """In time order. A task that has time set aside that day is not listed again as due."""
    rows = [TodayRow(viewer, line, day) for line in lines]
    planned = {row.entry.url for row in rows if row.entry.is_busy and not row.has_ended}
    rows = [
        row
        for row in rows
        if not (row.line.is_deadline and row.entry.is_all_day and row.entry.url in planned)
    ]
    rows.sort(key=lambda row: (row.place, row.start, row.line.priority, row.entry.title))
    _mark_overlaps(row for row in rows if row.entry.is_busy and not row.entry.is_all_day)
    return rows


def _mark_overlaps(busy: Iterable[TodayRow]) -> None:
    longest: TodayRow | None = None
    for row in busy:
        if longest and row.start < longest.end:
            row.overlaps = longest.entry.title
        if longest is None or row.end > longest.end:
            longest = row
