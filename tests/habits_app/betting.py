"""A group of three with a habit, on a clock that the test moves."""

from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from habits_app.stakes.checking import STAKES_CHECK
from nexus_site.core.connection import table
from nexus_site.core.viewer import Viewer
from tests.support.app import Api, run_worker
from tests.support.sharing import shared_space
from tests.support.users import new_viewer, signed_in

# A Monday. Berlin is an hour ahead.
MONDAY = date(2027, 3, 1)


def day(offset):
    return str(MONDAY + timedelta(days=offset))


class Player(Api):
    def __init__(self, name, points=100, **fields):
        viewer = new_viewer(name, **fields)
        super().__init__(viewer)
        self.id, self.name = viewer.user_id, name
        if points:
            self.ok("POST", "wallet/deposits", {"points": points})

    @property
    def viewer(self):
        return Viewer.load(self.id)

    @property
    def browser(self):
        return signed_in(self.viewer)

    @property
    def holds(self):
        wallet = self.ok("GET", "wallet")
        return wallet["balance"], wallet["staked"]

    @property
    def reasons(self):
        return [each["reason"] for each in self.ok("GET", "wallet/ledger")["items"]][::-1]

    def bet(self, challenge_id, side, points, **headers):
        body = {"side": side, "points": points}
        return self.send("POST", f"challenges/{challenge_id}/bets", body, **headers)


class Club:
    """Ada shows her habit to Bob, an editor, and Cy, a viewer."""

    def __init__(self, clock):
        self.clock = clock
        self.ada, self.bob, self.cy = self.players = [Player(it) for it in ("ada", "bob", "cy")]
        others = {"editors": [self.bob.viewer], "viewers": [self.cy.viewer]}
        self.space_id = shared_space(self.ada.viewer, "Club", **others)
        self.habit_id = self.ada.ok("POST", "habits", {"title": "Gym", "spaceId": self.space_id})[
            "id"
        ]
        self.habit = f"habits/{self.habit_id}"

    def challenge(self, first=1, until=3, checkins=2):
        terms = {"from": day(first), "until": day(until), "checkins": checkins}
        return self.ada.ok("POST", f"{self.habit}/challenges", terms)["id"]

    def with_bets(self):
        challenge_id = self.challenge()
        assert self.bob.bet(challenge_id, "FOR", 10).status_code == 201
        assert self.cy.bet(challenge_id, "AGAINST", 30).status_code == 201
        return challenge_id

    def go_to(self, offset, utc="12:00:00"):
        self.clock.move_to(datetime.fromisoformat(f"{day(offset)}T{utc}Z"))

    def check_in(self, offset, **fields):
        self.ada.ok("PUT", f"{self.habit}/checkins/{day(offset)}", fields)

    def keep(self, *offsets, **fields):
        for offset in offsets:
            self.go_to(offset)
            self.check_in(offset, **fields)

    def settle(self):
        self.go_to(5)
        run_worker()

    def status(self, challenge_id):
        return self.ada.ok("GET", f"challenges/{challenge_id}")["status"]


@pytest.fixture
def club(table):
    with time_machine.travel(datetime(2027, 3, 1, 12, tzinfo=UTC)) as clock:
        yield Club(clock)


def stake_problems(*, repair=False):
    rows = list(filter(STAKES_CHECK.wants, table().scan()))
    return list(STAKES_CHECK.problems(rows, repair))
