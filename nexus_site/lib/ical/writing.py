"""Put components together as an iCalendar file, with a VTIMEZONE for every zone that they use."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property, folded
from nexus_site.lib.ical.times import moment_line
from nexus_site.lib.ical.zone_writing import describe_zone
from nexus_site.lib.moments import Moment
from nexus_site.lib.zones import zone_named

CONTENT_TYPE = "text/calendar; charset=utf-8"
PRODUCT_ID = "-//Nexus//Nexus//EN"
_BLOCK_BYTES = 256 * 1024


class ZonesInUse:
    """Writes the times of one file, and remembers which zones they need."""

    def __init__(self) -> None:
        self._first_years: dict[str, int] = {}
        self._names: dict[tuple[str, str], str] = {}

    def line(
        self, name: str, moment: Moment, tzid: str | None, definitions: Mapping[str, str]
    ) -> Property:
        if not tzid or (tzid == "UTC" and tzid not in definitions):
            return moment_line(name, moment)
        # An unknown zone is refused before it is remembered, so the file can be written without it.
        zone = zone_named(tzid, definitions)
        written_as = self._name_for(tzid, definitions.get(tzid, ""))
        year = min(moment.year, self._first_years.get(written_as, moment.year))
        self._first_years[written_as] = year
        return moment_line(name, moment, written_as, zone)

    def vtimezones(self) -> Iterator[bytes]:
        for (tzid, definition), name in self._names.items():
            if definition:
                zone = Component.parse("", definition.split("\n")).children[0]
                others = [line for line in zone.properties if line.name != "TZID"]
                zone.properties = [Property.of_text("TZID", name), *others]
                yield zone.to_bytes()
            else:
                yield describe_zone(name, zone_named(tzid), self._first_years[name])

    def _name_for(self, tzid: str, definition: str) -> str:
        """Events from different files may mean different zones by one name."""
        if (tzid, definition) not in self._names:
            taken = {name.lower() for name in self._names.values()}
            names = (f"{tzid} {number}" if number > 1 else tzid for number in count(1))
            self._names[tzid, definition] = next(n for n in names if n.lower() not in taken)
        return self._names[tzid, definition]


def write_file(
    components: Iterable[Component], zones: ZonesInUse, header: Iterable[Property] = ()
) -> Iterator[bytes]:
    """The file in blocks. `components` may be lazy, and fill `zones` as it goes."""
    # Some programs need the zones first, and only the last component completes that list.
    # The rest waits in memory, compressed, so that a calendar can be saved from a full disk.
    packed_blocks, block = list[bytes](), bytearray()
    for component in components:
        block += component.to_bytes()
        if len(block) >= _BLOCK_BYTES:
            packed_blocks.append(zlib.compress(block, level=1))
            block.clear()
    opening = ["BEGIN:VCALENDAR", "VERSION:2.0", f"PRODID:{PRODUCT_ID}", *map(str, header)]
    yield b"".join([*map(folded, opening), *zones.vtimezones()])
    yield from map(zlib.decompress, packed_blocks)
    yield bytes(block) + folded("END:VCALENDAR")
