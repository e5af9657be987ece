"""The organiser and the attendees of an event, which stay among its kept lines."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, Self

from pydantic import Field

from calendar_app.kept_lines.outdated import with_owners
from nexus_site.core.entity import Value
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import AnyMoment, Line
from nexus_site.lib.moments import format_moment

# Phones want a mailto address. RFC 2606 keeps this domain from ever taking mail.
LOCAL_DOMAIN = "users.nexus.invalid"
_LOCAL = re.compile(rf"mailto:([0-9a-z]{{1,64}})@{re.escape(LOCAL_DOMAIN)}")
# The user whose verified address it is. The scheduler sets it, whatever a client has sent.
USER_PARAMETER = "X-NEXUS-USER"
_PROPOSED = ("X-NEXUS-PROPOSED-START", "X-NEXUS-PROPOSED-END", "X-NEXUS-PROPOSED-COMMENT")
_OPTIONAL = "OPT-PARTICIPANT"


class Attendance(StrEnum):
    NEEDS_ACTION = "NEEDS-ACTION"
    ACCEPTED = "ACCEPTED"
    TENTATIVE = "TENTATIVE"
    DECLINED = "DECLINED"


ANSWER_VERBS = {
    Attendance.ACCEPTED: "Accept",
    Attendance.TENTATIVE: "Maybe",
    Attendance.DECLINED: "Decline",
}
ANSWER_WORDS = {
    Attendance.ACCEPTED: "Accepted",
    Attendance.TENTATIVE: "Maybe",
    Attendance.DECLINED: "Declined",
    Attendance.NEEDS_ACTION: "No answer",
}


class ProposedTime(Value):
    start_utc: AnyMoment
    end_utc: AnyMoment
    comment: Line = ""


class GuestAnswer(NamedTuple):
    status: Attendance = Attendance.NEEDS_ACTION
    proposal: ProposedTime | None = None


class Attendee(Value):
    """An organiser too. A user's own address gives `username`, and any other mailto `email`."""

    # In lower case, and with its scheme.
    address: str
    username: str | None = None
    email: str | None = None
    name: str = ""
    status: Attendance = Attendance.NEEDS_ACTION
    is_optional: bool = False
    proposal: ProposedTime | None = None
    user_id: str | None = Field(default=None, exclude=True)
    # False where SCHEDULE-AGENT leaves the telling to a client, or to nobody.
    is_scheduled: bool = Field(default=True, exclude=True)

    @classmethod
    def of_user(cls, user_id: str, username: str) -> Self:
        address = local_address(user_id)
        return cls(address=address, username=username, name=username, user_id=user_id)

    @classmethod
    def of_email(cls, email: str, name: str = "") -> Self:
        return cls(address=f"mailto:{email.lower()}", email=email, name=name)

    @classmethod
    def at(cls, address: str, name: str) -> Self:
        if user_id := user_id_in(address):
            return cls.of_user(user_id, name)
        return cls.of_email(address.removeprefix("mailto:"), name)

    @property
    def answer(self) -> GuestAnswer:
        return GuestAnswer(self.status, self.proposal)

    @property
    def label(self) -> str:
        return self.name or self.email or "(No name)"

    def line(self, name: str = "ATTENDEE") -> Property:
        line = Property(name, f"mailto:{self.email}" if self.email else self.address)
        line = line.with_parameter("CN", self.name) if self.name else line
        if name != "ATTENDEE":
            return line
        line = line if self.is_scheduled else line.with_parameter("SCHEDULE-AGENT", "NONE")
        return with_answer(_with_role(line, self.is_optional), self.answer)


