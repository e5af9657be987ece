"""Makes the e-mails of one stored iTIP message, in the shape of Google Calendar's own."""

from email.charset import QP, Charset
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.mime.text import MIMEText
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.template.loader import render_to_string

from calendar_app.booking.confirmations import BookingMail, booking_mail
from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import entries_by_uid, read_bundle
from calendar_app.imip.booking_file import for_booking_guest
from calendar_app.imip.links import ANSWER_LABELS, AnswerLink
from calendar_app.imip.senders import keep_site_address, organiser_email, with_sender
from calendar_app.imip.wording import facts_of, when_in_words
from calendar_app.invitations.inviting import checked_email
from calendar_app.invitations.meeting import top_sequence
from calendar_app.invitations.outbox import OutgoingItip
from calendar_app.kept_lines.guests import Attendance, attendee_at
from nexus_site.accounts.user import User
from nexus_site.core.viewer import Viewer
from nexus_site.lib import mail
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.reading import read_file
from nexus_site.lib.sending import NotSent

GUESTS_METHODS = ("REPLY", "COUNTER")

_ANSWERS = {
    Attendance.ACCEPTED: ("Accepted", "has accepted your invitation"),
    Attendance.TENTATIVE: ("Tentative", "may attend"),
    Attendance.DECLINED: ("Declined", "has declined your invitation"),
    Attendance.NEEDS_ACTION: ("Not answered", "has taken back their answer"),
}
_READABLE = Charset("utf-8")
_READABLE.body_encoding = QP


class _LetterWords(NamedTuple):
    subject: str
    lead: str
    title: str
    facts: dict[str, str]
    # Paths by their labels.
    links: dict[str, str]
    description: str = ""


class ItipLetter:
    """It reads the calendar once for all the recipients."""

    def __init__(self, viewer: Viewer, user: User, message: OutgoingItip) -> None:
        self._viewer, self._user, self._calendar = viewer, user, message.calendar
        self._is_as_site = False
        if message.method not in GUESTS_METHODS:
            email = organiser_email(viewer, user, message.meeting_id)
            self._calendar = with_sender(message.calendar, message.sender_address, email)
            if email != user.verified_email:
                self._is_as_site = True
                keep_site_address(viewer, message.meeting_id)
        self._event, self._sequence = _subject_of(message)

    def send(self, message: OutgoingItip) -> None:
        told = self._event.status if message.method == "REQUEST" else None
        booking = booking_mail(self._viewer, self._event.uid, message.email, told)
        address, words = checked_email(message.email), self._words(message, booking)
        calendar = self._calendar
        if booking:
            calendar = for_booking_guest(calendar, booking, message.email, self._user.name)
        # If a worker dies just after sending, the repeat has the same id, and mailboxes drop it.
        digest = sha256(f"{message.key} {message.epoch} {address}".encode() + message.calendar)
        mail.send_parts(
            address,
            words.subject,
            self._parts(words, message.method, calendar),
            name=self._user.name,
            reply_to=self._user.verified_email,
            id_=digest.hexdigest()[:40],
        )

    def _words(self, message: OutgoingItip, booking: BookingMail | None) -> _LetterWords:
        event = self._event
        if booking:
            event = event if booking.shows_place else event.model_copy(update={"location": ""})
            facts = facts_of(event, booking.tzid) | {"With": self._user.name}
            links = {"Move or cancel": booking.path} if message.method == "REQUEST" else {}
            subject = f"{booking.subject}, {facts['When']}"
            return _LetterWords(subject, booking.lead, booking.subject, facts, links)
        (state, deed), title = self._news(message), message.title or "(No title)"
        subject = f"{state}: {clipped(title, 120)}, {when_in_words(event)}"
        words = _LetterWords(subject, f"{self._user.name} {deed}.", title, facts_of(event), {})
        if message.method == "REQUEST":
            return words._replace(links=self._links(message), description=event.description)
        return words

    def _news(self, message: OutgoingItip) -> tuple[str, str]:
        match message.method:
            case "REQUEST" if message.is_update:
                return "Updated invitation", "has changed this event"
            case "REQUEST":
                return "Invitation", "invites you"
            case "CANCEL" if self._event.status is EventStatus.CANCELLED:
                return "Cancelled", "has cancelled this event"
            case "CANCEL":
                return "Cancelled", "has withdrawn your invitation to this event"
            case "COUNTER":
                return "New time proposed", "proposes this time instead"
            case "DECLINECOUNTER":
                return "Time kept", "keeps this event at its time"
        guest = attendee_at(self._event.ical_lines, message.sender_address)
        return _ANSWERS[guest.status if guest else Attendance.NEEDS_ACTION]

    def _links(self, message: OutgoingItip) -> dict[str, str]:
        about = message.meeting_id, message.email, message.recurrence_id, self._sequence
        path = AnswerLink(self._user.id, *about).path
        return {label: f"{path}?answer={status}" for status, label in ANSWER_LABELS.items()}

    def _parts(self, words: _LetterWords, method: str, calendar: bytes) -> list[Message]:
        site = settings.NEXUS_URL
        context = words._asdict() | {
            "links": {label: site + path for label, path in words.links.items() if site},
            # A calendar program would mail its answer to the site, where nobody reads it.
            "needs_links": len(words.links) > 1 and self._is_as_site,
        }
        versions: list[Message] = []
        for subtype, template in (("plain", "imip/mail.txt"), ("html", "imip/mail.html")):
            text = render_to_string(template, context)
            versions.append(MIMEText(text, subtype, _READABLE))  # type: ignore[arg-type]
        inline = MIMENonMultipart("text", "calendar", method=method)
        # Its charset gives it base64, which keeps the line ends.
        inline.set_payload(calendar, "utf-8")
        attached = MIMEApplication(calendar, "ics", name="invite.ics")
        attached.add_header("Content-Disposition", "attachment", filename="invite.ics")
        return [MIMEMultipart("alternative", _subparts=[*versions, inline]), attached]


def _subject_of(message: OutgoingItip) -> tuple[Event, int]:
    """The event as the message has it, and the highest SEQUENCE in that."""
    for uid, entries in entries_by_uid(read_file(message.calendar).entries).items():
        if (bundle := read_bundle(uid, entries, calendar_id="").bundle).events:
            return bundle.events[0], top_sequence(bundle)
    raise NotSent("The event could not be written as an invitation.")
