"""What becomes of a deleted account's challenges, bets and wallet. Every step can be repeated."""

from contextlib import suppress
from typing import Any

from habits_app.stakes.challenge import (
    Bet,
    bet_key,
    bet_write,
    challenge_ids_of,
    challenge_key,
    find_challenge,
)
from habits_app.stakes.closing import close_wallet
from habits_app.stakes.paying import pay_some
from habits_app.stakes.settling import void_by_id
from habits_app.stakes.wallet import LedgerEntry
from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.keys import user_partition
from nexus_site.core.viewer import Viewer
from nexus_site.store import MAX_TRANSACTION_ITEMS, ConditionFailed, Delete, Key, Query


def erase_stakes(viewer: Viewer, user: User, **signal: Any) -> None:
    for challenge_id in challenge_ids_of(user.id):
        void_by_id(viewer, challenge_id)
        while not pay_some(challenge_id):
            pass
        _erase_challenge(challenge_id)
    close_wallet(user.id)
    for entry in table().query_all(Query.prefix(user_partition(user.id), f"{LedgerEntry.TYPE}#")):
        if "betId" in entry:
            _disown_bet(entry["challengeId"], entry["betId"])


def _erase_challenge(challenge_id: str) -> None:
    """Its terms sort after its bets, and so go last."""
    rows = table().query_all(Query(challenge_key(challenge_id).partition))
    keys = list(map(Key.of, rows))
    for start in range(0, len(keys), MAX_TRANSACTION_ITEMS):
        table().transact(list(map(Delete, keys[start : start + MAX_TRANSACTION_ITEMS])))


def _disown_bet(challenge_id: str, bet_id: str) -> None:
    """A bet that was settled stays with no name, since it explains what the others got."""
    key, challenge = bet_key(challenge_id, bet_id), find_challenge(challenge_id)
    if not (challenge and (row := table().get(key))):
        return
    bet = Bet.model_validate(row)
    if bet.share in challenge.withdrawn:
        table().delete(key)
        return
    with suppress(ConditionFailed):
        table().put(bet_write(bet.changed(user_id=None)).item, {"id": bet.id})
