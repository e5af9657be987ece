"""Wallets, challenges and bets, through the API and the pages."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from habits_app.stakes import paying
from habits_app.stakes.challenge import challenge_key
from habits_app.stakes.wallet import wallet_key
from nexus_site.core.keys import user_partition
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.features.community import moderation
from nexus_site.features.sharing.departures import delete_account
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import Refusal
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.store import Key, Query
from tests.export.life import exported
from tests.habits_app.betting import Player, club, day, stake_problems
from tests.support.app import on_both_back_ends, run_worker
from tests.support.ical import import_file
from tests.support.sharing import give_role
from tests.support.users import new_viewer

__all__ = ["club"]


def holdings(club):
    return [each.holds for each in club.players]


def delete(player):
    delete_account(new_viewer(f"admin-{player.name}", is_admin=True), player.id, {})
    run_worker()


def test_a_wallet_keeps_a_ledger(table):
    ada = Player("ada", points=0)
    assert ada.holds == (0, 0)

    ada.ok("POST", "wallet/deposits", {"points": 50})
    made = ada.ok("POST", "wallet/withdrawals", {"points": 20})

    assert (made["balance"], made["balanceChange"], ada.holds) == (30, -20, (30, 0))
    assert ada.send("POST", "wallet/withdrawals", {"points": 31}).status_code == 400
    for points in (0, -1, 1.5, "5", True, None, 10**9, 10**40):
        assert ada.send("POST", "wallet/deposits", {"points": points}).status_code == 400
    assert ada.reasons == ["DEPOSIT", "WITHDRAWAL"]
    assert "Nexus moves no money" in ada.browser.get("/habits/wallet/").text


def test_a_repeated_request_gets_the_first_answer(club):
    terms = {"from": day(1), "until": day(2), "checkins": 1}

    def twice(path, body):
        first, second = (club.ada.send("POST", path, body, Idempotency_Key=path) for _ in "12")
        assert (first.status_code, second.status_code) == (201, 201)
        assert first.json() == second.json()
        return first.json()["id"]

    twice("wallet/deposits", {"points": 7})
    twice("wallet/withdrawals", {"points": 2})
    challenge_id = twice(f"{club.habit}/challenges", terms)
    twice(f"challenges/{challenge_id}/bets", {"side": "FOR", "points": 105})

    assert club.ada.holds == (0, 105)
    assert len(club.bob.ok("GET", f"{club.habit}/challenges")["items"]) == 1


@on_both_back_ends
def test_winners_share_the_pool_in_whole_points(club):
    challenge_id = club.with_bets()
    club.ada.bet(challenge_id, "FOR", 25)
    club.keep(1, 3)
    club.go_to(4, "22:59:50")
    run_worker()
    assert club.status(challenge_id) == "OPEN"

    club.settle()

    # Bob's exact share is 18 4/7, and its fraction goes on to Ada's 46 3/7.
    assert holdings(club) == [(122, 0), (108, 0), (70, 0)]
    assert club.status(challenge_id) == "WON"
    bets = club.cy.ok("GET", f"challenges/{challenge_id}/bets")["items"]
    assert [(it["username"], it["payout"]) for it in bets] == [("bob", 18), ("cy", 0), ("ada", 47)]
    [told] = club.cy.ok("GET", "notifications")["items"]
    assert (told["title"], told["body"]) == (
        "Challenge won: Gym",
        "You lose the 30 points that you bet.",
    )
    assert "Gets 18" in club.cy.browser.get(told["url"]).text
    assert list(check_data()) == []


def test_one_person_can_bet_on_both_sides(club):
    challenge_id = club.with_bets()
    club.bob.bet(challenge_id, "AGAINST", 10)

    club.settle()

    assert club.status(challenge_id) == "LOST"
    assert holdings(club) == [(100, 0), (93, 0), (107, 0)]
    assert club.bob.reasons == ["DEPOSIT", "BET", "BET", "WIN"]


def test_stakes_go_back_if_nobody_bet_on_the_result(club):
    challenge_id = club.challenge()
    club.bob.bet(challenge_id, "FOR", 10)

    club.settle()

    assert (club.status(challenge_id), club.bob.holds) == ("LOST", (100, 0))
    assert club.bob.reasons[-1] == "REFUND"


def test_who_may_open_and_bet(club):
    challenge_id, stranger = club.challenge(), Player("stranger")
    terms = {"from": day(1), "until": day(2), "checkins": 1}

    assert club.ada.bet(challenge_id, "AGAINST", 1).status_code == 403
    assert club.bob.bet(challenge_id, "FOR", 101).status_code == 400
    assert club.bob.bet(challenge_id, "MAYBE", 1).status_code == 400
    assert club.bob.send("POST", f"{club.habit}/challenges", terms).status_code == 403
    assert club.bob.send("DELETE", f"challenges/{challenge_id}").status_code == 403
    assert stranger.bet(challenge_id, "FOR", 1).status_code == 404
    for path in (f"{club.habit}/challenges", f"challenges/{challenge_id}/bets"):
        assert stranger.send("GET", path).status_code == 404
    assert holdings(club) == [(100, 0)] * 3


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"from": day(-3), "until": day(-1)}, "until"),
        ({"from": "0001-01-01"}, "until"),
        ({"from": "9999-12-30", "until": "9999-12-31"}, "from"),
        ({"until": day(0)}, "until"),
        ({"until": "9999-12-31"}, "until"),
        ({"checkins": 0}, "checkins"),
        ({"checkins": 4}, "checkins"),
    ],
)
def test_impossible_terms_are_refused(club, terms, field):
    terms = {"from": day(1), "until": day(3), "checkins": 1} | terms

    answer = club.ada.send("POST", f"{club.habit}/challenges", terms)

    assert answer.status_code == 400
    assert f'"{field}"' in answer.text


@pytest.mark.parametrize("first", [0, -1])
def test_a_challenge_that_has_begun_takes_no_bets_and_counts_its_earlier_days(club, first):
    club.check_in(first)
    challenge_id = club.challenge(first=first, until=1, checkins=1)

    assert club.bob.bet(challenge_id, "FOR", 10).status_code == 400
    club.settle()
    assert (club.status(challenge_id), club.bob.holds) == ("WON", (100, 0))


def test_bets_close_when_the_owners_day_begins(club):
    started, coming = club.challenge(first=0), club.challenge()
    assert club.bob.bet(started, "FOR", 1).status_code == 400
    club.go_to(0, "22:59:00")
    assert club.bob.bet(coming, "FOR", 1).status_code == 201

    club.ada.ok("PATCH", "preferences", {"defaultTzid": "Asia/Tokyo"})
    assert club.bob.bet(coming, "FOR", 1).status_code == 400
    club.ada.ok("PATCH", "preferences", {"defaultTzid": "America/Los_Angeles"})
    club.go_to(0, "23:00:00")
    assert club.bob.bet(coming, "FOR", 1).status_code == 400
    assert club.ada.send("DELETE", f"challenges/{coming}").status_code == 400


@pytest.mark.parametrize(("utc", "status"), [("22:59:00", "WON"), ("23:00:00", "LOST")])
def test_a_check_in_counts_until_the_end_of_the_next_day(club, utc, status):
    challenge_id = club.with_bets()
    club.ada.ok("PATCH", "preferences", {"defaultTzid": "America/Los_Angeles"})
    club.go_to(2, utc)
    club.check_in(1)
    club.keep(3)
    club.go_to(4)
    club.check_in(1, note="A later note changes nothing")

    club.settle()

    assert club.status(challenge_id) == status


def test_the_target_is_the_one_that_was_bet_on(club):
    club.ada.ok("PATCH", club.habit, {"target": 5, "unit": "km"})
    challenge_id = club.with_bets()
    club.ada.ok("PATCH", club.habit, {"target": 1, "times": 1, "per": "WEEK"})
    club.keep(1, value=4)
    club.keep(2, value=5)
    club.keep(3, isSkipped=True)

    club.settle()

    challenge = club.bob.ok("GET", f"challenges/{challenge_id}")
    assert (challenge["status"], challenge["counted"]) == ("LOST", 1)


def test_an_undone_check_in_does_not_count_nor_does_one_that_an_import_brings_late(club):
    challenge_id = club.with_bets()
    club.keep(1, 2)
    file = exported(club.ada.viewer)
    club.ada.ok("DELETE", f"{club.habit}/checkins/{day(1)}")
    club.go_to(4)
    import_file(club.ada.viewer, file, name="export.zip")
    club.check_in(3)
    undo(viewer := club.ada.viewer, viewer.revision.number)

    club.settle()

    assert club.ada.ok("GET", f"challenges/{challenge_id}")["counted"] == 1


def admin_hides(club):
    about = {"type": "HABIT", "id": club.habit_id, "label": "Gym", "owner_name": "ada", "url": "/"}
    moderation.hide("admin", moderation.Reported(**about))
    moderation.show_again("admin", club.habit_id)


def deletes_and_restores(club):
    club.ada.ok("DELETE", club.habit)
    club.ada.ok("POST", f"trash/{club.ada.ok('GET', 'trash')['items'][0]['id']}/restore")


def hides_and_undoes(club):
    club.ada.ok("PATCH", club.habit, {"spaceId": None})
    changes = club.ada.ok("GET", "changes?limit=1000")["items"]
    undo(club.ada.viewer, [each for each in changes if each["items"]][-1]["undoId"])


def leaves_the_site(club):
    for visibility in ("SITE", "PRIVATE"):
        club.ada.ok("PATCH", club.habit, {"visibility": visibility})


def leaves_the_group(club):
    club.ada.ok("PATCH", f"spaces/{club.space_id}/members/{club.bob.id}", {"role": "OWNER"})
    club.ada.ok("DELETE", f"memberships/{club.space_id}")


def deletes_the_group(club):
    club.ada.ok("DELETE", f"spaces/{club.space_id}")


def calls_it_off(club):
    [challenge] = club.ada.ok("GET", f"{club.habit}/challenges")["items"]
    club.ada.ok("DELETE", f"challenges/{challenge['id']}")


@pytest.mark.parametrize(
    "end",
    [
        admin_hides,
        deletes_and_restores,
        hides_and_undoes,
        leaves_the_site,
        leaves_the_group,
        deletes_the_group,
        calls_it_off,
    ],
)
def test_stakes_go_back_at_once_and_for_good(club, end):
    challenge_id = club.with_bets()

    end(club)

    assert holdings(club) == [(100, 0)] * 3
    assert club.ada.bet(challenge_id, "FOR", 1).status_code == 400
    club.keep(1, 2)
    club.settle()
    assert (club.status(challenge_id), holdings(club)) == ("VOID", [(100, 0)] * 3)
    assert club.bob.reasons == ["DEPOSIT", "BET", "REFUND"]
    assert list(check_data()) == []


def test_showing_it_more_widely_or_losing_a_bettor_changes_nothing(club):
    challenge_id = club.with_bets()
    give_role(club.ada.viewer, club.space_id, club.cy.viewer, None)
    club.ada.ok("PATCH", club.habit, {"title": "Weights", "visibility": "SITE"})
    club.ada.ok("PATCH", club.habit, {"spaceId": None, "isPaused": True})

    club.settle()

    assert (club.status(challenge_id), club.cy.holds) == ("LOST", (110, 0))


def test_a_bet_made_in_a_group_stays_nameless_outside_it(club):
    challenge_id, stranger = club.with_bets(), Player("stranger")
    club.ada.ok("PATCH", club.habit, {"visibility": "SITE"})
    stranger.bet(challenge_id, "FOR", 1)

    inside, outside = (
        it.send("GET", f"challenges/{challenge_id}/bets") for it in (club.cy, stranger)
    )

    assert [each["username"] for each in inside.json()["items"]] == ["bob", "cy", "stranger"]
    assert [each["username"] for each in outside.json()["items"]] == ["", "", "stranger"]
    assert club.bob.id not in outside.text
    assert club.space_id not in outside.text


def test_points_can_be_spent_before_the_worker_has_paid(club, monkeypatch):
    monkeypatch.setattr(paying, "MOST_PAID_IN_A_REQUEST", 0)
    club.with_bets()
    club.ada.ok("DELETE", club.habit)
    assert (club.cy.holds, club.cy.reasons[-1]) == ((100, 0), "BET")

    club.cy.ok("POST", "wallet/withdrawals", {"points": 100})
    run_worker()

    assert club.cy.reasons == ["DEPOSIT", "BET", "REFUND", "WITHDRAWAL"]
    assert club.bob.reasons[-1] == "REFUND"


def test_undo_reaches_no_points(club):
    club.with_bets()

    for player in club.players[1:]:
        for revision in range(1, player.viewer.revision.number + 1):
            with pytest.raises(Refusal):
                undo(player.viewer, revision)

    assert holdings(club) == [(100, 0), (90, 10), (70, 30)]


def test_an_export_has_the_ledger_to_read_and_brings_no_points(club):
    club.with_bets()
    file, newcomer = exported(club.bob.viewer), Player("newcomer", points=0)

    for player in (club.bob, newcomer):
        import_file(player.viewer, file, name="export.zip")

    assert (club.bob.holds, newcomer.holds) == ((90, 10), (0, 0))
    tables = ZipFile(BytesIO(file))
    assert b'"90","10","100","0"' in tables.read("tables/wallet.csv")
    assert b'"Bet","Gym","For","0","10","90","10"' in tables.read("tables/ledger.csv")


def traces_of(player, table):
    """The admin's job names them too."""
    rows = (row for row in table.scan() if row["PK"].startswith(("CHALLENGE#", "USER#")))
    return [row for row in rows if player.id in repr(row) and row["entityType"] != "JOB"]


