"""Kept lines that also say what a field does: those that an edit outdates, and CLASS."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.alarms import fixed_time, is_snooze, set_time
from nexus_site.lib.ical.facets import Facet
from nexus_site.lib.moments import Moment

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
    return tuple(line for owner, line in with_owners(lines) if owner not in names)


def with_alarms_delayed(lines: Iterable[str], delay: timedelta) -> tuple[str, ...]:
    """Those at a fixed time, which would otherwise stay behind when their event moves."""
    kept = Component.parse("VEVENT", lines)
    for alarm in kept.children:
        if not is_snooze(alarm) and (rings_at := fixed_time(alarm)):
            with suppress(OverflowError):
                set_time(alarm, rings_at + delay)
    return tuple(kept.inner_lines())


def without_fixed_alarms(
    lines: Iterable[str], is_outdated: Callable[[Moment], bool]
) -> tuple[str, ...]:
    """The function is given the time of each."""
    kept = Component.parse("VEVENT", lines)
    times = ((child, fixed_time(child)) for child in kept.children)
    kept.children = [child for child, at in times if not (at and is_outdated(at))]
    return tuple(kept.inner_lines())


def with_owners(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line with its name, or with that of the component that it belongs to."""
    depth, owner = 0, ""
    for line in lines:
        head, _, value = line.partition(":")
        if not depth:
            owner = value if head == "BEGIN" else head.partition(";")[0]
        depth += (head == "BEGIN") - (head == "END")
        yield owner, line


def _read(lines: list[Property]) -> bool:
    # RFC 5545 3.8.1.3 has an unknown class treated as PRIVATE.
    return any(line.token not in ("", "PUBLIC") for line in lines)


PRIVACY = Facet("is_private", "CLASS", _read, lambda is_private: "PRIVATE" if is_private else "")


def says_private(ical_lines: Sequence[str]) -> bool:
    if not any(line[:5].upper() == PRIVACY.name for line in ical_lines):
        return False
    return _read(Component.parse("VEVENT", ical_lines).every(PRIVACY.name))
