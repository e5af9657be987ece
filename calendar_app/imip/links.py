"""The signed link with which one outside guest answers one meeting. Nothing is stored for it."""

from collections.abc import Iterator
from datetime import UTC
from itertools import islice
from typing import NamedTuple, Self

from django.core.signing import BadSignature, Signer
from django.urls import reverse

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.copies import organised_by
from calendar_app.invitations.errands import CHANNEL
from calendar_app.invitations.meeting import is_over, occurrence_in, top_sequence, view_for
from calendar_app.kept_lines.guests import Attendance, attendee_at
from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import Moment, parse_moment, resolve
from nexus_site.web.concurrency import wait_for_share

ANSWER_LABELS = {
    Attendance.ACCEPTED: "Accept",
    Attendance.TENTATIVE: "Maybe",
    Attendance.DECLINED: "Decline",
}
_OCCURRENCES_OFFERED = 12
_CANCELLED = "This event has been cancelled, so there is nothing to answer."


class DeadAnswerLink(NotFound):
    """Its message is all that the guest is shown."""


class AnswerLink(NamedTuple):
    organiser_id: str
    meeting_id: str
    email: str
    # None for the whole event.
    recurrence_id: str | None
    # That of the message which holds the link.
    sequence: int

    @classmethod
    def read(cls, token: str) -> Self:
        try:
            return cls(*_signer().unsign_object(token))
        except BadSignature:
            raise DeadAnswerLink(
                "This link is incomplete or no longer works. Copy the whole of it from the"
                " invitation, or ask the organiser for another."
            ) from None

    @property
    def address(self) -> str:
        return f"mailto:{self.email.lower()}"

    @property
    def path(self) -> str:
        return reverse("imip:answer", args=[_signer().sign_object(list(self))])


def _signer() -> Signer:
    return Signer(sep=".", salt="invitation answer")


class OpenInvitation(NamedTuple):
    """What a link leads to now. The guest may be shown `view` and `event`, and nothing else."""

    link: AnswerLink
    organiser: Viewer
    organiser_name: str
    view: Bundle
    event: Event
    has_changed: bool

    @property
    def sequence(self) -> int:
        return top_sequence(self.view)

    def status_in(self, event: Event) -> Attendance:
        guest = attendee_at(event.ical_lines, self.link.address)
        return guest.status if guest else Attendance.NEEDS_ACTION

    def coming(self) -> list[Event]:
        """The next occurrences, for a link to a whole series."""
        return list(islice(self._coming(), _OCCURRENCES_OFFERED)) if self.event.is_master else []

    def _coming(self) -> Iterator[Event]:
        for slot in self.event.schedule().onwards(self.organiser.now):
            each = occurrence_in(self.view, slot)
            if each and each.status is not EventStatus.CANCELLED:
                yield each


def open_invitation(link: AnswerLink) -> OpenInvitation:
    user = users.find(link.organiser_id)
    if not (user and user.is_active):
        raise DeadAnswerLink("This invitation has been withdrawn.")
    # A user's guests have a share of their own, so that they cannot lock that user out.
    wait_for_share(f"readers of {user.id}")
    organiser = Viewer.load(user.id, CHANNEL)
    meeting = organiser.consistently(lambda: organised_by(organiser, link.meeting_id))
    if not meeting.events or (meeting.master and meeting.master.status is EventStatus.CANCELLED):
        raise DeadAnswerLink(_CANCELLED)
    slot: Moment | None = parse_moment(link.recurrence_id) if link.recurrence_id else None
    if not (stored := occurrence_in(meeting, slot)):
        raise DeadAnswerLink(
            "This occurrence has been cancelled, or its series has changed. If a newer invitation"
            " has come, answer that one."
        )
    view = view_for(meeting, link.address)
    if not (event := occurrence_in(view, slot)):
        raise DeadAnswerLink("This invitation has been withdrawn.")
    if event.status is EventStatus.CANCELLED:
        raise DeadAnswerLink(_CANCELLED)
    has_ended = (
        resolve(event.end_utc, UTC) < organiser.now if slot else is_over(view, organiser.now)
    )
    if has_ended:
        raise DeadAnswerLink("This event is over, so its link has expired.")
    has_changed = link.sequence < (stored.asked_sequence or 0)
    return OpenInvitation(link, organiser, user.name, view, event, has_changed)
