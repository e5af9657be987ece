"""Where a report takes floating times and whole days to be (RFC 4791, 7.3)."""

from datetime import UTC, tzinfo
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection
from nexus_site.dav.errors import CALDAV, InvalidData
from nexus_site.dav.queries.calendar_object import CalendarObject


def floating_zone(viewer: Viewer, collection: Collection, report: Element) -> tzinfo:
    """The report's own zone, or else the collection's, or else the user's."""
    if text := report.findtext(f"{CALDAV}timezone", "").strip():
        if not (zone := _zone_in(text)):
            raise InvalidData("The query's time zone must be a VCALENDAR with one VTIMEZONE.")
        return zone
    stored = collection.description.properties.get(f"{CALDAV}calendar-timezone")
    return (_zone_in(fromstring(stored).text or "") if stored else None) or viewer.zone


def _zone_in(text: str) -> tzinfo | None:
    calendar = CalendarObject(text, UTC)
    tzids = [each.text("TZID") for each in calendar.root.children if each.name == "VTIMEZONE"]
    named = calendar.zones.find(tzids[0]) if len(tzids) == 1 else None
    return named.zone if named else None
