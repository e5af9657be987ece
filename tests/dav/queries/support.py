"""Calendar objects and report bodies, written briefly."""

from datetime import UTC

from defusedxml.ElementTree import fromstring

from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.dav.queries.filters import read_filter
from nexus_site.dav.queries.instances import RecurrenceSet
from nexus_site.lib.content_lines.components import Component

NAMESPACES = 'xmlns="urn:ietf:params:xml:ns:caldav" xmlns:D="DAV:"'


def entry(lines, name="VEVENT", uid="one"):
    """`lines` are parted by spaces."""
    return [f"BEGIN:{name}", f"UID:{uid}", *lines.split(), f"END:{name}"]


def calendar(*entries):
    lines = [line for each in entries for line in each]
    opening = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Tests//EN"]
    return "\r\n".join([*opening, *lines, "END:VCALENDAR", ""])


def span(start="", end="", name="time-range"):
    """Each end is in 2027, in UTC, and written as "0322T09"."""
    ends = {"start": start, "end": end}
    written = (f'{key}="2027{value.ljust(11, "0")}Z"' for key, value in ends.items() if value)
    return f"<{name} {' '.join(written)}/>"


def within(name, inner="", attributes=""):
    return f'<comp-filter name="{name}" {attributes}>{inner}</comp-filter>'


def query(inner="", data="", extra=""):
    return (
        f"<calendar-query {NAMESPACES}>"
        f"<D:prop><D:getetag/><calendar-data>{data}</calendar-data></D:prop>"
        f"<filter>{within('VCALENDAR', inner)}</filter>{extra}</calendar-query>"
    )


def matches(inner, *entries, zone=UTC):
    source = CalendarObject(calendar(*entries), zone)
    root = read_filter(fromstring(query(inner)))
    return root.matches(RecurrenceSet(source), Component("", children=[source.root]))
