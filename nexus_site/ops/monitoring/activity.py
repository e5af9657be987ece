"""A request, or a piece of the worker's work: what log lines and table calls belong to."""

import random
import re
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache

from nexus_site.store import Index
from nexus_site.store.observed import Call

# An import makes calls without end. Its totals count them all.
MAX_KEPT_CALLS = 200

SLOTS = 32
_KIND = re.compile(r"[A-Z_]{1,24}(?=#|\Z)")


def _new_id() -> str:
    """It doubles as the trace's id, which for X-Ray begins with the time."""
    return f"{int(time.time()):08x}{random.getrandbits(96):024x}"


@dataclass(slots=True)
class Activity:
    # A route's pattern, or the sort of work.
    name: str
    # A request has these.
    method: str | None = None
    status: int | None = None
    # The worker notes how long after its due time each timer was taken up.
    lags: list[float] = field(default_factory=list)

    id: str = field(default_factory=_new_id)
    started_ns: int = field(default_factory=time.time_ns)
    seconds: float = 0
    # Each with the time at which it ended.
    calls: list[tuple[int, Call]] = field(default_factory=list)
    call_count: int = 0
    read_units: float = 0
    write_units: float = 0


current: ContextVar[Activity | None] = ContextVar("activity", default=None)
listeners: list[Callable[[Activity], None]] = []


@contextmanager
def during(activity: Activity) -> Iterator[Activity]:
    token, started = current.set(activity), time.perf_counter()
    try:
        yield activity
    finally:
        activity.seconds = time.perf_counter() - started
        for listener in listeners:
            listener(activity)
        current.reset(token)


def note_call(call: Call) -> None:
    activity = current.get()
    if activity is None:
        return
    activity.call_count += 1
    if call.is_write:
        activity.write_units += call.units
    else:
        activity.read_units += call.units
    if len(activity.calls) < MAX_KEPT_CALLS:
        activity.calls.append((time.time_ns(), call))


@lru_cache(maxsize=1024)
def label_of(partition: str, index: Index | None = None) -> str:
    """A label is like `USER/17`, or `GSI1/4` for an index."""
    if index:
        kind = index.partition_attribute.removesuffix("PK")
    else:
        kind = match[0] if (match := _KIND.match(partition)) else "OTHER"
    return f"{kind}/{zlib.crc32(partition.encode(errors='replace')) % SLOTS}"
