"""Guests who come at once, in real threads."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import pairwise
from threading import Barrier

import pytest
import time_machine

from calendar_app.booking import actions
from calendar_app.booking.guest_links import token_of
from nexus_site.core.connection import using_table
from nexus_site.lib.moments import utc_now
from tests.calendar_app.booking.support import at, book, iso, new_page, post, starts, team_page
from tests.support.app import Api, on_both_back_ends
from tests.support.tables import LaggingTable


@pytest.fixture
def lagging(table):
    with using_table(LaggingTable(table)):
        yield


def race(*tries):
    """Each is a function of the guest's number. Returns what succeeded."""
    together = Barrier(len(tries))

    def run(number):
        together.wait()
        try:
            return tries[number](number)
        except actions.SlotGone:
            return None

    with ThreadPoolExecutor(len(tries)) as threads:
        return list(filter(None, threads.map(run, range(len(tries)))))


def guest(start, slug="intro", user="owner"):
    return lambda n: book(start, slug, user, email=f"{n}@example.org", client=f"192.0.2.{n}")


def agreed_page(home, api, rule, **fields):
    page = team_page(home, api, rule, **fields)
    Api(home.editor).ok("PUT", f"booking-pages/{page['id']}/agreement")


@on_both_back_ends
def test_one_of_many_gets_a_slot_or_any_that_overlaps_it(api, lagging):
    new_page(api)
    new_page(api, "short", minutes=30, stepMinutes=15)

    won = race(*(guest(at(9)) for _ in range(3)), *(guest(at(9, 15), "short") for _ in range(2)))

    assert len(won) == len(api.ok("GET", "events")["items"]) == 1


def test_guests_who_want_different_slots_all_get_them(api):
    new_page(api)

    assert len(race(*(guest(at(hour)) for hour in range(9, 17)))) == 8


@on_both_back_ends
def test_a_host_is_not_booked_twice_through_a_team_page_and_their_own(home, api, lagging):
    agreed_page(home, api, "ALL")
    new_page(Api(home.editor), "own", stepMinutes=30)

    won = race(guest(at(9), "team"), guest(at(9, 30), "own", "editor"), guest(at(9), "team"))

    assert len(won) == 1


@pytest.mark.parametrize("rule", ["ALL", "ANY"])
def test_a_rival_who_commits_just_after_the_check_still_wins(home, api, monkeypatch, rule):
    """The rival changes only the other host's head, and takes the day's last place."""
    agreed_page(home, api, rule, dailyCap=1)
    new_page(Api(home.editor), "own")
    claim, rivals = actions._claim, []

    def overtaken(*arguments):
        slot = claim(*arguments)
        monkeypatch.setattr(actions, "_claim", claim)
        if rule == "ANY":
            monkeypatch.setattr(actions, "_possible_organisers", lambda public: [home.editor])
        rivals.append(guest(at(9), *(("own", "editor") if rule == "ALL" else ("team",)))(7))
        return slot

    monkeypatch.setattr(actions, "_claim", overtaken)
    # With counters in common, the two would clash over those instead.
    monkeypatch.setattr(actions.limits, "count_booking", lambda *_: None)
    with pytest.raises(actions.SlotGone):
        guest(at(9), "team")(1)

    assert [rival.host_ids for rival in rivals] == [(home.editor.user_id,)]


def test_a_slot_that_any_host_can_take_is_taken_once_for_each(home, api):
    agreed_page(home, api, "ANY")

    won = race(*(guest(at(9), "team") for _ in range(6)))

    assert sorted(it.organiser_id for it in won) == sorted(
        [home.owner.user_id, home.editor.user_id]
    )


def test_moves_and_bookings_never_overlap(api):
    new_page(api, stepMinutes=30)
    tokens = [token_of(guest(at(hour))(hour)) for hour in (14, 16)]
    moves = (lambda n, it=it: actions.move_booking(it, at(9, 30), client=str(n)) for it in tokens)

    assert len(race(*moves, guest(at(9)), guest(at(9, 30)))) == 1

    events = sorted((it["startUtc"], it["endUtc"]) for it in api.ok("GET", "events")["items"])
    assert all(first[1] <= second[0] for first, second in pairwise(events))


@on_both_back_ends
def test_a_slot_stays_taken_however_long_the_index_lags(api, lagging):
    new_page(api)
    assert "09:00" in starts()
    book(at(9))

    with time_machine.travel(utc_now() + timedelta(minutes=10)):
        assert "09:00" not in starts()
        assert post(iso(9)).status_code == 409
