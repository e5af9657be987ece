"""A guest books, moves and cancels, and a host approves or declines.

Each runs as the booking's organiser, and checks its slot again in the work that commits. That
work depends on the head of every host whose time it takes, so of two guests one is refused.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from calendar_app.actions.calendars import default_calendar, writable_among
from calendar_app.actions.events import create_event, delete_event, edit_event
from calendar_app.booking import limits
from calendar_app.booking.booking import (
    Booking,
    BookingAnswer,
    BookingGuest,
    BookingStatus,
    new_link_stamp,
)
from calendar_app.booking.confirmations import event_fields
from calendar_app.booking.following import save_booking
from calendar_app.booking.guest_links import GuestBooking, booking_at, find_booking, with_event
from calendar_app.booking.hosts import PublicPage, reopen_page
from calendar_app.booking.notices import tell_hosts
from calendar_app.booking.page import BookingPage, HostRule
from calendar_app.booking.repositories import booked_times, bookings
from calendar_app.booking.slots import OpenSlot, hosts_for, open_slots
from calendar_app.event import Event, EventStatus
from calendar_app.invitations.inviting import AskedGuest, guest_list
from calendar_app.repositories import calendars
from nexus_site.core.entity import new_id
from nexus_site.core.request_keys import unspent
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import RequestKey, Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import AlreadyDone, InvalidInput, OutOfDate

_SECOND = timedelta(seconds=1)


class SlotGone(OutOfDate):
    """It says the same of a time that was never on offer, and never why."""

    def __init__(self) -> None:
        super().__init__("This time is no longer free. Choose another.")


def book(
    public: PublicPage,
    start: datetime,
    guest: BookingGuest,
    answers: Sequence[str] = (),
    *,
    client: str,
    request_key: RequestKey | None = None,
) -> Booking:
    """`answers` follow the page's questions, and `client` is the guest's network address.

    A request that is sent again gets the booking that it made, whichever host has that.
    """
    answered, organisers = _answered(public.page, answers), _possible_organisers(public)
    if made := _made_by(request_key, organisers):
        return made
    for organiser in organisers:
        organiser.request_key = request_key
        with suppress(SlotGone, AlreadyDone):
            return _book(organiser, public, start, guest, answered, client)
        # Its twin may have taken this host's slot a moment ago.
        if made := _made_by(request_key, [organiser]):
            return made
    raise SlotGone


def _made_by(request_key: RequestKey | None, organisers: list[Viewer]) -> Booking | None:
    if request_key is None:
        return None
    for organiser in organisers:
        try:
            unspent(organiser, request_key)
        except AlreadyDone as repeat:
            return bookings.get(organiser.refreshed(), repeat.entity_id or "")
    return None


def _answered(page: BookingPage, texts: Sequence[str]) -> list[BookingAnswer]:
    """A refusal's field is `answer_0`, `answer_1` and so on."""
    if len(texts) > len(page.questions):
        raise InvalidInput("There are more answers than questions.", "answers")
    answers = []
    for number, question in enumerate(page.questions):
        text = texts[number] if number < len(texts) else ""
        try:
            answer = BookingAnswer.checked(question=question.label, text=text)
        except InvalidInput as refusal:
            raise InvalidInput(refusal.message, f"answer_{number}") from None
        if answer.text:
            answers.append(answer)
        elif question.is_required:
            raise InvalidInput(f"Answer “{question.label}”.", f"answer_{number}")
    return answers


def _possible_organisers(public: PublicPage) -> list[Viewer]:
    """Where any host will do, whoever has the fewest of the page's bookings is tried first."""
    hosts = hosts_for(public, None)
    if public.page.host_rule is HostRule.ALL or len(hosts) < 2:
        return hosts[:1]
    counts = Counter(
        host.user_id
        for host in hosts
        for held in booked_times.around(host, host.now)
        if held.page_id == public.page.id
    )
    return sorted(hosts, key=lambda host: counts[host.user_id])


@use_case
def _book(
    work: Work,
    seen: PublicPage,
    start: datetime,
    guest: BookingGuest,
    answers: list[BookingAnswer],
    client: str,
) -> Booking:
    public = reopen_page(seen.owner.user_id, seen.page.id)
    page = public.page
    limits.count_booking(work, page.id, client, guest.email)
    slot = _claim(work, public, start, None)
    others = [id_ for id_ in slot.host_ids if id_ != work.user_id]
    booking = Booking.checked(
        page_id=page.id,
        page_owner_id=public.owner.user_id,
        title=page.title,
        event_id=new_id(),
        host_ids=[work.user_id, *(others if page.host_rule is HostRule.ALL else ())],
        guest=guest,
        answers=answers,
        start_utc=slot.start,
        end_utc=slot.end,
        buffer_before_minutes=page.buffer_before_minutes,
        buffer_after_minutes=page.buffer_after_minutes,
        status=BookingStatus.PENDING if page.needs_approval else BookingStatus.CONFIRMED,
        awaits_approval=page.needs_approval,
    )
    calendar_id = _calendar_id(work, page)
    create_event(work, calendar_id=calendar_id, **event_fields(work, page, booking))
    booking = save_booking(work, booking, None)
    _limit_mail(work, booking)
    tell_hosts(work, booking, "asks to book" if page.needs_approval else "booked")
    return booking


