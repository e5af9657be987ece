"""What RFC 6638 adds to a meeting's resource: its Schedule-Tag and its SCHEDULE-STATUS."""

from collections.abc import Iterator
from hashlib import sha256

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.stamps import STAMP_NAMES
from calendar_app.ical.write_event import write_event
from calendar_app.kept_lines.guests import (
    Attendance,
    Attendee,
    with_answer,
    with_attendees_edited,
)
from calendar_app.kept_lines.outdated import with_owners
from nexus_site.lib import mail
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.writing import ZonesInUse

STATUS_PARAMETER = "SCHEDULE-STATUS"
# The codes of RFC 6638, 3.2.9. Only this one is stored, for a guest who was not to be mailed.
NOT_SENT = "5.3"
_SENT, _DELIVERED, _ANSWERED, _UNKNOWN_USER, _UNDELIVERABLE = "1.1", "1.2", "2.0", "3.7", "5.1"
# A client may renew these in an upload that only answers.
_UNTAGGED = {*STAMP_NAMES, "ATTENDEE", "ORGANIZER", "X-MOZ-GENERATION"}


def schedule_tag_of(meeting: Bundle) -> str:
    """It outlasts other people's answers, and the user's own accepting. Empty for a plain event."""
    if not any(each.organiser_id or each.invited_as for each in meeting.events):
        return ""
    text = "\n".join(line for each in meeting.events for line in _tagged(each, meeting.master))
    return f'"{sha256(text.encode(errors="replace")).hexdigest()[:24]}"'


def _tagged(event: Event, master: Event | None) -> Iterator[str]:
    component = write_event(event, ZonesInUse(), master)
    yield event.id
    yield from sorted(str(line) for line in component.properties if line.name not in _UNTAGGED)
    yield from (line for child in component.children for line in child.lines())
    yield from sorted(f"{it.address} {it.is_optional} {it.is_scheduled}" for it in event.attendees)
    # So a device that missed a later answer cannot put the earlier one back.
    if event.answer in (Attendance.TENTATIVE, Attendance.DECLINED):
        yield event.answer


def with_stored_answers(event: Event, stored: Event) -> Event:
    """For an upload under a Schedule-Tag, whose sender may have missed answers (3.2.10.1)."""
    known = {each.address: each for each in stored.attendees}

    def merged(line: Property, sent: Attendee) -> Property:
        held = known.get(sent.address)
        if held is None or held.answer == sent.answer:
            return line
        if sent.address == stored.invited_as or not held.is_scheduled:
            is_missed = sent.status is Attendance.NEEDS_ACTION
        else:
            is_missed = bool(stored.source_id) or held.status is not Attendance.NEEDS_ACTION
        return with_answer(line, held.answer) if is_missed else line

    return event.model_copy(update={"ical_lines": with_attendees_edited(event.ical_lines, merged)})


def with_statuses(event: Event) -> Event:
    """They follow from what is stored, so only a client is given them."""
    if not event.organiser_id:
        return event
    if event.source_id:
        is_answered = event.answer not in (None, Attendance.NEEDS_ACTION)
        return _with_organisers_status(event, _DELIVERED) if is_answered else event

    def marked(line: Property, guest: Attendee) -> Property:
        if not guest.is_scheduled or guest.user_id == event.organiser_id:
            return line
        status = _status(line, guest)
        is_there = status == line.parameter(STATUS_PARAMETER)
        return line if is_there else line.with_parameter(STATUS_PARAMETER, status)

    return event.model_copy(update={"ical_lines": with_attendees_edited(event.ical_lines, marked)})


def _status(line: Property, guest: Attendee) -> str:
    if guest.status is not Attendance.NEEDS_ACTION:
        return _ANSWERED
    if guest.user_id:
        return _DELIVERED
    if not guest.address.startswith("mailto:"):
        return _UNKNOWN_USER
    if line.parameter(STATUS_PARAMETER) == NOT_SENT:
        return NOT_SENT
    return _SENT if mail.is_configured() else _UNDELIVERABLE


def without_statuses(event: Event) -> Event:
    """Those that `with_statuses` gave come back in an upload. A client's own stay."""
    if not event.organiser_id:
        return event

    def plain(line: Property, guest: Attendee) -> Property:
        is_kept = not guest.is_scheduled or line.parameter(STATUS_PARAMETER) == NOT_SENT
        return line if is_kept else line.without(STATUS_PARAMETER)

    lines = with_attendees_edited(event.ical_lines, plain)
    event = event.model_copy(update={"ical_lines": lines})
    return _with_organisers_status(event, "") if event.source_id else event


def _with_organisers_status(event: Event, status: str) -> Event:
    def marked(owner: str, text: str) -> str:
        if owner != "ORGANIZER" or not (line := Property.parse(text)):
            return text
        line = line.without(STATUS_PARAMETER)
        return str(line.with_parameter(STATUS_PARAMETER, status) if status else line)

    lines = tuple(marked(owner, text) for owner, text in with_owners(event.ical_lines))
    return event.model_copy(update={"ical_lines": lines})
