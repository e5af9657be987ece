"""A place to which a user's notifications are sent, and the message that goes there."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Self

from django.conf import settings
from django.urls import reverse
from pydantic import Field

from nexus_site.core.capabilities import Alerts
from nexus_site.core.entity import Entity, Value, new_id
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.notifications import Notification
from nexus_site.core.repository import Repository
from nexus_site.lib.encryption import Secret, SecretAddress, is_unreadable
from nexus_site.lib.fields import Instant, Line

# With this, the widest characters still fit what push services and ntfy take.
_TITLE_LENGTH = 250


class Channel(StrEnum):
    PUSH = "push"
    EMAIL = "email"
    NTFY = "ntfy"
    WEBHOOK = "webhook"

    @property
    def label(self) -> str:
        return {"push": "Push", "email": "E-mail", "ntfy": "ntfy", "webhook": "Webhook"}[self]


class Failure(Value):
    reason: str
    since: Instant
    will_retry: bool = False
    # The page tells the user once, and not again until a message gets through.
    is_announced: bool = False


class NotificationDestination(Entity):
    """A user has several push devices. Of any other channel they have one, named by its id."""

    TYPE: ClassVar[str] = "DESTINATION"

    channel: Channel
    is_on: bool = True
    device_name: Line = ""
    # E-mail has none: it goes to the account's address of the moment.
    url: SecretAddress = Field(default="", repr=False)
    # ntfy's token, a webhook's signing secret, or a push subscription's `auth`.
    secret: Secret = Field(default="", repr=False)
    # A push subscription's `p256dh`.
    public_key: str = ""
    failure: Failure | None = None

    @property
    def name(self) -> str:
        return self.device_name or self.channel.label

    @property
    def lacks_secrets(self) -> bool:
        return is_unreadable(self.url) or is_unreadable(self.secret)


destinations = Repository(NotificationDestination)


destination_kind = Kind(
    destinations,
    # Earlier values would keep secrets that the user has removed.
    keeps_history=False,
    not_exported="It holds a channel's secret.",
    counts=uncounted,
    alerts=Alerts("channels/alert.html"),
)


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
        """The link is empty when the server does not know its public address."""
        return f"{settings.NEXUS_URL}{self.path}" if settings.NEXUS_URL else ""