def _claim(work: Work, public: PublicPage, start: datetime, moving: Booking | None) -> OpenSlot:
    """Works read the table itself, where a page may be answered by this host's mirror."""
    viewers = hosts_for(public, moving)
    hosts = [work if each.user_id == work.user_id else Work.rehearsal(each) for each in viewers]
    is_alone = public.page.host_rule is HostRule.ANY and public.page.daily_cap is None
    if is_alone and not moving:
        hosts = [host for host in hosts if host is work]
    found = open_slots(public, hosts, start, start + _SECOND, moving)
    if not found or found[0].start != start or work.user_id not in found[0].host_ids:
        raise SlotGone
    for host in hosts:
        if host is not work:
            # The commit holds only while this head is the one that the slot was checked at.
            theirs = work.join(host.partition)
            theirs.next_head = theirs.revision
    return found[0]


def _calendar_id(work: Work, page: BookingPage) -> str:
    chosen = calendars.find_many(work, [page.calendar_id or ""]).values()
    return (next(iter(writable_among(work, chosen)), None) or default_calendar(work)).id


def _limit_mail(work: Work, booking: Booking) -> None:
    if not limits.may_mail(work, booking.guest.email):
        work.actor = replace(work.actor, sends_mail=False)


def page_for_moving(found: GuestBooking) -> PublicPage:
    """For `free_slots`, with `moving`. Raises `NotFound` if the page takes no more bookings."""
    return reopen_page(found.booking.page_owner_id, found.booking.page_id)


def move_booking(token: str, start: datetime, *, client: str) -> Booking:
    """If the page asks for approval, the new time needs it too."""
    return _move(find_booking(token).organiser, token, start, client)


@use_case
def _move(work: Work, token: str, start: datetime, client: str) -> Booking:
    found = with_event(work, booking_at(work, token))
    booking, event = found.booking, _open_event(found)
    if start == booking.start_utc:
        return booking
    if event.is_master:
        raise InvalidInput("This meeting now repeats, so only your host can move it.")
    public = page_for_moving(found)
    limits.count_booking(work, booking.page_id, client, booking.guest.email)
    slot = _claim(work, public, start, booking)
    waits = booking.awaits_approval or public.page.needs_approval
    changes = {"status": EventStatus.TENTATIVE} if waits else {}
    edit_event(work, event.id, None, start_utc=slot.start, end_utc=slot.end, **changes)
    status = BookingStatus.PENDING if waits else BookingStatus.CONFIRMED
    moved = booking.changed(
        start_utc=slot.start, end_utc=slot.end, status=status, awaits_approval=waits
    )
    moved = save_booking(work, moved, booking)
    _limit_mail(work, moved)
    tell_hosts(work, moved, "asks to move" if waits else "moved")
    return moved


def cancel_booking(token: str, reason: str = "") -> Booking:
    """It is harmless to repeat, and no limit stands in its way."""
    return _cancel(find_booking(token).organiser, token, reason)


@use_case
def _cancel(work: Work, token: str, reason: str) -> Booking:
    found = with_event(work, booking_at(work, token))
    if not found.booking.status.holds_time:
        return found.booking
    cancelled = _end(work, found.booking, _open_event(found), BookingStatus.CANCELLED, reason)
    _limit_mail(work, cancelled)
    tell_hosts(work, cancelled, "cancelled")
    return cancelled


def _open_event(found: GuestBooking) -> Event:
    if found.event is None or not found.booking.status.holds_time:
        raise InvalidInput("This booking has been cancelled.")
    if not found.booking.is_open_at(found.organiser.now):
        raise InvalidInput("This meeting has already begun.")
    return found.event


def _end(work: Work, booking: Booking, event: Event, status: BookingStatus, reason: str) -> Booking:
    ended = save_booking(work, booking.changed(status=status, reason=reason), booking)
    if event.is_master:
        # The host has made a series of it, which is theirs to keep.
        others = [
            AskedGuest(address=it.address, is_optional=it.is_optional)
            for it in event.attendees
            if (it.email or "").lower() != booking.guest.email.lower()
        ]
        edit_event(work, event.id, None, guests=guest_list(work, others, event))
    else:
        delete_event(work, event.id)
    return ended


@use_case
def approve_booking(work: Work, booking_id: str, version: int | None = None) -> Booking:
    """With a `version`, a time that the guest has changed meanwhile is not approved unseen."""
    booking, event = _waiting(work, booking_id, version)
    edit_event(work, event.id, None, status=EventStatus.CONFIRMED)
    approved = booking.changed(status=BookingStatus.CONFIRMED, awaits_approval=False)
    return save_booking(work, approved, booking)


@use_case
def decline_booking(
    work: Work, booking_id: str, version: int | None = None, reason: str = ""
) -> Booking:
    return _end(work, *_waiting(work, booking_id, version), BookingStatus.DECLINED, reason)


def _waiting(work: Work, booking_id: str, version: int | None) -> tuple[Booking, Event]:
    booking, _, event = with_event(work, bookings.get(work, booking_id, version))
    if event is None or booking.status is not BookingStatus.PENDING:
        raise InvalidInput("This booking no longer waits for approval.")
    return booking, event


@use_case
def withdraw_link(work: Work, booking_id: str) -> Booking:
    """The guest's link stops working, and the booking gets a new one."""
    return work.save(bookings.get(work, booking_id).changed(link_stamp=new_link_stamp()))
