"""Finds the occurrence that an address names, even after its series was split or moved."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event, override_id
from calendar_app.repositories import events
from calendar_app.series import plain_occurrence
from calendar_app.time_values import Move
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import Moment
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.lib.recurrence.shifting import nearest_day


class Located(NamedTuple):
    """The two are one event where there is no series: a single event, or a lone override."""

    series: Event
    # An override, stored or not.
    occurrence: Event


@limited_work()
def locate(viewer: Viewer, event_id: str, recurrence_id: Moment) -> Located:
    event = existing_event(viewer, event_id)
    if event.is_override and event.recurrence_id == recurrence_id:
        return Located(event, event)
    if (event.is_master or event.moves) and (found := _in(viewer, event, recurrence_id)):
        return found
    # The address may date from before any of the moves. An excluded occurrence has not moved,
    # unless it went to a later part.
    is_excluded = event.as_recurrence_id(recurrence_id) in event.exdates
    for index in reversed(range(len(event.moves))):
        if is_excluded and event.moves[index].master_id == event.id:
            continue
        if found := _after_moves(viewer, event, recurrence_id, event.moves[index:]):
            return found
    raise NotFound("This event does not occur at that time.")


def located_after(viewer: Viewer, earlier: Event, slot: Moment) -> Located | None:
    """What has become of an occurrence since its master was as `earlier` is."""
    master = existing_event(viewer, earlier.id)
    moves = moves_since(earlier, master)
    return _after_moves(viewer, master, slot, moves) or _in(viewer, master, slot)


def moves_since(earlier: Event, master: Event) -> tuple[Move, ...]:
    """The oldest are dropped as new ones come, so the two lists may overlap only in part."""
    kept = (earlier.moves[start:] for start in range(len(earlier.moves) + 1))
    return master.moves[next(len(old) for old in kept if master.moves[: len(old)] == old) :]


def _in(viewer: Viewer, master: Event, moment: Moment) -> Located | None:
    slot = master.as_recurrence_id(moment)
    if not master.is_master:
        return Located(master, master) if slot == master.start_utc else None
    if slot in master.overridden:
        stored = events.find(viewer, override_id(master.id, slot))
        if stored and master.shows(stored):
            return Located(master, stored)
    is_plain = master.schedule().includes(slot)
    return Located(master, plain_occurrence(master, slot)) if is_plain else None


def _after_moves(
    viewer: Viewer, master: Event, moment: Moment, moves: Sequence[Move]
) -> Located | None:
    starts = starts_after(viewer, master, moment, moves)
    return next(filter(None, (_in(viewer, *each) for each in starts)), None)


def starts_after(
    viewer: Viewer, master: Event, moment: Moment, moves: Sequence[Move]
) -> Iterator[tuple[Event, Moment]]:
    """The master that the moves lead to, with each time at which the occurrence may now be."""
    waiting, is_approximate = list(moves), False
    while waiting:
        move = waiting.pop(0)
        if (moved := move.applied_to(moment, master.zone_definitions)) is None:
            continue
        moment, is_approximate = moved, is_approximate or move.is_approximate
        if move.master_id != master.id:
            master = existing_event(viewer, move.master_id)
            waiting = list(master.moves)
    yield master, moment
    if not (is_approximate and master.rule and isinstance(moment, datetime)):
        return
    if day := nearest_day(master.rule, master.wall_start, moment.date()):
        yield master, datetime.combine(day, moment.time())
