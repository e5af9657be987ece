"""What all messages that leave the server share: how one fails, and when to try it again."""

from datetime import datetime, timedelta

from nexus_site.lib.errors import Refusal

_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=10), timedelta(minutes=15)


class NotSent(Refusal):
    """Trying again will not help, unless this is a `NotSentYet`."""


class NotSentYet(NotSent):
    def __init__(self, message: str, not_before: datetime | None = None) -> None:
        super().__init__(message)
        # When the receiver asked to be tried again, if it did.
        self.not_before = not_before


def next_try(queued_at: datetime, now: datetime) -> datetime:
    """Waiting as long again as a message has waited so far doubles the pause each time."""
    return now + min(max(now - queued_at, _FIRST_WAIT), _LONGEST_WAIT)
