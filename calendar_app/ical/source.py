"""A VEVENT that is being read: what has been taken from it, what is left, and what was odd."""

from collections import defaultdict
from datetime import datetime, time
from typing import NamedTuple

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.file_zones import FileZones, NamedZone
from nexus_site.lib.ical.times import read_moment
from nexus_site.lib.moments import Moment

# A line that could not be used goes out again under this prefix, where it misleads no program.
UNUSED_PREFIX = "X-NEXUS-UNUSED-"
MAX_REMARKS = 10


class Time(NamedTuple):
    """A date or time as it was written, with its zone if it named one."""

    moment: Moment
    zone: NamedZone | None = None


class EventParser:
    def __init__(self, component: Component, zones: FileZones) -> None:
        self.zones = zones
        self.children = component.children
        self.parameters: dict[str, dict[str, str]] = {}
        self.remarks: list[str] = []
        self._left: defaultdict[str, list[Property]] = defaultdict(list)
        for line in component.properties:
            self._left[line.name].append(line)

    def take_all(self, name: str) -> list[Property]:
        return self._left.pop(name, [])

    def take(self, name: str) -> Property | None:
        """The first line of a property that an event has once. An empty line counts as none."""
        if name not in self._left:
            return None
        lines = [line for line in dict.fromkeys(self.take_all(name)) if line.value.strip()]
        for extra in lines[1:]:
            self.set_aside(extra, f"Only the first {name} is used.")
        if lines:
            self.keep_parameters(lines[0].without("VALUE", "TZID", "RANGE"))
        return lines[0] if lines else None

    def keep(self, lines: list[Property]) -> None:
        for line in lines:
            self._left[line.name].append(line)

    def keep_parameters(self, line: Property) -> None:
        if line.parameters:
            self.parameters.setdefault(line.name, {}).update(line.raw_parameters())

    def set_aside(self, line: Property, remark: str = "") -> None:
        self.keep([line._replace(name=UNUSED_PREFIX + line.name)])
        self.remark(remark)

    def remark(self, remark: str) -> None:
        if remark and remark not in self.remarks and len(self.remarks) < MAX_REMARKS:
            self.remarks.append(remark)

    def left_over(self) -> Component:
        lines = [line for name in sorted(self._left) for line in self._left[name]]
        return Component("VEVENT", lines, self.children)

    def time(self, line: Property, text: str | None = None) -> Time:
        """The line's value, or one item of its list. Raises ValueError."""
        tzid = line.parameter("TZID") if line.parameters else ""
        zone = self.zones.find(tzid) if tzid else None
        moment = read_moment(line.value if text is None else text, zone.zone if zone else None)
        if not isinstance(moment, datetime):
            return Time(moment)
        if (
            line.parameters
            and line.parameter("VALUE").upper() == "DATE"
            and moment.time() == time()
        ):
            return Time(moment.date())
        if tzid and moment.tzinfo is None:
            self.remark(
                f"The file does not define its time zone “{clipped(tzid, 60)}”, "
                "so it shows at the same clock time everywhere."
            )
            if line.name in ("DTSTART", "DTEND", "RECURRENCE-ID"):
                self.keep_parameters(Property(line.name, "").with_parameter("TZID", tzid))
        return Time(moment, zone)


def unreadable(line: Property) -> str:
    return f"Its {line.name} “{clipped(line.value, 40)}” cannot be read."
