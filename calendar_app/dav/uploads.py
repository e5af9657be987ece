"""What a stored bundle becomes when a client sends its own version, and storing that."""

from collections.abc import Iterator
from typing import NamedTuple

from calendar_app.actions.events import delete_event
from calendar_app.actions.trash import trash_newly_excluded
from calendar_app.actions.whole_series import put_event
from calendar_app.dav.scheduling_objects import with_stored_answers, without_statuses
from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle, is_remnant, name_of
from calendar_app.ical.event_facets import FACETS
from calendar_app.ical.merging import assembled, by_id, in_place_of
from calendar_app.ical.read_event import read_event
from calendar_app.ical.stamps import rank
from calendar_app.kept_lines.outdated import PRIVACY
from calendar_app.repositories import events
from calendar_app.series import Series
from nexus_site.core.entity import Entity
from nexus_site.core.linkable import DERIVED_FIELDS
from nexus_site.core.work import Work
from nexus_site.dav.errors import InvalidData
from nexus_site.dav.resources import PutBody
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.descriptions import as_markdown
from nexus_site.lib.ical.own_alarms import ALARM_LINES, other_lines
from nexus_site.lib.ical.reading import MAX_ENTRY_LINES
from nexus_site.lib.moments import Moment

# Each file that is written has its own, or must have none.
_NOT_KEPT = ("VERSION", "PRODID", "METHOD")
# The lines that fields stand for. Clients spell them anew, and add those that say the default.
_MODELLED = {facet.name for facet in (*FACETS, PRIVACY)}
_NOT_SHARED_CONTENT = {
    *Entity.model_fields,
    *("sequence", "reminder_minutes", "ical_lines", "ical_params", "zone_definitions", "duration"),
}


class _Step(NamedTuple):
    event: Event
    is_removal: bool = False


def read_upload(upload: PutBody, calendar_id: str) -> Bundle:
    """Of a part that is given twice the later version counts, as in an import.

    Android's calendar makes such doubles, and DAVx5 stops syncing at the first refused upload.
    """
    if any(entry.is_too_long for entry in upload.entries):
        raise TooLarge(f"An event can have {MAX_ENTRY_LINES:,} lines at most.")
    parts: dict[Moment | None, Event] = {}
    components = [entry.parse() for entry in upload.entries]
    # Masters go first, since they say what a RECURRENCE-ID means.
    for component in sorted(components, key=lambda each: bool(each.text("RECURRENCE-ID"))):
        master = parts.get(None)
        event = _read(component, upload, calendar_id, master)
        if not (master and is_remnant(event, component, master)):
            parts[event.recurrence_id] = max(event, parts.get(event.recurrence_id, event), key=rank)
    uid = next(iter(parts.values())).uid
    return Bundle(uid, parts.pop(None, None), tuple(parts.values()))


def header_of(upload: PutBody) -> tuple[str, ...]:
    lines = upload.calendar.header.properties
    return tuple(plain_text(str(line)) for line in lines if line.name not in _NOT_KEPT)


