"""What REQUEST, PUBLISH and ADD make of a stored event. Each is a `merging.Combine`."""

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.invitations.versions import Version
from calendar_app.ical.merging import as_private_as, assembled, by_id, content_of, in_place_of
from calendar_app.ical.stamps import is_edited_here
from calendar_app.series import Series
from calendar_app.time_values import ExtraDate

_USERS_OWN = ("color", "tags", "reminder_minutes")


def requested(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
    master, overrides = stored.master, stored.overrides
    if incoming.master:
        if master and _is_outdated(incoming.master, master):
            return stored
        master = _updated(master, incoming.master.model_copy(update={"id": master_id}))
        if stored.master and master is not stored.master:
            overrides = _surviving(Series(stored.master, overrides), master)
    known = by_id(overrides, master, master_id)
    for id_, override in by_id(incoming.overrides, master, master_id).items():
        if id_ in known or not stored.master:
            known[id_] = _updated(known.get(id_), override)
        elif incoming.master or not _is_outdated(override, stored.master):
            known[id_] = _with_users_own(override, stored.master)
    return assembled(stored.uid, master, known)


def added(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
    """One more occurrence, which has details of its own."""
    master, extra = stored.master, incoming.master
    if not (master and extra):
        return requested(stored, incoming, master_id)
    if _is_outdated(extra, master):
        return stored
    start = master.as_recurrence_id(extra.start_utc)
    if not master.schedule().includes(start):
        master = master.changed(rdates=(*master.rdates, ExtraDate.checked(start=start)))
    elif start not in master.overridden and start == master.start_utc:
        return stored
    override = extra.changed(recurrence_id=start, rrule=None, rdates=(), exdates=())
    grown = Bundle(stored.uid, master, stored.overrides)
    return requested(grown, Bundle(stored.uid, None, (override,)), master_id)


def _is_outdated(incoming: Event, stored: Event) -> bool:
    return Version.of(incoming).is_before(Version.of(stored))


def _updated(stored: Event | None, incoming: Event) -> Event:
    if stored is None:
        return incoming
    update = _with_users_own(in_place_of(stored, incoming), stored)
    update = update.model_copy(update={"sequence": max(stored.sequence, incoming.sequence)})
    if Version.of(stored).sequence < incoming.sequence:
        return update
    # The same message again must not take back an edit or a cancellation made since.
    has_moved_on = is_edited_here(stored) or stored.status is EventStatus.CANCELLED
    is_repeat = has_moved_on and not _is_outdated(stored, incoming)
    if is_repeat or _is_outdated(incoming, stored) or content_of(update) == content_of(stored):
        return stored
    return update


def _with_users_own(incoming: Event, stored: Event) -> Event:
    own = {name: getattr(stored, name) for name in _USERS_OWN}
    return as_private_as(stored, incoming.model_copy(update=own))


def _surviving(old: Series, master: Event) -> tuple[Event, ...]:
    """The overrides whose occurrences remain, with the changes to their master's details."""
    before = old.master
    if (before.rrule, before.start_utc, before.zone) == (
        master.rrule,
        master.start_utc,
        master.zone,
    ):
        old = old.with_master(master)
    schedule = master.schedule()
    return tuple(o for o in old.overrides if o.recurrence_id and schedule.includes(o.recurrence_id))
