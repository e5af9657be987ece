"""A local guest's copy of a meeting: the organiser's state, with the guest's own values."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from calendar_app.actions.calendars import create_calendar, default_among
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event, EventStatus, override_id
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.merging import assembled
from calendar_app.invitations.errands import CHANNEL, Errand
from calendar_app.invitations.inbox import post_request
from calendar_app.invitations.meeting import (
    DETAIL_LINES,
    find_meeting,
    guests_of_meeting,
    meeting_id,
    occurrence_in,
    organiser_id_of,
    store_meeting,
    view_for,
    with_events,
)
from calendar_app.invitations.notices import tell_guest
from calendar_app.kept_lines.guests import Attendance, attendee_at
from calendar_app.kept_lines.outdated import OUTDATED_BY, with_owners
from calendar_app.publication import is_published
from calendar_app.repositories import calendars, events
from calendar_app.series import Series
from calendar_app.splitting import SHARED_ID_LENGTH
from calendar_app.user_calendar import Calendar
from nexus_site.accounts.blocks import has_blocked
from nexus_site.core.notifications import notifications
from nexus_site.core.space import SpaceMember
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotFound
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.reads import catalogue

# What an occurrence takes from its series, unless the guest has set it there.
_GUESTS_OWN = ("color", "tags", "reminder_minutes", "is_transparent", "is_busy_all_day")
_OF_THE_ITEM = (*SpaceMember.model_fields, "dav_name", "dav_header")
_OWN_LINES = ("VALARM", "COLOR")
_ORGANISERS_LINES = DETAIL_LINES.union(*OUTDATED_BY.values())


def copy_id(organiser_id: str, source_id: str, guest_id: str) -> str:
    """Only this leads a change to a copy, so no UID or ORGANIZER can reach another's event."""
    digest = sha256(f"{organiser_id} {source_id} {guest_id}".encode()).hexdigest()
    return source_id[:SHARED_ID_LENGTH] + digest[:14]


def is_own_copy(viewer: Viewer, event: Event) -> bool:
    """Other members see a copy whose calendar has been shared."""
    if not (event.organiser_id and event.source_id):
        return False
    return meeting_id(event) == copy_id(event.organiser_id, event.source_id, viewer.user_id)


def organised_by(organiser: Viewer, source_id: str) -> Bundle:
    source = find_meeting(organiser, source_id)
    return source if organiser_id_of(source) == organiser.user_id else Bundle("")


def addresses_in(meeting: Bundle, user_id: str) -> list[str]:
    guests = guests_of_meeting(meeting).values()
    return [each.address for each in guests if each.user_id == user_id and each.is_scheduled]


@use_case
def bring_up_to_date(
    work: Work, organiser_id: str, source_id: str, *, is_reminded: bool = False
) -> None:
    """For the guest. It reads the meeting as it is now, so order and repeats do not matter."""
    id_ = copy_id(organiser_id, source_id, work.user_id)
    # An answer that is on its way must not be overwritten, and its delivery comes back here.
    if has_blocked(work, organiser_id) or Errand.find(work, id_):
        return
    organiser, stored = Viewer.load(organiser_id, CHANNEL), find_meeting(work, id_)
    source = organiser.consistently(lambda: organised_by(organiser, source_id))
    with limited_work():
        if addresses := addresses_in(source, work.user_id):
            wanted = _CopyMaker(work, organiser_id, source, addresses[0], stored).meeting()
        elif not source.events and _has_rejoined(work, stored):
            wanted = Bundle(stored.uid)
        else:
            wanted = _cancelled(stored)
    if store_meeting(work, stored, wanted):
        tell_guest(work, stored, wanted)
    with limited_work():
        post_request(work, organiser_id, Bundle(stored.uid) if is_reminded else stored, wanted)


def _has_rejoined(work: Work, stored: Bundle) -> bool:
    """A later part that has gone leaves no trace beside the earlier one, as after an undo."""
    earlier = stored.master and events.find(work, stored.master.split_from_id or "")
    return earlier is not None


def _cancelled(stored: Bundle) -> Bundle:
    """It stays, with whatever the guest has linked to it."""
    live = (each for each in stored.events if each.status is not EventStatus.CANCELLED)
    status = EventStatus.CANCELLED
    return with_events(stored, (it.changed(status=status, sequence=it.sequence + 1) for it in live))