def replaced(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
    """The incoming bundle, whatever its SEQUENCE, with what only Nexus knows carried over."""
    master = incoming.master and incoming.master.model_copy(update={"id": master_id})
    if master and stored.master:
        master = _succeeding(stored.master, master)
    known = by_id(stored.overrides, master, master_id)
    # A client that does not keep the series' colour cannot give it to a new override.
    is_kept_here = incoming.master and not _has_color(incoming.master)
    inherited = {"color": master.color} if master and is_kept_here else {}
    overrides = {}
    for id_, override in by_id(incoming.overrides, master, master_id).items():
        if id_ in known:
            overrides[id_] = _succeeding(known[id_], override)
        else:
            overrides[id_] = override if _has_color(override) else override.changed(**inherited)
    return assembled(incoming.uid, master, overrides)


def in_servers_terms(wanted: Bundle, stored: Bundle, upload: PutBody) -> Bundle:
    """A meeting without the statuses that it was served with, and with answers that came since."""
    first = stored.events[0] if stored.events else None
    if not (first and (first.organiser_id or first.invited_as)):
        return wanted
    known = {event.id: event for event in stored.events}

    def settled(event: Event) -> Event:
        basis = known.get(event.id, first)
        if event.id not in known:
            whose = ("organiser_id", "source_id", "invited_as")
            event = event.model_copy(update={name: getattr(first, name) for name in whose})
        event = without_statuses(event)
        return with_stored_answers(event, basis) if upload.keeps_answers else event

    master = wanted.master and settled(wanted.master)
    return Bundle(wanted.uid, master, tuple(map(settled, wanted.overrides)))


def with_alarms_sent(stored: Bundle, given: PutBody, sent: PutBody) -> list[Event]:
    """The stored events with the upload's alarms. Empty if the upload changes anything else."""
    before, after = (
        {event.recurrence_id: event for event in read_upload(each, "").events}
        for each in (given, sent)
    )
    if not before.keys() == after.keys() == {event.recurrence_id for event in stored.events}:
        return []
    if not all(_has_same_content(before[slot], after[slot]) for slot in after):
        return []
    pairs = ((event, after[event.recurrence_id]) for event in stored.events)
    return [
        event.with_own(
            {ALARM_LINES: [], **new.without_own()[1], "reminder_minutes": new.reminder_minutes}
        )
        for event, new in pairs
    ]


def _has_same_content(given: Event, sent: Event) -> bool:
    kept = (Component.parse("VEVENT", each.ical_lines) for each in (given, sent))
    old, new = (other_lines(each, _MODELLED) for each in kept)
    return old == new and _NOT_SHARED_CONTENT.issuperset(sent.fields_differing_from(given))


def has_added_color(stored: Bundle, upload: PutBody) -> bool:
    """Whether a colour from Nexus outlived an upload that had none."""
    sent = sum(bool(entry.parse().first("COLOR")) for entry in upload.entries)
    return sum(map(_has_color, stored.events)) > sent


def placed(bundle: Bundle, calendar_id: str, name: str, header: tuple[str, ...]) -> Bundle:
    """The bundle as the resource of that name in that calendar."""
    place = {"calendar_id": calendar_id, "dav_name": "", "dav_header": ()}
    first, *others = (event.model_copy(update=place) for event in bundle.events)
    first = first.model_copy(update={"dav_name": name, "dav_header": header})
    if bundle.master:
        return assembled(bundle.uid, first, {each.id: each for each in others})
    return Bundle(bundle.uid, None, (first, *others))


def _read(component: Component, upload: PutBody, calendar_id: str, master: Event | None) -> Event:
    try:
        reading = read_event(component, upload.calendar.zones, calendar_id, upload.uid, master)
    except InvalidInput as refusal:
        raise InvalidData(f"{name_of(component)} cannot be stored. {refusal.message}") from None
    if not reading.is_whole:
        raise TooLarge(f"{name_of(component)} is too large to store in full.")
    return reading.event


def _succeeding(stored: Event, incoming: Event) -> Event:
    event = in_place_of(stored, incoming)
    if incoming.description == as_markdown(stored.description):
        # The client was given a text that only looks like HTML, and dropped the mark that says so.
        event = event.model_copy(update={"description": stored.description})
    return event if _has_color(incoming) else event.model_copy(update={"color": stored.color})


def _has_color(event: Event) -> bool:
    """A colour outside the palette is among the kept lines."""
    return bool(event.color or Component.parse("VEVENT", event.ical_lines).first("COLOR"))


def replace(work: Work, stored: Bundle, wanted: Bundle) -> None:
    steps = list(_steps(stored, wanted))
    if steps and wanted.master and stored.master:
        # A page knows a whole series by its master's version.
        work.save(wanted.master, even_if_unchanged=True)
    # One read for all, which the work then remembers.
    events.find_many(work, [step.event.id for step in steps])
    for step in steps:
        _take(work, step)
    if wanted.master and stored.master:
        trash_newly_excluded(work, Series(stored.master, stored.overrides), wanted.master)


def discard(work: Work, bundle: Bundle) -> None:
    for event in [bundle.master] if bundle.master else bundle.overrides:
        delete_event(work, event.id, event.version)


def _steps(stored: Bundle, wanted: Bundle) -> Iterator[_Step]:
    """The name passes from one event to another in one commit, and those two come first."""
    before = {event.id: event for event in stored.events}
    after = {event.id: event for event in wanted.events}
    holders = {each.id for each in (*stored.events, *wanted.events) if each.dav_name}
    for id_ in sorted(before | after, key=lambda id_: (id_ not in holders, id_)):
        old, new = before.get(id_), after.get(id_)
        if new is None:
            yield _Step(before[id_], is_removal=True)
        elif old is None or set(new.fields_differing_from(old)) - DERIVED_FIELDS:
            yield _Step(new)


def _take(work: Work, step: _Step) -> None:
    if not step.is_removal:
        put_event(work, step.event)
    elif current := events.find(work, step.event.id):
        work.delete(current)
