"""What a guest has booked, the time that it holds, and a member's agreement to be booked."""

import re
import secrets
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AfterValidator, Field

from nexus_site.core.entity import Entity, Value
from nexus_site.lib.fields import Instant, Line, Title, one_line, plain_text
from nexus_site.lib.zones import ZoneName

# The channel of what a guest does in a host's account.
CHANNEL = "booking"
MAX_ANSWER_LENGTH = 2000

_UID = re.compile(r"([0-9a-f]{28})\.([0-9A-Za-z]{1,64})@booking\.nexus")
# Django also accepts quoted names and bracketed hosts, which no guest needs.
_PLAIN_ADDRESS = re.compile(r"[A-Za-z0-9._+'=-]{1,64}@[A-Za-z0-9.-]{1,189}")


def checked_address(address: str) -> str:
    address = address.strip()
    try:
        validate_email(address if _PLAIN_ADDRESS.fullmatch(address) else "")
    except ValidationError:
        raise ValueError("Give an e-mail address, such as ada@example.org.") from None
    return address


GuestText = Annotated[
    str, Field(max_length=MAX_ANSWER_LENGTH), AfterValidator(lambda it: plain_text(it).strip())
]


class BookingStatus(StrEnum):
    # It waits for the host's approval, and holds its time meanwhile.
    PENDING = "PENDING"
    CONFIRMED = "CONFIRMED"
    CANCELLED = "CANCELLED"
    DECLINED = "DECLINED"

    @property
    def holds_time(self) -> bool:
        return self in (BookingStatus.PENDING, BookingStatus.CONFIRMED)


class BookingGuest(Value):
    name: Annotated[Title, AfterValidator(one_line(100))]
    email: Annotated[str, AfterValidator(checked_address)]
    # The zone in which they saw the times, if they said.
    tzid: ZoneName | None = None
    note: GuestText = ""


class BookingAnswer(Value):
    question: Line
    text: GuestText


def new_link_stamp() -> str:
    return secrets.token_hex(8)


class Booking(Entity):
    """It lies with the first of its hosts, and follows its event. See `following`."""

    TYPE = "BOOKING"
    # Undo acts on its event.
    IS_LOGGED = False

    page_id: str
    page_owner_id: str
    # The page's title at the time.
    title: Title
    event_id: str
    # The first has the event, and has invited the others to it.
    host_ids: tuple[str, ...]
    guest: BookingGuest
    answers: tuple[BookingAnswer, ...] = ()
    start_utc: Instant
    end_utc: Instant
    buffer_before_minutes: int = 0
    buffer_after_minutes: int = 0
    status: BookingStatus = BookingStatus.CONFIRMED
    # It stays set through a cancellation, so that undoing that approves nothing.
    awaits_approval: bool = False
    # Why it was cancelled or declined, in the words of whoever did that.
    reason: GuestText = ""
    # The guest's link works only while this stays the same.
    link_stamp: str = Field(default_factory=new_link_stamp, repr=False)

    @property
    def organiser_id(self) -> str:
        return self.host_ids[0]

    @property
    def uid(self) -> str:
        """Its event's UID, which leads back to it whoever changes the event."""
        return f"{self.id}.{self.organiser_id}@booking.nexus"

    def is_open_at(self, now: datetime) -> bool:
        """Whether the guest can still move or cancel it."""
        return self.status.holds_time and now < self.start_utc


def ids_in_uid(uid: str) -> tuple[str, str] | None:
    """The ids of a booking and its organiser. Anyone can write such a UID, so it proves nothing."""
    match = _UID.fullmatch(uid)
    return (match[1], match[2]) if match else None


class BookedTime(Entity):
    """Each host has one for a booking. Unlike an event it is found by time with no index."""

    TYPE = "BOOKED_TIME"
    IS_LOGGED = False

    booking_id: str
    organiser_id: str
    page_id: str
    start_utc: Instant
    end_utc: Instant
    buffer_before_minutes: int = 0
    buffer_after_minutes: int = 0


class HostAgreement(Entity):
    """The pages of a shared space on which a member may be booked. Its id is the user's."""

    TYPE = "HOST_AGREEMENT"
    IS_SHAREABLE = True
    # No undo may turn it on again.
    IS_LOGGED = False

    page_ids: tuple[str, ...] = ()
