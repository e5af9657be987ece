from contextlib import ExitStack
from threading import Event, Thread

import pytest

from nexus_site.store import Unavailable
from nexus_site.web import concurrency as limits
from nexus_site.web.concurrency import ConcurrencyLimiter, LimitedRequest, wait_for_share
from tests.support.server import wait_until


class Request(Thread):
    """Works as a user until it is told to finish."""

    def __init__(self, turns, user):
        super().__init__(daemon=True)
        self.visit, self.user = LimitedRequest(turns, "address", lambda: None), user
        self.is_working, self.may_finish = False, Event()
        self.start()
        wait_until(lambda: self.visit.user_id)

    def run(self):
        with self.visit.turns.working(self.visit):
            wait_for_share(self.user)
            self.is_working = True
            self.may_finish.wait()

    def finish(self):
        self.may_finish.set()
        self.join()


def test_one_user_never_has_every_turn_or_thread(monkeypatch):
    monkeypatch.setattr(limits, "THREADS_A_USER", 6)
    turns = ConcurrencyLimiter()
    busy = [Request(turns, "busy") for _ in range(6)]
    with turns.working(LimitedRequest(turns, "address", lambda: None)), pytest.raises(Unavailable):
        wait_for_share("busy")

    other = Request(turns, "other")
    wait_until(lambda: other.is_working)
    other.finish()
    assert [each.is_working for each in busy] == [True] * 3 + [False] * 3

    for each in busy:
        each.finish()
    assert all(each.is_working for each in busy)


def test_whoever_keeps_the_most_threads_waiting_loses_the_oldest():
    turns, dropped = ConcurrencyLimiter(), []
    with ExitStack() as waiting:
        for name in ["slow phone", *range(limits.WAITING_FOR_CLIENTS + 1)]:
            address = "home" if name == "slow phone" else "crowd"
            visit = LimitedRequest(turns, address, lambda name=name: dropped.append(name))
            waiting.enter_context(turns.waiting_for_client(visit))

    assert dropped == [0, 1]
