"""What was recorded for one habit on one day."""

import datetime
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from habits_app.schedule import Amount
from nexus_site.core.entity import Entity
from nexus_site.lib.fields import Instant, plain_text
from nexus_site.lib.moments import utc_now

MAX_NOTE_LENGTH = 2_000
# A habit's summary holds a few bytes for each year since its first check-in.
FIRST_DAY = datetime.date(1900, 1, 1)


def _within_memory(day: datetime.date) -> datetime.date:
    if day < FIRST_DAY:
        raise ValueError(f"Use a day in {FIRST_DAY.year} or later.")
    return day


def _note(text: str) -> str:
    text = plain_text(text).strip()
    if len(text) > MAX_NOTE_LENGTH:
        raise ValueError(f"Use at most {MAX_NOTE_LENGTH:,} characters. This has {len(text):,}.")
    return text


class CheckIn(Entity):
    TYPE: ClassVar[str] = "CHECK_IN"

    habit_id: str = Field(max_length=128)
    # On the user's own calendar, so no change of zone moves it.
    date: Annotated[datetime.date, AfterValidator(_within_memory)]
    # A yes is 1 and a no is 0. A skipped day has 0.
    value: Amount = 1
    is_skipped: bool = False
    # Only the habit's owner sees these two. The picture is a file.
    note: Annotated[str, AfterValidator(_note)] = ""
    picture_id: str | None = Field(default=None, max_length=128)
    # When this server was given the value or the skip. No request or file can set it.
    recorded_at: Instant = Field(default_factory=utc_now, validate_default=True)


def check_in_id(habit_id: str, day: datetime.date) -> str:
    """It begins with the habit's, so that a range of keys is a span of its days."""
    return f"{habit_id}_{day.year:04}{day.month:02}{day.day:02}"


def parts_of_id(check_in_id: str) -> tuple[str, datetime.date]:
    habit_id, _, day = check_in_id.rpartition("_")
    return habit_id, datetime.date.fromisoformat(day)
