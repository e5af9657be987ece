"""An event as a VEVENT, with everything that came in with it."""

from collections.abc import Iterator

from calendar_app.event import Event
from calendar_app.ical.event_facets import DESCRIPTION, FACETS, with_current_alarms
from calendar_app.ical.stamps import STAMP_NAMES, stamp_lines
from calendar_app.kept_lines.outdated import PRIVACY
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import Length, length_text, moment_text
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.moments import Moment, is_floating

_FACETS = (*FACETS, PRIVACY)
_FACET_NAMES = {facet.name for facet in _FACETS}


def write_event(event: Event, zones: ZonesInUse, master: Event | None = None) -> Component:
    """Give an override its master, whose zone its RECURRENCE-ID is written in."""
    kept = Component.parse("VEVENT", event.ical_lines)
    names = {line.name for line in kept.properties}
    lines: list[Property] = []
    for facet in _FACETS:
        value, as_kept = getattr(event, facet.field), facet.name in names
        if value or as_kept:
            own = kept.every(facet.name) if as_kept else []
            lines += facet.lines(value, own, _parameters(event, facet.name))
    if event.is_busy_all_day and event.is_all_day and event.is_busy:
        lines = _as_opaque(lines)
    times = [*_span_lines(event, zones), *_series_lines(event, zones, master or event)]
    lines += (_with_kept_parameters(line, event) for line in times) if event.ical_params else times
    lines += stamp_lines(event, kept)
    lines += (line for line in kept.properties if not _is_replaced(line, event, kept))
    return Component("VEVENT", lines, list(with_current_alarms(kept.children, event)))


def _as_opaque(lines: list[Property]) -> list[Property]:
    """OPAQUE is the default, but a reader takes an all-day event for busy only if it says so."""
    if any(line.name == "TRANSP" and line.token == "OPAQUE" for line in lines):
        return lines
    return [*(line for line in lines if line.name != "TRANSP"), Property("TRANSP", "OPAQUE")]


def _span_lines(event: Event, zones: ZonesInUse) -> Iterator[Property]:
    start = zones.line("DTSTART", event.start_utc, event.start_tzid, event.zone_definitions)
    if event.skipped_start:
        start = start._replace(value=moment_text(event.skipped_start))
    yield start
    if event.duration:
        yield Property("DURATION", length_text(Length(event.duration.days, event.duration.seconds)))
    elif event.end_utc > event.start_utc:
        tzid = event.end_tzid or event.start_tzid
        yield zones.line("DTEND", event.end_utc, tzid, event.zone_definitions)


def _series_lines(event: Event, zones: ZonesInUse, master: Event) -> Iterator[Property]:
    def line(name: str, moment: Moment) -> Property:
        return zones.line(name, moment, master.start_tzid, master.zone_definitions)

    if event.recurrence_id:
        original = line("RECURRENCE-ID", event.recurrence_id)
        is_range = event.is_this_and_future
        yield original.with_parameter("RANGE", "THISANDFUTURE") if is_range else original
    if event.rrule:
        yield Property("RRULE", event.rrule)
    for extra in event.rdates:
        yield _period(extra.start, extra.end) if extra.end else line("RDATE", extra.start)
    for moment in event.exdates:
        yield line("EXDATE", moment)


def _period(start: Moment, end: Moment) -> Property:
    return Property("RDATE", f"{moment_text(start)}/{moment_text(end)}", ";VALUE=PERIOD")


def _is_replaced(line: Property, event: Event, kept: Component) -> bool:
    if line.name == "EXRULE":
        # An override that is made here begins with its master's lines.
        return event.is_override
    if line.name == "X-ALT-DESC":
        # Outlook would show this HTML in place of a description that has since been edited.
        original = kept.every(DESCRIPTION.name)
        return event.description != (DESCRIPTION.read(original) if original else "")
    return line.name in _FACET_NAMES or line.name in STAMP_NAMES


def _with_kept_parameters(line: Property, event: Event) -> Property:
    extra = Property(line.name, "", _parameters(event, line.name))
    # A zone that the file never defined is named again only while the time is still floating.
    if not is_floating(event.start_utc) or line.parameter("VALUE"):
        extra = extra.without("TZID")
    return line._replace(parameters=line.parameters + extra.parameters)


def _parameters(event: Event, name: str) -> str:
    kept = event.ical_params.get(name)
    return "".join(f";{key}={value}" for key, value in kept.items()) if kept else ""
