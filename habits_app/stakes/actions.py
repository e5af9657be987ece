"""What a user can do with points. None of it can be undone."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django.template.defaultfilters import pluralize

from habits_app.actions import own_habit
from habits_app.habit import Habit
from habits_app.stakes.challenge import (
    MAX_CHALLENGE_DAYS,
    MAX_POINTS,
    Bet,
    BetFacts,
    Challenge,
    Side,
    bet_write,
    find_challenges,
    get_challenge,
    listing_write,
    next_version,
)
from habits_app.stakes.paying import collect, timer_for
from habits_app.stakes.settling import void
from habits_app.stakes.wallet import (
    LedgerEntry,
    LedgerReason,
    Stake,
    Wallet,
    add_to_ledger,
    running_among,
    running_of,
    stakes,
    stored_wallet,
)
from nexus_site.core.connection import table
from nexus_site.core.keys import user_key
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Shown, shown
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound
from nexus_site.store import Put

# One commit can void all of an owner's.
MAX_RUNNING_CHALLENGES = 20
MAX_STAKES = 100
MAX_BETS_OF_A_STAKE = 1000
FURTHEST_START = timedelta(days=366)


def deposit(viewer: Viewer, points: int) -> LedgerEntry:
    collect(viewer.user_id)
    return _deposit(viewer, _checked(points))


@use_case
def _deposit(work: Work, points: int) -> LedgerEntry:
    wallet = stored_wallet(work)
    if wallet.balance + wallet.staked + points > MAX_POINTS:
        raise InvalidInput(f"Deposits can fill a wallet up to {MAX_POINTS:,} points.", "points")
    return add_to_ledger(work, LedgerReason.DEPOSIT, points)


def withdraw(viewer: Viewer, points: int) -> LedgerEntry:
    collect(viewer.user_id)
    return _withdraw(viewer, _checked(points))


@use_case
def _withdraw(work: Work, points: int) -> LedgerEntry:
    _require_balance(stored_wallet(work), points)
    return add_to_ledger(work, LedgerReason.WITHDRAWAL, -points)


def _checked(points: int) -> int:
    if not 1 <= points <= MAX_POINTS:
        raise InvalidInput(f"Use a whole number from 1 to {MAX_POINTS:,}.", "points")
    return points


def _require_balance(wallet: Wallet, points: int) -> None:
    if points > (balance := wallet.balance):
        raise InvalidInput(f"Your balance is {balance:,} point{pluralize(balance)}.", "points")


@use_case
def open_challenge(work: Work, habit_id: str, first: date, until: date, checkins: int) -> Challenge:
    """One that starts today or earlier has started, and so takes no bets."""
    habit, running = own_habit(work, habit_id), running_of(work)
    _check_terms(work.today, first, until, checkins)
    if shown(work, Habit.TYPE, habit.id).is_hidden:
        raise NotAllowed("An admin has hidden this habit, so it can have no challenge.")
    if len(running.habit_ids) >= MAX_RUNNING_CHALLENGES:
        raise InvalidInput(f"You can have at most {MAX_RUNNING_CHALLENGES} challenges open.")
    schedule = habit.schedule
    terms: dict[str, Any] = {"first": first, "until": until, "checkins": checkins}
    challenge, write = next_version(
        Challenge.checked(
            habit_id=habit.id,
            owner_id=work.user_id,
            tzid=work.preferences.default_tzid,
            target=schedule.goal if schedule.is_counted else None,
            is_at_most=schedule.is_at_most,
            **terms,
        )
    )
    work.save(running.changed(habit_ids=running.habit_ids | {challenge.id: habit.id}))
    timer = Put(timer_for(challenge, challenge.settles_at).item())
    for each in (write, listing_write(challenge), timer):
        work.write(each)
    return challenge


def _check_terms(today: date, first: date, until: date, checkins: int) -> None:
    days = (until - first).days + 1
    if until < today:
        raise InvalidInput("A challenge cannot end in the past.", "until")
    if first > today + FURTHEST_START:
        raise InvalidInput("A challenge must start within a year.", "from")
    if days < 1:
        raise InvalidInput("A challenge cannot end before it starts.", "until")
    if days > MAX_CHALLENGE_DAYS:
        raise InvalidInput(f"A challenge can last at most {MAX_CHALLENGE_DAYS} days.", "until")
    if not 1 <= checkins <= days:
        message = f"A day counts once, so ask for at least 1 and at most {days}."
        raise InvalidInput(message, "checkins")


def shown_challenge(viewer: Viewer, challenge_id: str) -> tuple[Challenge, Shown[Habit]]:
    """Whoever sees a habit sees its challenges."""
    challenge = get_challenge(challenge_id)
    found = shown(viewer, Habit.TYPE, challenge.habit_id)
    # An import can give the viewer's own habit the id of another's.
    if found.owner.id != challenge.owner_id:
        raise NotFound
    return challenge, found


def open_challenges_of(found: Iterable[Shown[Habit]]) -> list[Challenge]:
    """The soonest first. Any number of habits take two reads."""
    owner_ids = {each.item.id: each.owner.id for each in found}
    running = running_among(owner_ids.values()) if owner_ids else {}
    challenges = find_challenges(id_ for id_ in running if running[id_] in owner_ids).values()
    return sorted(
        (it for it in challenges if it.is_open and owner_ids[it.habit_id] == it.owner_id),
        key=lambda each: (each.first, each.id),
    )


@use_case
def call_off(work: Work, challenge_id: str) -> Challenge:
    challenge, found = shown_challenge(work, challenge_id)
    if not found.is_insider:
        raise NotAllowed("Only its owner can call a challenge off.")
    if not challenge.can_be_called_off(work):
        raise InvalidInput("This challenge can no longer be called off.")
    return void(work, challenge)


def place_bet(viewer: Viewer, challenge_id: str, side: Side, points: int) -> Bet:
    collect(viewer.user_id)
    return _place_bet(viewer, challenge_id, Side(side), _checked(points))


@use_case
def _place_bet(work: Work, challenge_id: str, side: Side, points: int) -> Bet:
    """One transaction takes the points and adds them to the pool, if that is as it was read."""
    challenge, found = shown_challenge(work, challenge_id)
    if not found.can_take_part:
        raise NotAllowed("You cannot take part in this.")
    if found.is_insider and side is Side.AGAINST:
        raise NotAllowed("You cannot bet against yourself.")
    if not challenge.takes_bets(found.there):
        state = "started" if challenge.is_open else "ended"
        raise InvalidInput(f"This challenge has {state}, so it takes no more bets.")
    _require_balance(stored_wallet(work), points)
    stake = stakes.find(work, challenge.id) or Stake(id=challenge.id, habit_title=found.item.title)
    if not stake.version and work.revision.count(Stake.TYPE) >= MAX_STAKES:
        raise InvalidInput(f"You can have bets on at most {MAX_STAKES} challenges at once.")
    if len(stake.shares) >= MAX_BETS_OF_A_STAKE:
        raise InvalidInput(f"You can bet at most {MAX_BETS_OF_A_STAKE:,} times on one challenge.")
    share = challenge.next_share(side, points)
    group_id = found.item.space_id if found.item.visibility is Visibility.PRIVATE else None
    bet = Bet(
        version=1, challenge_id=challenge.id, user_id=work.user_id, group_id=group_id, **dict(share)
    )
    work.save(stake.changed(shares=(*stake.shares, share)))
    about = {"challenge_id": challenge.id, "habit_title": stake.habit_title, "bet_id": bet.id}
    add_to_ledger(work, LedgerReason.BET, -points, points, side=side, **about)
    work.write_beside_log(next_version(challenge.with_bet(share))[1])
    work.write_beside_log(bet_write(bet))
    return bet


def as_seen(viewer: Viewer, challenge: Challenge, bets: list[Bet]) -> list[BetFacts]:
    def is_named(bet: Bet) -> bool:
        is_party = viewer.user_id in (bet.user_id, challenge.owner_id)
        return is_party or not bet.group_id or viewer.is_member_of(bet.group_id)

    user_ids = {each.id: each.user_id for each in bets if each.user_id and is_named(each)}
    users = table().batch_get(map(user_key, set(user_ids.values()))) if user_ids else {}
    names = {row["id"]: row["name"] for row in users.values()}
    return [
        BetFacts(
            **dict(bet) | {"user_id": user_ids.get(bet.id)},
            username=names.get(user_ids.get(bet.id), ""),
            payout=None if challenge.is_open else challenge.payout(bet.share),
        )
        for bet in bets
        if bet.share not in challenge.withdrawn
    ]
