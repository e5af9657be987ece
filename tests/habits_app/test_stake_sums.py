"""Whatever races, is lost or is killed, the points add up and none is negative."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from itertools import count
from threading import Lock

import pytest

from habits_app.stakes import actions, paying
from habits_app.stakes.challenge import Challenge, ChallengeStatus, Side, get_challenge
from habits_app.stakes.wallet import holdings_of, ledger, stored_wallet
from nexus_site.core.connection import using_table
from nexus_site.core.notifications import notifications
from nexus_site.core.viewer import RequestKey, Viewer
from nexus_site.lib.errors import AlreadyDone, InvalidInput
from nexus_site.store import OutcomeUnknown, Unavailable
from nexus_site.store.sqlite import SqliteTable
from tests.habits_app.betting import club, stake_problems
from tests.support.app import run_worker
from tests.support.tables import DyingTable, Killed, TableWrapper
from tests.support.users import new_viewer

__all__ = ["club"]


class LossyTable(TableWrapper):
    """Loses some transactions on their way, and the replies to others."""

    def __init__(self, inner, seed):
        super().__init__(inner)
        self.chance, self.lock = random.Random(seed), Lock()

    def transact(self, writes):
        with self.lock:
            # A lost reservation, which is a single write, would only make the others wait.
            fate = self.chance.random() if len(writes) > 1 else 1
        if fate > 0.1:
            super().transact(writes)
        if fate < 0.25:
            raise OutcomeUnknown


def crowd_of(club, size):
    club.ada.ok("PATCH", club.habit, {"visibility": "SITE"})
    viewers = [new_viewer(f"punter-{number}") for number in range(size)]
    for viewer in viewers:
        actions.deposit(viewer, 100)
    return [each.user_id for each in viewers]


def assert_sums(user_ids, total):
    wallets = [holdings_of(each).wallet for each in user_ids]
    assert sum(each.balance + each.staked for each in wallets) == total
    assert min(min(each.balance, each.staked) for each in wallets) >= 0
    assert stake_problems() == []


def test_shares_add_up_to_the_pool_and_are_within_a_point():
    chance, today = random.Random(1), date(2027, 1, 1)
    for _ in range(200):
        terms = {"first": today, "until": today, "checkins": 1, "tzid": "UTC"}
        challenge, shares = Challenge(habit_id="h", owner_id="o", **terms), []
        for _ in range(chance.randint(1, 12)):
            points = chance.randint(1, chance.choice([3, 100, 10**9]))
            shares.append(challenge.next_share(chance.choice(list(Side)), points))
            challenge = challenge.with_bet(shares[-1])
            if chance.random() < 0.15:
                challenge = challenge.without_bets((shares.pop(chance.randrange(len(shares))),))
        challenge = challenge.changed(status=chance.choice(list(ChallengeStatus)[1:]))

        assert sum(map(challenge.payout, shares)) == sum(each.points for each in shares)
        for share in (each for each in shares if each.side is challenge.winning_side):
            winning, payout = challenge.points_on(share.side), challenge.payout(share)
            assert abs(payout * winning - share.points * challenge.pool) < winning
            assert payout >= share.points


@pytest.mark.parametrize("seed", range(3))
def test_racing_requests_with_lost_replies_apply_once(club, table, seed):
    chance, user_ids = random.Random(seed), crowd_of(club, 4)
    challenge_ids = [club.challenge(), club.challenge()]
    acts = [actions.deposit, actions.withdraw, *[actions.place_bet] * 4]
    choices = user_ids, acts, range(1, 41), challenge_ids, list(Side)
    requests = [(f"key-{number}", *map(chance.choice, choices)) for number in range(40)]

    def send(request):
        key, user_id, act, points, *bet = request
        while True:
            viewer = Viewer.load(user_id)
            viewer.request_key = RequestKey(key)
            try:
                act(viewer, *(bet if act is actions.place_bet else ()), points)
            except AlreadyDone:
                return request
            except InvalidInput:
                return None
            except Unavailable:
                continue
            return request

    def call_off():
        while get_challenge(challenge_ids[0]).is_open:
            with suppress(Unavailable):
                actions.call_off(club.ada.viewer, challenge_ids[0])

    with using_table(LossyTable(table, seed)), ThreadPoolExecutor(6) as pool:
        # Each request is sent twice at once, as by a client that has given up waiting.
        sent = [pool.submit(send, each) for each in requests[:25] for _ in range(2)]
        sent.append(pool.submit(call_off))
        sent += [pool.submit(send, each) for each in requests[25:] for _ in range(2)]
        done = {each.result() for each in sent} - {None}

    signs = {actions.deposit: 1, actions.withdraw: -1, actions.place_bet: 0}
    total = 400 + sum(signs[act] * points for _, _, act, points, _, _ in done)
    bets = sum(act is actions.place_bet for _, _, act, *_ in done)
    assert sum(get_challenge(each).bet_count for each in challenge_ids) == bets > 5
    assert_sums(user_ids, total)
    club.keep(*range(1, seed + 1))
    club.settle()
    assert_sums(user_ids, total)
    assert sum(stored_wallet(Viewer.load(each)).balance for each in user_ids) == total


def test_a_kill_at_any_write_of_a_settlement_pays_everyone_once(club, table, tmp_path, monkeypatch):
    monkeypatch.setattr(paying, "BETS_A_STEP", 2)
    chance, user_ids, challenge_id = random.Random(5), crowd_of(club, 4), club.challenge()
    for user_id, side in zip([*user_ids, user_ids[0]], [*Side, *Side, Side.AGAINST], strict=True):
        actions.place_bet(Viewer.load(user_id), challenge_id, side, chance.randint(1, 50))
    club.keep(1, 2)
    rows, results = list(table.scan()), set()

    for writes in count():
        copy = SqliteTable(tmp_path / f"{writes}.sqlite3")
        copy.prepare()
        for row in rows:
            copy.put(row)
        club.go_to(5)
        with using_table(dying := DyingTable(copy, writes)), suppress(Killed):
            run_worker()
        with using_table(copy):
            assert_sums(user_ids, 400)
            club.go_to(6)
            run_worker()
            viewers = list(map(Viewer.load, user_ids))
            results.add(
                tuple((stored_wallet(it).balance, stored_wallet(it).staked) for it in viewers)
            )
            for viewer in viewers:
                assert sum(bool(each.outcome) for each in ledger.every(viewer)) == 1
                assert len(list(notifications.every(viewer))) == 1
        if dying.left >= 0:
            break

    [result] = results
    assert writes > 8
    assert sum(balance for balance, _ in result) == 400
    assert len(set(result)) > 1
