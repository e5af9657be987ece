"""CALDAV:expand and CALDAV:limit-recurrence-set (RFC 4791, 9.6.5 and 9.6.6)."""

from datetime import UTC, datetime

from nexus_site.dav.queries.allowance import Allowance
from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.dav.queries.instances import Instance, RecurrenceSet, end_name, is_onward
from nexus_site.dav.queries.overlap import instances_in, overlaps
from nexus_site.dav.queries.time_range import EARLIEST, TimeRange
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import Length, length_text, moment_line
from nexus_site.lib.moments import Moment, is_day, is_instant, resolve

_REPEATING = {"RRULE", "RDATE", "EXRULE", "EXDATE"}


def expanded(source: CalendarObject, span: TimeRange, allowance: Allowance) -> Component:
    """One entry for each instance, in order. Instants are in UTC, and floating times stay so."""
    series, instances = RecurrenceSet(source), []
    for entry in source.entries:
        size = sum(map(len, entry.lines()))
        for instance in instances_in(series, entry, span):
            allowance.count_instance(size)
            instances.append(instance)
    instances.sort(key=lambda each: source.instant(each.anchor or EARLIEST))
    entries = [_entry(source, instance) for instance in instances]
    return Component("VCALENDAR", source.root.properties, entries)


def limited(source: CalendarObject, span: TimeRange) -> Component:
    """Without the overrides that neither lie in the span nor have left it."""
    series = RecurrenceSet(source)

    def bears_on_span(child: Component) -> bool:
        if not (original := source.moment(child, "RECURRENCE-ID")):
            return True
        if is_onward(child) and source.instant(original) < span.end:
            return True
        replaced = series.replaced_by(child)
        has_left = replaced is not None and overlaps(source, replaced, span)
        return has_left or any(instances_in(series, child, span))

    children = list(filter(bears_on_span, source.root.children))
    return Component("VCALENDAR", source.root.properties, children)


def _entry(source: CalendarObject, instance: Instance) -> Component:
    entry, start, end, recurrence_id = instance
    times = {"DTSTART": start, "RECURRENCE-ID": recurrence_id}
    length = []
    if start and end and entry.first("DURATION") and not entry.first(end_name(entry)):
        length = [Property("DURATION", length_text(_length(start, end)))]
    else:
        times[end_name(entry)] = end
    replaced = {*_REPEATING, *times, *(line.name for line in length)}
    lines = [
        *(_in_utc(source, line) for line in entry.properties if line.name not in replaced),
        *(moment_line(name, moment) for name, moment in times.items() if moment),
        *length,
    ]
    return Component(entry.name, lines, entry.children)


def _length(start: Moment, end: Moment) -> Length:
    """A day across a change of the clocks is not a day once its start is in UTC."""
    elapsed = resolve(end, UTC) - resolve(start, UTC)
    return Length(elapsed.days, 0) if is_day(end) else Length(0, int(elapsed.total_seconds()))


def _in_utc(source: CalendarObject, line: Property) -> Property:
    moment = source.read(line) if line.parameter("TZID") else None
    if isinstance(moment, datetime) and is_instant(moment):
        return line.without("TZID")._replace(value=moment_line(line.name, moment).value)
    return line
