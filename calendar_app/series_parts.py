"""A series as the user made it. "This and the following" stores it in parts, a master each."""

from collections.abc import Iterable

from calendar_app.event import Event
from calendar_app.repositories import calendars, events
from calendar_app.series import Series
from calendar_app.splitting import SHARED_ID_LENGTH
from nexus_site.core.viewer import Viewer
from nexus_site.lib.ical.components import Component


def parts_of(viewer: Viewer, master: Event) -> list[Series]:
    """The master's own among them, in no order. What no longer repeats is no part."""
    live = {calendar.id for calendar in calendars.short_list(viewer)}
    related = (each for each in _related_to(viewer, master) if each.calendar_id in live)
    return [stored_series(viewer, each) for each in related if each.is_master]


def stored_series(viewer: Viewer, master: Event) -> Series:
    return Series(master, tuple(filter(master.lists, events.overrides_of(viewer, master.id))))


def _related_to(viewer: Viewer, master: Event) -> Iterable[Event]:
    """Each part names its neighbours. Past one that is gone, the start of the id finds the rest."""
    alike = events.with_prefix(viewer, f"MASTER#{master.id[:SHARED_ID_LENGTH]}")
    candidates = {each.id: each for each in alike}
    found, names, tried = {master.id: master}, _names(master), {master.id}
    while True:
        named = {id_ for each in found.values() for id_ in _neighbour_ids(each)} - tried
        tried |= named
        candidates |= events.find_many(viewer, named - candidates.keys())
        new = [e for e in candidates.values() if e.id not in found and names & _names(e)]
        if not new:
            return found.values()
        found |= {each.id: each for each in new}
        names.update(*map(_names, new))


def _neighbour_ids(master: Event) -> set[str]:
    return {master.split_from_id or master.id, *(move.master_id for move in master.moves)}


def _names(master: Event) -> set[str]:
    """Two masters that share one of these are parts of one series."""
    # Each split adds a line for the UID that it came from, and copies the earlier ones.
    kept = Component.parse("VEVENT", master.ical_lines if master.split_from_id else ())
    lines = (each for each in kept.every("RELATED-TO") if each.parameter("RELTYPE") == "SIBLING")
    ids = {master.id, *_neighbour_ids(master)}
    # Two calendars may each hold an event of one UID, so that counts only after a split.
    return ids | {master.uid, *(line.text for line in lines)} if len(ids) > 1 else ids
