"""Kept lines that say a field over again, and that other programs trust more than the field."""

from collections.abc import Iterable, Iterator

_PLACE = (
    "GEO",
    "VLOCATION",
    "X-APPLE-STRUCTURED-LOCATION",
    "X-MICROSOFT-LATITUDE",
    "X-MICROSOFT-LONGITUDE",
    "X-MICROSOFT-LOCATIONS",
    "X-MICROSOFT-LOCATIONDISPLAYNAME",
    "X-MICROSOFT-LOCATIONURI",
)
# Properties and components, by the attribute of an event whose change outdates them.
OUTDATED_BY = {
    "location": _PLACE,
    "description": ("X-ALT-DESC", "STYLED-DESCRIPTION"),
    "is_transparent": ("X-MICROSOFT-CDO-BUSYSTATUS", "X-MICROSOFT-CDO-INTENDEDSTATUS"),
    "is_all_day": (
        "X-MICROSOFT-CDO-ALLDAYEVENT",
        "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT",
        "X-FUNAMBOL-ALLDAY",
    ),
    "is_master": ("EXRULE",),
}


def without(lines: Iterable[str], *names: str) -> tuple[str, ...]:
    """What lies inside another component, such as an alarm's own place, stays."""
    return tuple(line for owner, line in _with_owners(lines) if owner not in names)


def _with_owners(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    depth, owner = 0, ""
    for line in lines:
        head, _, value = line.partition(":")
        if not depth:
            owner = value if head == "BEGIN" else head.partition(";")[0]
        depth += (head == "BEGIN") - (head == "END")
        yield owner, line
