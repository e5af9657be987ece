"""The start and the due date that a VTODO states."""

from datetime import UTC, timedelta, tzinfo

from nexus_site.features.ical_originals.original import moment_in
from nexus_site.lib.ical.components import Component
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.ical.times import read_length
from nexus_site.lib.moments import Moment, is_instant, normalised, resolve, wall_clock


def stated_dates(main: Component, zones: FileZones) -> tuple[Moment | None, Moment | None]:
    start, due = (moment_in(main.first(name), zones) for name in ("DTSTART", "DUE"))
    if start and not due:
        due = _after(start, main.text("DURATION"), zone_of(main, zones))
    return start, due


def _after(start: Moment, duration: str, zone: tzinfo) -> Moment | None:
    try:
        days, seconds = read_length(duration)
        if is_instant(start):
            day = resolve(wall_clock(start, zone) + timedelta(days), zone)
            return normalised(day + timedelta(seconds=seconds))
        return normalised(start + timedelta(days, seconds))
    except (ValueError, OverflowError):
        return None


def zone_of(main: Component, zones: FileZones) -> tzinfo:
    line = main.first("DTSTART") or main.first("DUE")
    named = zones.find(tzid) if line and (tzid := line.parameter("TZID")) else None
    return named.zone if named else UTC