def test_a_deleted_bettor_leaves_the_pool(club, table):
    challenge_id = club.with_bets()
    club.ada.bet(challenge_id, "FOR", 5)
    delete(club.bob)
    late = Player("late")
    give_role(club.ada.viewer, club.space_id, late.viewer, club.ada.viewer.role_in(None))
    late.bet(challenge_id, "FOR", 2)
    assert stake_problems() == []
    club.keep(1, 2)

    club.settle()

    assert [each.holds for each in (club.ada, late, club.cy)] == [(121, 0), (109, 0), (70, 0)]
    assert len(club.ada.ok("GET", f"challenges/{challenge_id}/bets")["items"]) == 3
    assert (traces_of(club.bob, table), stake_problems()) == ([], [])


def test_a_deleted_winner_takes_their_points_along(club, table):
    challenge_id = club.with_bets()
    club.settle()

    delete(club.cy)

    assert "Someone" in club.bob.browser.get(f"/habits/challenges/{challenge_id}/").text
    assert (club.bob.holds, traces_of(club.cy, table), stake_problems()) == ((90, 0), [], [])


def test_a_deleted_owner_gives_the_stakes_back(club, table):
    challenge_id = club.with_bets()
    club.ada.bet(challenge_id, "FOR", 5)
    club.ada.ok("PATCH", f"spaces/{club.space_id}/members/{club.bob.id}", {"role": "OWNER"})
    club.ada.ok("PATCH", club.habit, {"visibility": "SITE"})

    delete(club.ada)

    assert (club.bob.holds, club.cy.holds) == ((100, 0), (100, 0))
    assert list(table.query_all(Query(challenge_key(challenge_id).partition))) == []
    assert list(check_data()) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"balance": 91}, "differ from deposits less withdrawals by +1"),
        ({"balance": -1}, "negative"),
    ],
)
def test_check_data_finds_points_that_came_from_nowhere(club, table, change, words):
    club.with_bets()
    table.put(table.get(wallet_key(club.bob.id)) | change)

    found = [each for each in check_data(repair=True) if each.topic == "stakes"]

    assert any(words in each.text for each in found)
    assert any(club.bob.id in each.text for each in found)
    assert not any(each.is_repaired for each in found)


