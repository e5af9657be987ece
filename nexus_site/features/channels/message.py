"""What is sent, before any channel has given it a form."""

from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.urls import reverse

from nexus_site.core.entity import new_id
from nexus_site.core.notifications import Notification

# With this, the widest characters still fit what push services and ntfy take.
_TITLE_LENGTH = 250


@dataclass(frozen=True)
class Message:
    # The same for every try, so that a receiver can drop a repeat.
    id: str
    title: str
    body: str
    path: str
    # None in a test.
    notification: Notification | None = None

    @classmethod
    def about(cls, notification: Notification) -> Self:
        title, body = notification.title, notification.body
        message_id = f"{notification.id}_{notification.nag_count}"
        return cls(message_id, title, body, notification.url, notification)

    @classmethod
    def for_testing(cls) -> Self:
        body = "Your reminders will arrive here."
        return cls(f"test_{new_id()}", "A test from Nexus", body, reverse("channels:settings"))

    @property
    def short_title(self) -> str:
        is_short = len(self.title) <= _TITLE_LENGTH
        return self.title if is_short else f"{self.title[: _TITLE_LENGTH - 1]}…"

    @property
    def link(self) -> str:
        """Empty when the server does not know its public address."""
        return f"{settings.NEXUS_URL}{self.path}" if settings.NEXUS_URL else ""
