"""A guest's side of a commit: what they may change, and the answers that their change gives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.meeting import occurrence_in, with_events
from calendar_app.kept_lines.guests import Attendance, GuestAnswer, attendee_at
from nexus_site.lib.errors import NotAllowed


class OrganisersPart(NotAllowed):
    """A change to a meeting that only its organiser can make."""


class GivenAnswer(NamedTuple):
    # The event or the occurrence that is answered.
    event: Event
    answer: GuestAnswer
    # None if they had not been seen to answer, as when a copy comes back from the trash.
    earlier: GuestAnswer | None


def check_guests_change(before: Bundle, after: Bundle) -> None:
    """Leaving out an occurrence is the guest's right, and declines it."""
    for event in after.events if before.events else ():
        old = _counterpart(before, event)
        if old is None and before.master and event.recurrence_id in before.master.exdates:
            continue
        if old is None or _organisers_part(old) != _organisers_part(event):
            organiser = before.events[0].organiser
            raise OrganisersPart(
                f"Only {organiser.label if organiser else 'the organiser'} can change this"
                " meeting. You can answer, propose another time, and set your alarms and colour."
            )


def _organisers_part(event: Event) -> object:
    """Without what a phone spells in its own way."""
    words = [" ".join(text.split()) for text in (event.title, event.description, event.location)]
    people = {each.address for each in event.attendees}, event.organiser and event.organiser.address
    return event.start_utc, event.end_utc, event.rule, event.rdates, event.status, words, people


def _counterpart(meeting: Bundle, event: Event) -> Event | None:
    same = (each for each in meeting.events if each.recurrence_id == event.recurrence_id)
    return next(same, None) or occurrence_in(meeting, event.recurrence_id)


def with_organisers_sequence(before: Bundle, after: Bundle) -> Bundle:
    """A guest's edit is no new revision of the meeting."""
    olds = ((each, _counterpart(before, each)) for each in after.events)
    held = [it.changed(sequence=old.sequence) for it, old in olds if old]
    return with_events(after, held) if held else after


def answers_given(before: Bundle, after: Bundle, address: str) -> Iterator[GivenAnswer]:
    """The series first, and then its occurrences. Whatever has been deleted is declined."""
    slots = [each.recurrence_id for each in (*before.events, *after.events)]
    if before.master and after.master:
        slots += sorted(set(before.master.exdates) ^ set(after.master.exdates), key=str)
    for slot in sorted(dict.fromkeys(slots), key=bool):
        old, new = occurrence_in(before, slot), occurrence_in(after, slot)
        event, earlier = new or old, _answer_in(old, address)
        answer = _answer_in(new, address) if new else earlier and GuestAnswer(Attendance.DECLINED)
        if event and answer and answer != earlier and event.status is not EventStatus.CANCELLED:
            yield GivenAnswer(event, answer, earlier)


def by_message(given: Sequence[GivenAnswer]) -> list[tuple[GivenAnswer, list[Event]]]:
    """Each with the changed occurrences that only follow it, and so need no mail of their own."""
    if not given or given[0].event.is_override or given[0].answer.proposal:
        return [(each, []) for each in given]
    series, *others = given
    along, apart = [], list[tuple[GivenAnswer, list[Event]]]()
    for each in others:
        if (each.answer, each.earlier) == (series.answer, series.earlier):
            along.append(each.event)
        else:
            apart.append((each, []))
    return [(series, along), *apart]


def answers_standing(meeting: Bundle, address: str) -> Iterator[GivenAnswer]:
    for event in meeting.events:
        if answer := _answer_in(event, address):
            yield GivenAnswer(event, answer, None)


def _answer_in(event: Event | None, address: str) -> GuestAnswer | None:
    me = event and attendee_at(event.ical_lines, address)
    return me.answer if me else None