def test_check_data_finds_a_missing_entry(club, table):
    club.with_bets()
    table.delete(Key(user_partition(club.bob.id), "LEDGER_ENTRY#000000000002"))

    assert ["does not agree with its ledger" in each.text for each in stake_problems()] == [True]


@pytest.mark.parametrize("was_settled", [False, True])
def test_a_challenge_from_an_earlier_moment_of_a_backup_is_repaired(club, table, was_settled):
    challenge_id = club.challenge()
    club.bob.bet(challenge_id, "FOR", 10)
    if was_settled:
        club.cy.bet(challenge_id, "AGAINST", 30)
    earlier = table.get(challenge_key(challenge_id))
    club.settle() if was_settled else club.cy.bet(challenge_id, "AGAINST", 30)
    table.put(earlier)

    assert [each.is_repaired for each in stake_problems(repair=True)] == [True]
    run_worker()

    after = [(90, 0), (110, 0)] if was_settled else [(100, 0)] * 2
    assert (holdings(club)[1:], stake_problems()) == (after, [])


def test_a_lost_timer_is_set_again(club, table):
    challenge_id = club.with_bets()
    for timer in [each for shard in range(SHARDS) for each in timers_in(shard)]:
        table.delete(timer.key)

    assert [each.is_repaired for each in stake_problems(repair=True)] == [True]
    run_worker()
    assert club.status(challenge_id) == "OPEN"
    club.settle()
    assert club.status(challenge_id) == "LOST"


def test_a_refused_bet_keeps_what_was_typed(club):
    url = f"/habits/challenges/{club.challenge()}/"

    answer = club.bob.browser.post(url, {"side": "AGAINST", "points": 500})

    assert answer.status_code == 422
    assert "Your balance is 100 points." in answer.text
    assert 'value="500"' in answer.text
