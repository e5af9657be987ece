"""When a VEVENT starts, ends and repeats, as the fields of an event."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

from calendar_app.ical.source import EventParser, Time, unreadable
from calendar_app.time_values import MAX_LENGTH_DAYS, Duration, ExtraDate
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.exclusions import MAX_EXCLUSION_RULES, exclusion_rules
from nexus_site.lib.ical.times import read_length
from nexus_site.lib.moments import (
    DAY,
    LAST_YEAR,
    Moment,
    is_day,
    is_instant,
    normalised,
    resolve,
    wall_clock,
)
from nexus_site.lib.recurrence import Rule
from nexus_site.lib.recurrence.schedule import day_meant_by

# Programs write a COUNT or INTERVAL of 0 or -1 to say that there is none.
_UNSET_NUMBER = re.compile(r"(?:^|;)(?:COUNT|INTERVAL)=(?:0|-1)(?=;|$)", re.IGNORECASE)
_LONG_DAY = re.compile(r"(?<=[=,\d])(MO|TU|WE|TH|FR|SA|SU)[NEDUIT](?=[,;]|$)", re.IGNORECASE)


def required_time(source: EventParser, line: Property) -> Time:
    try:
        return source.time(line)
    except ValueError:
        raise InvalidInput(unreadable(line)) from None


def span_fields(source: EventParser, start: Time) -> dict[str, Any]:
    begins = normalised(start.moment)
    end, duration = _end(source, start)
    zones = [each.zone for each in (start, end) if each.zone and is_instant(begins)]
    start_tzid = start.zone.tzid if start.zone else None
    fields = {
        "start_utc": begins,
        "end_utc": end.moment,
        "duration": duration,
        "start_tzid": start_tzid,
        "end_tzid": end.zone.tzid
        if end.zone in zones and end.zone and end.zone != start.zone
        else None,
        "zone_definitions": {zone.tzid: zone.definition for zone in zones if zone.definition},
    }
    if start.zone and isinstance(start.moment, datetime) and start.moment.tzinfo is start.zone.zone:
        written = start.moment.replace(tzinfo=None)
        if written != wall_clock(begins, start.zone.zone):
            fields["skipped_start"] = written
    return fields


def repeat_fields(source: EventParser, start: Time) -> dict[str, Any]:
    for position, line in enumerate(dict.fromkeys(source.take_all("EXRULE"))):
        if position < MAX_EXCLUSION_RULES and exclusion_rules([line]):
            source.keep([line])
        else:
            source.set_aside(line, "An EXRULE cannot be used, so it may show on excluded days.")
    rdates = [_extra_date(start, *each) for each in _listed(source, "RDATE")]
    return {
        "rrule": _rule(source),
        "rdates": list(dict.fromkeys(rdates)),
        "exdates": [listed_form(each.moment, start) for each, _ in _listed(source, "EXDATE")],
    }


def listed_form(moment: Moment, start: Time) -> Moment:
    """A time that names an occurrence, in the form of the series' start. Dates stay dates."""
    if not isinstance(moment, datetime):
        return moment
    if is_day(start.moment):
        return day_meant_by(moment) if moment.tzinfo is UTC else moment.date()
    return resolve(moment, _zone_of(start)) if is_instant(start.moment) else _naive(moment)


def _end(source: EventParser, start: Time) -> tuple[Time, Duration | None]:
    """With no usable end, a day lasts the day and a time ends as it starts (RFC 5545, 3.6.1)."""
    begins = normalised(start.moment)
    shortest = begins + DAY if is_day(begins) else begins
    lines = [line for line in (source.take("DTEND"), source.take("DURATION")) if line]
    while lines:
        line = lines.pop(0)
        try:
            end, duration = _stated_end(source, start, line)
        except (ValueError, OverflowError):
            source.set_aside(line, f"{unreadable(line)} Check when it ends.")
            continue
        if end.moment < begins:
            source.set_aside(line, "It ends before it starts. Check when it ends.")
        elif (end.moment - begins).days > MAX_LENGTH_DAYS or end.moment.year >= LAST_YEAR:
            source.set_aside(line, "It lasts over 200 years. Check when it ends.")
        else:
            for unused in lines:
                source.set_aside(unused)
            return (end, duration) if end.moment >= shortest else (Time(shortest), None)
    return Time(shortest), None


def _stated_end(source: EventParser, start: Time, line: Property) -> tuple[Time, Duration | None]:
    if line.name == "DURATION":
        duration = _duration(line.value, start)
        return Time(duration.after(normalised(start.moment), _zone_of(start))), duration
    end = source.time(line)
    return end._replace(moment=_end_form(end.moment, start)), None


def _duration(text: str, start: Time) -> Duration:
    days, seconds = read_length(text)
    if is_day(start.moment):
        return Duration(days=days - (-timedelta(seconds=seconds) // DAY))
    return Duration(days=days, seconds=seconds)


def _end_form(end: Moment, start: Time) -> Moment:
    if is_instant(start.moment):
        return resolve(end, _zone_of(start))
    wall = _naive(end) if isinstance(end, datetime) else datetime.combine(end, time())
    if is_day(start.moment):
        return wall.date() + DAY if wall.time() > time() else wall.date()
    return wall


def _rule(source: EventParser) -> str | None:
    if not (line := source.take("RRULE")):
        return None
    text = _LONG_DAY.sub(r"\1", _UNSET_NUMBER.sub("", line.text.strip()))
    try:
        Rule.parse(text)
    except InvalidInput as refusal:
        source.set_aside(line, f"It was imported without its repeat rule. {refusal.message}")
        return None
    return text


def _listed(source: EventParser, name: str) -> Iterator[tuple[Time, Time | Duration | None]]:
    """Each value of a list, with the end or the length that it has when it is a PERIOD."""
    for line in source.take_all(name):
        source.keep_parameters(line.without("VALUE", "TZID"))
        for item in filter(str.strip, line.text.split(",")):
            first, _, rest = item.partition("/")
            try:
                begins = source.time(line, first)
                if "P" in rest.upper():
                    yield begins, _duration(rest, begins)
                else:
                    yield begins, source.time(line, rest) if rest else None
            except ValueError:
                bad = line._replace(value=Property.of_text(name, item).value)
                source.set_aside(bad, unreadable(bad))


def _extra_date(start: Time, begins: Time, until: Time | Duration | None) -> ExtraDate:
    first = listed_form(begins.moment, start)
    if until is None or is_day(first):
        return ExtraDate(start=first)
    if isinstance(until, Duration):
        return ExtraDate.checked(start=first, end=until.after(first, _zone_of(start)))
    return ExtraDate.checked(start=first, end=max(first, _end_form(until.moment, start)))


def _zone_of(moment: Time) -> tzinfo:
    return moment.zone.zone if moment.zone else UTC


def _naive(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)
