"""One place to which a user's notifications are sent."""

from enum import StrEnum
from typing import ClassVar

from pydantic import Field

from nexus_site.core.capabilities import Alerts
from nexus_site.core.entity import Entity, Value
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.repository import Repository
from nexus_site.lib.encryption import Secret, SecretAddress, is_unreadable
from nexus_site.lib.fields import Instant, Line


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
    # Whether the page has told the user, which it does once until a message gets through.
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
