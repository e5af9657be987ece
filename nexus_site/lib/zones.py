"""Time zones by the names that people and calendar programs give them."""

import re
from collections.abc import Mapping
from datetime import timedelta, timezone, tzinfo
from functools import cache, lru_cache
from types import MappingProxyType
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON
from pydantic import AfterValidator

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.zone_rules import compile_zone

MAX_TZID_LENGTH = 200

_REGIONS = "Africa America Antarctica Arctic Asia Atlantic Australia Europe Indian Pacific"
_FIXED_OFFSET = re.compile(r"\(?(?:UTC|GMT)? ?([+-])(1[0-4]|0?\d)[:.]?([0-5]\d)?\)?", re.IGNORECASE)
_OUTLOOK_LABEL = re.compile(r"\((?:UTC|GMT)[^)]*\)(.+)", re.IGNORECASE)


def zone_named(tzid: str, definitions: Mapping[str, str] = MappingProxyType({})) -> tzinfo:
    """The zone that a TZID means. `definitions` holds VTIMEZONE texts by TZID, and comes first."""
    if tzid in definitions:
        try:
            return _defined_zone(definitions[tzid])
        except (ValueError, OverflowError) as error:
            raise InvalidInput(f"The time zone “{tzid[:60]}” cannot be used: {error}.") from None
    if len(tzid) <= MAX_TZID_LENGTH and (zone := _well_known_zone(tzid)):
        return zone
    raise InvalidInput(f"“{tzid[:60]}” is not a known time zone. Use a name like Europe/Berlin.")


def iana_name(tzid: str) -> str | None:
    """The IANA name behind a TZID in any case, a Windows name or label, or a vendor's path."""
    name = tzid.strip().strip('"').lower()
    known = _iana_names() | _windows_names() if "/" not in name else _iana_names()
    # Such as /mozilla.org/20050126_1/America/New_York.
    steps = name.replace(" ", "_").split("/")
    for candidate in (name, *("/".join(steps[-count:]) for count in (3, 2, 1))):
        if candidate in known:
            return known[candidate]
    # Such as (UTC+01:00) Amsterdam, Berlin, Bern.
    label = _OUTLOOK_LABEL.fullmatch(name)
    places = (place.strip() for place in re.split("[,/:;(]", label[1])) if label else ()
    return next((_places()[place] for place in places if place in _places()), None)


def is_iana_name(tzid: str) -> bool:
    return tzid.lower() in _iana_names()


@cache
def zone_names() -> tuple[str, ...]:
    """The names to offer in a picker: places, without legacy forms such as EST5EDT."""
    regions = _REGIONS.split()
    return (*sorted(n for n in _iana_names().values() if n.partition("/")[0] in regions), "UTC")


# Keyed by the text: two people's files may give one name to different zones.
_defined_zone = lru_cache(maxsize=128)(compile_zone)


@lru_cache(maxsize=1024)
def _well_known_zone(tzid: str) -> tzinfo | None:
    if name := iana_name(tzid):
        return ZoneInfo(name)
    if fixed := _FIXED_OFFSET.fullmatch(tzid.strip()):
        offset = timedelta(hours=int(fixed[2]), minutes=int(fixed[3] or 0))
        return timezone(-offset if fixed[1] == "-" else offset)
    return None


@cache
def _iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}


@cache
def _windows_names() -> dict[str, str]:
    names = {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items()}
    names |= {name.replace("standard", "daylight"): zone for name, zone in names.items()}
    names |= {name.replace(" standard", ""): zone for name, zone in names.items()}
    return {name: zone for name, zone in names.items() if name not in _iana_names()} | {"z": "UTC"}


@cache
def _places() -> dict[str, str]:
    cities = {name.rpartition("/")[2].replace("_", " ").lower(): name for name in zone_names()}
    return cities | _windows_names() | {"coordinated universal time": "UTC"}


def _checked_name(name: str) -> str:
    if not is_iana_name(name.strip()):
        raise ValueError("Use a time zone name like Europe/Berlin.")
    return _iana_names()[name.strip().lower()]


ZoneName = Annotated[str, AfterValidator(_checked_name)]
