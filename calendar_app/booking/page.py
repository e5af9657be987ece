"""A booking page: what a host offers, and on what terms."""

import re
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from calendar_app.event import Location
from nexus_site.core.entity import Value
from nexus_site.core.preferences import MINUTES_A_DAY, WorkingHours
from nexus_site.core.space import SpaceMember
from nexus_site.lib.fields import Title, one_line, plain_text

MAX_PAGES = 50
MAX_HOSTS = 10
MAX_QUESTIONS = 10
MAX_SLUG_LENGTH = 60
MAX_FORMER_SLUGS = 10
MAX_MINUTES = 12 * 60
MAX_BUFFER_MINUTES = 4 * 60
MAX_HORIZON_DAYS = 366


def _checked_slug(slug: str) -> str:
    slug = slug.strip().lower()
    if len(slug) > MAX_SLUG_LENGTH or not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", slug):
        raise ValueError(f"Use up to {MAX_SLUG_LENGTH} letters from a to z, digits and hyphens.")
    return slug


def _distinct(ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids))


Slug = Annotated[str, AfterValidator(_checked_slug)]
_Id = Annotated[str, Field(min_length=1, max_length=128)]
_Buffer = Annotated[int, Field(ge=0, le=MAX_BUFFER_MINUTES)]


class HostRule(StrEnum):
    """Which of a page's hosts must be free, and then meet the guest."""

    ALL = "ALL"
    ANY = "ANY"


class BookingQuestion(Value):
    label: Annotated[Title, AfterValidator(one_line(200))]
    is_required: bool = False


class BookingPage(SpaceMember):
    TYPE = "BOOKING_PAGE"

    # Whoever made it. Its address has their name, so nobody else can change it.
    owner_id: str = ""
    slug: Slug
    # Links that were sent before it was renamed go on working.
    former_slugs: Annotated[tuple[Slug, ...], Field(max_length=MAX_FORMER_SLUGS)] = ()
    title: Title
    # It is plain text, since a link to one of the host's items would show to every guest.
    description: Annotated[str, Field(max_length=2000), AfterValidator(plain_text)] = ""
    # A place or a link. A guest is told only once they have booked.
    location: Location = ""
    is_active: bool = True

    minutes: int = Field(default=30, ge=5, le=MAX_MINUTES)
    # From one start to the next. None is the length.
    step_minutes: int | None = Field(default=None, ge=5, le=MAX_MINUTES)
    # By the owner's clock. With none, each host's working hours count.
    hours: WorkingHours = ()
    notice_minutes: int = Field(default=4 * 60, ge=0, le=MAX_HORIZON_DAYS * MINUTES_A_DAY)
    horizon_days: int = Field(default=90, ge=1, le=MAX_HORIZON_DAYS)
    buffer_before_minutes: _Buffer = 0
    buffer_after_minutes: _Buffer = 0
    # The most bookings on one of the owner's days.
    daily_cap: int | None = Field(default=None, ge=1, le=100)
    protects_deadlines: bool = True
    needs_approval: bool = False
    questions: Annotated[tuple[BookingQuestion, ...], Field(max_length=MAX_QUESTIONS)] = ()

    # Without one, or once it is gone, bookings go to the host's default calendar.
    calendar_id: _Id | None = None
    # The owner's calendars that count as busy. None is those that block time.
    busy_calendar_ids: Annotated[tuple[_Id, ...], Field(max_length=500)] | None = None
    # Members of its shared space. With none, the owner is the host.
    host_ids: Annotated[
        tuple[_Id, ...], Field(max_length=MAX_HOSTS), AfterValidator(_distinct)
    ] = ()
    host_rule: HostRule = HostRule.ALL

    def is_owned_by(self, user_id: str) -> bool:
        """For a user who can read it. One that has left a space belongs to whoever has it."""
        return not self.shared_space_id or self.owner_id == user_id
