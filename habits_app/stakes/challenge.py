"""A challenge and its bets. They have a partition of their own, outside every log.

What a bet is worth follows from the bet and its challenge alone. The one write that decides a
challenge therefore settles every bet at once, and paying only brings each wallet up to date.
"""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import ClassVar, Self

from pydantic import Field

from habits_app.schedule import HabitSchedule
from nexus_site.core.connection import table
from nexus_site.core.entity import Entity, Value, attributes_of
from nexus_site.core.keys import user_partition
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.repository import is_possible_id
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import resolve, utc_now
from nexus_site.lib.zones import zone_named
from nexus_site.store import ABSENT, Key, Put, Query

MAX_POINTS = 1_000_000_000
MAX_CHALLENGE_DAYS = 366

_LISTED = "HABIT_CHALLENGE"


class Side(StrEnum):
    FOR = "FOR"
    AGAINST = "AGAINST"


class ChallengeStatus(StrEnum):
    OPEN = "OPEN"
    WON = "WON"
    LOST = "LOST"
    VOID = "VOID"


class Share(Value):
    """A bet's place among the points on its side."""

    side: Side
    points: int
    # How many points had been put on that side before it.
    after: int


class ChallengeFacts(Entity):
    """What anyone who sees the habit may know."""

    TYPE: ClassVar[str] = "CHALLENGE"

    habit_id: str
    owner_id: str
    first: date = Field(alias="from")
    until: date
    checkins: int
    # The owner's zone and the habit's target when it was opened. Later changes do not reach it.
    tzid: str
    target: float | None = None
    is_at_most: bool = False
    status: ChallengeStatus = ChallengeStatus.OPEN
    # The check-ins that counted, once it is won or lost.
    counted: int | None = None
    points_for: int = 0
    points_against: int = 0
    bet_count: int = 0

    @property
    def is_open(self) -> bool:
        return self.status is ChallengeStatus.OPEN

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(days=n) for n in range((self.until - self.first).days + 1)]

    @property
    def starts_at(self) -> datetime:
        return resolve(self.first, zone_named(self.tzid))

    @property
    def settles_at(self) -> datetime:
        return self.deadline_for(self.until)

    @property
    def pool(self) -> int:
        return self.points_for + self.points_against

    @property
    def winning_side(self) -> Side | None:
        """None if the stakes go back, or it is still open."""
        side = {"WON": Side.FOR, "LOST": Side.AGAINST}.get(self.status)
        return side if side and self.points_on(side) else None

    def deadline_for(self, day: date) -> datetime:
        """A check-in counts if it was made before the end of the next day."""
        return resolve(day + timedelta(days=2), zone_named(self.tzid))

    def points_on(self, side: Side) -> int:
        return self.points_for if side is Side.FOR else self.points_against

    def takes_bets(self, owner: Viewer) -> bool:
        """Moving east brings the owner's first day sooner. Moving west does not put it off."""
        return self.is_open and owner.now < self.starts_at and owner.today < self.first

    def can_be_called_off(self, owner: Viewer) -> bool:
        return self.takes_bets(owner) or (self.is_open and not self.bet_count)

    def target_words(self, unit: str) -> str:
        return HabitSchedule(target=self.target, is_at_most=self.is_at_most).target_words(unit)


class Challenge(ChallengeFacts):
    # The bets of accounts that were deleted while it was open.
    withdrawn: tuple[Share, ...] = ()
    # The last bet whose wallet has been brought up to date.
    paid_through: str = ""

    @property
    def facts(self) -> ChallengeFacts:
        names = ChallengeFacts.model_fields
        return ChallengeFacts.model_construct(**{name: getattr(self, name) for name in names})

    def next_share(self, side: Side, points: int) -> Share:
        gone = sum(each.points for each in self.withdrawn if each.side is side)
        return Share(side=side, points=points, after=self.points_on(side) + gone)

    def with_bet(self, share: Share) -> Self:
        return self._counting([share], 1)

    def without_bets(self, shares: tuple[Share, ...]) -> Self:
        return self._counting(shares, -1).changed(withdrawn=self.withdrawn + shares)

    def payout(self, share: Share) -> int:
        """Whole points. The fraction that rounding down leaves goes on to the next winning bet."""
        side = self.winning_side
        if side is None:
            return share.points
        if share.side is not side:
            return 0
        gone = (it.points for it in self.withdrawn if it.side is side and it.after < share.after)
        start, winning = share.after - sum(gone), self.points_on(side)
        return self.pool * (start + share.points) // winning - self.pool * start // winning

    def _counting(self, shares: Iterable[Share], sign: int) -> Self:
        totals, count = {side: self.points_on(side) for side in Side}, self.bet_count
        for share in shares:
            totals[share.side] += sign * share.points
            count += sign
        return self.changed(
            points_for=totals[Side.FOR], points_against=totals[Side.AGAINST], bet_count=count
        )


