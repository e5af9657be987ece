"""Sleeps until a timer is due or a new one is written, then hands timers to threads."""

import logging
import time
from collections import defaultdict
from datetime import datetime, timedelta
from threading import Event, Thread

from nexus_site.accounts.rescheduling import rewind_everyone
from nexus_site.core.connection import table
from nexus_site.core.timers import PARTITION_PREFIX, LaneName, Timer, timers_through
from nexus_site.features.jobs import heartbeat
from nexus_site.features.jobs.lease import Lease
from nexus_site.lib.moments import format_moment, utc_now
from nexus_site.ops.worker.handling import handle, handle_together, lane_of
from nexus_site.ops.worker.indexing import indexer_is_idle
from nexus_site.ops.worker.lanes import ItemLane, SlowLane
from nexus_site.store import Unavailable

logger = logging.getLogger(__name__)

# Only matters when a wake-up is missed.
POLL_EVERY = timedelta(seconds=15)
RETRY_AFTER = timedelta(seconds=2)
RENEW_EVERY = timedelta(seconds=2)
PURGE_EVERY_SECONDS = 3600
# Threads share one core. While items fall due, the loop and the slow lanes wait up to this long.
LOOP_GIVES_WAY_SECONDS, LANES_GIVE_WAY_SECONDS = 0.3, 2

# Clocks that differ by less do no harm.
TOLERANCE = timedelta(minutes=1)
# Another host's heartbeat that stays the same for this long has stopped.
_STOPPED_AFTER = 3 * heartbeat.EVERY


class Worker:
    def __init__(self) -> None:
        self._wake, self._stopping = Event(), Event()
        self._items = ItemLane(width=4, on_free=self._wake.set)
        self._slow_lanes: dict[LaneName, SlowLane] = {
            "jobs": SlowLane(width=4, share=2, spare=12, on_free=self._wake.set),
            "previews": SlowLane(width=4, share=1, on_free=self._wake.set),
            "reading": SlowLane(width=2, share=1, on_free=self._wake.set),
            "model": SlowLane(width=4, share=1, on_free=self._wake.set),
            "model-papers": SlowLane(width=2, share=1, on_free=self._wake.set),
            "bulk-reading": SlowLane(width=1, share=1, on_free=self._wake.set),
            "feeds": SlowLane(width=6, share=2, on_free=self._wake.set),
            "archives": SlowLane(width=3, share=1, on_free=self._wake.set),
            "archive-threads": SlowLane(width=2, share=1, on_free=self._wake.set),
            "delivery": SlowLane(width=32, share=4, on_free=self._wake.set),
        }
        self._clock, self._purge_at = ClockWatch(), 0.0

    def run(self) -> None:
        Thread(target=self._watch_table, daemon=True).start()
        try:
            while not self._stopping.is_set():
                self._turn_and_sleep()
        finally:
            # Jobs stop after an error too, since nobody renews their leases now.
            self.stop()
            for lane in (self._items, *self._slow_lanes.values()):
                lane.shutdown()

    def stop(self) -> None:
        """Jobs pause at their next step, for this or another worker to resume."""
        self._stopping.set()
        self._wake.set()

    def _turn_and_sleep(self) -> None:
        try:
            wake_at = self._turn()
        except Unavailable as error:
            logger.warning("The worker cannot reach the table: %s", error)
            wake_at = utc_now() + RETRY_AFTER
        self._items.wait_until_idle(LOOP_GIVES_WAY_SECONDS)
        self._wake.wait(max((wake_at - utc_now()).total_seconds(), 0))
        # Cleared before the next checks, so that neither a stop nor a timer is slept through.
        self._wake.clear()

    def _turn(self) -> datetime:
        """Start what is ready. Returns when to look again."""
        # Leases on items are left to run out: they are brief, and acting twice is harmless.
        slow_leases = [lease for lane in self._slow_lanes.values() for lease in lane.leases]
        for lease in slow_leases:
            lease.renew()
        self._clock.look(utc_now())
        now = utc_now()
        timers = list(timers_through(now))
        ready = sorted((t for t in timers if t.ready_at <= now), key=lambda timer: timer.due_at)
        self._start(ready)
        self._keep_house()
        pause = RENEW_EVERY if ready or slow_leases else POLL_EVERY
        return min([now + pause, *(t.ready_at for t in timers if t.ready_at > now)])

    def _start(self, ready: list[Timer]) -> None:
        by_lane: defaultdict[LaneName | None, list[Timer]] = defaultdict(list)
        for timer in ready:
            by_lane[lane_of(timer)].append(timer)
        self._items.start(by_lane[None], handle_together)
        for name, lane in self._slow_lanes.items():
            lane.start(by_lane[name], self._handle_slow)

    def _handle_slow(self, lease: Lease) -> None:
        if self._give_way():
            lease.hand_back()
        elif lane_of(lease.timer) == "jobs":
            handle(lease, is_stopping=self._give_way_to_indexing)
        else:
            handle(lease, is_stopping=self._give_way)

    def _give_way_to_indexing(self) -> bool:
        indexer_is_idle.wait(LANES_GIVE_WAY_SECONDS)
        return self._give_way()

    def _give_way(self) -> bool:
        """Let due items go first. Returns whether the worker is stopping."""
        self._items.wait_until_idle(LANES_GIVE_WAY_SECONDS)
        return self._stopping.is_set()

    def _keep_house(self) -> None:
        now = time.monotonic()
        if now >= self._purge_at:
            self._purge_at = now + PURGE_EVERY_SECONDS
            table().purge_expired()

    def _watch_table(self) -> None:
        while not self._stopping.is_set():
            try:
                if table().wait_for_changes(PARTITION_PREFIX, timeout=1):
                    self._wake.set()
            except Unavailable:
                self._stopping.wait(RETRY_AFTER.total_seconds())


class ClockWatch:
    def __init__(self) -> None:
        self._looked_at: datetime | None = None
        # A heartbeat from the future, and when this worker first saw it.
        self._ahead: tuple[datetime, datetime] | None = None

    def look(self, now: datetime) -> None:
        """Call before acting on timers, so that the heartbeat records a jump ahead first."""
        if self._looked_at and abs(now - self._looked_at) < heartbeat.EVERY:
            return
        last = heartbeat.last_beat()
        if last is None or last <= now + TOLERANCE:
            heartbeat.beat()
        elif self._is_corrected(last, now):
            logger.warning("The clock ran ahead to %s. Timers are set again.", format_moment(last))
            rewind_everyone()
            heartbeat.beat()
        self._looked_at = now

    def _is_corrected(self, last: datetime, now: datetime) -> bool:
        """While another host's clock still runs ahead, rewinding would make it ring again."""
        if self._looked_at is None or now < self._looked_at:
            return True
        if self._ahead is None or self._ahead[0] != last:
            self._ahead = last, now
        return now - self._ahead[1] >= _STOPPED_AFTER
