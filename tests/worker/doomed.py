"""Runs one worker that lives on, and beside it one after another that is killed at a seeded
random point once it has claimed timers. It prints how each of those ended.
"""

import os
import random
import signal
import sys
from datetime import timedelta

import django

django.setup()

from django.urls import reverse  # noqa: E402

from nexus_site.core.connection import table, using_table  # noqa: E402
from nexus_site.features.jobs import lease  # noqa: E402
from nexus_site.ops.worker.loop import Worker  # noqa: E402
from nexus_site.store.sqlite import watcher  # noqa: E402
from tests.support.tables import TableWrapper  # noqa: E402


class FatalTable(TableWrapper):
    """Counts down just before and just after each transaction, from the first that succeeds."""

    def __init__(self, inner, steps):
        super().__init__(inner)
        self.steps, self.has_claimed = steps, False

    def transact(self, writes):
        self.step()
        super().transact(writes)
        self.has_claimed = True
        self.step()

    def step(self):
        self.steps -= self.has_claimed
        if self.steps <= 0:
            os.kill(os.getpid(), signal.SIGKILL)


def fork_worker(on_table):
    """Forking saves each worker the second that Django takes to start."""
    if process_id := os.fork():
        return process_id
    with using_table(on_table):
        Worker().run()
    sys.exit()


if __name__ == "__main__":
    lease.LENGTH = timedelta(seconds=2)
    reverse("healthz")  # Imports the views once for all.
    fork_worker(table())
    # The doomed look more often, or the survivor would leave them little to die with.
    watcher.POLL_SECONDS /= 10
    chance = random.Random(4)
    while True:
        _, status = os.waitpid(fork_worker(FatalTable(table(), chance.randint(1, 6))), 0)
        print(os.waitstatus_to_exitcode(status), flush=True)
