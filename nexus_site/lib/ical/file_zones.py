"""What the TZIDs of one file mean. Nothing here outlives the file."""

from collections import ChainMap
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.zones import MAX_TZID_LENGTH, iana_name, is_iana_name, zone_named

# Each costs milliseconds to compile. Real files define a handful.
MAX_CUSTOM_ZONES = 200


class NamedZone(NamedTuple):
    """A zone as it is stored: `definition` is VTIMEZONE text, when the name is not enough."""

    tzid: str
    zone: tzinfo
    definition: str = ""


class FileZones:
    def __init__(self) -> None:
        self.definitions: ChainMap[str, str] = ChainMap()
        self._found: dict[str, NamedZone | None] = {}

    def define(self, vtimezone: Component) -> None:
        if len(self.definitions.maps[0]) < MAX_CUSTOM_ZONES:
            text = plain_text("\n".join(vtimezone.lines()))
            self.definitions[_key(vtimezone.text("TZID"))] = text

    def definition_of(self, tzid: str) -> str:
        return self.definitions.get(_key(tzid), "")

    def find(self, tzid: str) -> NamedZone | None:
        if tzid not in self._found:
            self._found[tzid] = self._resolve(tzid)
        return self._found[tzid]

    def _resolve(self, tzid: str) -> NamedZone | None:
        """An IANA name beats the file's definition, which is often cut short or out of date.

        Any other name means what the file says. It is still swapped for an IANA name when the
        two agree, because Outlook gives today's rules for all years and IANA knows the history.
        """
        name = plain_text(tzid).replace("\n", " ").replace("\\", "")[:MAX_TZID_LENGTH].strip()
        known = _usable(iana_name(name) or name)
        definition = self.definitions.get(_key(tzid))
        if is_iana_name(name) or not definition or not (defined := _usable(name, definition)):
            return known
        return known if known and _agree(known.zone, defined.zone) else defined


def _key(tzid: str) -> str:
    return tzid.replace("\\", "").replace('"', "").strip().lower()


def _usable(tzid: str, definition: str = "") -> NamedZone | None:
    try:
        zone = zone_named(tzid, {tzid: definition} if definition else {})
    except InvalidInput:
        return None
    return NamedZone(tzid, zone, definition)


@lru_cache(maxsize=64)
def _agree(one: tzinfo, other: tzinfo) -> bool:
    """Whether the zones keep the same time in a year to come, when both follow their last rules."""
    days = (datetime(2100, 1, 1, 12, tzinfo=UTC) + timedelta(days) for days in range(365))
    return all(day.astimezone(one).utcoffset() == day.astimezone(other).utcoffset() for day in days)
