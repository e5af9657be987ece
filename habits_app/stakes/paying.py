"""Brings wallets up to date with a challenge that has ended. Every step can be repeated."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice

from django.template.defaultfilters import pluralize
from django.urls import reverse

from habits_app.stakes.challenge import (
    Challenge,
    ChallengeStatus,
    bet_key,
    bets_query,
    find_challenge,
    next_version,
)
from habits_app.stakes.closing import close_wallet
from habits_app.stakes.wallet import (
    LedgerReason,
    Stake,
    add_to_ledger,
    holdings_of,
    running_of,
    stakes,
    stored_wallet,
)
from nexus_site.accounts import users
from nexus_site.core.connection import table
from nexus_site.core.notifications import Notice, notify, shortened
from nexus_site.core.timers import Timer
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotFound
from nexus_site.store import ConditionFailed, Contended, StoreError

logger = logging.getLogger(__name__)

BETS_A_STEP = 200
MOST_PAID_IN_A_REQUEST = 20


def timer_for(challenge: Challenge, due_at: datetime) -> Timer:
    return Timer.about(challenge.owner_id, challenge, due_at)


def pay_some(challenge_id: str) -> bool:
    """The next of its bets. Returns whether all are paid."""
    challenge = find_challenge(challenge_id)
    if challenge is None:
        return True
    start = bet_key(challenge.id, challenge.paid_through).sort
    query = replace(bets_query(challenge.id), low=start, limit=BETS_A_STEP + 1)
    rows = list(islice(table().query_all(query), BETS_A_STEP + 1))
    for user_id in dict.fromkeys(row["userId"] for row in rows if "userId" in row):
        pay(user_id, challenge.id, challenge)
    if len(rows) > BETS_A_STEP:
        # If another worker has moved it on, the next step starts from there.
        with suppress(ConditionFailed, Contended):
            table().transact([next_version(challenge.changed(paid_through=rows[-1]["id"]))[1]])
        return False
    with suppress(NotFound):
        _finish(Viewer.load(challenge.owner_id, "worker"), challenge)
    return True


def pay_if_few(challenge: Challenge, work: Work) -> None:
    """For the request that has ended it. Its timer brings the worker for whatever is left."""
    if challenge.bet_count <= MOST_PAID_IN_A_REQUEST:
        try:
            pay_some(challenge.id)
        except StoreError as error:
            logger.warning("Paying a challenge is left for the worker: %s", error)


def collect(user_id: str) -> None:
    """Pays a user what they are owed, so that they can spend it before the worker reaches them."""
    for stake in holdings_of(user_id).unpaid:
        pay(user_id, stake.id, find_challenge(stake.id))


def pay(user_id: str, challenge_id: str, challenge: Challenge | None) -> None:
    try:
        viewer = Viewer.load(user_id, "worker")
    except NotFound:
        # The account is being deleted, and the challenge may be erased before its turn comes.
        if (user := users.find(user_id)) and user.is_being_deleted:
            close_wallet(user_id)
    else:
        _pay(viewer, challenge_id, challenge)


@use_case
def _pay(work: Work, challenge_id: str, challenge: Challenge | None) -> None:
    # The wallet is read first, so that it holds any stake that is found.
    wallet = stored_wallet(work)
    stake = stakes.find(work, challenge_id)
    if stake is None:
        return
    payout, reason = stake.payout(challenge), _reason(stake, challenge)
    outcome = challenge.status if challenge else ChallengeStatus.VOID
    about = {"challenge_id": stake.id, "habit_title": stake.habit_title, "outcome": outcome}
    add_to_ledger(work, reason, payout, -stake.points, **about)
    work.delete(stake)
    notify(work, wallet, _notice(stake, outcome, reason, payout), work.now)


def _reason(stake: Stake, challenge: Challenge | None) -> LedgerReason:
    if challenge is None or challenge.winning_side is None:
        return LedgerReason.REFUND
    return LedgerReason.WIN if stake.points_on(challenge.winning_side) else LedgerReason.LOSS


def _notice(stake: Stake, outcome: ChallengeStatus, reason: LedgerReason, payout: int) -> Notice:
    result = {"WON": "Challenge won", "LOST": "Challenge lost"}.get(outcome, "Challenge called off")
    staked = f"{stake.points:,} point{pluralize(stake.points)}"
    body = {
        LedgerReason.WIN: f"You bet {staked} and get {payout:,}.",
        LedgerReason.LOSS: f"You lose the {staked} that you bet.",
    }.get(reason, f"You get your {staked} back.")
    # A challenge that was called off may be out of the bettor's sight.
    is_void = outcome is ChallengeStatus.VOID
    url = reverse("habits:wallet") if is_void else reverse("habits:challenge", args=[stake.id])
    return Notice(shortened(f"{result}: {stake.habit_title}"), body, url, name=stake.id)


@use_case
def _finish(work: Work, challenge: Challenge) -> None:
    running = running_of(work)
    if challenge.id in running.habit_ids:
        rest = {id_: habit for id_, habit in running.habit_ids.items() if id_ != challenge.id}
        work.save(running.changed(habit_ids=rest)) if rest else work.delete(running)
