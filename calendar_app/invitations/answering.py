"""Answering an invitation, proposing another time, and what the organiser does with either."""

from collections.abc import Callable
from typing import Any

from calendar_app.actions.checks import check_writable
from calendar_app.actions.events import edit_event, edit_occurrence, occurrence_of
from calendar_app.actions.lookup import locate
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event, EventStatus, same_form
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.addresses import claimed_addresses_of
from calendar_app.invitations.delivery import with_guests_answer
from calendar_app.invitations.meeting import (
    find_meeting,
    meeting_id,
    organiser_id_of,
    store_meeting,
    with_events,
)
from calendar_app.invitations.notices import tell_organiser
from calendar_app.kept_lines.guests import (
    Attendance,
    Attendee,
    GuestAnswer,
    ProposedTime,
    attendee_at,
)
from calendar_app.timing import with_settled_times
from nexus_site.core.notifications import notifications, settle_notification
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment


def own_address_in(viewer: Viewer, event: Event) -> str | None:
    """The address at which the user is invited, and so can answer."""
    if event.invited_as:
        # Other members see an invitation from outside that lies in a shared calendar.
        is_open = event.shared_space_id and not event.source_id
        is_anothers = is_open and event.invited_as not in claimed_addresses_of(viewer)
        return None if is_anothers else event.invited_as
    if event.organiser_id or not (organiser := event.organiser) or organiser.username:
        return None
    own = claimed_addresses_of(viewer)
    mine = (each.address for each in event.attendees if each.address in own)
    return None if organiser.address in own else next(mine, None)


@use_case
def answer_invitation(
    work: Work, event_id: str, status: Attendance, recurrence_id: Moment | None = None
) -> Event:
    """An answer for a series is one for all of its occurrences."""
    return _as_guest(work, event_id, recurrence_id, lambda me, _: GuestAnswer(status, me.proposal))


@use_case
def propose_time(
    work: Work, /, event_id: str, recurrence_id: Moment | None, comment: str = "", **times: Any
) -> Event:
    """`times` are as for an edit, so a start alone keeps the length."""
    event = _subject(work, event_id, recurrence_id)
    moved = event.changed(**with_settled_times(times, work.preferences, event))
    if (moved.start_utc, moved.end_utc) == (event.start_utc, event.end_utc):
        raise InvalidInput("Choose another time than the one that it has.", "start_utc")
    proposal = ProposedTime.checked(
        start_utc=moved.start_utc, end_utc=moved.end_utc, comment=comment
    )

    def proposing(me: Attendee, is_subject: bool) -> GuestAnswer:
        return GuestAnswer(me.status, proposal) if is_subject else me.answer

    return _as_guest(work, event_id, recurrence_id, proposing)


def _as_guest(
    work: Work,
    event_id: str,
    recurrence_id: Moment | None,
    answer: Callable[[Attendee, bool], GuestAnswer],
) -> Event:
    event = _subject(work, event_id, recurrence_id)
    check_writable(work, event)
    if not (address := own_address_in(work, event)) or not attendee_at(event.ical_lines, address):
        raise InvalidInput("You are not among the guests of this event, so you cannot answer it.")
    if event.status is EventStatus.CANCELLED:
        raise InvalidInput("This event has been cancelled.")
    stored = find_meeting(work, meeting_id(event))
    answered = _with_answers(stored, event, address, answer)
    marked = (each.changed(invited_as=address) for each in answered.events if not each.invited_as)
    store_meeting(work, stored, with_events(answered, marked))
    for notification in list(notifications.unseen(work.personal)):
        if notification.topic and notification.item_id in (event.id, event.master_id):
            settle_notification(work, notification.id)
    return _subject(work, event_id, recurrence_id)


def _with_answers(
    meeting: Bundle, event: Event, address: str, answer: Callable[[Attendee, bool], GuestAnswer]
) -> Bundle:
    for each in (event, *(() if event.is_override else meeting.overrides)):
        if me := attendee_at(each.ical_lines, address):
            meeting = with_guests_answer(meeting, each, address, answer(me, each is event))
    return meeting


