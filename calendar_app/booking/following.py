"""Keeps a booking true to its event, and the time that its hosts hold true to the booking."""

from contextlib import suppress
from datetime import tzinfo

from calendar_app.booking.booking import BookedTime, Booking, BookingStatus, ids_in_uid
from calendar_app.booking.repositories import booked_times, bookings
from calendar_app.event import Event, EventStatus
from calendar_app.repositories import events
from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.notifications import settle_notifications
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import DAY, resolve


def save_booking(work: Work, booking: Booking, before: Booking | None) -> Booking:
    """The commit then depends on the head of every host whose time is taken or freed."""
    saved = _part_of(work, booking.organiser_id).save(booking)
    old, new = _time_of(before) if before else None, _time_of(booking)
    if before and before.status is BookingStatus.PENDING != booking.status:
        _settle_request(work, booking)
    for host_id in booking.host_ids if _terms(old) != _terms(new) else ():
        # A host whose account has been deleted has no time left to free.
        with suppress(NotFound):
            theirs = _part_of(work, host_id)
            stored = booked_times.find(theirs, old.id) if old else None
            if stored and new and stored.id == new.id:
                theirs.save(stored.changed(end_utc=new.end_utc))
                continue
            if stored:
                theirs.delete(stored)
            if new:
                theirs.save(new)
    return saved


def _settle_request(work: Work, booking: Booking) -> None:
    if booking.organiser_id == work.user_id:
        settle_notifications(work.personal, booking)


def _part_of(work: Work, user_id: str) -> Work:
    """A partition that the work has joined already keeps the head that was read then."""
    is_own = user_id == work.user_id
    return work.personal if is_own else work.join(Viewer.load(user_id).partition)


def _time_of(booking: Booking) -> BookedTime | None:
    if not booking.status.holds_time:
        return None
    return BookedTime(
        id=booked_times.id_for(booking),
        booking_id=booking.id,
        organiser_id=booking.organiser_id,
        page_id=booking.page_id,
        start_utc=booking.start_utc,
        end_utc=min(booking.end_utc, booking.start_utc + DAY),
        buffer_before_minutes=booking.buffer_before_minutes,
        buffer_after_minutes=booking.buffer_after_minutes,
    )


def _terms(held: BookedTime | None) -> object:
    return held and (held.id, held.end_utc)


class BookedEvents(CommitHook):
    """Any way of moving, deleting or restoring the event counts. Other events cost no read."""

    def before_commit(self, work: Work) -> None:
        by_booking: dict[tuple[str, str], list[Edit]] = {}
        for edit in work.edits:
            event = (edit.after or edit.before) if edit.kind.model is Event else None
            if not isinstance(event, Event) or event.is_override:
                continue
            if ids := ids_in_uid(event.uid):
                by_booking.setdefault(ids, []).append(edit)
        for (booking_id, organiser_id), edits in by_booking.items():
            with suppress(NotFound):
                _follow(work, booking_id, organiser_id, edits)


def _follow(work: Work, booking_id: str, organiser_id: str, edits: list[Edit]) -> None:
    is_own = organiser_id == work.user_id
    if not (is_own or any(edit.viewer.partition.is_shared for edit in edits)):
        return
    organiser = work if is_own else Viewer.load(organiser_id)
    # A guest's copy has the same UID, and an import can give it the same id.
    theirs = {partition.id for partition in organiser.partitions}
    edits = [edit for edit in edits if edit.viewer.partition.id in theirs]
    here = work.personal if is_own else work.join(organiser.partition)
    booking = bookings.get(here, booking_id)
    saved = [edit.after for edit in edits if isinstance(edit.after, Event)]
    event = next((each for each in saved if each.id == booking.event_id), None)
    if event is None and all(edit.subject.id != booking.event_id for edit in edits):
        # A phone changes an event's calendar by deleting it and making it again.
        if not (is_own and saved) or events.find(work, booking.event_id):
            return
        event = saved[0]
    followed = _following(booking, event, here.partition.zone)
    if followed.is_open_at(work.now) and not booking.status.holds_time:
        _check_still_free(work, followed)
    if followed != booking:
        save_booking(work, followed, booking)


def _check_still_free(work: Work, booking: Booking) -> None:
    """For one that comes back. A phone, a file or a whole calendar could not take a refusal."""
    if not work.actor.writes_in_nexus or any(edit.kind.container for edit in work.edits):
        return
    for host_id in booking.host_ids:
        with suppress(NotFound):
            near = booked_times.around(_part_of(work, host_id), booking.start_utc, booking.end_utc)
            if any(
                it.start_utc < booking.end_utc and booking.start_utc < it.end_utc for it in near
            ):
                raise InvalidInput(
                    "Another guest has booked this time since. Move or cancel their booking first."
                )


def _following(booking: Booking, event: Event | None, zone: tzinfo) -> Booking:
    if event is None or event.status is EventStatus.CANCELLED or not _has_guest(event, booking):
        is_declined = booking.status is BookingStatus.PENDING
        status = BookingStatus.DECLINED if is_declined else BookingStatus.CANCELLED
        return booking.changed(status=status) if booking.status.holds_time else booking
    waits = booking.awaits_approval and event.status is EventStatus.TENTATIVE
    return booking.changed(
        event_id=event.id,
        start_utc=resolve(event.start_utc, zone),
        end_utc=resolve(event.end_utc, zone),
        status=BookingStatus.PENDING if waits else BookingStatus.CONFIRMED,
        awaits_approval=waits,
        reason="",
    )


def _has_guest(event: Event, booking: Booking) -> bool:
    email = booking.guest.email.lower()
    return any((each.email or "").lower() == email for each in event.attendees)
