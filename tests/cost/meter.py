"""Counts the units of each request, and stands in for the caches of several web processes."""

import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

from cachetools import TTLCache

from nexus_site.accounts import credentials
from nexus_site.core.cache import LIFETIME_SECONDS, ViewerCache
from nexus_site.core.connection import using_table
from nexus_site.core.timers import PARTITION_PREFIX
from nexus_site.store.observed import ObservedTable


@dataclass
class Units:
    requests: int = 0
    reads: float = 0
    writes: float = 0


class Meter:
    def __init__(self, processes=1):
        self._caches = [{} for _ in range(processes)]
        self._cache, self._random, self._open = self._caches[0], Random(1), None
        real = credentials._remembered
        for cache in self._caches:
            cache["sessions"] = TTLCache(real.maxsize, real.ttl, timer=lambda: time.time())
        self.reset()

    def reset(self):
        # By the term of the bill and the name of the request.
        self.units = defaultdict(Units)
        self.lookups = Counter()
        self.timer_writes = 0

    @contextmanager
    def watching(self, table):
        """The table is then read as DynamoDB is, with the correction for indexes that lag."""
        observed = ObservedTable(table, self._observe, is_exact=True)
        observed.indexes_lag = True
        with (
            using_table(observed),
            patch.object(ViewerCache, "find", lambda *arguments: self._find(*arguments)),
            patch.object(ViewerCache, "keep", lambda *arguments: self._keep(*arguments)),
        ):
            yield

    @contextmanager
    def request(self, term, name):
        self._cache, self._open = self._random.choice(self._caches), self.units[term, name]
        self._open.requests += 1
        try:
            with patch.object(credentials, "_remembered", self._cache["sessions"]):
                yield self._open
        finally:
            self._open = None

    def _observe(self, call):
        if self._open is None:
            return
        is_of_timers = any(name.startswith(PARTITION_PREFIX) for name in call.charges)
        if call.is_write:
            self._open.writes += call.units
            self.timer_writes += is_of_timers
        elif not is_of_timers:  # All users share the worker's looks, so the bill adds those.
            self._open.reads += call.units

    # The real caches age by a clock that cannot be moved.

    def _find(self, cache, viewer, key):
        value, expires = self._cache.get((cache, viewer.partition.id, key), (None, 0))
        is_hit = time.time() < expires
        self.lookups[is_hit] += 1
        return value if is_hit else None

    def _keep(self, cache, viewer, key, value):
        self._cache[cache, viewer.partition.id, key] = value, time.time() + LIFETIME_SECONDS