class GuestList(NamedTuple):
    """What `guests=` takes where an event is made or changed. `inviting.guest_list` makes one."""

    attendees: tuple[Attendee, ...]
    organiser: Attendee
    # All by which that user is known.
    own_addresses: frozenset[str]

    def applied_to(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """Those who stay keep their answers. The same list gives the same lines."""
        before = {each.address: each for each in attendees_in(lines)}
        wanted = {each.address: each for each in self.attendees}

        def edited(line: Property, known: Attendee) -> Property | None:
            if not (guest := wanted.get(known.address)):
                return None
            if guest.name and guest.name != known.name:
                line = line.with_parameter("CN", guest.name)
            is_same = guest.is_optional == known.is_optional
            return line if is_same else _with_role(line, guest.is_optional)

        added = (str(each.line()) for each in wanted.values() if each.address not in before)
        if (changed := (*with_attendees_edited(lines, edited), *added)) == lines:
            return lines
        organiser = organiser_in(lines)
        if organiser and not (organiser.username or organiser.address in self.own_addresses):
            message = f"Only the organiser, {organiser.label}, can change the guests."
            raise InvalidInput(message, "attendees")
        return changed


def local_address(user_id: str) -> str:
    return f"mailto:{user_id}@{LOCAL_DOMAIN}"


def user_id_in(address: str) -> str | None:
    match = _LOCAL.fullmatch(address)
    return match[1] if match else None


def address_of(line: Property) -> str:
    address = line.value.strip().lower()
    return address if ":" in address else f"mailto:{address}"


def attendees_in(lines: Sequence[str]) -> tuple[Attendee, ...]:
    """Each address once. Those of an e-mail alarm are not among them."""
    found: dict[str, Attendee] = {}
    for line in _named("ATTENDEE", lines):
        if attendee := _attendee(line):
            found.setdefault(attendee.address, attendee)
    return tuple(found.values())


def organiser_in(lines: Sequence[str]) -> Attendee | None:
    return next(map(_attendee, _named("ORGANIZER", lines)), None)


def attendee_at(lines: Sequence[str], address: str) -> Attendee | None:
    return next((each for each in attendees_in(lines) if each.address == address), None)


def with_attendees_edited(
    lines: Iterable[str], edit: Callable[[Property, Attendee], Property | None]
) -> tuple[str, ...]:
    """Each line stays in its place, unless `edit` gives None."""
    edited = []
    for owner, text in with_owners(lines):
        if owner != "ATTENDEE" or not (line := Property.parse(text)):
            edited.append(text)
        elif (attendee := _attendee(text)) and (new := edit(line, attendee)):
            edited.append(text if new == line else str(new))
    return tuple(edited)


def with_answer_of(lines: Iterable[str], address: str, answer: GuestAnswer) -> tuple[str, ...]:
    def edited(line: Property, known: Attendee) -> Property:
        is_news = known.address == address and known.answer != answer
        return with_answer(line, answer) if is_news else line

    return with_attendees_edited(lines, edited)


def with_answer(line: Property, answer: GuestAnswer) -> Property:
    line = without_proposal(line).without("RSVP").with_parameter("PARTSTAT", answer.status.value)
    if answer.status is Attendance.NEEDS_ACTION:
        line = line.with_parameter("RSVP", "TRUE")
    if proposal := answer.proposal:
        times = format_moment(proposal.start_utc), format_moment(proposal.end_utc)
        for name, text in zip(_PROPOSED, (*times, proposal.comment), strict=True):
            line = line.with_parameter(name, text) if text else line
    return line


def without_proposal(line: Property) -> Property:
    return line.without(*_PROPOSED)


def following_guests(
    lines: tuple[str, ...], old: tuple[str, ...], new: tuple[str, ...]
) -> tuple[str, ...]:
    """An occurrence's lines, with those who have joined or left its series, and their new roles."""
    if old == new:
        return lines
    before, after = ({it.address: it for it in attendees_in(each)} for each in (old, new))

    def edited(line: Property, known: Attendee) -> Property | None:
        was, now = before.get(known.address), after.get(known.address)
        if was and now and now.is_optional != was.is_optional:
            return _with_role(line, now.is_optional)
        return None if was and not now else line

    present = before.keys() | {each.address for each in attendees_in(lines)}
    joined = (
        text
        for text in _named("ATTENDEE", new)
        if (attendee := _attendee(text)) and attendee.address not in present
    )
    return (*with_attendees_edited(lines, edited), *joined)


def _with_role(line: Property, is_optional: bool) -> Property:
    return line.with_parameter("ROLE", _OPTIONAL if is_optional else "REQ-PARTICIPANT")


def _named(name: str, lines: Sequence[str]) -> list[str]:
    return [text for owner, text in with_owners(lines) if owner == name] if lines else []


def _attendee(text: str) -> Attendee | None:
    """Every guest's copy has the same lines, so the usual ones are read once."""
    return _remembered(text) if len(text) < 400 else _read(text)


def _read(text: str) -> Attendee | None:
    if not (line := Property.parse(text)):
        return None
    address, name = address_of(line), line.parameter("CN")
    user_id, email = user_id_in(address), line.parameter("EMAIL")
    if address.startswith("mailto:"):
        email = line.value.strip().rpartition(":")[2]
    status = line.parameter("PARTSTAT").upper()
    return Attendee(
        address=address,
        username=name if user_id else None,
        email=None if user_id else email or None,
        name=name,
        status=next((each for each in Attendance if each == status), Attendance.NEEDS_ACTION),
        is_optional=line.parameter("ROLE").upper() == _OPTIONAL,
        proposal=_proposal(line),
        user_id=user_id or line.parameter(USER_PARAMETER) or None,
        is_scheduled=line.parameter("SCHEDULE-AGENT").upper() in ("", "SERVER"),
    )


_remembered = lru_cache(maxsize=1000)(_read)


def _proposal(line: Property) -> ProposedTime | None:
    if _PROPOSED[0] in line.parameters:
        start, end, comment = map(line.parameter, _PROPOSED)
        with suppress(InvalidInput):
            return ProposedTime.checked(start_utc=start, end_utc=end, comment=comment)
    return None
