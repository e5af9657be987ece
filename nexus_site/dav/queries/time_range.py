"""The times of a report: CALDAV:time-range (RFC 4791, 9.9), and its floating zone (7.3)."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Self
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection
from nexus_site.dav.errors import CALDAV, BadRequest, InvalidData
from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.lib.ical.times import read_moment
from nexus_site.lib.moments import FIRST_YEAR, LAST_YEAR, resolve

EARLIEST = datetime(FIRST_YEAR, 1, 1, tzinfo=UTC)
LATEST = datetime(LAST_YEAR, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class TimeRange:
    """The start is part of it and the end is not."""

    start: datetime = EARLIEST
    end: datetime = LATEST

    @classmethod
    def of(cls, element: Element) -> Self:
        start, end = element.get("start"), element.get("end")
        if not (start or end):
            raise BadRequest("A time range needs a start or an end.")
        span = cls(_instant(start) if start else EARLIEST, _instant(end) if end else LATEST)
        if span.end < span.start:
            raise BadRequest("The time range ends before it starts.")
        return span

    @property
    def is_endless(self) -> bool:
        return self.end == LATEST

    @property
    def bounds(self) -> tuple[datetime | None, datetime | None]:
        """None is an open end."""
        return None if self.start == EARLIEST else self.start, None if self.is_endless else self.end

    def __contains__(self, instant: datetime) -> bool:
        return self.start <= instant < self.end

    def widened(self, before: timedelta, beyond: timedelta) -> "TimeRange":
        end = LATEST if self.is_endless else _moved(self.end, beyond)
        return TimeRange(_moved(self.start, -before), end)


def _moved(instant: datetime, by: timedelta) -> datetime:
    return instant + min(max(by, EARLIEST - instant), LATEST - instant)


def _instant(text: str) -> datetime:
    """Some clients write an open end as the year 1 or 9999, or leave out the Z."""
    if (year := text[:4]).isdecimal() and not FIRST_YEAR < int(year) < LAST_YEAR:
        return EARLIEST if int(year) <= FIRST_YEAR else LATEST
    try:
        return resolve(read_moment(text), UTC)
    except ValueError:
        raise BadRequest("Write the ends of a time range like 20270322T090000Z.") from None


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
