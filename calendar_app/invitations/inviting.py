"""What an organiser does: choosing guests, and saying whether a change is mailed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from calendar_app.actions.checks import check_writable
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event
from calendar_app.invitations.addresses import as_attendee, claimed_addresses_of
from calendar_app.invitations.limits import check_guest_count
from calendar_app.invitations.meeting import (
    find_meeting,
    guests_of_meeting,
    meeting_id,
    organiser_id_of,
    store_meeting,
    with_events,
)
from calendar_app.invitations.outbox import OutgoingItip, messages_of
from calendar_app.kept_lines.guests import LOCAL_DOMAIN, Attendee, GuestList
from nexus_site.accounts import throttle, users
from nexus_site.accounts.user import folded
from nexus_site.core.edit import commit_hooks
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.facets import clipped
from nexus_site.reads import catalogue

_FIELD = "attendees"
_MAX_EMAIL_LENGTH = 254
_MAX_NAME_LENGTH = 100


class AskedGuest(NamedTuple):
    """The first of `username`, `email` and `address` that is given says who is meant."""

    username: str | None = None
    email: str | None = None
    name: str = ""
    is_optional: bool = False
    # Only for one who is a guest already.
    address: str | None = None


def guest_list(
    viewer: Viewer, asked: Sequence[AskedGuest], current: Event | None = None
) -> GuestList:
    """The value of `guests=` for the use cases of events. `current` is what is being edited."""
    present = current.attendees if current else ()
    known = {each.address: each for each in present}
    if len(asked) > len(known):
        check_guest_count(len(asked))
    named = {folded(each.username): each for each in present if each.username}
    named |= _users_named(viewer, {folded(it.username or "") for it in asked} - {"", *named})
    attendees: dict[str, Attendee] = {}
    for each in asked:
        guest = _guest(each, named, known)
        guest = guest.model_copy(update={"is_optional": each.is_optional})
        attendees.setdefault(guest.address, guest)
    return GuestList(tuple(attendees.values()), as_attendee(viewer), claimed_addresses_of(viewer))


def _users_named(viewer: Viewer, names: set[str]) -> dict[str, Attendee]:
    """Past the limit on guesses a right name is refused too, or the answers would tell it apart."""
    if not names:
        return {}
    guesses = throttle.for_unknown_names(viewer.user_id)
    throttle.check(guesses)
    found = {folded(user.name): user for user in users.named_many(names) if user.is_active}
    if unknown := sorted(names - found.keys()):
        throttle.spend(guesses)
        raise InvalidInput(f"There is no user “{clipped(unknown[0], 64)}” here.", _FIELD)
    return {name: Attendee.of_user(user.id, user.name) for name, user in found.items()}


def _guest(asked: AskedGuest, named: dict[str, Attendee], known: dict[str, Attendee]) -> Attendee:
    if username := folded(asked.username or ""):
        return named[username]
    email = (asked.email or "").strip()
    name = clipped(" ".join(plain_text(asked.name).split()), _MAX_NAME_LENGTH)
    guest, by_address = known.get(f"mailto:{email.lower()}"), known.get(asked.address or "")
    if guest := guest or (by_address if by_address and email in ("", by_address.email) else None):
        is_renamed = name and asked.name != guest.name and not guest.username
        return guest.model_copy(update={"name": name}) if is_renamed else guest
    if not email:
        raise InvalidInput("Give each guest a user name or an e-mail address.", _FIELD)
    return Attendee.of_email(checked_email(email), name)


def checked_email(email: str) -> str:
    """As a mail server takes it, with an international domain in its ASCII form."""
    refusal = InvalidInput(f"“{clipped(email, 80)}” is not an e-mail address.", _FIELD)
    mailbox, _, domain = email.rpartition("@")
    if len(email) > _MAX_EMAIL_LENGTH or '"' in mailbox or domain.lower() == LOCAL_DOMAIN:
        raise refusal
    try:
        validate_email(email)
        return f"{mailbox}@{domain.encode('idna').decode()}".encode("ascii").decode()
    except (ValidationError, UnicodeError):
        raise refusal from None


@use_case
def send_invitations(work: Work, event_id: str) -> None:
    """Invites the guests of an event that came from a file, which has told nobody so far."""
    event = existing_event(work, event_id)
    check_writable(work, event)
    meeting = find_meeting(work, meeting_id(event))
    if organiser_id_of(meeting) or not guests_of_meeting(meeting):
        raise InvalidInput("This event has no guests who are yet to be invited.")
    named = event.organiser
    is_anothers = named and not (named.username or named.address in claimed_addresses_of(work))
    if event.invited_as or is_anothers:
        raise InvalidInput("Only its organiser can invite people to this event.")
    adopted = (each.changed(organiser_id=work.user_id) for each in meeting.events)
    store_meeting(work, meeting, with_events(meeting, adopted))


@contextmanager
def mailing(viewer: Viewer, is_on: bool) -> Iterator[None]:
    """With False, what is saved inside mails nobody. Local guests' copies follow all the same."""
    if is_on:
        yield
        return
    was_on, parts = viewer.actor.sends_mail, (viewer, viewer.whole)
    _set_mailing(parts, is_on=False)
    try:
        yield
    finally:
        # A work is scheduled only when it commits, which is later.
        _set_mailing(parts, is_on=was_on and not isinstance(viewer, Work))


def _set_mailing(viewers: Iterable[Viewer], *, is_on: bool) -> None:
    for viewer in viewers:
        viewer.actor = replace(viewer.actor, sends_mail=is_on)


def mail_from(viewer: Viewer, save: Callable[[Viewer], object]) -> list[OutgoingItip]:
    """What `save` would mail. It is run on a work that never commits, and may raise its refusal."""
    work = Work.rehearsal(viewer.whole)
    save(work)
    for hook in commit_hooks:
        hook.before_commit(work)
    return messages_of(work)


def suggested_guests(viewer: Viewer, typed: str = "", limit: int = 8) -> list[Attendee]:
    """People from the user's own meetings, the most frequent first, of whom a word begins so."""
    wanted, found = folded(typed), dict[str, Attendee]()
    for value in catalogue.facet_counts(viewer.personal, Event, "guest"):
        address, _, name = value.partition(" ")
        guest = Attendee.at(address, name)
        words = (folded(each) for each in (name, *name.split(), guest.email or ""))
        if guest.user_id != viewer.user_id and any(it.startswith(wanted) for it in words):
            found.setdefault(guest.address, guest)
        if len(found) == limit:
            break
    return list(found.values())
