"""For `check-data`: balances and stakes add up to deposits less withdrawals, and none is negative.

A backup of DynamoDB copies challenges before wallets. What that can put out of step is repaired
from the wallets. A wallet that disagrees with its own ledger is only reported.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from habits_app.stakes.challenge import (
    Challenge,
    ChallengeStatus,
    Share,
    bets_query,
    find_challenges,
    next_version,
)
from habits_app.stakes.closing import CLOSED_WALLETS
from habits_app.stakes.paying import timer_for
from habits_app.stakes.wallet import (
    LedgerEntry,
    LedgerReason,
    Stake,
    Wallet,
    holdings_from,
    ledger,
    running_among,
    wallet_with_stakes,
)
from nexus_site.core.connection import table
from nexus_site.core.keys import USERS_PARTITION, revision_key, user_partition
from nexus_site.core.timers import Timer
from nexus_site.features.data_checks import DataCheck, DataProblem
from nexus_site.lib.moments import utc_now
from nexus_site.store import ConditionFailed, Contended, Item, Put, Query, Write

_PASSES = 3


class _Audit:
    """One pass over every wallet. Each finding has the writes that would repair it."""

    def __init__(self, challenge_ids: set[str]) -> None:
        self.findings: dict[str, list[Write]] = {}
        self._held: dict[str, tuple[Wallet, list[Stake]]] = {}
        # The result that a ledger names, by challenge.
        self._outcomes: dict[str, ChallengeStatus] = {}
        for entry in table().query_all(Query(USERS_PARTITION)):
            self._read_wallet(entry["userId"])
        held_ids = {stake.id for _, held in self._held.values() for stake in held}
        self._challenges = find_challenges(challenge_ids | held_ids)
        # A challenge would disagree with a damaged wallet, and must not be called off for that.
        if not self.findings:
            self._check_challenges()
        self._check_total()

    def _read_wallet(self, user_id: str) -> None:
        try:
            wallet, held = self._held[user_id] = wallet_with_stakes(user_id)
            query = Query.prefix(user_partition(user_id), f"{LedgerEntry.TYPE}#")
            entries = map(ledger.decode, table().query_all(query))
            self._check_ledger(user_id, wallet, held, entries)
        except ValueError:
            self.findings[f"the wallet of user {user_id} is negative or cannot be read"] = []

    def _check_ledger(
        self, user_id: str, wallet: Wallet, held: list[Stake], entries: Iterator[LedgerEntry]
    ) -> None:
        sums, at_stake, is_sound = Counter[str](), Counter[str](), True
        for number, entry in enumerate(entries, 1):
            if number > wallet.entry_count and wallet_with_stakes(user_id)[0] != wallet:
                break
            sums.update(balance=entry.balance_change, staked=entry.staked_change, entry_count=1)
            sums["deposited"] += entry.balance_change * (entry.reason is LedgerReason.DEPOSIT)
            sums["withdrawn"] -= entry.balance_change * (entry.reason is LedgerReason.WITHDRAWAL)
            is_sound &= (entry.balance, entry.staked) == (sums["balance"], sums["staked"])
            is_sound &= int(entry.id) == number and min(entry.balance, entry.staked) >= 0
            if entry.challenge_id:
                at_stake[entry.challenge_id] += entry.staked_change
                self._outcomes |= {entry.challenge_id: entry.outcome} if entry.outcome else {}
        names = ("balance", "staked", "deposited", "withdrawn", "entry_count")
        is_sound &= all(getattr(wallet, name) == sums[name] for name in names)
        is_sound &= at_stake == Counter({stake.id: stake.points for stake in held})
        # An account that is being deleted has no head, and its wallet closes with no entries.
        if not is_sound and table().get(revision_key(user_id)):
            self.findings[f"the wallet of user {user_id} does not agree with its ledger"] = []

    def _check_challenges(self) -> None:
        waiting = {stake.id for _, held in self._held.values() for stake in held}
        waiting |= running_among(each.owner_id for each in self._challenges.values()).keys()
        timed = self._timed_ids()
        for challenge in self._challenges.values():
            name = f"challenge {challenge.id} at version {challenge.version}"
            if challenge.is_open and not self._agrees(challenge):
                outcome = self._outcomes.get(challenge.id, ChallengeStatus.VOID)
                self.findings[f"{name} does not agree with the wallets"] = [
                    next_version(challenge.changed(status=outcome))[1],
                    Put(timer_for(challenge, utc_now()).item()),
                ]
            elif challenge.id not in timed and (challenge.is_open or challenge.id in waiting):
                self.findings[f"{name} waits and has no timer"] = [
                    next_version(challenge.changed(paid_through=""))[1],
                    Put(timer_for(challenge, utc_now()).item()),
                ]

    def _agrees(self, challenge: Challenge) -> bool:
        if challenge.id in self._outcomes:
            return False
        shares = self._shares_by_challenge.get(challenge.id, set()) - set(challenge.withdrawn)
        placed = set(map(Share.model_validate, table().query_all(bets_query(challenge.id))))
        return shares == placed - set(challenge.withdrawn) and Counter(
            FOR=challenge.points_for, AGAINST=challenge.points_against
        ) == sum((Counter({each.side.value: each.points}) for each in shares), Counter[str]())

    @cached_property
    def _shares_by_challenge(self) -> dict[str, set[Share]]:
        shares: dict[str, set[Share]] = defaultdict(set)
        for _, held in self._held.values():
            for stake in held:
                shares[stake.id].update(stake.shares)
        return shares

    def _timed_ids(self) -> set[str]:
        shards = {Timer.shard_of(each.owner_id) for each in self._challenges.values()}
        timers = (row for shard in shards for row in table().query_all(Query(shard)))
        return {row["subjectId"] for row in timers if row.get("subjectType") == Challenge.TYPE}

    def _check_total(self) -> None:
        closed = (table().get(CLOSED_WALLETS) or {}).get("winnings", 0)
        seen = (holdings_from(*each, self._challenges).wallet for each in self._held.values())
        if excess := closed + sum(wallet.winnings for wallet in seen):
            text = f"balances and stakes differ from deposits less withdrawals by {excess:+,}"
            self.findings[text] = []


def _problems(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    """Wallets change during a pass, so only what every pass finds is a fault."""
    if not rows:
        return
    ids = {row["id"] for row in rows if row["entityType"] == Challenge.TYPE}
    findings = _lasting(ids)
    if repair and any(findings.values()):
        for text, writes in findings.items():
            with suppress(ConditionFailed, Contended):
                if writes:
                    table().transact(writes)
                    yield DataProblem(text, is_repaired=True)
        findings = _lasting(ids)
    yield from map(DataProblem, findings)


def _lasting(challenge_ids: set[str]) -> dict[str, list[Write]]:
    findings = _Audit(challenge_ids).findings
    for _ in range(_PASSES - 1 if findings else 0):
        again = _Audit(challenge_ids).findings
        findings = {text: writes for text, writes in again.items() if text in findings}
    return findings


def _is_wanted(row: Item) -> bool:
    return row.get("entityType") in (Wallet.TYPE, Stake.TYPE, Challenge.TYPE, "CLOSED_WALLETS")


STAKES_CHECK = DataCheck("stakes", _is_wanted, _problems)
