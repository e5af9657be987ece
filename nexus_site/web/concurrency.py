"""Which of a web process's requests may work. Each has a thread, but only a few have a turn.

A request gives up its turn while it waits for its client, so a slow client costs only a thread.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Lock

from nexus_site.store import Unavailable

THREADS, THREADS_A_USER = 256, 128
TURNS, TURNS_A_USER = 4, 3
WAITING_FOR_CLIENTS = 64


class LimitedRequest:
    """One request. `hang_up` ends its connection, from any thread."""

    def __init__(
        self, turns: "ConcurrencyLimiter", address: str, hang_up: Callable[[], None]
    ) -> None:
        self.turns, self.address, self.hang_up = turns, address, hang_up
        # Unknown until a credential has been checked.
        self.user_id: str | None = None
        self.has_turn = Event()


_current: ContextVar[LimitedRequest | None] = ContextVar("visit", default=None)


def wait_for_share(user_id: str) -> bool:
    """Count this request as the user's. Returns whether it had to wait for their others."""
    visit = _current.get()
    return bool(visit and visit.user_id is None and visit.turns.identify(visit, user_id))


class ConcurrencyLimiter:
    def __init__(self) -> None:
        self._lock = Lock()
        self._working: list[LimitedRequest] = []
        # Both are oldest first.
        self._queued: list[LimitedRequest] = []
        self._stalled: list[LimitedRequest] = []

    @contextmanager
    def working(self, visit: LimitedRequest) -> Iterator[None]:
        self._take(visit)
        token = _current.set(visit)
        try:
            yield
        finally:
            _current.reset(token)
            self._give_up(visit)

    @contextmanager
    def waiting_for_client(self, visit: LimitedRequest) -> Iterator[None]:
        """With too many waiting, whoever has the most loses the one that has waited longest."""
        had_turn = self._give_up(visit)
        with self._lock:
            self._stalled.append(visit)
            if len(self._stalled) > WAITING_FOR_CLIENTS:
                counts = Counter(each.user_id or each.address for each in self._stalled)
                dropped = max(self._stalled, key=lambda each: counts[each.user_id or each.address])
                self._stalled.remove(dropped)
                dropped.hang_up()
        try:
            yield
        finally:
            with self._lock:
                if visit in self._stalled:
                    self._stalled.remove(visit)
        if had_turn:
            self._take(visit)

    def identify(self, visit: LimitedRequest, user_id: str) -> bool:
        with self._lock:
            if _count(self._working + self._queued + self._stalled, user_id) >= THREADS_A_USER:
                raise Unavailable("One user has too many requests open at once")
            is_within_share = _count(self._working, user_id) < TURNS_A_USER
            visit.user_id = user_id
            if is_within_share:
                return False
            self._working.remove(visit)
            visit.has_turn.clear()
        self._take(visit)
        return True

    def _take(self, visit: LimitedRequest) -> None:
        with self._lock:
            self._queued.append(visit)
            self._hand_out()
        visit.has_turn.wait()

    def _give_up(self, visit: LimitedRequest) -> bool:
        if not visit.has_turn.is_set():
            return False
        with self._lock:
            self._working.remove(visit)
            visit.has_turn.clear()
            self._hand_out()
        return True

    def _hand_out(self) -> None:
        for visit in list(self._queued):
            if len(self._working) == TURNS:
                return
            if visit.user_id is None or _count(self._working, visit.user_id) < TURNS_A_USER:
                self._queued.remove(visit)
                self._working.append(visit)
                visit.has_turn.set()


def _count(visits: list[LimitedRequest], user_id: str) -> int:
    return sum(visit.user_id == user_id for visit in visits)
