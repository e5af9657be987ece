"""Any list of days as columns of hours, with rows above for all-day entries and for what is due."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from calendar_app.layout.bands import Band, band
from calendar_app.layout.entry_views import EntryView, block_view
from calendar_app.layout.periods import day_and_month, day_name, is_weekend, tense_of
from calendar_app.layout.placing import (
    Shape,
    blocks_in,
    dated,
    fills_a_day,
    shape_of,
    sort_by_sight,
)
from calendar_app.layout.second_zone import SecondZone, second_zone
from calendar_app.layout.time_axis import DayScale, Stretch, TimeAxis
from nexus_site.core.entry import Entry
from nexus_site.core.preferences import HOURS_A_DAY, MINUTES_A_DAY
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import format_moment, wall_clock
from nexus_site.web.formats import clock, duration
from nexus_site.web.reversing import day_url

# The grid opens at the first entry that starts between these hours, or else at the later one.
EARLY_HOUR, MORNING_HOUR = 6, 8
# Paper has the hours from morning to this one, and any others that hold something.
EVENING_HOUR = 18
# A band folds away what needs more rows than this, so that the hours stay in sight.
BAND_ROWS = 3


@dataclass(frozen=True)
class Column:
    scale: DayScale
    entries: list[EntryView]
    # "past", "today" or "future".
    tense: str
    # What lies outside the visible hours, in words.
    earlier: list[str]
    later: list[str]
    # The positions that its blocks begin and end at.
    edges: list[int]
    second_zone_correction: str

    @property
    def day(self) -> date:
        return self.scale.day

    @property
    def iso_day(self) -> str:
        return self.day.isoformat()

    @property
    def url(self) -> str:
        return day_url("calendar:day", self.day)

    @property
    def day_and_month(self) -> str:
        return day_and_month(self.day)

    @property
    def month(self) -> str:
        return f"{self.day:%B}"

    @property
    def full_weekday(self) -> str:
        return f"{self.day:%A}"

    @property
    def weekday(self) -> str:
        return f"{self.day:%a}"

    @property
    def number(self) -> str:
        return str(self.day.day)

    @property
    def name(self) -> str:
        return day_name(self.day)

    @property
    def length_note(self) -> str:
        """23 h or 25 h, when the clocks change."""
        change = self.scale.clock_change
        return duration(MINUTES_A_DAY - change) if change else ""

    @property
    def is_weekend(self) -> bool:
        return is_weekend(self.day)

    @property
    def start(self) -> str:
        return format_moment(self.scale.start)

    @property
    def end(self) -> str:
        return format_moment(self.scale.end)

    @property
    def gaps(self) -> str:
        return " ".join(f"{top}:{length}" for top, length in self.scale.gaps)


class Mark(NamedTuple):
    position: str
    label: str
    second_label: str = ""


@dataclass(frozen=True)
class TimeGrid:
    columns: list[Column]
    all_day: Band
    due: Band
    hours: list[Mark]
    now: Mark | None
    second_zone: SecondZone | None
    vars: str

    @property
    def has_earlier(self) -> bool:
        return any(column.earlier for column in self.columns)

    @property
    def has_later(self) -> bool:
        return any(column.later for column in self.columns)

    @property
    def band_rows(self) -> int:
        return sum(
            BAND_ROWS if each.more else each.rows_needed for each in (self.all_day, self.due)
        )

    @property
    def is_unfolded(self) -> bool:
        bands = (self.all_day, self.due)
        return any(each.rows_needed > BAND_ROWS and not each.more for each in bands)


def time_grid(
    days: Sequence[date],
    entries: Sequence[Entry],
    viewer: Viewer,
    *,
    all_hours: bool = False,
    all_rows: bool = False,
) -> TimeGrid:
    """Hidden hours keep their place on the axis, and the page crops them."""
    axis, preferences = TimeAxis.of(days, viewer.zone), viewer.preferences
    visible = axis.between(*((0, HOURS_A_DAY) if all_hours else preferences.visible_hours))
    due, all_day, timed = list[Entry](), list[Entry](), list[Entry]()
    for entry in entries:
        is_due = shape_of(entry) is Shape.TASK
        (due if is_due else all_day if fills_a_day(entry) else timed).append(entry)
    second, rows = second_zone(axis, viewer), None if all_rows else BAND_ROWS
    columns = _columns(axis, timed, viewer, visible, second)
    return TimeGrid(
        columns=columns,
        all_day=band(all_day, days, viewer, rows),
        due=band(due, days, viewer, rows),
        hours=[
            Mark(str(at), clock(hour, viewer), second.labels.get(at, "") if second else "")
            for at, hour in axis.hours()
            if visible.top <= at < visible.bottom
        ],
        now=_now(axis, viewer),
        second_zone=second,
        vars=_vars(axis, columns, visible, _opening_hour(timed, viewer)),
    )


def _columns(
    axis: TimeAxis,
    timed: Iterable[Entry],
    viewer: Viewer,
    visible: Stretch,
    second: SecondZone | None,
) -> list[Column]:
    zone = viewer.zone
    by_day: defaultdict[date, list[Entry]] = defaultdict(list)
    for entry, first, last in dated(timed, zone):
        by_day[first].append(entry)
        for ordinal in range(first.toordinal() + 1, last.toordinal() + 1):
            by_day[date.fromordinal(ordinal)].append(entry)

    def column(scale: DayScale) -> Column:
        earlier, in_sight, later = list[Entry](), by_day[scale.day], list[Entry]()
        if visible.length < axis.length:
            earlier, in_sight, later = sort_by_sight(in_sight, scale, zone, visible)
        blocks = blocks_in(in_sight, scale, zone, visible)
        return Column(
            scale=scale,
            entries=[block_view(block, scale.day, viewer) for block in blocks],
            tense=tense_of(scale.day, viewer.today),
            earlier=[f"{clock(entry.start, viewer)} {entry.title}" for entry in earlier],
            later=[f"{clock(entry.start, viewer)} {entry.title}" for entry in later],
            edges=[edge for block in blocks for edge in (block.top, block.bottom)],
            second_zone_correction=second.corrections.get(scale.day, "") if second else "",
        )

    return [column(scale) for scale in axis.scales]


def _vars(axis: TimeAxis, columns: Sequence[Column], visible: Stretch, opening_hour: int) -> str:
    daytime = axis.between(MORNING_HOUR, EVENING_HOUR)
    edges = [daytime.top, daytime.bottom, *(edge for each in columns for edge in each.edges)]
    edges = [min(max(edge, visible.top), visible.bottom) for edge in edges]
    printed_from, printed_until = min(edges) // 60 * 60, max(edges)
    if printed_until - printed_from < daytime.length:
        printed_from, printed_until = visible.top, visible.bottom
    narrow = 0.82 if len(columns) > 1 else 1
    values = {
        "days": len(columns),
        "widths": " ".join(f"minmax(0,{narrow if each.is_weekend else 1}fr)" for each in columns),
        "minutes": axis.length,
        "morning": axis.between(opening_hour, HOURS_A_DAY).top,
        "visible-from": visible.top,
        "visible-until": visible.bottom,
        "printed-from": printed_from,
        "printed-until": printed_until,
    }
    return ";".join(f"--{name}:{value}" for name, value in values.items())


def _now(axis: TimeAxis, viewer: Viewer) -> Mark | None:
    for scale in axis.scales:
        if scale.start <= viewer.now < scale.end:
            return Mark(str(scale.position(viewer.now)), clock(viewer.now, viewer))
    return None


def _opening_hour(timed: Iterable[Entry], viewer: Viewer) -> int:
    zone = viewer.zone
    starts = {wall_clock(entry.start, zone).hour for entry in timed}
    return next((hour for hour in range(EARLY_HOUR, MORNING_HOUR) if hour in starts), MORNING_HOUR)
