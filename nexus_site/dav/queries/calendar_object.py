"""A resource's iCalendar text, parsed so that its times can be read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.ical.times import Length, read_length, read_moment
from nexus_site.lib.moments import Moment, resolve, wall_clock

_FOLD = re.compile(r"\r?\n[ \t]")
_LINE_END = re.compile(r"\r?\n")


class CalendarObject:
    """`zone` is where floating times and whole days are taken to be."""

    def __init__(self, text: str, zone: tzinfo) -> None:
        lines = _LINE_END.split(_FOLD.sub("", text.strip()))
        self.root = Component.parse("VCALENDAR", lines[1:])
        self.zone = zone
        self.entries = [child for child in self.root.children if child.name != "VTIMEZONE"]
        self.zones = FileZones()
        for child in self.root.children:
            if child.name == "VTIMEZONE":
                self.zones.define(child)

    def read(self, line: Property, text: str | None = None) -> Moment | None:
        """The line's value, or one item of its list, in the zone that it was written in."""
        tzid = line.parameter("TZID")
        named = self.zones.find(tzid) if tzid else None
        try:
            return read_moment(line.value if text is None else text, named.zone if named else None)
        except ValueError:
            return None

    def moment(self, component: Component, name: str) -> Moment | None:
        line = component.first(name)
        return self.read(line) if line else None

    def listed(self, component: Component, name: str) -> Iterator[tuple[Moment, Moment | None]]:
        """Each value of a list such as RDATE, with its end if it is a PERIOD."""
        for line in component.every(name):
            for item in line.value.split(","):
                first, _, rest = item.partition("/")
                if start := self.read(line, first):
                    length = length_in(rest)
                    yield start, after(start, length) if length else self.read(line, rest)

    def instant(self, moment: Moment) -> datetime:
        return resolve(moment, self.zone)


def length_in(text: str) -> Length | None:
    with suppress(ValueError):
        return read_length(text)
    return None


def after(start: Moment, length: Length) -> Moment:
    """Days follow the wall clock of the start's zone, and seconds are elapsed time."""
    try:
        moved = start + timedelta(length.days)
        if isinstance(moved, datetime) and moved.tzinfo:
            elapsed = moved.astimezone(UTC) + timedelta(seconds=length.seconds)
            return elapsed.astimezone(moved.tzinfo)
        if length.seconds:
            return wall_clock(moved, UTC) + timedelta(seconds=length.seconds)
    except OverflowError:
        return start
    return moved
