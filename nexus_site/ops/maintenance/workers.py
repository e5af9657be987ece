"""Which hosts' workers are using a shared table. A lock on a file shows only this host's."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from django.conf import settings

from nexus_site.core.connection import table, using_table
from nexus_site.core.entity import new_id
from nexus_site.features.jobs import heartbeat
from nexus_site.ops.maintenance.compacting import compact_if_due
from nexus_site.ops.maintenance.errors import MaintenanceError
from nexus_site.reads.catalogue.erasures import Sweeper
from nexus_site.store import Key, Query, StoreError, Table

_PARTITION = "WORKERS"
_LAPSES_AFTER_SECONDS = 3 * heartbeat.EVERY.seconds


@contextmanager
def announcing_worker() -> Iterator[None]:
    """Lists this worker while it runs, and has it sweep its host."""
    key, stopping = Key(_PARTITION, new_id()), Event()

    def keep_announcing() -> None:
        sweeper = Sweeper()
        while not stopping.wait(heartbeat.EVERY.seconds):
            _report(key, is_running=True)
            sweeper.sweep()
            compact_if_due()

    _report(key, is_running=True)
    thread = Thread(target=keep_announcing, name="presence", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
        _report(key, is_running=False)


def refuse_if_any_runs(shared: Table) -> None:
    if settings.NEXUS_STORE == "sqlite":
        return
    listed = list(shared.query_all(Query(_PARTITION)))
    hosts = sorted({each["host"] for each in listed if each["isRunning"]})
    with using_table(shared):
        # A worker of format 1 has only its heartbeat.
        is_unlisted = not listed and heartbeat.is_recent(heartbeat.last_beat())
    if hosts or is_unlisted:
        raise MaintenanceError(
            f"A worker is running on {', '.join(hosts) or 'some host'}. Stop Nexus on every host "
            f"first. One that crashed counts for {_LAPSES_AFTER_SECONDS} seconds. "
            "Nothing was changed."
        )


def _report(key: Key, *, is_running: bool) -> None:
    if settings.NEXUS_STORE == "sqlite":
        return
    state = {"entityType": "WORKER", "host": socket.gethostname(), "isRunning": is_running}
    with suppress(StoreError):
        table().put(key.attributes() | state | {"ttl": int(time.time()) + _LAPSES_AFTER_SECONDS})
