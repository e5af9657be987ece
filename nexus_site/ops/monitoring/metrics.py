"""Prometheus metrics of every process on this host. The code bounds each label's values."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, values
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.mmap_dict import MmapedDict
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.features.jobs import heartbeat
from nexus_site.lib.moments import utc_now
from nexus_site.ops.monitoring.activity import Activity, label_of
from nexus_site.store import StoreError
from nexus_site.store.observed import Call

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class ReservedFile(MmapedDict):
    """prometheus_client maps a file with holes, and filling one on a full disk raises SIGBUS.

    This writes the room first, so that a full disk is an `OSError` and costs only new series.
    """

    def __init__(self, filename: str) -> None:
        _reserve(filename, _STEP_BYTES)
        super().__init__(filename)  # type: ignore[no-untyped-call]

    def _init_value(self, key: str) -> None:
        needed = self._used + len(key.encode()) + _ENTRY_BYTES
        if needed > self._capacity:
            _reserve(self._fname, needed + _STEP_BYTES)
            self._m = mmap.mmap(self._f.fileno(), needed + _STEP_BYTES)
            self._capacity = len(self._m)
        super()._init_value(key)  # type: ignore[no-untyped-call]


values.MmapedDict = ReservedFile  # type: ignore[attr-defined, assignment]

# A file that cannot be opened or grown must not turn a finished write into an error.
_never_failing = suppress(OSError)

# Looking a series up costs more than adding to it.
_requests = cache(Counter("nexus_requests", "Requests.", ["route", "method", "status"]).labels)
_request_seconds = cache(
    Histogram(
        "nexus_request_seconds", "Time to a response.", ["route", "method"], buckets=_SECONDS
    ).labels
)
_call_seconds = cache(
    Histogram(
        "nexus_table_call_seconds", "Table calls.", ["operation", "outcome"], buckets=_SECONDS
    ).labels
)
_units = cache(
    Counter("nexus_capacity_units", "Estimated DynamoDB units.", ["access", "partition"]).labels
)
_lag_seconds = cache(
    Histogram(
        "nexus_worker_lag_seconds",
        "From a timer's due time until the worker first takes it up.",
        ["work"],
        buckets=(0.25, 0.5, 1, 2, 5, 15, 60, 300, 3600),
    ).labels
)

_STEP_BYTES = 2**16
# What an entry takes besides its key: a length, padding and two numbers.
_ENTRY_BYTES = 32


def count_activity(activity: Activity) -> None:
    with _never_failing:
        if activity.method:
            _requests(activity.name, activity.method, activity.status).inc()
            _request_seconds(activity.name, activity.method).observe(activity.seconds)
        for lag in activity.lags:
            _lag_seconds(activity.name).observe(lag)


def count_call(call: Call) -> None:
    access = "write" if call.is_write else "read"
    with _never_failing:
        _call_seconds(call.operation, call.error or "ok").observe(call.seconds)
        for partition, units in call.charges.items():
            _units(access, label_of(partition, call.read_index)).inc(units)


def exposition() -> bytes:
    registry = CollectorRegistry()
    MultiProcessCollector(registry, str(settings.NEXUS_METRICS_DIR))  # type: ignore[no-untyped-call]
    registry.register(_TableState())
    return generate_latest(registry)


class _TableState(Collector):
    """Read at each scrape, so that it is true when no worker is left to report."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauges: list[GaugeMetricFamily] = []
        with suppress(StoreError):
            gauges = list(_worker_gauges())
        yield GaugeMetricFamily("nexus_table_up", "Whether the table answers.", bool(gauges))
        yield from gauges


def _worker_gauges() -> Iterator[GaugeMetricFamily]:
    is_up = heartbeat.is_recent(heartbeat.last_beat())
    yield GaugeMetricFamily("nexus_worker_up", "Whether any worker ran lately.", is_up)
    yield GaugeMetricFamily(
        "nexus_worker_overdue_seconds",
        "How long the earliest timer that no worker holds has waited.",
        max(map(_overdue_seconds, range(SHARDS))),
    )


def _overdue_seconds(shard: int) -> float:
    now = utc_now()
    for timer in timers_in(shard):
        if timer.due_at > now:
            break
        if timer.ready_at <= now:
            return (now - timer.ready_at).total_seconds()
    return 0


def _reserve(filename: str, size: int) -> None:
    with Path(filename).open("ab") as file:
        file.write(bytes(max(size - file.tell(), 0)))
