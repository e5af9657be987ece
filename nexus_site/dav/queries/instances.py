"""The instances of an event, a to-do or a journal entry (RFC 5545, 3.8.4.4 and 3.8.5)."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import NamedTuple

from nexus_site.dav.queries.calendar_object import CalendarObject, after, length_in
from nexus_site.dav.queries.time_range import TimeRange
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.exclusions import exclusion_rules
from nexus_site.lib.ical.times import Length
from nexus_site.lib.moments import Moment, is_day, is_instant, resolve, wall_clock
from nexus_site.lib.recurrence import Rule, Schedule

# The most by which changes of the clocks set wall-clock and elapsed time apart.
CLOCK_CHANGES = timedelta(hours=4)


class Instance(NamedTuple):
    """`component` gives the details. `end` is its DTEND, its DUE or the end of its DURATION."""

    component: Component
    start: Moment | None
    end: Moment | None
    recurrence_id: Moment | None = None

    @property
    def anchor(self) -> Moment | None:
        """What repeats. Many programs repeat a to-do that has only a DUE."""
        return self.start or self.end


def end_name(component: Component) -> str:
    return "DUE" if component.name == "VTODO" else "DTEND"


def is_onward(override: Component) -> bool:
    line = override.first("RECURRENCE-ID")
    return line is not None and line.parameter("RANGE").upper() == "THISANDFUTURE"


class RecurrenceSet:
    """The entries of one resource: a master and its overrides, or a single entry."""

    def __init__(self, source: CalendarObject) -> None:
        self.source = source
        self._written = {id(entry): self._as_written(entry) for entry in source.entries}
        written = self._written.values()
        self._master = next((each for each in written if not each.recurrence_id), None)
        self._first = self._master.anchor if self._master else None
        own_zone = self._first.tzinfo if isinstance(self._first, datetime) else None
        self._zone: tzinfo = own_zone or source.zone
        self._overrides = {
            self._point(each.recurrence_id): each for each in written if each.recurrence_id
        }
        self._cuts = sorted(at for at, each in self._overrides.items() if is_onward(each.component))

    def near(self, entry: Component, span: TimeRange) -> Iterator[Instance]:
        """Every instance that has the entry's details and touches the span, and a few beside."""
        written = self._written[id(entry)]
        if written is self._master and self._schedule:
            yield from self._repeats(written, span, self._schedule)
            yield from self._periods_of(written, self._schedule)
        elif not (written.recurrence_id and self._point(written.recurrence_id) in self._excluded):
            yield written
            if self._schedule and is_onward(entry):
                yield from self._repeats(written, span, self._schedule)

    def replaced_by(self, override: Component) -> Instance | None:
        """The instance as it would be without its override."""
        original = self._written[id(override)].recurrence_id
        if not (original and self._master and self._first):
            return None
        return self._moved(self._master, self._in_zone(original), original)

    def _as_written(self, entry: Component) -> Instance:
        original = self.source.moment(entry, "RECURRENCE-ID")
        start = self.source.moment(entry, "DTSTART")
        end = self.source.moment(entry, end_name(entry))
        if not start and entry.name == "VEVENT":
            start = original
        if start and not end and (length := length_in(entry.text("DURATION"))):
            end = after(start, length)
        return Instance(entry, start, end, original)

    @cached_property
    def _schedule(self) -> Schedule | None:
        if not (self._master and self._first):
            return None
        entry, rule = self._master.component, None
        if text := entry.text("RRULE"):
            with suppress(InvalidInput):
                rule = Rule.parse(text)
        rdates = [start for start, _ in self.source.listed(entry, "RDATE")]
        exdates = [start for start, _ in self.source.listed(entry, "EXDATE")]
        if not (rule or rdates or exdates or self._overrides):
            return None
        exrules = exclusion_rules(entry.properties)
        return Schedule(self._first, self._zone, rule, rdates, exdates, exrules=exrules)

    @cached_property
    def _excluded(self) -> set[datetime]:
        listed = self.source.listed(self._master.component, "EXDATE") if self._master else ()
        return {self._point(start) for start, _ in listed}

    @cached_property
    def _periods(self) -> dict[datetime, tuple[Moment, Moment]]:
        listed = self.source.listed(self._master.component, "RDATE") if self._master else ()
        return {self._point(start): (start, end) for start, end in listed if end}

    def _periods_of(self, master: Instance, schedule: Schedule) -> Iterator[Instance]:
        for point, (start, end) in self._periods.items():
            if point not in self._overrides and schedule.includes(start):
                yield Instance(master.component, start, end, start)

    def _repeats(self, shape: Instance, span: TimeRange, schedule: Schedule) -> Iterator[Instance]:
        """The master shapes the series up to the first onward override, then each in turn."""
        if not (anchor := shape.anchor):
            return
        original = shape.recurrence_id or anchor
        shift = wall_clock(anchor, self._zone) - wall_clock(original, self._zone)
        length = self._point(shape.end) - self._point(anchor) if shape.end else timedelta()
        reach = max(length, timedelta(days=is_day(anchor))) + CLOCK_CHANGES
        searched = span.widened(before=shift + reach, beyond=CLOCK_CHANGES - shift)
        low, later_cuts = searched.start, self._cuts
        if shape.recurrence_id:
            begins = self._point(shape.recurrence_id)
            low, later_cuts = max(low, begins), [cut for cut in self._cuts if cut > begins]
        high = min([searched.end, *later_cuts])
        for start in schedule.onwards(low) if span.is_endless else schedule.between(low, high):
            if (point := self._point(start)) >= high:
                return
            if point not in self._overrides and point not in self._periods:
                yield self._moved(shape, self._shifted(start, shift, anchor), start)

    def _shifted(self, start: Moment, shift: timedelta, like: Moment) -> Moment:
        if not shift and is_day(start) == is_day(like):
            return self._in_zone(start)
        wall = wall_clock(start, self._zone) + shift
        if is_day(like):
            return wall.date()
        return wall.replace(tzinfo=self._zone) if is_instant(like) else wall

    def _moved(self, shape: Instance, anchor: Moment, original: Moment) -> Instance:
        """A DTEND gives each instance the same exact length, and a DURATION the same nominal."""
        entry = shape.component
        if not shape.start:
            return Instance(entry, None, anchor, original)
        if not shape.end:
            return Instance(entry, anchor, None, original)
        length = None if entry.first(end_name(entry)) else length_in(entry.text("DURATION"))
        return Instance(
            entry, anchor, after(anchor, length or _exact(shape.start, shape.end)), original
        )

    def _in_zone(self, moment: Moment) -> Moment:
        if isinstance(moment, datetime) and moment.tzinfo:
            return moment.astimezone(self._zone)
        return moment

    def _point(self, moment: Moment) -> datetime:
        return resolve(moment, self._zone)


def _exact(start: Moment, end: Moment) -> Length:
    length = resolve(end, UTC) - resolve(start, UTC)
    if is_day(start) and is_day(end):
        return Length(length.days, 0)
    return Length(0, int(length.total_seconds()))
