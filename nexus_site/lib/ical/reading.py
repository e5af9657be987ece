"""Split an iCalendar file into entries that are parsed one at a time, when asked for."""

import re
import sys
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.ical.file_zones import FileZones
from nexus_site.lib.text_files import plain_bytes

SNIFFED_BYTES = 16 * 1024
MAX_ENTRIES = 500_000
MAX_ENTRY_LINES = 20_000

_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n"))
# Files joined end to end can leave a byte order mark, or no line end, between two calendars.
_SEAM = re.compile(rb"\n(?:END:VCALENDAR)?(?:\xef\xbb\xbf)?(?=BEGIN:VCALENDAR)", re.IGNORECASE)
# What a template leaves behind: a value printed in front of a line, or indentation.
_STRAY_WORD = re.compile(rb"\n[A-Za-z]{1,20}(?=BEGIN:VEVENT\n)")
_FIRST_EVENT = re.compile(rb"(?im)^([ \t]*+)BEGIN:VEVENT[ \t]*+\n([ \t]?)")
_INDENT = re.compile(rb"\n[ \t]++(?=[A-Z][A-Z0-9-]++[;:])")
_EDGE = re.compile(
    rb"^(BEGIN|END)[ \t]*:[ \t]*(VCALENDAR|VEVENT|VTODO|VJOURNAL|VFREEBUSY|VTIMEZONE)[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)


class _Edge(NamedTuple):
    """A BEGIN or END line of a calendar or an entry, and where it lies in the file."""

    is_begin: bool
    name: str
    start: int
    end: int


@dataclass(slots=True)
class SourceCalendar:
    """One VCALENDAR of a file."""

    header: Component = field(default_factory=lambda: Component("VCALENDAR"))
    zones: FileZones = field(default_factory=FileZones)

    @property
    def name(self) -> str:
        return (self.header.text("X-WR-CALNAME") or self.header.text("NAME")).strip()

    @property
    def method(self) -> str:
        return self.header.text("METHOD").strip().upper()


@dataclass(frozen=True, slots=True)
class RawComponent:
    """An event, a to-do or the like, still as bytes: a parsed one takes ten times the memory."""

    name: str
    calendar: SourceCalendar
    body: bytes
    is_cut_off: bool = False

    @property
    def is_too_long(self) -> bool:
        """If so, `parse` gives only its beginning."""
        return self.body.count(b"\n") > MAX_ENTRY_LINES

    def parse(self) -> Component:
        return _parsed(self.name, self.body)

    def every(self, name: str) -> list[Property]:
        """The entry's own lines of one name, without the cost of parsing the others."""
        wanted = _lines_named(name).finditer(b"\n" + self.body)
        lines = [line[1].decode(errors="replace") for line in islice(wanted, MAX_ENTRY_LINES)]
        return Component.parse(self.name, lines).every(name)


@dataclass(frozen=True)
class CalendarFile:
    calendars: list[SourceCalendar]
    entries: list[RawComponent]
    is_cut_off: bool


def is_icalendar(data: bytes) -> bool:
    """Whether a file that begins with these bytes is meant as iCalendar."""
    return _EDGE.search(plain_bytes(data[:SNIFFED_BYTES]).lstrip()) is not None


def read_file(data: bytes, encoding: str | None = None) -> CalendarFile:
    data = _unfolded(plain_bytes(data, encoding))
    edges = _edges(data)
    calendars: list[SourceCalendar] = []
    entries = []
    for edge, stop in zip(edges, [*(edge.start for edge in edges[1:]), len(data)], strict=True):
        if not calendars or (edge.is_begin and edge.name == "VCALENDAR"):
            calendars.append(SourceCalendar())
        calendar, body = calendars[-1], data[edge.end : stop]
        if not edge.is_begin or edge.name == "VCALENDAR":
            if body.strip() and len(calendar.header.properties) < MAX_ENTRY_LINES:
                calendar.header.properties += _parsed(edge.name, body).properties
        elif edge.name == "VTIMEZONE":
            calendar.zones.define(_parsed(edge.name, body))
        else:
            # A missing END is forgiven, unless the file stops there.
            entries.append(RawComponent(edge.name, calendar, body, is_cut_off=stop == len(data)))
    _share_zones(calendars)
    is_closed = edges[-1].name == "VCALENDAR" and not edges[-1].is_begin
    return CalendarFile(calendars, entries, edges[0].name == "VCALENDAR" and not is_closed)


def refuse_many_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise TooLarge(f"This file holds over {MAX_ENTRIES:,} entries. Import it in parts.")


@cache
def _lines_named(name: str) -> re.Pattern[bytes]:
    """A pattern that opens with a line end is found much sooner than one that opens with `^`."""
    return re.compile(rb"\n((?i:%b|BEGIN|END)[ \t;:].*)" % name.encode())


def _unfolded(data: bytes) -> bytes:
    """Bytes are unfolded before they are decoded, since writers fold in mid-character."""
    data = data.translate(None, _CONTROL_BYTES).lstrip()
    while b"\n\n" in data:
        data = data.replace(b"\n\n", b"\n")
    if (first := _FIRST_EVENT.search(data)) and any(first.groups()):
        data = _INDENT.sub(b"\n", data)
    data = _STRAY_WORD.sub(b"\n", data)
    return _SEAM.sub(b"\n", data.replace(b"\n ", b"").replace(b"\n\t", b""))


def _edges(data: bytes) -> list[_Edge]:
    edges = [
        _Edge(line[1].upper() == b"BEGIN", sys.intern(line[2].decode().upper()), *line.span())
        for line in islice(_EDGE.finditer(data), 2 * MAX_ENTRIES + 3)
    ]
    if not edges:
        raise InvalidInput("This is not an iCalendar file: it has no BEGIN:VCALENDAR line.")
    refuse_many_entries((len(edges) - 1) // 2)
    return edges


def _parsed(name: str, body: bytes) -> Component:
    lines = body.split(b"\n", MAX_ENTRY_LINES)[:MAX_ENTRY_LINES]
    return Component.parse(name, (line.decode(errors="replace") for line in lines if line))


def _share_zones(calendars: list[SourceCalendar]) -> None:
    """A calendar's own definition comes first, but it may rely on that of another in the file."""
    shared = {tzid: text for each in calendars for tzid, text in each.zones.definitions.items()}
    for calendar in calendars:
        calendar.zones.definitions.maps.append(shared)
