"""A poll of several times for one meeting, with its answers."""

import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from calendar_app.booking.booking import GuestText, checked_address
from calendar_app.booking.page import MAX_MINUTES
from calendar_app.event import Location
from nexus_site.core.entity import Entity, Value
from nexus_site.core.repository import Repository
from nexus_site.lib.fields import Instant, Title, one_line

MAX_POLLS = 100
MAX_TIMES = 20
MAX_ANSWERS = 100


class PollVote(StrEnum):
    YES = "YES"
    IF_NEED_BE = "IF_NEED_BE"
    NO = "NO"


class TimeVote(Value):
    start_utc: Instant
    vote: PollVote


class PollAnswer(Value):
    # Its own link is made from this.
    key: str = Field(default_factory=lambda: secrets.token_hex(8), pattern=r"^[0-9a-f]{16}$")
    name: Annotated[Title, AfterValidator(one_line(100))]
    # Only the poll's owner sees it.
    email: Annotated[str, AfterValidator(lambda it: it and checked_address(it))] = ""
    # A time that was added later has none.
    votes: Annotated[tuple[TimeVote, ...], Field(max_length=MAX_TIMES)] = ()


class PollTime(NamedTuple):
    start: datetime
    end: datetime
    # The names of those who voted each way.
    yes: list[str]
    if_need_be: list[str]
    no: list[str]

    @property
    def score(self) -> tuple[int, int]:
        """First how many can come, and then how many gladly."""
        return len(self.yes) + len(self.if_need_be), len(self.yes)


def _checked_starts(starts: tuple[datetime, ...]) -> tuple[datetime, ...]:
    if not 1 <= len(set(starts)) <= MAX_TIMES:
        raise ValueError(f"Offer from 1 to {MAX_TIMES} times.")
    return tuple(sorted(set(starts)))


class MeetingPoll(Entity):
    TYPE = "POLL"

    title: Title
    description: GuestText = ""
    location: Location = ""
    minutes: int = Field(default=60, ge=5, le=MAX_MINUTES)
    starts: Annotated[tuple[Instant, ...], AfterValidator(_checked_starts)]
    answers: Annotated[tuple[PollAnswer, ...], Field(max_length=MAX_ANSWERS)] = ()
    # Both are set when a time is chosen, which closes it.
    chosen_utc: Instant | None = None
    event_id: str | None = None

    def end_from(self, start: datetime) -> datetime:
        return start + timedelta(minutes=self.minutes)

    @property
    def times(self) -> list[PollTime]:
        names = {start: {vote: list[str]() for vote in PollVote} for start in self.starts}
        for answer in self.answers:
            for each in answer.votes:
                if each.start_utc in names:
                    names[each.start_utc][each.vote].append(answer.name)
        return [PollTime(it, self.end_from(it), *by_vote.values()) for it, by_vote in names.items()]

    def best_starts(self, now: datetime) -> set[datetime]:
        """Among those that are still to come."""
        ahead = [each for each in self.times if each.start > now and any(each.score)]
        best = max((each.score for each in ahead), default=None)
        return {each.start for each in ahead if each.score == best}


polls = Repository(MeetingPoll)
