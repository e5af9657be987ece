"""What a stored bundle becomes when another version of it comes in."""

from collections.abc import Callable, Mapping

from calendar_app.event import SCHEDULING_FIELDS, Event, override_id
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.read_event import recurrence_id_in
from calendar_app.ical.stamps import STAMP_NAMES, is_edited_here, is_older, stamp
from calendar_app.ical.write_event import write_event
from calendar_app.series import Series, with_move_recorded
from nexus_site.core.space import SpaceMember
from nexus_site.lib.ical.writing import ZonesInUse

# Given the stored bundle, the incoming one and the id of their master, gives what should be stored.
Combine = Callable[[Bundle, Bundle, str], Bundle]


def merged(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
    """Part by part, the later version. The result equals `stored` when there is nothing new."""
    master = stored.master
    if is_scheduled_here(stored):
        return stored
    if incoming.master:
        master = _later(master, incoming.master.model_copy(update={"id": master_id}))
    known = by_id(stored.overrides, master, master_id)
    overrides = {id_: each for id_, each in known.items() if _stays(each, stored, incoming, master)}
    for id_, override in by_id(incoming.overrides, master, master_id).items():
        if id_ in known or not _is_superseded(override, stored, incoming):
            overrides[id_] = _later(known.get(id_), override)
    return assembled(stored.uid, master, overrides)


def is_scheduled_here(stored: Bundle) -> bool:
    """Its organiser is a user of this site, so a file that has its UID has no say in it."""
    return any(event.organiser_id for event in stored.events)


def assembled(uid: str, master: Event | None, overrides: Mapping[str, Event]) -> Bundle:
    """The master listing exactly these overrides, which are given by id."""
    ordered = tuple(overrides[id_] for id_ in sorted(overrides))
    if master and (ordered or master.overridden):
        series = Series.of(master, ordered)
        return Bundle(uid, series.master, series.overrides)
    return Bundle(uid, master, ordered)


def in_place_of(stored: Event, incoming: Event) -> Event:
    """Which item it is, and what has happened to it here, are not for a file to say."""
    own: tuple[str, ...] = (
        *SpaceMember.model_fields,
        "split_from_id",
        "moves",
        "dav_name",
        "dav_header",
    )
    own += SCHEDULING_FIELDS
    updated = incoming.model_copy(update={name: getattr(stored, name) for name in own})
    return with_move_recorded(stored, updated)


def as_private_as(stored: Event, incoming: Event) -> Event:
    """A file that somebody else wrote must not publish what the user has made private."""
    return incoming.model_copy(update={"is_private": True}) if stored.is_private else incoming


def _later(stored: Event | None, incoming: Event) -> Event:
    if stored is None:
        return incoming
    update = as_private_as(stored, in_place_of(stored, incoming))
    if update == stored or is_older(update, stored) or content_of(update) == content_of(stored):
        return stored
    return update


def content_of(event: Event) -> object:
    """What an export would say, less the stamps, which some programs renew in every file."""
    component = write_event(event, ZonesInUse())
    lines = sorted(line for line in component.properties if line.name not in STAMP_NAMES)
    return event.sequence, lines, component.children, event.zone_definitions


def by_id(overrides: tuple[Event, ...], master: Event | None, master_id: str) -> dict[str, Event]:
    """The overrides under the ids that they have in this master's series."""
    placed = {}
    for override in overrides:
        assert override.recurrence_id is not None
        original = recurrence_id_in(master, override.recurrence_id) if master else None
        original = original or override.recurrence_id
        id_ = override_id(master_id, original)
        place = {"id": id_, "master_id": master_id, "recurrence_id": original, "version": 0}
        placed[id_] = override if override.id == id_ else override.model_copy(update=place)
    return placed


def _stays(override: Event, stored: Bundle, incoming: Bundle, master: Event | None) -> bool:
    """A newer file with the master holds the whole series, apart from what was changed here."""
    if not (master and stored.master and incoming.master) or is_older(incoming.master, master):
        return True
    if is_edited_here(override):
        return master.schedule().includes(override.recurrence_id or override.start_utc)
    is_newer_file = stamp(incoming.master, "DTSTAMP") > stamp(override, "DTSTAMP") > ""
    return master is stored.master and not is_newer_file


def _is_superseded(override: Event, stored: Bundle, incoming: Bundle) -> bool:
    """An old file must not bring back an override that has since been moved or deleted."""
    if not (stored.master and incoming.master):
        return False
    is_old_file = is_older(incoming.master, stored.master)
    return is_old_file and not stored.master.schedule().includes(
        override.recurrence_id or override.start_utc
    )
