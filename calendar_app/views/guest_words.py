"""A meeting as its panel and its menu show it: who comes, and what is the user's to do."""

from collections import Counter
from typing import NamedTuple

from calendar_app.event import Event, EventStatus
from calendar_app.imip.passing_on import why_unmailed
from calendar_app.invitations.addresses import claimed_addresses_of
from calendar_app.invitations.answering import own_address_in
from calendar_app.invitations.copies import is_own_copy
from calendar_app.kept_lines.guests import (
    ANSWER_VERBS,
    ANSWER_WORDS,
    Attendance,
    Attendee,
    attendee_at,
)
from calendar_app.views.event_words import when_words
from nexus_site.core.viewer import Viewer
from nexus_site.reads.members import active_members


class AnswerChoice(NamedTuple):
    status: Attendance
    icon: str
    key: str

    @property
    def label(self) -> str:
        return ANSWER_VERBS[self.status]


# With Shift, since a slip of the finger would tell the organiser.
ANSWER_CHOICES = (
    AnswerChoice(Attendance.ACCEPTED, "check", "Y"),
    AnswerChoice(Attendance.TENTATIVE, "circle-dashed", "M"),
    AnswerChoice(Attendance.DECLINED, "x", "N"),
)


class GuestLine(NamedTuple):
    guest: Attendee
    answer: str
    # The time that they propose, in words.
    proposal: str


class MeetingPanel(NamedTuple):
    organiser: Attendee | None
    lines: list[GuestLine]
    summary: str
    # The user, if they can answer.
    me: Attendee | None
    is_organiser: bool
    can_block: bool
    # It came from a file, and its guests have been told nothing.
    can_send: bool
    # Why the user must pass a message on themselves, if they must.
    why_unmailed: str


def meeting_panel(viewer: Viewer, event: Event) -> MeetingPanel:
    lines = [
        GuestLine(each, ANSWER_WORDS[each.status], _proposal_words(viewer, event, each))
        for each in event.attendees
    ]
    counts = Counter(each.answer for each in lines)
    summary = (f"{counts[it]} {it.lower()}" for it in ANSWER_WORDS.values() if counts[it])
    return MeetingPanel(
        organiser=event.organiser,
        lines=lines,
        summary=", ".join(summary),
        me=answering_as(viewer, event),
        is_organiser=event.organiser_id == viewer.user_id and not event.invited_as,
        can_block=bool(event.source_id and event.organiser_id) and is_own_copy(viewer, event),
        can_send=bool(lines) and _is_unsent(viewer, event),
        why_unmailed=why_unmailed(viewer, event) if lines else "",
    )


def answering_as(viewer: Viewer, event: Event) -> Attendee | None:
    if event.status is EventStatus.CANCELLED or not event.attendees:
        return None
    if event.source_id and not is_own_copy(viewer, event):
        return None
    address = own_address_in(viewer, event)
    return attendee_at(event.ical_lines, address) if address else None


def is_anothers_meeting(viewer: Viewer, event: Event) -> bool:
    """Whether what its guests see is for someone else to change."""
    if event.invited_as or own_address_in(viewer, event):
        return True
    if event.organiser_id in (None, viewer.user_id) or not event.shared_space_id:
        return False
    members = active_members(viewer, event.shared_space_id)
    return any(each.id == event.organiser_id and each.role.can_edit for each in members)


def can_choose_guests(viewer: Viewer, event: Event) -> bool:
    """A file can name an organiser who is someone else."""
    named = event.organiser
    return not named or bool(named.username) or named.address in claimed_addresses_of(viewer)


def _is_unsent(viewer: Viewer, event: Event) -> bool:
    if event.organiser_id or event.invited_as or event.status is EventStatus.CANCELLED:
        return False
    return can_choose_guests(viewer, event)


def _proposal_words(viewer: Viewer, event: Event, guest: Attendee) -> str:
    if not (proposal := guest.proposal):
        return ""
    times = {"start_utc": proposal.start_utc, "end_utc": proposal.end_utc}
    return when_words(event.model_copy(update=times), viewer)
