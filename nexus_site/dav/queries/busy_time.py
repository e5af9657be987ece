"""CALDAV:free-busy-query (RFC 4791, 7.10)."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from datetime import datetime
from uuid import uuid4
from xml.etree.ElementTree import Element

from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection
from nexus_site.dav.errors import CALDAV, BadRequest
from nexus_site.dav.queries.allowance import Allowance
from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.dav.queries.instances import RecurrenceSet
from nexus_site.dav.queries.overlap import extent, instances_in
from nexus_site.dav.queries.searching import candidates
from nexus_site.dav.queries.time_range import TimeRange, floating_zone
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import moment_line, moment_text
from nexus_site.lib.ical.writing import ZonesInUse, write_file

Period = tuple[datetime, datetime]


def free_busy(viewer: Viewer, collection: Collection, query: Element, own: Container[str]) -> bytes:
    """`own` has the addresses by which the user is among an event's attendees."""
    if (element := query.find(f"{CALDAV}time-range")) is None:
        raise BadRequest("A free-busy query needs a time range.")
    span, zone = TimeRange.of(element), floating_zone(viewer, collection, query)
    formats, allowance = (it for it in collection.formats if it.component == "VEVENT"), Allowance()
    periods: defaultdict[str, list[Period]] = defaultdict(list)
    for member in (
        it for each in formats for it in candidates(viewer, collection, each, span, zone)
    ):
        with allowance.for_one_resource():
            source = CalendarObject(member.data.decode(), zone)
            for kind, period in _busy_periods(source, span, own):
                allowance.count_instance()
                periods[kind].append(period)
    busy = sorted((period, kind) for kind in periods for period in _joined(periods[kind]))
    lines = [
        Property("UID", str(uuid4())),
        moment_line("DTSTAMP", viewer.now),
        moment_line("DTSTART", span.start),
        moment_line("DTEND", span.end),
        *(
            Property("FREEBUSY", "/".join(map(moment_text, period)), f";FBTYPE={kind}")
            for period, kind in busy
        ),
    ]
    return b"".join(write_file([Component("VFREEBUSY", lines)], ZonesInUse()))


def _busy_periods(
    source: CalendarObject, span: TimeRange, own: Container[str]
) -> Iterator[tuple[str, Period]]:
    series = RecurrenceSet(source)
    for entry in source.entries:
        status, transparency = (entry.text(name).strip().upper() for name in ("STATUS", "TRANSP"))
        mine = (line for line in entry.every("ATTENDEE") if line.value.strip().lower() in own)
        answer = next((line.parameter("PARTSTAT").upper() for line in mine), "")
        if status == "CANCELLED" or transparency == "TRANSPARENT" or answer == "DECLINED":
            continue
        kind = "BUSY-TENTATIVE" if "TENTATIVE" in (status, answer) else "BUSY"
        for instance in instances_in(series, entry, span):
            if (found := extent(source, instance)) and found[0] < found[1]:
                yield kind, (max(found[0], span.start), min(found[1], span.end))


def _joined(periods: Iterable[Period]) -> list[Period]:
    joined: list[Period] = []
    for start, end in sorted(periods):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