class Bet(Entity):
    TYPE: ClassVar[str] = "BET"

    challenge_id: str
    # None once that account has been deleted.
    user_id: str | None = None
    # Set if only this group saw the habit then. Nobody outside it is told whose bet it is.
    group_id: str | None = None
    side: Side
    points: int
    after: int

    @property
    def share(self) -> Share:
        return Share(side=self.side, points=self.points, after=self.after)


class BetFacts(Entity):
    """A bet, as anyone who sees the habit may know it."""

    TYPE: ClassVar[str] = "BET"

    challenge_id: str
    # None for a deleted account, and for a bet that was made in a group that the reader is not in.
    user_id: str | None
    username: str
    side: Side
    points: int
    # What it brought, its stake included. None while the challenge is open.
    payout: int | None


def challenge_key(challenge_id: str) -> Key:
    return Key(f"{Challenge.TYPE}#{challenge_id}", "TERMS")


def bet_key(challenge_id: str, bet_id: str = "") -> Key:
    return Key(challenge_key(challenge_id).partition, f"{Bet.TYPE}#{bet_id}")


def find_challenges(ids: Iterable[str]) -> dict[str, Challenge]:
    """In the order given. It checks nobody's right to see them."""
    keys = {id_: challenge_key(id_) for id_ in ids if is_possible_id(id_)}
    rows = table().batch_get(keys.values()) if keys else {}
    return {id_: Challenge.model_validate(rows[key]) for id_, key in keys.items() if key in rows}


def find_challenge(challenge_id: str) -> Challenge | None:
    return find_challenges([challenge_id]).get(challenge_id)


def get_challenge(challenge_id: str) -> Challenge:
    if challenge := find_challenge(challenge_id):
        return challenge
    raise NotFound


def next_version(challenge: Challenge) -> tuple[Challenge, Put]:
    """The challenge as it will be, and the write, which holds only if no other has come first."""
    saved = challenge.changed(version=challenge.version + 1, updated_at=utc_now())
    row = challenge_key(saved.id).attributes() | {"entityType": saved.TYPE} | attributes_of(saved)
    return saved, Put(row, {"version": challenge.version} if challenge.version else ABSENT)


def bet_write(bet: Bet) -> Put:
    key = bet_key(bet.challenge_id, bet.id)
    return Put(key.attributes() | {"entityType": bet.TYPE} | attributes_of(bet))


def bets_query(challenge_id: str, *, descending: bool = False) -> Query:
    return Query.prefix(*bet_key(challenge_id), descending=descending)


def page_of_bets(challenge_id: str, paging: Paging, *, descending: bool = False) -> Listing[Bet]:
    rows = table().query_all(paging.narrowed(bets_query(challenge_id, descending=descending)))
    return paging.take((row["SK"], Bet.model_validate(row)) for row in rows)


def get_bet(challenge_id: str, bet_id: str) -> Bet:
    if row := table().get(bet_key(challenge_id, bet_id)):
        return Bet.model_validate(row)
    raise NotFound


def listing_write(challenge: Challenge) -> Put:
    """Lists it under its habit, in its owner's partition."""
    sort_key = f"{_LISTED}#{challenge.habit_id}#{challenge.id}"
    key = Key(user_partition(challenge.owner_id), sort_key)
    return Put(key.attributes() | {"entityType": _LISTED, "challengeId": challenge.id})


def page_of_challenges(owner_id: str, habit_id: str, paging: Paging) -> Listing[Challenge]:
    """The newest first."""
    query = Query.prefix(user_partition(owner_id), f"{_LISTED}#{habit_id}#", descending=True)
    rows = table().query_all(paging.narrowed(query))
    ids = paging.take((row["SK"], row["challengeId"]) for row in rows)
    return Listing(list(find_challenges(ids.items).values()), ids.next)


def challenge_ids_of(owner_id: str) -> list[str]:
    rows = table().query_all(Query.prefix(user_partition(owner_id), f"{_LISTED}#"))
    return [row["challengeId"] for row in rows]
