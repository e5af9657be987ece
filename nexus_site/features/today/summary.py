"""The day at a glance, and what is up next. Times of day are minutes after midnight."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from math import ceil
from typing import NamedTuple

from nexus_site.core.kinds import kind_of
from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import linkable_at
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.reading import incoming, links_from
from nexus_site.features.today.rows import TodayRow
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import parse_moment, wall_clock
from nexus_site.web import formats

_MINUTE = timedelta(minutes=1)
_USUAL_START, _USUAL_END = 8 * 60, 20 * 60
# The strip grows in steps that keep its five labels on whole hours.
_STEP = 4 * 60
_MOST_LINKS = 6


class BusyBar(NamedTuple):
    row: TodayRow
    start: int
    end: int
    # "upper" or "lower" where two share the strip.
    lane: str = ""


@dataclass(frozen=True)
class DaySummary:
    start: int
    end: int
    bars: list[BusyBar]
    labels: list[str]
    now: int | None
    planned_minutes: int
    # This counts the working hours that are left, and is None on a day off.
    free_minutes: int | None


class UpNext(NamedTuple):
    row: TodayRow
    heading: str
    links: list[Reference]


def day_summary(viewer: Viewer, day: date, rows: Sequence[TodayRow]) -> DaySummary:
    bars = _in_lanes(
        BusyBar(row, _minute(viewer, day, row.start), _minute(viewer, day, row.end))
        for row in rows
        if row.place == 1 and (row.entry.is_busy or (row.entry.is_done and row.end > row.start))
    )
    start = min([_USUAL_START, *(bar.start for bar in bars)]) // _STEP * _STEP
    end = ceil(max([_USUAL_END, *(bar.end for bar in bars)]) / _STEP) * _STEP
    now = _minute(viewer, day, viewer.now)
    free_from = now if day == viewer.today else 0
    if any(row.entry.is_busy and row.entry.is_all_day for row in rows):
        free_from = MINUTES_A_DAY
    return DaySummary(
        start=start,
        end=end,
        bars=bars,
        labels=[_label(viewer, minute) for minute in range(start, end + 1, (end - start) // 4)],
        now=now if day == viewer.today and start <= now <= end else None,
        planned_minutes=sum(bar.end - bar.start for bar in bars if bar.row.entry.tick_url),
        free_minutes=_free_minutes(viewer, day, bars, free_from),
    )


def up_next(viewer: Viewer, rows: Sequence[TodayRow]) -> UpNext | None:
    """The next event or time block to start, or else the one that is going on."""
    waiting = [row for row in rows if row.entry.is_busy and row.place == 1 and not row.has_ended]
    for row in waiting:
        if row.start > viewer.now:
            wait = ceil((row.start - viewer.now) / _MINUTE)
            return UpNext(row, f"Up next, in {formats.duration(wait)}", _links(viewer, row))
    return UpNext(waiting[-1], "Now", _links(viewer, waiting[-1])) if waiting else None


def _links(viewer: Viewer, row: TodayRow) -> list[Reference]:
    """Both ways, each item once. Its panel has them all."""
    entry, owner = row.entry, row.line.owner
    item = owner or entry.entity
    occurrence = parse_moment(entry.recurrence_id) if entry.recurrence_id else None
    links = links_from(viewer, item)
    # The index can still list what another device has just deleted.
    with suppress(NotFound):
        if item.id == (item_id := owner.id if owner else entry.id):
            found = item, kind_of(item).reference(viewer, item, occurrence)
        else:
            # A changed occurrence is linked through its series.
            found = linkable_at(
                viewer, Target(type=item.TYPE, id=item_id, recurrence_id=occurrence)
            )
        links += (each.reference for each in islice(incoming(viewer, *found), _MOST_LINKS))
    return list({link.target: link for link in links}.values())[:_MOST_LINKS]


def _in_lanes(by_start: Iterable[BusyBar]) -> list[BusyBar]:
    """Each takes the other lane than the latest that is still going on."""
    bars: list[BusyBar] = []
    going_on: list[int] = []
    for bar in by_start:
        while going_on and bars[going_on[-1]].end <= bar.start:
            going_on.pop()
        lane = ""
        if going_on:
            other = bars[going_on[-1]]
            bars[going_on[-1]] = other._replace(lane=other.lane or "upper")
            lane = "upper" if other.lane == "lower" else "lower"
        going_on.append(len(bars))
        bars.append(bar._replace(lane=lane))
    return bars


def _minute(viewer: Viewer, day: date, instant: datetime) -> int:
    since_midnight = wall_clock(instant, viewer.zone) - datetime.combine(day, time.min)
    return min(max(since_midnight // _MINUTE, 0), MINUTES_A_DAY)


def _label(viewer: Viewer, minute: int) -> str:
    return formats.clock(time(minute // 60 % 24), viewer).removesuffix(":00")


def _free_minutes(viewer: Viewer, day: date, bars: Sequence[BusyBar], since: int) -> int | None:
    periods = [each for each in viewer.preferences.working_hours if each.weekday == day.weekday()]
    if not periods:
        return None
    free = {m for each in periods for m in range(max(each.from_minute, since), each.until_minute)}
    return len(free.difference(*(range(bar.start, bar.end) for bar in bars)))