class _CopyMaker:
    def __init__(
        self, work: Work, organiser_id: str, source: Bundle, address: str, stored: Bundle
    ) -> None:
        self._work, self._organiser_id, self._address = work, organiser_id, address
        self._view, self._stored = view_for(source, address), stored
        self._source_id = meeting_id(source.events[0])
        self._id = self._own_id(self._source_id)

    def meeting(self) -> Bundle:
        view, stored = self._view, self._stored
        if not (view.events and (stored.events or any(map(self._is_wanted, view.events)))):
            return _cancelled(stored)
        # A part that is split off carries on with what the guest had set for the series.
        split_from_id = view.master and view.master.split_from_id
        earlier = stored
        if split_from_id and not stored.events:
            earlier = find_meeting(self._work, self._own_id(split_from_id))
        place = self._place(earlier)
        master = view.master and self._copy(view.master, earlier.master, place)
        own = {each.recurrence_id: each for each in _carried(earlier, master)}
        overrides = {}
        for seen in view.overrides:
            slot = seen.recurrence_id
            was_deleted = stored.master and slot in stored.master.exdates
            if master and was_deleted and not self._is_wanted(seen):
                master = master.changed(exdates=(*master.exdates, slot))
            else:
                overrides[slot] = self._copy(seen, own.get(slot) or master, place)
        series = assembled(place["uid"], master, {it.id: it for it in overrides.values()})
        set_apart = [
            self._copy(plain, each, place)
            for slot, each in own.items()
            if master and slot not in overrides and _own_values(each) != _own_values(master)
            if (plain := occurrence_in(series, slot))
        ]
        return with_events(series, set_apart) if set_apart else series

    def _own_id(self, source_id: str) -> str:
        return copy_id(self._organiser_id, source_id, self._work.user_id)

    def _is_wanted(self, seen: Event) -> bool:
        """What the guest has deleted stays away until its time changes."""
        me = attendee_at(seen.ical_lines, self._address)
        is_declined = me is not None and me.status is Attendance.DECLINED
        return not is_declined and seen.status is not EventStatus.CANCELLED

    def _place(self, earlier: Bundle) -> dict[str, Any]:
        if self._stored.events:
            first = self._stored.events[0]
            return {"calendar_id": first.calendar_id, "uid": first.uid}
        work, uid = self._work, self._view.uid
        is_private = earlier.master and not earlier.master.shared_space_id
        calendar_id = earlier.events[0].calendar_id if is_private else _private_calendar(work)
        if holder_id := events.master_id_for(work.personal, calendar_id, uid):
            rival = find_meeting(work, holder_id)
            if all(self._is_replaced(each) for each in rival.events):
                store_meeting(work, rival, Bundle(uid))
            else:
                # Anyone can choose a UID, so the event that has it here is left alone.
                uid = self._id
        return {"calendar_id": calendar_id, "uid": uid}

    def _is_replaced(self, rival: Event) -> bool:
        """A phone may delete a meeting and upload it again."""
        is_theirs = rival.source_id is not None and rival.organiser_id == self._organiser_id
        return is_theirs and rival.status is EventStatus.CANCELLED

    def _copy(self, seen: Event, own: Event | None, place: dict[str, Any]) -> Event:
        slot, work = seen.recurrence_id, self._work
        id_ = override_id(self._id, slot) if slot else self._id
        me = attendee_at(seen.ical_lines, self._address)
        fields: dict[str, Any] = {"created_at": work.now, "version": 0}
        if own:
            names = (*_GUESTS_OWN, *(_OF_THE_ITEM if own.id == id_ else ()))
            fields |= {name: getattr(own, name) for name in names}
            fields["is_private"] = own.is_private or seen.is_private
            if not slot:
                fields["space_id"] = own.space_id
        elif (alarm := work.preferences.default_alarm_minutes) is not None:
            fields["reminder_minutes"] = frozenset({alarm})
        lines = (*_other_lines(seen), *(_own_lines(own) if own else ()))
        fields |= place | {
            "id": id_,
            "master_id": self._id if slot else None,
            "split_from_id": seen.split_from_id and self._own_id(seen.split_from_id),
            "moves": tuple(it.changed(master_id=self._own_id(it.master_id)) for it in seen.moves),
            "organiser_id": self._organiser_id,
            "source_id": self._source_id,
            "invited_as": self._address,
            "answer": me and me.status,
            "ical_lines": lines,
        }
        return seen.model_copy(update=fields)


def _carried(earlier: Bundle, master: Event | None) -> tuple[Event, ...]:
    """The guest's overrides, on the occurrences that those have become."""
    if not (earlier.master and earlier.overrides and master):
        return earlier.overrides
    moved = Series(earlier.master, earlier.overrides).with_master(master).overrides
    stored = {each.id: each for each in earlier.overrides}
    return tuple(stored.get(each.id, each) for each in moved)


def _own_values(event: Event) -> object:
    values = [getattr(event, name) for name in _GUESTS_OWN]
    return values, event.is_private, (event.is_override and event.links) or ()


def _own_lines(event: Event) -> Iterator[str]:
    return (text for owner, text in with_owners(event.ical_lines) if _is_own(owner))


def _is_own(name: str) -> bool:
    """A guest's app keeps lines of its own, such as a travel time, which outlast updates."""
    return name in _OWN_LINES or (name.startswith("X-") and name not in _ORGANISERS_LINES)


def _other_lines(event: Event) -> Iterator[str]:
    return (text for owner, text in with_owners(event.ical_lines) if not _is_own(owner))


def calendar_for_invitations(own: Viewer, private: Iterable[Calendar]) -> Calendar | None:
    """What others send must not appear in a shared or a published calendar."""
    return default_among(own, (each for each in private if not is_published(own, each)))


def _private_calendar(work: Work) -> str:
    own = work.personal
    if calendar := calendar_for_invitations(own, calendars.every(own)):
        return calendar.id
    name = "Invitations" if any(each.takes_events for each in calendars.every(own)) else "Personal"
    return create_calendar(own, name=name).id


def remove_copies_from(viewer: Viewer, user_id: str, **signal: Any) -> None:
    """A sender who is blocked hears nothing of it."""
    guest = Viewer.load(viewer.user_id, CHANNEL)
    for id_ in catalogue.ids(guest.personal, Event, {"invited-by": user_id}):
        _remove_copy(guest, id_)
    viewer.refresh()


@use_case
def _remove_copy(work: Work, id_: str) -> None:
    try:
        event = existing_event(work, id_)
    except NotFound:
        return
    meeting = find_meeting(work, meeting_id(event))
    for override in meeting.overrides if meeting.master else ():
        work.delete(override)
    if event.answer is Attendance.NEEDS_ACTION:
        work.delete(event)
    else:
        discard(work, event, event.title)
    for notification in list(notifications.every(work)):
        if notification.topic and notification.item_id == id_:
            work.delete(notification)
