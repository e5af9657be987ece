"""One VEVENT as an event. What no field holds goes into `ical_lines` and `ical_params`."""

from datetime import time
from typing import Any, NamedTuple

from calendar_app.event import Event
from calendar_app.ical.event_facets import DESCRIPTION, FACETS, reminder_minutes
from calendar_app.ical.read_times import listed_form, repeat_fields, required_time, span_fields
from calendar_app.ical.source import EventParser, Time
from calendar_app.ical.stamps import read_sequence
from nexus_site.features.ical_originals.large_lines import MAX_TEXT_BYTES, size_of
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.file_zones import FileZones, NamedZone
from nexus_site.lib.moments import Moment, is_day, wall_clock


class ParsedEvent(NamedTuple):
    event: Event
    # What the user should know, as sentences: the event is usable, but not quite as written.
    remarks: list[str]
    # Whether every line was kept. The remarks cannot tell, since their number is limited.
    is_whole: bool


def read_event(
    component: Component, zones: FileZones, calendar_id: str, uid: str, master: Event | None = None
) -> ParsedEvent:
    """Raises InvalidInput when there is no telling when the event takes place."""
    source = EventParser(component, zones)
    fields = _time_fields(source, master) | _facet_fields(source, component)
    lines = [plain_text(line) for line in source.left_over().inner_lines()]
    kept = _lines_that_fit(lines, source, fields.get("description", ""))
    fields |= {
        "is_busy_all_day": is_day(fields["start_utc"]) and _is_opaque(component),
        "calendar_id": calendar_id,
        "uid": uid,
        "sequence": read_sequence(component),
        "ical_lines": kept,
        "ical_params": source.parameters,
    }
    event = Event.checked(**fields)
    if source.children and (minutes := reminder_minutes(source.children, event)):
        event = event.model_copy(update={"reminder_minutes": minutes})
    return ParsedEvent(event, source.remarks, is_whole=len(kept) == len(lines))


def recurrence_id_in(master: Event, moment: Moment) -> Moment:
    """The occurrence that a RECURRENCE-ID means, in whatever zone or form it is written."""
    start = Time(master.start_utc, NamedZone("", master.zone))
    original = master.as_recurrence_id(listed_form(moment, start))
    wall = wall_clock(original, master.zone)
    # Exchange names an occurrence of a timed series by the midnight that begins its day.
    if wall.time() == time() != master.wall_start.time():
        that_day, schedule = master.as_recurrence_id(wall.date()), master.schedule()
        if schedule.includes(that_day) and not schedule.includes(original):
            return that_day
    return original


def _is_opaque(component: Component) -> bool:
    line = component.first("TRANSP")
    return line is not None and line.token == "OPAQUE"


def _time_fields(source: EventParser, master: Event | None) -> dict[str, Any]:
    start_line, id_line = source.take("DTSTART"), source.take("RECURRENCE-ID")
    # A cancellation of one occurrence often gives no start of its own.
    if not (start_line := start_line or id_line):
        raise InvalidInput("It has no start (DTSTART).")
    start = required_time(source, start_line)
    if not id_line:
        return span_fields(source, start) | repeat_fields(source, start)
    original = required_time(source, id_line).moment
    return span_fields(source, start) | {
        "recurrence_id": recurrence_id_in(master, original) if master else original,
        "is_this_and_future": id_line.parameter("RANGE").upper() == "THISANDFUTURE",
    }


def _facet_fields(source: EventParser, component: Component) -> dict[str, Any]:
    fields = {}
    for facet in FACETS:
        if lines := source.take_all(facet.name):
            value = fields[facet.field] = facet.read(lines)
            # The original tells an export whether its HTML twin is still true.
            has_twin = facet is DESCRIPTION and component.first("X-ALT-DESC")
            if facet.gives_back(lines, value) and not has_twin:
                source.keep_parameters(lines[0])
            else:
                source.keep(lines)
    return fields


def _lines_that_fit(lines: list[str], source: EventParser, description: str) -> list[str]:
    """What is left over, less its largest lines if the event could not be stored with them."""
    sizes = list(map(size_of, lines))
    excess = sum(sizes) + len(description.encode()) - MAX_TEXT_BYTES
    if excess <= 0:
        return lines
    dropped = set()
    for index in sorted(range(len(lines)), key=sizes.__getitem__, reverse=True):
        name = lines[index].partition(":")[0].partition(";")[0]
        if excess > 0 and name not in ("BEGIN", "END"):
            excess -= sizes[index]
            dropped.add(index)
            source.remark(f"Its {name} is too large to keep in full.")
    return [line for index, line in enumerate(lines) if index not in dropped]
