"""One worker's hold on a timer. It runs out by itself if that worker dies."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from threading import Lock
from typing import Self

from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.timers import Timer
from nexus_site.lib.moments import utc_now
from nexus_site.store import MAX_TRANSACTION_ITEMS, ConditionFailed, Contended, Put, Unavailable

logger = logging.getLogger(__name__)

LENGTH = timedelta(seconds=12)
LONGEST_RETRY_DELAY = timedelta(minutes=10)


class Lease:
    def __init__(self, timer: Timer) -> None:
        self.timer = timer
        self.is_held = True
        # The loop renews the lease while another thread may be ending it.
        self._lock = Lock()

    @classmethod
    def take(cls, timer: Timer) -> Self | None:
        """None when another worker was quicker."""
        held = _held(timer)
        try:
            table().put(held.item(), timer.unchanged)
        except (ConditionFailed, Contended):
            return None
        return cls(held)

    @classmethod
    def take_all(cls, timers: Sequence[Timer]) -> Iterator[Self]:
        """In few transactions, and without those for which another worker was quicker."""
        if len(timers) == 1:
            # A transaction would cost twice as much.
            yield from filter(None, [cls.take(timers[0])])
            return
        for start in range(0, len(timers), MAX_TRANSACTION_ITEMS):
            yield from map(cls, _hold_together(timers[start : start + MAX_TRANSACTION_ITEMS]))

    def renew(self) -> None:
        with self._lock:
            if self.is_held and self.timer.ready_at - utc_now() < LENGTH * 2 / 3:
                renewed = self.timer.changed(held_until=utc_now() + LENGTH)
                try:
                    table().put(renewed.item(), self.timer.unchanged)
                except Contended:
                    return  # There is time to try again.
                except ConditionFailed:
                    self.is_held = False
                else:
                    self.timer = renewed

    def use(
        self,
        act: Callable[[Timer, Callable[[], bool]], bool],
        is_stopping: Callable[[], bool] = lambda: False,
    ) -> None:
        """`act` is told when to pause, and returns whether the timer is done with."""
        try:
            if act(self.timer, lambda: is_stopping() or not self.is_held):
                self.finish()
            else:
                self.hand_back()
        except Exception:
            logger.exception("Timer %s failed, and will be tried again.", self.timer.key.sort)
            # If this fails too, the lease runs out, which comes to the same.
            with suppress(Unavailable):
                self.retry_later()

    def finish(self) -> None:
        self._end_with(None)

    def hand_back(self) -> None:
        self._end_with(self.timer.changed(lease_id=None, held_until=None))

    def retry_later(self) -> None:
        failures = self.timer.failures + 1
        delay = min(timedelta(seconds=2 ** min(failures, 20)), LONGEST_RETRY_DELAY)
        self._end_with(self.timer.changed(failures=failures, held_until=utc_now() + delay))

    def _end_with(self, replacement: Timer | None) -> None:
        # A failed condition means that the timer was set again meanwhile, and must stay.
        with self._lock, suppress(ConditionFailed):
            self.is_held = False
            if replacement:
                table().put(replacement.item(), self.timer.unchanged)
            else:
                table().delete(self.timer.key, self.timer.unchanged)


def _held(timer: Timer) -> Timer:
    return timer.changed(lease_id=new_id(), held_until=utc_now() + LENGTH)


def _hold_together(timers: Sequence[Timer]) -> list[Timer]:
    while timers:
        held = [_held(timer) for timer in timers]
        claims = zip(held, timers, strict=True)
        try:
            table().transact([Put(new.item(), old.unchanged) for new, old in claims])
        except ConditionFailed as failure:
            timers = [timer for timer in timers if timer.key not in failure.keys]
        except Contended:
            break
        else:
            return held
    return []
