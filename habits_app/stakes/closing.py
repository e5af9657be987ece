"""Closes the wallet of an account that is being deleted, so that the site's sums still hold."""

from habits_app.stakes.challenge import (
    Challenge,
    ChallengeStatus,
    find_challenge,
    next_version,
)
from habits_app.stakes.wallet import Stake, Wallet, stakes, wallet_key, wallet_with_stakes
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.core.connection import table
from nexus_site.core.entity import attributes_of
from nexus_site.core.timers import Timer
from nexus_site.lib.moments import utc_now
from nexus_site.store import Add, Delete, Key, Put, Write

# Its `winnings` are what deleted accounts have won from the others, less what they lost to them.
CLOSED_WALLETS = Key("SITE", "CLOSED_WALLETS")
# A challenge's row lists the bets that were withdrawn. It is called off before that outgrows it.
_MOST_WITHDRAWN = 2000


def close_wallet(user_id: str) -> None:
    """Bets on open challenges are taken out of their pools."""
    while _close_further(user_id):
        pass


@rerun_on_clash
def _close_further(user_id: str) -> bool:
    wallet, held = wallet_with_stakes(user_id)
    if not wallet.version:
        return False
    key, unchanged = wallet_key(user_id), {"version": wallet.version}
    if not held:
        closed = Add(
            CLOSED_WALLETS, {"winnings": wallet.winnings}, {"entityType": "CLOSED_WALLETS"}
        )
        table().transact([Delete(key, unchanged), closed])
        return False
    stake = held[0]
    challenge = find_challenge(stake.id)
    writes = _withdrawal(challenge, stake) if challenge and challenge.is_open else []
    after = wallet.changed(
        version=wallet.version + 1,
        balance=wallet.balance + stake.payout(challenge),
        staked=wallet.staked - stake.points,
    )
    row = key.attributes() | {"entityType": Wallet.TYPE} | attributes_of(after)
    gone = Delete(Key(key.partition, stakes.sort_key(stake)))
    table().transact([Put(row, unchanged), gone, *writes])
    return True


def _withdrawal(challenge: Challenge, stake: Stake) -> list[Write]:
    if len(challenge.withdrawn) + len(stake.shares) <= _MOST_WITHDRAWN:
        return [next_version(challenge.without_bets(stake.shares))[1]]
    timer = Timer.about(challenge.owner_id, challenge, utc_now())
    return [next_version(challenge.changed(status=ChallengeStatus.VOID))[1], Put(timer.item())]
