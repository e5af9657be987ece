"""Threads for each sort of timer, so that a long import or a slow server holds up no reminder."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Condition

from nexus_site.core.timers import Timer
from nexus_site.features.jobs.lease import Lease

# No more is taken than can be done well within a lease, and one user leaves room for the rest.
MOST_ITEMS, MOST_ITEMS_A_USER = 1000, 500


class Lane:
    def __init__(self, width: int, on_free: Callable[[], None]) -> None:
        self._threads = ThreadPoolExecutor(width)
        self._on_free = on_free
        self._leases: set[Lease] = set()
        self._idle = Condition()

    @property
    def leases(self) -> list[Lease]:
        with self._idle:
            return list(self._leases)

    def wait_until_idle(self, seconds: float) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self._leases, seconds)

    def shutdown(self) -> None:
        self._threads.shutdown()

    def _submit(self, leases: Sequence[Lease], task: Callable[[], None]) -> None:
        with self._idle:
            self._leases.update(leases)
        self._threads.submit(task).add_done_callback(lambda _: self._release(leases))

    def _release(self, leases: Sequence[Lease]) -> None:
        with self._idle:
            self._leases.difference_update(leases)
            if not self._leases:
                self._idle.notify_all()
        self._on_free()


class ItemLane(Lane):
    """For quick work in bulk. A user gets one thread, since their commits can only take turns."""

    def start(self, ready: Iterable[Timer], handle: Callable[[Sequence[Lease]], None]) -> None:
        batches: defaultdict[str, list[Lease]] = defaultdict(list)
        for lease in Lease.take_all(self._chosen(ready)):
            batches[lease.timer.partition_id].append(lease)
        for batch in sorted(batches.values(), key=len):
            self._submit(batch, partial(handle, batch))

    def _chosen(self, ready: Iterable[Timer]) -> list[Timer]:
        held = self.leases
        busy_users = {lease.timer.partition_id for lease in held}
        counts: Counter[str] = Counter()
        chosen = []
        for timer in ready:
            counts[timer.partition_id] += 1
            if (
                timer.partition_id not in busy_users
                and counts[timer.partition_id] <= MOST_ITEMS_A_USER
            ):
                chosen.append(timer)
        return chosen[: MOST_ITEMS - len(held)]


class SlowLane(Lane):
    """A thread for each timer. One user has no more than `share` of them at a time.

    The `spare` threads are for users who have none, so that others' long work keeps nobody waiting.
    """

    def __init__(self, width: int, share: int, on_free: Callable[[], None], spare: int = 0) -> None:
        super().__init__(width + spare, on_free)
        self._width, self._share, self._spare = width, share, spare

    def start(self, ready: Iterable[Timer], handle: Callable[[Lease], None]) -> None:
        running = [lease.timer for lease in self.leases]
        for timer in _in_turns(ready, running):
            if len(running) >= self._width + self._spare:
                return
            own = [
                other.subject_id for other in running if other.partition_id == timer.partition_id
            ]
            share = self._share if len(running) < self._width else 1
            has_turn = len(own) < share and timer.subject_id not in own
            if has_turn and (lease := Lease.take(timer)):
                running.append(timer)
                self._submit([lease], partial(handle, lease))


def _in_turns(ready: Iterable[Timer], running: Iterable[Timer]) -> list[Timer]:
    """Everybody's first comes before anybody's second, however long that has waited."""
    counts = Counter(timer.partition_id for timer in running)
    turns = []
    for timer in ready:
        turns.append((counts[timer.partition_id], timer))
        counts[timer.partition_id] += 1
    return [timer for _, timer in sorted(turns, key=lambda turn: turn[0])]
