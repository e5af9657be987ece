"""Everything that shares a UID: read from a file's entries, and written as components."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from calendar_app.event import Event
from calendar_app.ical.event_facets import read_uid
from calendar_app.ical.read_event import ParsedEvent, read_event
from calendar_app.ical.stamps import rank
from calendar_app.ical.write_event import write_event
from nexus_site.core.viewer import Viewer
from nexus_site.features.ical_originals.large_lines import LargeLine, set_apart
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.reading import MAX_ENTRY_LINES, RawComponent
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.moments import Moment

# What tells apart events that have no UID. A new description leaves it the same event.
_IDENTITY = ("SUMMARY", "DTSTART", "DTEND", "DURATION", "LOCATION", "RRULE", "RECURRENCE-ID")


@dataclass(frozen=True)
class Bundle:
    """A single event, a series with its overrides, or overrides whose master never arrived."""

    uid: str
    master: Event | None = None
    overrides: tuple[Event, ...] = ()

    @property
    def events(self) -> tuple[Event, ...]:
        return (self.master, *self.overrides) if self.master else self.overrides


class Arrival(NamedTuple):
    """A bundle as it was read, empty if nothing of it could be, and what to tell the user."""

    bundle: Bundle
    name: str
    problems: list[str]
    # What its events have no room for.
    parts: Sequence[LargeLine] = ()


def entries_by_uid(
    entries: Iterable[RawComponent], component: str = "VEVENT"
) -> dict[str, list[RawComponent]]:
    """A file's entries, grouped. The same file always gives the same UIDs in the same order."""
    groups: defaultdict[str, list[RawComponent]] = defaultdict(list)
    twins: Counter[str] = Counter()
    for entry in entries:
        if entry.name != component:
            continue
        lines = entry.every("UID")
        if not (uid := read_uid(lines) if lines else ""):
            digest = _digest(entry.parse())
            twins[digest] += 1
            uid = f"{digest}-{twins[digest]}"
        groups[uid].append(entry)
    return groups


def read_bundle(uid: str, entries: list[RawComponent], calendar_id: str) -> Arrival:
    """The latest version of each part that can be read."""
    latest: dict[Moment | None, Event] = {}
    problems = []
    parsed = [(entry, entry.parse()) for entry in entries]
    # Masters go first, since they say what a RECURRENCE-ID means.
    for entry, component in sorted(parsed, key=lambda pair: bool(pair[1].text("RECURRENCE-ID"))):
        try:
            event, remarks, _ = _read(entry, component, calendar_id, uid, latest.get(None))
        except InvalidInput as refusal:
            problems.append(f"{name_of(component)} was left out. {refusal.message}")
            continue
        if rival := latest.get(event.recurrence_id):
            if rank(event) == rank(rival) and event.start_utc != rival.start_utc:
                remarks.append("It replaces another event that has the same UID in this file.")
            event = max(event, rival, key=rank)
        latest[event.recurrence_id] = event
        problems += (f"{name_of(component)}: {remark}" for remark in remarks)
    bundle = Bundle(uid, latest.pop(None, None), tuple(latest.values()))
    return Arrival(bundle, name_of(parsed[0][1]), problems)


def read_with_parts(
    viewer: Viewer, uid: str, entries: list[RawComponent], calendar_id: str
) -> Arrival:
    """For a file of the user's. A feed, which anyone may fill, makes no files."""
    entries, parts = set_apart(viewer, uid, entries)
    return read_bundle(uid, entries, calendar_id)._replace(parts=parts)


def write_bundle(bundle: Bundle, zones: ZonesInUse) -> Iterator[Component]:
    return (write_event(event, zones, bundle.master) for event in bundle.events)


def name_of(component: Component) -> str:
    """Enough for the user to find the event in the file."""
    title = clipped(component.text("SUMMARY"), 60)
    details = [clipped(component.text("UID"), 60)]
    if len(digits := component.text("DTSTART")[:8]) == 8 and digits.isdecimal():
        details.insert(0, f"{digits[:4]}-{digits[4:6]}-{digits[6:]}")
    detail = ", ".join(filter(None, details))
    return (f"“{title}”" if title else "An untitled event") + (f" ({detail})" if detail else "")


def _read(
    entry: RawComponent, component: Component, calendar_id: str, uid: str, master: Event | None
) -> ParsedEvent:
    if entry.is_cut_off:
        raise InvalidInput("The file stops in the middle of it.")
    if entry.is_too_long:
        raise InvalidInput(f"It has over {MAX_ENTRY_LINES:,} lines.")
    reading = read_event(component, entry.calendar.zones, calendar_id, uid, master)
    if master and is_remnant(reading.event, component, master):
        raise InvalidInput("It belongs to an earlier version of its series.")
    return reading


def is_remnant(override: Event, component: Component, master: Event) -> bool:
    """Some programs leave a copy of the old series behind when they cut a series short."""
    if not (override.recurrence_id and component.first("RRULE")):
        return False
    is_older = override.sequence < master.sequence
    return is_older and not master.schedule().includes(override.recurrence_id)


def _digest(component: Component) -> str:
    names = (*_IDENTITY, "DUE") if component.name == "VTODO" else _IDENTITY
    parts = (component.text(name).strip() for name in names)
    return sha256("\n".join(parts).encode()).hexdigest()[:32]
