"""What an organiser's change does to SEQUENCE and to the answers (RFC 5546, 2.1.4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from calendar_app.dav.scheduling_objects import NOT_SENT, STATUS_PARAMETER
from calendar_app.event import Event, same_form
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.addresses import users_at
from calendar_app.invitations.meeting import (
    content_for_guests,
    guests_of_meeting,
    occurrence_in,
    pattern_of,
    top_sequence,
    with_events,
)
from calendar_app.kept_lines.guests import (
    USER_PARAMETER,
    Attendance,
    Attendee,
    GuestAnswer,
    with_answer,
    with_attendees_edited,
)
from calendar_app.kept_lines.outdated import without
from nexus_site.accounts.user import User
from nexus_site.lib.content_lines.lines import Property


def is_rescheduled(old: Event, new: Event) -> bool:
    """A series that ends sooner or later, or starts at a later occurrence, keeps its times."""
    if not same_form(old.start_utc, new.start_utc):
        return True
    if old.end_utc - old.start_utc != new.end_utc - new.start_utc:
        return True
    if not (old.rule and new.rule):
        return old.start_utc != new.start_utc or bool(new.rule)
    if (pattern_of(old), old.start_tzid) != (pattern_of(new), new.start_tzid):
        return True
    return old.start_utc != new.start_utc and not old.rule_schedule().includes(new.start_utc)


@dataclass
class MeetingChange:
    """`before` is what the guests know of, and `after` what a use case has made of it."""

    before: Bundle
    after: Bundle
    organiser: Attendee
    # What holds the answers so far. For a part that is split off, it is the whole series.
    answered: Bundle
    is_mailed: bool = True
    # A phone may have read an outside guest's reply, and knows nothing of proposed times.
    is_from_device: bool = False
    # A booking's time was chosen by its guest, among those that its hosts offer.
    is_agreed: bool = False

    @cached_property
    def is_news(self) -> bool:
        """Whether the guests must hear of it. An answer, a colour or an alarm is no news."""
        if not (self.before.events and self.after.events):
            return bool(guests_of_meeting(self.before) or guests_of_meeting(self.after))
        lost_master = self.before.master and not self.after.master
        return bool(lost_master or self._lost or any(map(self._is_changed, self.after.events)))

    @property
    def sequence(self) -> int:
        """For whatever this change tells."""
        if self.before.events:
            return max(top_sequence(self.before) + 1, top_sequence(self.after))
        # What comes back must pass the cancellation, which took one more than it has.
        return top_sequence(self.after) + 2 * self._is_back

    def settled(self) -> Bundle:
        """`after`, as it is to be stored."""
        if not self.after.events:
            return self.after
        return with_events(self.after, map(self._settled, self.after.events))

    @cached_property
    def _is_back(self) -> bool:
        return self.answered is self.after

    @cached_property
    def _lost(self) -> bool:
        """Whether an occurrence has gone, or gone back to what its series says."""
        kept = {each.id for each in self.after.overrides}
        for old in (each for each in self.before.overrides if each.id not in kept):
            new = occurrence_in(self.after, old.recurrence_id)
            if new is None or _told(old) != _told(new):
                return True
        return False

    def _is_changed(self, event: Event) -> bool:
        old = self._earlier(self.before, event)
        return old is None or _told(old) != _told(event)

    def _earlier(self, meeting: Bundle, event: Event) -> Event | None:
        same = (each for each in meeting.events if each.recurrence_id == event.recurrence_id)
        return next(same, None) or occurrence_in(meeting, event.recurrence_id)

    def _settled(self, event: Event) -> Event:
        old, basis = self._earlier(self.before, event), self._basis(event)
        is_moved = basis is None or is_rescheduled(basis, event)
        is_reworded = old is None or content_for_guests(old) != content_for_guests(event)
        is_told = self._is_changed(event) or (self._lost and not event.is_override)
        sequence = self.sequence if is_told or old is None else old.sequence
        # A guest who was not mailed of a change still answers with the SEQUENCE that they have.
        is_asked = old is None or is_moved or (is_reworded and self.is_mailed)
        lines = self._lines(event, basis, is_moved=is_moved and basis is not None)
        fields = {
            "sequence": sequence,
            "asked_sequence": old.asked_sequence if old and not is_asked else sequence,
            "organiser_id": self.organiser.user_id if self._guests else None,
            "ical_lines": self._with_unsent_marked(lines, is_sent=is_asked and self.is_mailed),
        }
        return event.model_copy(update=fields)

    def _with_unsent_marked(self, lines: tuple[str, ...], *, is_sent: bool) -> tuple[str, ...]:
        """So that a phone does not show an invitation that was held back as sent."""

        def marked(line: Property, guest: Attendee) -> Property:
            if guest.user_id or not guest.is_scheduled:
                return line
            if not self.is_mailed and guest.address not in self._known:
                return line.with_parameter(STATUS_PARAMETER, NOT_SENT)
            return line.without(STATUS_PARAMETER) if is_sent else line

        return with_attendees_edited(lines, marked)

    def _basis(self, event: Event) -> Event | None:
        """An occurrence that was moved alone stays where it is when its series moves."""
        times = (event.start_utc, event.end_utc)
        others = self.answered.overrides if event.is_override else ()
        same = (each for each in others if (each.start_utc, each.end_utc) == times)
        basis = self._earlier(self.answered, event)
        if basis and not is_rescheduled(basis, event):
            return basis
        return next(same, None) or basis or self.answered.master

    @cached_property
    def _guests(self) -> Mapping[str, Attendee]:
        return guests_of_meeting(self.after)

    @cached_property
    def _known(self) -> Mapping[str, Attendee]:
        return guests_of_meeting(self.before)

    @cached_property
    def _newcomers(self) -> Mapping[str, User]:
        new = self._guests.keys() - self._known.keys()
        # Anyone can book with a user's e-mail address, so that puts nothing in their calendar.
        return users_at([it for it in new if not (self.is_agreed and self._guests[it].email)])

    def _lines(self, event: Event, basis: Event | None, *, is_moved: bool) -> tuple[str, ...]:
        earlier = {each.address: each for each in basis.attendees} if basis else {}

        def settled(line: Property, guest: Attendee) -> Property:
            line, user_id = self._identified(line, guest)
            answer = self._answer(guest, earlier.get(guest.address), user_id, is_moved=is_moved)
            return line if answer == guest.answer else with_answer(line, answer)

        lines = with_attendees_edited(event.ical_lines, settled)
        if not self._guests:
            return without(lines, "ORGANIZER")
        named, organiser = event.organiser, self.organiser
        if named and (named.address, named.username) == (organiser.address, organiser.username):
            return lines
        return (*without(lines, "ORGANIZER"), str(self.organiser.line("ORGANIZER")))

    def _identified(self, line: Property, guest: Attendee) -> tuple[Property, str | None]:
        """Whom an address leads to, and what a user is called, are not for a client to say."""
        user_id = username = None
        if known := self._known.get(guest.address):
            user_id, username = known.user_id, known.username
        elif user := self._newcomers.get(guest.address):
            user_id, username = user.id, user.name
        if guest.username is not None:
            is_misnamed = username and username != guest.username
            return line.with_parameter("CN", username or "") if is_misnamed else line, guest.user_id
        if user_id != guest.user_id:
            line = line.without(USER_PARAMETER)
            line = line.with_parameter(USER_PARAMETER, user_id) if user_id else line
        return line, user_id

    def _answer(
        self, guest: Attendee, earlier: Attendee | None, user_id: str | None, *, is_moved: bool
    ) -> GuestAnswer:
        if user_id == self.organiser.user_id:
            return guest.answer if earlier or self.is_from_device else _ATTENDS
        if self.is_agreed or not guest.is_scheduled:
            return guest.answer
        if is_moved and earlier:
            return GuestAnswer()
        # Only a user answers for themselves. The organiser can do no more than decline a proposal.
        given = earlier.answer if earlier else GuestAnswer()
        if self.is_from_device:
            return GuestAnswer(given.status if user_id else guest.status, given.proposal)
        if user_id:
            return GuestAnswer(given.status, guest.proposal and given.proposal)
        return guest.answer


_ATTENDS = GuestAnswer(Attendance.ACCEPTED)


def _told(event: Event) -> object:
    guests = {(each.address, each.is_optional, each.is_scheduled) for each in event.attendees}
    return content_for_guests(event), event.exdates, guests
