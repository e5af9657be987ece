"""How late a real worker on SQLite is with 500 reminders that fall due in the same second.

Run `make bench-reminders`, or name cases: `python -m tests.benchmarks.reminders one-user`.
"""

import os
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.test import override_settings

from nexus_site.core.connection import using_table
from nexus_site.core.jobs import jobs
from nexus_site.core.log import changes_since
from nexus_site.core.use_case import in_chunks
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.jobs.heartbeat import last_beat
from nexus_site.lib.moments import utc_now
from nexus_site.store.format import open_table
from nexus_site.store.sqlite import SqliteTable
from tasks_app.reminders.actions import create_reminder
from tests.support.ical import vcalendar, vevent
from tests.support.server import wait_until
from tests.support.users import new_viewer

REMINDERS = 500
IMPORTED_EVENTS = 50_000
TARGET_SECONDS = 2
SET_UP_SECONDS = 6


class Case(NamedTuple):
    users: int
    # Where an import of the first user's is when the reminders fall due.
    importing: str = ""


CASES = {
    "one-user": Case(1),
    "100-users": Case(100),
    "one-user-import-starting": Case(1, "starting"),
    "one-user-import-writing": Case(1, "writing"),
    "100-users-import-starting": Case(100, "starting"),
    "100-users-import-writing": Case(100, "writing"),
}


@contextmanager
def worker_process(folder):
    env = os.environ | {"NEXUS_DATA_DIR": str(folder)}
    with subprocess.Popen([sys.executable, "-m", "nexus_site", "worker"], env=env) as process:
        try:
            yield process
        finally:
            process.kill()


def cpu_seconds(process):
    """Known on Linux only."""
    stat = Path(f"/proc/{process.pid}/stat")
    if not stat.exists():
        return float("nan")
    return sum(map(int, stat.read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def delays_after(due, path):
    """Seconds until another process can read each notification."""
    count = "SELECT count(*) FROM items NOT INDEXED WHERE sequence > ? AND SK GLOB 'NOTIFICATION#*'"
    delays = []
    with closing(sqlite3.connect(path)) as database:
        [before] = database.execute("SELECT max(sequence) FROM items").fetchone()
        while len(delays) < REMINDERS:
            time.sleep(0.02)
            [fired] = database.execute(count, [before]).fetchone()
            delay = time.time() - due.timestamp()
            assert delay < 60, f"only {fired} fired"
            delays += [delay] * (fired - len(delays))
    return delays


def sleep_until(instant):
    seconds = instant.timestamp() - time.time()
    assert seconds > 0, "Setting up took too long: the machine is busy."
    time.sleep(seconds)


def set_reminders(accounts, due):
    def remind(work, number):
        create_reminder(work, title=f"Reminder {number}", trigger_utc=due)

    for viewer in accounts:
        in_chunks(viewer, range(REMINDERS // len(accounts)), remind)


@cache
def large_calendar():
    return vcalendar(*(vevent(f"UID:{number}") for number in range(IMPORTED_EVENTS)))


def begin_import(viewer):
    return start_import(viewer, Upload("large.ics", BytesIO(large_calendar())))


def measure(case, table, worker):
    accounts = [new_viewer(f"user-{number}") for number in range(case.users)]
    wait_until(last_beat)
    large_calendar()
    if case.importing == "writing":
        job = begin_import(accounts[0])
        wait_until(lambda: jobs.get(accounts[0], job.id).done, seconds=120)
    due = utc_now().replace(microsecond=0) + timedelta(seconds=SET_UP_SECONDS)
    set_reminders(accounts, due)
    if case.importing == "starting":
        sleep_until(due - timedelta(seconds=1))
        job = begin_import(accounts[0])
    sleep_until(due - timedelta(seconds=0.05))
    cpu_before = cpu_seconds(worker)
    delays = delays_after(due, table.path)
    cpu = cpu_seconds(worker) - cpu_before
    assert not (case.importing and jobs.get(accounts[0], job.id).is_finished), "import too short"
    commits = sum(
        change.channel == "worker" and not change.items
        for viewer in accounts
        for change in changes_since(Viewer.load(viewer.user_id), 0)
    )
    return statistics.median(delays), max(delays), cpu, commits


def run(case):
    with TemporaryDirectory() as name, override_settings(MEDIA_ROOT=Path(name, "files")):
        table = open_table(SqliteTable(Path(name, "ProductivityData.sqlite3")))
        with using_table(table), worker_process(name) as worker:
            return measure(case, table, worker)


def main(names):
    print("| Case | Median | Last | Worker's CPU | Commits that fire |\n|---|---|---|---|---|")
    worst = 0
    for name in names:
        median, last, cpu, commits = run(CASES[name])
        print(f"| {name} | {median:.2f} s | {last:.2f} s | {cpu:.2f} s | {commits} |", flush=True)
        worst = max(worst, last)
    return int(worst > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or CASES))
