"""Time zones, by their letters, their offset, their IANA name or a place."""

from datetime import timedelta
from functools import cache
from typing import NamedTuple

from nexus_site.features.phrases.words import Cursor, any_of
from nexus_site.lib.zones import iana_name, is_iana_name, zone_names

# People write EST all year, so letters mean the place's clock and not a fixed offset.
_LETTERS = {
    "UTC": "utc gmt zulu",
    "America/New_York": "et est edt",
    "America/Chicago": "ct cst cdt",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt",
    "America/Anchorage": "akst akdt",
    "America/Halifax": "ast adt",
    "America/Sao_Paulo": "brt",
    "Pacific/Honolulu": "hst",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest mez mesz",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Dubai": "gst",
    "Asia/Karachi": "pkt",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst acdt",
    "Australia/Sydney": "aet aest aedt",
    "Pacific/Auckland": "nzt nzst nzdt",
}
_REGIONS = {
    "eastern": "America/New_York",
    "central": "America/Chicago",
    "mountain": "America/Denver",
    "pacific": "America/Los_Angeles",
    "central european": "Europe/Berlin",
}
# Places that IANA does not name a zone after.
_OTHER_PLACES = {
    "America/New_York": "nyc,ny,boston,washington,dc,miami,atlanta,philadelphia,east coast,ottawa",
    "America/Chicago": "austin,dallas,houston,texas,minneapolis",
    "America/Los_Angeles": "la,sf,san francisco,seattle,portland,california,west coast,san diego",
    "America/Phoenix": "arizona",
    "America/Toronto": "montreal",
    "America/Sao_Paulo": "brazil,rio",
    "Pacific/Honolulu": "hawaii",
    "Europe/London": "uk,british,england,edinburgh,manchester",
    "Europe/Dublin": "ireland,irish",
    "Europe/Berlin": "germany,german,munich,frankfurt,hamburg",
    "Europe/Paris": "france,french",
    "Europe/Madrid": "spain,spanish,barcelona",
    "Europe/Rome": "italy,italian,milan",
    "Europe/Zurich": "switzerland,swiss,geneva",
    "Europe/Amsterdam": "netherlands,dutch",
    "Europe/Stockholm": "sweden",
    "Europe/Warsaw": "poland",
    "Africa/Johannesburg": "south africa,cape town",
    "Asia/Jerusalem": "israel",
    "Asia/Kolkata": "india,indian,delhi,new delhi,mumbai,bangalore,bengaluru,pune,chennai",
    "Asia/Shanghai": "china,beijing,shenzhen",
    "Asia/Tokyo": "japan,osaka",
    "Asia/Seoul": "korea",
    "Pacific/Auckland": "nz,new zealand,wellington",
}
_BY_LETTERS = {letters: tzid for tzid, every in _LETTERS.items() for letters in every.split()}
_WORD = r"[a-z]+"


class Zone(NamedTuple):
    # Empty for the user's own.
    tzid: str
    end: Cursor
    doubt: str = ""


@cache
def _places() -> dict[str, str]:
    cities = {name.rpartition("/")[2].replace("_", " ").lower(): name for name in zone_names()}
    others = {place: tzid for tzid, every in _OTHER_PLACES.items() for place in every.split(",")}
    return cities | others | _REGIONS | {"my": "", "local": "", "our": ""}


def zone_at(start: Cursor) -> Zone | None:
    if (opened := start.take(r"\(")) and (zone := _bare_zone(opened)):
        closed = zone.end.take(r"\)")
        return zone._replace(end=closed) if closed else None
    return _bare_zone(start)


def _bare_zone(start: Cursor) -> Zone | None:
    if end := start.take(r"(?:utc|gmt) ?([+\u2212-])(1[0-4]|0?\d)(?::?([0-5]\d))?"):
        return Zone(_offset_name(end[1] == "+", int(end[2]), int(end[3] or 0)), end)
    if end := start.take(f"({any_of(_BY_LETTERS)})(?: time)?"):
        # IST is Irish for a user in Dublin.
        local = start.present.now.astimezone(start.present.zone)
        own = {(local + timedelta(days=days)).strftime("%Z").lower() for days in (0, 182)}
        is_own = end[1] in own and _BY_LETTERS[end[1]] != "UTC"
        return Zone("" if is_own else _BY_LETTERS[end[1]], end)
    if (end := start.take(r"[a-z]+(?:/[a-z_-]+){1,2}")) and is_iana_name(end[0]):
        return Zone(iana_name(end[0]) or "", end)
    for count in (3, 2, 1):
        end = start.take(f"(?:in (?=.{{1,30}} time))?({' '.join([_WORD] * count)})")
        if end and end[1] in _places():
            return _place(start, end)
    return None


def _place(start: Cursor, end: Cursor) -> Zone | None:
    tzid = _places()[end[1]]
    if timed := end.take("(?:standard |daylight |summer )?time(?: ?zone)?"):
        return Zone(tzid, timed)
    if not tzid or end[0].startswith("in ") or not end.take(r"(?=[,.;)-]|$|on\b|for\b|to\b)"):
        return None
    doubt = "" if end[1] in _REGIONS else f"“{end.since(start)}” was taken for a time zone."
    return Zone(tzid, end, doubt)


def _offset_name(is_east: bool, hours: int, minutes: int) -> str:
    if minutes or (hours > 12 and not is_east):
        return f"UTC{'+' if is_east else '-'}{hours:02}:{minutes:02}"
    # IANA's signs are the other way round.
    return f"Etc/GMT{'-' if is_east else '+'}{hours}" if hours else "UTC"
