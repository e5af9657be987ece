"""How far behind the workers are, going by the timers that have fallen due."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import Self

from nexus_site.core.timers import SHARDS, timers_in

MOST_COUNTED_A_SHARD = 1000


@dataclass
class Backlog:
    waiting: int = 0
    in_hand: int = 0
    to_retry: int = 0
    longest_wait: timedelta = timedelta()
    # Whether there were too many to count.
    has_more: bool = False

    @classmethod
    def at(cls, now: datetime) -> Self:
        backlog = cls()
        for shard in range(SHARDS):
            due = takewhile(lambda timer: timer.due_at <= now, timers_in(shard))
            for timer in islice(due, MOST_COUNTED_A_SHARD):
                if timer.ready_at <= now:
                    backlog.waiting += 1
                    backlog.longest_wait = max(backlog.longest_wait, now - timer.due_at)
                elif timer.failures:
                    backlog.to_retry += 1
                else:
                    backlog.in_hand += 1
            backlog.has_more |= next(due, None) is not None
        return backlog
