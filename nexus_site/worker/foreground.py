"""Sees one job to its end, for a command that cannot know whether a worker is running."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import takewhile
from threading import Event

from nexus_site.core.account import Account
from nexus_site.core.jobs import Job, jobs
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.lib.moments import utc_now
from nexus_site.worker.handling import handle
from nexus_site.worker.lease import Lease

_LOOK_EVERY_SECONDS = 0.2


def run_in_foreground(account: Account, job_id: str) -> Iterator[Job]:
    """The job as it progresses. It runs here whenever no worker holds its lease."""
    while not (job := jobs.get(account, job_id)).is_finished:
        yield job
        if lease := _free_lease(account, job_id):
            yield from _run_here(account, lease)
        else:
            time.sleep(_LOOK_EVERY_SECONDS)
    yield job


def _free_lease(account: Account, job_id: str) -> Lease | None:
    now = utc_now()
    for shard in range(SHARDS):
        for timer in takewhile(lambda timer: timer.due_at <= now, timers_in(shard)):
            is_wanted = (timer.partition_id, timer.subject_id) == (account.partition.id, job_id)
            if is_wanted and timer.ready_at <= now:
                return Lease.take(timer)
    return None


def _run_here(account: Account, lease: Lease) -> Iterator[Job]:
    stopping = Event()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(handle, lease, stopping.is_set)
        try:
            while wait([running], _LOOK_EVERY_SECONDS).not_done:
                lease.renew()
                yield jobs.get(account, lease.timer.subject_id)
        finally:
            # When interrupted, the job pauses at its next step and is handed back.
            stopping.set()
