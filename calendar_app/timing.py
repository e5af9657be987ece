"""Turns what a user says about an event's times into a complete, consistent set of fields."""

from collections.abc import Mapping
from datetime import datetime, time, timedelta, tzinfo
from typing import Any

from calendar_app.event import Event, same_form
from nexus_site.core.entity import Value
from nexus_site.core.preferences import Preferences
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import AnyMoment, Line
from nexus_site.lib.moments import (
    DAY,
    Moment,
    is_day,
    is_floating,
    is_instant,
    resolve,
    wall_clock,
)
from nexus_site.lib.zones import iana_name, zone_named

# Where an all-day event lands when it is given no time.
MORNING = time(9)


class GivenTimes(Value):
    start_utc: AnyMoment | None = None
    end_utc: AnyMoment | None = None
    start_tzid: Line | None = None
    end_tzid: Line | None = None
    is_all_day: bool | None = None


def with_settled_times(
    fields: Mapping[str, Any], preferences: Preferences, current: Event | None = None
) -> dict[str, Any]:
    """The fields, with whatever they leave out of the times taken from the event or the defaults.

    A time with no offset is floating, unless a zone is given with it.
    """
    others = {name: value for name, value in fields.items() if name not in GivenTimes.model_fields}
    if current and len(others) == len(fields):
        return others
    return others | _TimeFields(GivenTimes.checked(**fields), preferences, current).fields()


def starting_at(event: Event, wall: datetime) -> dict[str, Any]:
    """The times of an event like this one that starts then by its own clock."""
    start = event.as_recurrence_id(wall)
    is_skipped = is_instant(start) and wall_clock(start, event.zone) != wall
    return {
        "start_utc": start,
        "end_utc": event.end_from(start),
        "skipped_start": wall if is_skipped else None,
        "duration": event.duration,
    }


class _TimeFields:
    def __init__(self, given: GivenTimes, preferences: Preferences, current: Event | None) -> None:
        self.given, self.preferences, self.current = given, preferences, current
        # The current event, if its zones mean anything.
        self.zoned = current if current and is_instant(current.start_utc) else None
        self.definitions = current.zone_definitions if current else {}
        kept_tzid = self.zoned.start_tzid if self.zoned else preferences.default_tzid
        self.start_tzid = self._known(given.start_tzid, "start_tzid") or kept_tzid
        self.end_tzid = self._known(given.end_tzid, "end_tzid") or self._unspoken_end_tzid()

    def fields(self) -> dict[str, Any]:
        written = self._written_start()
        is_zoned = is_instant(written) or (is_floating(written) and bool(self.given.start_tzid))
        zone = self._zone(self.start_tzid)
        start = resolve(written, zone) if is_zoned else written
        end, current = self._end(start), self.current
        keeps_length = current and same_form(start, current.start_utc) and current.end_from(start)
        return {
            "start_utc": start,
            "end_utc": end,
            "start_tzid": self.start_tzid if is_zoned else None,
            "end_tzid": self.end_tzid if is_zoned else None,
            "skipped_start": self._skipped(written, start, zone),
            "duration": current.duration if current and keeps_length == end else None,
        }

    def _written_start(self) -> Moment:
        given, current = self.given, self.current
        if given.start_utc:
            if given.is_all_day not in (None, is_day(given.start_utc)):
                form = "a date, with no time" if given.is_all_day else "a time as well as a date"
                kind = "An all-day" if given.is_all_day else "A timed"
                raise InvalidInput(f"{kind} event takes {form}.", "start_utc")
            return given.start_utc
        if current is None:
            raise InvalidInput("Say when the event starts.", "start_utc")
        if given.is_all_day in (None, current.is_all_day):
            return current.start_utc
        if given.is_all_day:
            return current.wall_start.date()
        return datetime.combine(current.start_utc, MORNING, self._zone(self.start_tzid))

    def _end(self, start: Moment) -> Moment:
        given, current = self.given, self.current
        end = given.end_utc
        if end is None and current and is_floating(current.end_utc) and not given.start_utc:
            end = None if is_day(start) else current.end_utc
        if end:
            in_zone = is_instant(start) and is_floating(end)
            return resolve(end, self._zone(self.end_tzid or self.start_tzid)) if in_zone else end
        if current and same_form(start, current.start_utc):
            return current.end_from(start)
        if not is_day(start):
            return start + timedelta(minutes=self.preferences.default_event_minutes)
        if current and not given.start_utc:
            last_second = wall_clock(current.end_utc, current.zone) - timedelta(seconds=1)
            return max(start, last_second.date()) + DAY
        return start + DAY

    def _skipped(self, written: Moment, start: Moment, zone: tzinfo) -> Moment | None:
        if is_floating(written) and wall_clock(start, zone) != written:
            return written
        current = self.current
        is_unmoved = current and (current.start_utc, current.start_tzid) == (start, self.start_tzid)
        return current.skipped_start if current and is_unmoved else None

    def _unspoken_end_tzid(self) -> str | None:
        """An end that was in the start's zone follows it. A flight's other zone stays."""
        zoned = self.zoned
        if zoned and "end_tzid" not in self.given.model_fields_set:
            follows = zoned.end_tzid == zoned.start_tzid
            return self.start_tzid if follows else zoned.end_tzid
        return None if zoned and zoned.end_tzid is None else self.start_tzid

    def _known(self, tzid: str | None, field: str) -> str | None:
        if not tzid or tzid in self.definitions:
            return tzid
        try:
            zone_named(tzid)
        except InvalidInput as error:
            raise InvalidInput(error.message, field) from None
        return iana_name(tzid) or tzid

    def _zone(self, tzid: str | None) -> tzinfo:
        return zone_named(tzid or "UTC", self.definitions)
