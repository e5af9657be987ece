"""NEXUS_RATE_LIMIT: the requests that one user's tokens may make in a minute of the clock.

Each process takes allowance from a counter in the table, a block at a time, so most requests
touch only memory. Blocks that a process leaves unused can make the limit a little early.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

from cachetools import LRUCache
from django.conf import settings

from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.core.connection import table
from nexus_site.lib.errors import RateLimited
from nexus_site.store import Key, Unavailable

_BLOCKS_A_MINUTE = 20
_USERS_REMEMBERED = 10_000


class OverAllowance(RateLimited):
    """Unlike a wait after wrong tokens, this is for a client that did nothing wrong."""


@dataclass
class _Reserved:
    left: int = 0
    is_last_block: bool = False


class Allowances:
    """One process's share of every user's allowance."""

    def __init__(self) -> None:
        self._held: LRUCache[Key, _Reserved] = LRUCache(_USERS_REMEMBERED)
        self._lock = Lock()

    def spend(self, user_id: str) -> None:
        limit: int = settings.NEXUS_RATE_LIMIT
        if not limit:
            return
        minute, second = divmod(int(time.time()), 60)
        key = Key(f"RATE#{user_id}", str(minute))
        with self._lock:
            held = self._held.setdefault(key, _Reserved())
            if held.left:
                held.left -= 1
                return
        # Outside the lock, so that one slow call holds up nobody else.
        block = 0 if held.is_last_block else _take_block(key, limit)
        with self._lock:
            held.is_last_block = not block
            held.left += block
            if not held.left:
                raise OverAllowance(f"The limit is {limit:,} requests a minute.", 60 - second)
            held.left -= 1


allowances = Allowances()


@rerun_on_clash
def _take_block(key: Key, limit: int) -> int:
    counter = table().get(key)
    taken: int = counter["taken"] if counter else 0
    block = min(max(limit // _BLOCKS_A_MINUTE, 1), max(limit - taken, 0))
    if block:
        attributes = {"entityType": "RATE", "taken": taken + block, "ttl": int(time.time()) + 120}
        # A table that can be read but not written, as on a full disk, must go on serving reads.
        with suppress(Unavailable):
            table().put(key.attributes() | attributes, {"taken": taken or None})
    return block
