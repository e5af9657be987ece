"""The worker's side: mails a user's waiting iTIP messages, a turn at a time.

Each recipient gets theirs in order. One who is put off or refused holds up no other.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from calendar_app.booking.booking import ids_in_uid
from calendar_app.imip.letters import GUESTS_METHODS, ItipLetter
from calendar_app.imip.troubles import tell_of_trouble
from calendar_app.invitations.meeting import find_meeting
from calendar_app.invitations.outbox import (
    KEPT_FOR,
    TYPE,
    OutgoingItip,
    postpone_message,
    remove_message,
    waiting_messages,
)
from nexus_site.accounts import users
from nexus_site.core.connection import table
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.channels.outbox import Outbox
from nexus_site.lib import mail
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import utc_now
from nexus_site.lib.sending import NotSent, NotSentYet, next_try
from nexus_site.store import Put

TRIED_FOR = timedelta(days=2)
# Less than a message is kept, so that it is given up in words before it expires.
HELD_FOR = KEPT_FOR - timedelta(days=1)
# Greylisting is over by then.
_ANNOUNCED_AFTER = timedelta(minutes=15)
_TURN = timedelta(seconds=3)

NO_MAIL_SERVER = "This server sends no e-mail."
UNVERIFIED = "Nexus sends in your name only once your address is verified, in Settings, E-mail."


def _timer(user_id: str, now: datetime) -> Timer:
    return Timer(due_at=now, partition_id=user_id, subject_type=TYPE, subject_id=TYPE)


def set_timer(work: Work, **_: Any) -> None:
    """It hears `message_stored`."""
    work.write(Put(_timer(work.user_id, work.now).item()))


def release_answers(user_id: str, **_: Any) -> None:
    """It hears `email_verified`."""
    table().put(_timer(user_id, utc_now()).item())


@timer_handler(TYPE)
def _take_turn(viewer: Viewer, timer: Timer) -> datetime | None:
    hold, pause_until = Outbox(viewer, TYPE), None
    if not hold.take_hold():
        return hold.may_be_free_at()
    try:
        turn = _MailTurn(viewer)
        turn.run()
        pause_until = turn.pause_until
    finally:
        hold.release(pause_until)
    return pause_until or min(turn.waiting_until.values(), default=None)


class _MailTurn:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._user = viewer, users.get(viewer.user_id)
        self._ends_at = utc_now() + _TURN
        # By line. Its later messages wait as long.
        self.waiting_until: dict[tuple[str, str], datetime] = {}
        self.pause_until: datetime | None = None
        self._has_tried = self._is_over = False

    def run(self) -> None:
        for _, group in groupby(waiting_messages(self._viewer), key=lambda each: each.key):
            messages = list(group)
            if messages[0].epoch != self._viewer.revision.epoch or not self._user.is_active:
                # After a restore, the site that was backed up has gone on to send these.
                self._remove(messages)
            elif not mail.is_configured():
                self._without_a_server(messages)
            elif self._may_send(messages[0]):
                self._send(messages)
            else:
                self._hold(messages)
            if self._is_over:
                return

    def _may_send(self, message: OutgoingItip) -> bool:
        own = f"mailto:{self._user.verified_email.lower()}"
        return message.method not in GUESTS_METHODS or message.sender_address == own

    def _without_a_server(self, messages: list[OutgoingItip]) -> None:
        events = find_meeting(self._viewer, messages[0].meeting_id).events
        # Whoever books has their own page, with the file.
        if not (events and ids_in_uid(events[0].uid)):
            reason = f"{NO_MAIL_SERVER} Pass it on yourself."
            tell_of_trouble(self._viewer, messages, "was not mailed to", reason, NO_MAIL_SERVER)
        self._remove(messages)

    def _hold(self, messages: list[OutgoingItip]) -> None:
        """An answer waits for its sender's address to be verified."""
        first = messages[0]
        if utc_now() >= (until := first.queued_at + HELD_FOR):
            self._give_up(messages, UNVERIFIED)
        else:
            tell_of_trouble(self._viewer, messages, "has not yet gone to", UNVERIFIED, UNVERIFIED)
            self.waiting_until[_line_of(first)] = until

    def _send(self, messages: list[OutgoingItip]) -> None:
        letter: ItipLetter | None = None
        refused, late = defaultdict[str, list[OutgoingItip]](list), []
        for message in (each for each in messages if _line_of(each) not in self.waiting_until):
            now = utc_now()
            if message.try_at > now:
                self.waiting_until[_line_of(message)] = message.try_at
                continue
            if self._has_tried and now > self._ends_at:
                self.waiting_until[_line_of(message)] = now.replace(microsecond=0)
                self._is_over = True
                break
            self._has_tried = True
            try:
                letter = letter or ItipLetter(self._viewer, self._user, message)
                letter.send(message)
            except (NotSent, InvalidInput) as failure:
                waited = now - message.queued_at
                if not isinstance(failure, NotSentYet) or waited > TRIED_FOR:
                    refused[failure.message].append(message)
                    continue
                late += [(message, failure.message)] if waited >= _ANNOUNCED_AFTER else []
                self._put_off(message, failure)
                if self._is_over:
                    break
            else:
                remove_message(message)
        for reason, some in refused.items():
            self._give_up(some, reason)
        if late:
            some, reason = [each for each, _ in late], f"{late[0][1]} Nexus keeps trying."
            tell_of_trouble(self._viewer, some, "has not yet gone to", reason, some[0].key.sort)

    def _put_off(self, message: OutgoingItip, failure: NotSentYet) -> None:
        until = next_try(message.queued_at, utc_now()).replace(microsecond=0)
        if isinstance(failure, mail.MailServerAway):
            self.pause_until, self._is_over = until, True
        else:
            postpone_message(message, until)
            self.waiting_until[_line_of(message)] = until

    def _give_up(self, messages: list[OutgoingItip], reason: str) -> None:
        """The user is told first, so that a crash in between loses nothing."""
        occasion = f"{messages[0].key.sort} {messages[0].email}"
        tell_of_trouble(self._viewer, messages, "could not be sent to", reason, occasion)
        self._remove(messages)

    def _remove(self, messages: list[OutgoingItip]) -> None:
        for message in messages:
            remove_message(message)


def _line_of(message: OutgoingItip) -> tuple[str, str]:
    """Messages in one line go in order. An answer that waits holds up no invitation."""
    return message.email.lower(), message.sender_address if message.method in GUESTS_METHODS else ""