def _subject(viewer: Viewer, event_id: str, recurrence_id: Moment | None) -> Event:
    if recurrence_id:
        return occurrence_of(viewer, event_id, recurrence_id)
    return existing_event(viewer, event_id)


@use_case
def record_answer(
    work: Work,
    event_id: str,
    address: str,
    answer: GuestAnswer,
    recurrence_id: Moment | None = None,
    sequence: int | None = None,
) -> Event:
    """For the organiser: what an outside guest has said. The caller has checked that it was them.

    `sequence` is that of the message that they answer.
    """
    event = _subject(work, event_id, recurrence_id)
    stored = find_meeting(work, meeting_id(event))
    guest = attendee_at(event.ical_lines, address)
    if organiser_id_of(stored) != work.user_id or guest is None:
        raise InvalidInput("That address is not invited to this event.")
    if guest.user_id and guest.is_scheduled:
        raise InvalidInput(f"{guest.label} is a user here, and answers in their own calendar.")
    if event.status is EventStatus.CANCELLED:
        raise InvalidInput("This event has been cancelled.")
    if sequence is not None and sequence < (event.asked_sequence or 0):
        raise InvalidInput("This answers an earlier version of the event, which has since changed.")
    if answer.proposal:
        _check_times(answer.proposal)
    meeting = with_guests_answer(stored, event, address, answer)
    # An occurrence follows the series, unless it was answered by itself or asked about since.
    for each in () if event.is_override else stored.overrides:
        own = attendee_at(each.ical_lines, address)
        is_known = sequence is None or sequence >= (each.asked_sequence or 0)
        if own and own.status in (guest.status, Attendance.NEEDS_ACTION) and is_known:
            meeting = with_guests_answer(meeting, each, address, GuestAnswer(answer.status))
    if store_meeting(work, stored, meeting):
        tell_organiser(work, stored, meeting, address)
    return _subject(work, event_id, recurrence_id)


def _check_times(proposal: ProposedTime) -> None:
    start, end = proposal.start_utc, proposal.end_utc
    if not same_form(start, end) or end < start:
        raise InvalidInput("The proposed time ends before it starts.")


@use_case
def accept_proposal(
    work: Work, event_id: str, address: str, recurrence_id: Moment | None = None
) -> Event:
    """Moves the event, or the occurrence, and so asks every guest again."""
    event, _, proposal = _proposed(work, event_id, address, recurrence_id)
    times = {"start_utc": proposal.start_utc, "end_utc": proposal.end_utc}
    if event.is_override and event.master_id and event.recurrence_id and recurrence_id:
        series = locate(work, event_id, recurrence_id).series
        return edit_occurrence(work, series.id, event.recurrence_id, None, **times)
    return edit_event(work, event.id, None, **times)


@use_case
def decline_proposal(
    work: Work, event_id: str, address: str, recurrence_id: Moment | None = None
) -> Event:
    event, guest, _ = _proposed(work, event_id, address, recurrence_id)
    stored = find_meeting(work, meeting_id(event))
    answer = GuestAnswer(guest.status)
    store_meeting(work, stored, with_guests_answer(stored, event, guest.address, answer))
    return _subject(work, event_id, recurrence_id)


def _proposed(
    work: Work, event_id: str, address: str, recurrence_id: Moment | None
) -> tuple[Event, Attendee, ProposedTime]:
    event = _subject(work, event_id, recurrence_id)
    check_writable(work, event)
    if event.invited_as or event.organiser_id != work.user_id:
        raise InvalidInput("Only the organiser can decide on a proposed time.")
    guest = attendee_at(event.ical_lines, address)
    if not (guest and guest.proposal):
        raise InvalidInput("That guest proposes no other time for this event.")
    return event, guest, guest.proposal
