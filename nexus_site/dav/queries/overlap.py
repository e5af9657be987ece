"""Whether an instance or an alarm lies in a time range, by the tables of RFC 4791, 9.9."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from nexus_site.dav.queries.calendar_object import CalendarObject, after, length_in
from nexus_site.dav.queries.instances import CLOCK_CHANGES, Instance, RecurrenceSet
from nexus_site.dav.queries.time_range import TimeRange
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.ical.times import Length
from nexus_site.lib.moments import DAY, is_day

# Keeps the arithmetic on an absurd REPEAT within what a timedelta holds.
LONGEST_RINGING = timedelta(days=36_500)


def instances_in(series: RecurrenceSet, entry: Component, span: TimeRange) -> Iterator[Instance]:
    return (each for each in series.near(entry, span) if overlaps(series.source, each, span))


def overlaps(source: CalendarObject, instance: Instance, span: TimeRange) -> bool:
    if instance.component.name == "VTODO":
        return _todo_overlaps(source, instance, span)
    if not (found := extent(source, instance)):
        return False
    start, end = found
    return span.start < end and span.end > start if end > start else start in span


def extent(source: CalendarObject, instance: Instance) -> tuple[datetime, datetime] | None:
    """With no end, a day lasts the day and a time ends as it starts."""
    if not (start := instance.start):
        return None
    end = instance.end or (start + DAY if is_day(start) else start)
    return source.instant(start), source.instant(end)


def _todo_overlaps(source: CalendarObject, todo: Instance, span: TimeRange) -> bool:
    start, due = (source.instant(each) if each else None for each in (todo.start, todo.end))
    if start and due:
        ends_late_enough = span.end > start or span.end >= due
        if todo.component.first("DUE"):
            return (span.start < due or span.start <= start) and ends_late_enough
        return span.start <= due and ends_late_enough
    if start:
        return start in span
    if due:
        return span.start < due <= span.end
    stamps = (source.moment(todo.component, name) for name in ("CREATED", "COMPLETED"))
    created, completed = (source.instant(each) if each else None for each in stamps)
    if completed:
        earliest, latest = sorted([created or completed, completed])
        return span.start <= latest and span.end >= earliest
    return not created or span.end > created


def alarm_rings_in(
    series: RecurrenceSet, entry: Component, alarm: Component, span: TimeRange
) -> bool:
    source, trigger = series.source, alarm.first("TRIGGER")
    if not trigger:
        return False
    repeats, pause = _repetition(alarm)

    def rings_from(first: datetime) -> bool:
        missed = max(0, -((first - span.start) // pause)) if repeats else 0
        return missed <= repeats and first + missed * pause in span

    if not (offset := length_in(trigger.value)):
        moment = source.read(trigger)
        return moment is not None and rings_from(source.instant(moment))
    from_end = trigger.parameter("RELATED").upper() == "END"
    lead = _elapsed(offset)
    searched = span.widened(lead + repeats * pause + CLOCK_CHANGES, CLOCK_CHANGES - lead)
    for instance in series.near(entry, searched):
        base = instance.anchor
        if base and from_end:
            base = instance.end or (base + DAY if is_day(base) else base)
        if base and rings_from(source.instant(after(base, offset))):
            return True
    return False


def _repetition(alarm: Component) -> tuple[int, timedelta]:
    count, length = alarm.text("REPEAT").strip(), length_in(alarm.text("DURATION"))
    if not (length and count.isdecimal() and len(count) < 7) or max(length) <= 0:
        return 0, timedelta()
    pause = _elapsed(length)
    return min(int(count), LONGEST_RINGING // pause), pause


def _elapsed(length: Length) -> timedelta:
    return timedelta(length.days, length.seconds)
