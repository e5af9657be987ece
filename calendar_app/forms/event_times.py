"""Translates between an event's moments and the dates, clock times and zones of its form."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Any

from calendar_app.event import Event, same_form
from calendar_app.timing import MORNING
from nexus_site.core.preferences import Preferences
from nexus_site.lib.moments import DAY, Moment, is_day, is_floating, is_instant, wall_clock
from nexus_site.lib.zones import zone_named

START_FIELDS = {"is_all_day", "start_date", "start_time", "zone"}
END_FIELDS = {"is_all_day", "end_date", "end_time", "zone", "end_zone"}
TIME_FIELDS = START_FIELDS | END_FIELDS


def event_times(values: Mapping[str, Any]) -> dict[str, Any]:
    if values["is_all_day"]:
        return {"start_utc": values["start_date"], "end_utc": values["end_date"] + DAY}
    times = {
        "start_utc": datetime.combine(values["start_date"], values["start_time"]),
        "end_utc": datetime.combine(values["end_date"], values["end_time"]),
    }
    return times | {"start_tzid": values["zone"] or None, "end_tzid": values["end_zone"] or None}


def times_from(start: Moment, end: Moment | None, preferences: Preferences) -> dict[str, Any]:
    """The initial values for a new event. With no usable end, it has the user's default length."""
    tzid = preferences.default_tzid
    if not (end and same_form(start, end) and end > start):
        length = DAY if is_day(start) else timedelta(minutes=preferences.default_event_minutes)
        end = start + length
    if is_day(start):
        return _all_day(start, end - DAY, preferences)
    return _timed(wall_clock(start, zone_named(tzid)), wall_clock(end, zone_named(tzid)), tzid)


def stored_times(event: Event, preferences: Preferences) -> dict[str, Any]:
    start, end = event.start_utc, event.end_utc
    if event.is_all_day:
        return _all_day(start, end - DAY, preferences)
    if is_instant(start) and not event.start_tzid and not (event.is_master or event.master_id):
        # Files give single events in UTC, which is not how their owners think of them.
        zone = zone_named(preferences.default_tzid)
        return _timed(wall_clock(start, zone), wall_clock(end, zone), preferences.default_tzid)
    tzid = "" if is_floating(start) else event.start_tzid or "UTC"
    end_zone = "" if event.end_tzid in (None, tzid) else event.end_tzid
    return _timed(event.wall_start, wall_clock(end, event.end_zone), tzid) | {"end_zone": end_zone}


def _all_day(first: date, last: date, preferences: Preferences) -> dict[str, Any]:
    times = times_from(datetime.combine(first, MORNING), None, preferences)
    return times | {"is_all_day": True, "end_date": last}


def _timed(start: datetime, end: datetime, tzid: str) -> dict[str, Any]:
    return {
        "is_all_day": False,
        "start_date": start.date(),
        "start_time": start.time(),
        "end_date": end.date(),
        "end_time": end.time(),
        "zone": tzid,
        "end_zone": "",
    }
