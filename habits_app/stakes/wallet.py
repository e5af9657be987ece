"""What a user's own partition holds of their points. No log names it, so Undo cannot reach it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from habits_app.stakes.challenge import Challenge, ChallengeStatus, Share, Side, find_challenges
from nexus_site.core.connection import table
from nexus_site.core.entity import Entity
from nexus_site.core.keys import ordered, user_partition
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.store import Key, Query, Unavailable

_READS = 20


class Wallet(Entity):
    """The sums of the ledger."""

    TYPE: ClassVar[str] = "WALLET"
    IS_LOGGED = False

    id: str = "wallet"
    balance: int = Field(default=0, ge=0)
    staked: int = Field(default=0, ge=0)
    deposited: int = 0
    withdrawn: int = 0
    entry_count: int = 0

    @property
    def winnings(self) -> int:
        """What it has won from others, less what it has lost to them."""
        return self.balance + self.staked - self.deposited + self.withdrawn


class LedgerReason(StrEnum):
    DEPOSIT = "DEPOSIT"
    WITHDRAWAL = "WITHDRAWAL"
    BET = "BET"
    WIN = "WIN"
    LOSS = "LOSS"
    REFUND = "REFUND"


class LedgerEntry(Entity):
    """It is never changed or removed. Its id is its number in the ledger."""

    TYPE: ClassVar[str] = "LEDGER_ENTRY"
    IS_LOGGED = False

    reason: LedgerReason
    # What it added to the balance and to the points at stake, and both afterwards.
    balance_change: int
    staked_change: int = 0
    balance: int
    staked: int
    challenge_id: str | None = None
    # As the bettor saw it when they bet.
    habit_title: str = ""
    bet_id: str | None = None
    side: Side | None = None
    outcome: ChallengeStatus | None = None


class Stake(Entity):
    """A user's bets on one challenge, whose id it has. Paying removes it, and so happens once."""

    TYPE: ClassVar[str] = "STAKE"
    IS_LOGGED = False

    habit_title: str
    shares: tuple[Share, ...] = ()

    @property
    def points(self) -> int:
        return sum(each.points for each in self.shares)

    @property
    def words(self) -> str:
        """Such as "20 for and 5 against"."""
        sides = (side for side in Side if self.points_on(side))
        return " and ".join(f"{self.points_on(side):,} {side.lower()}" for side in sides)

    def points_on(self, side: Side) -> int:
        return sum(each.points for each in self.shares if each.side == side)

    def payout(self, challenge: Challenge | None) -> int:
        """Of a challenge that has ended. A restore can bring a stake without its challenge."""
        return sum(map(challenge.payout, self.shares)) if challenge else self.points


class RunningChallenges(Entity):
    """An owner's challenges that are open or still being paid, each with its habit's id."""

    TYPE: ClassVar[str] = "RUNNING_CHALLENGES"
    IS_LOGGED = False

    id: str = "running"
    habit_ids: dict[str, str] = Field(default_factory=dict)


wallets = Repository(Wallet)
ledger = Repository(LedgerEntry)
stakes = Repository(Stake)
running_challenges = Repository(RunningChallenges)


class Holdings(NamedTuple):
    """A wallet as it stands, with what ended challenges owe it, whether or not that is paid yet."""

    wallet: Wallet
    open_stakes: list[tuple[Stake, Challenge]]
    unpaid: list[Stake]


def wallet_key(user_id: str) -> Key:
    return Key(user_partition(user_id), wallets.sort_key(Wallet()))


def running_key(user_id: str) -> Key:
    return Key(user_partition(user_id), running_challenges.sort_key(RunningChallenges()))


def stored_wallet(viewer: Viewer) -> Wallet:
    return wallets.find(viewer, Wallet().id) or Wallet()


def running_of(viewer: Viewer) -> RunningChallenges:
    return running_challenges.find(viewer, RunningChallenges().id) or RunningChallenges()


def running_among(user_ids: Iterable[str]) -> dict[str, str]:
    """The habit's id for each running challenge of these owners."""
    rows = table().batch_get(map(running_key, set(user_ids))).values()
    return {id_: habit for row in rows for id_, habit in row.get("habitIds", {}).items()}


def stakes_of(user_id: str) -> list[Stake]:
    query = Query.prefix(user_partition(user_id), f"{Stake.TYPE}#")
    return list(map(stakes.decode, table().query_all(query)))


def wallet_with_stakes(user_id: str) -> tuple[Wallet, list[Stake]]:
    """Both as they were at one instant. It needs no viewer, which a deleted user has not."""
    row = table().get(wallet_key(user_id))
    for _ in range(_READS):
        wallet = wallets.decode(row) if row else Wallet()
        if not wallet.staked:
            return wallet, []
        held, before, row = stakes_of(user_id), row, table().get(wallet_key(user_id))
        if row == before:
            return wallet, held
    raise Unavailable("This wallet keeps changing.")


def holdings_of(user_id: str) -> Holdings:
    wallet, held = wallet_with_stakes(user_id)
    return holdings_from(wallet, held, find_challenges(each.id for each in held))


def holdings_from(wallet: Wallet, held: list[Stake], challenges: dict[str, Challenge]) -> Holdings:
    is_open = {id_ for id_, each in challenges.items() if each.is_open}
    unpaid = [each for each in held if each.id not in is_open]
    sums = {
        "balance": wallet.balance + sum(it.payout(challenges.get(it.id)) for it in unpaid),
        "staked": wallet.staked - sum(it.points for it in unpaid),
    }
    open_stakes = [(each, challenges[each.id]) for each in held if each.id in is_open]
    return Holdings(wallet.model_copy(update=sums), open_stakes, unpaid)


def add_to_ledger(
    work: Work, reason: LedgerReason, balance_change: int, staked_change: int = 0, **about: Any
) -> LedgerEntry:
    """The only way in which a user's wallet changes."""
    wallet = stored_wallet(work)
    wallet = wallet.changed(
        balance=wallet.balance + balance_change,
        staked=wallet.staked + staked_change,
        deposited=wallet.deposited + (balance_change if reason is LedgerReason.DEPOSIT else 0),
        withdrawn=wallet.withdrawn - (balance_change if reason is LedgerReason.WITHDRAWAL else 0),
        entry_count=wallet.entry_count + 1,
    )
    work.save(wallet)
    entry = LedgerEntry(
        id=ordered(wallet.entry_count),
        reason=reason,
        balance_change=balance_change,
        staked_change=staked_change,
        balance=wallet.balance,
        staked=wallet.staked,
        **about,
    )
    return work.save(entry)
