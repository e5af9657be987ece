"""Workers as real processes."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

import pytest

from nexus_site.core.connection import using_table
from nexus_site.core.notifications import UNSEEN_COUNT, notifications
from nexus_site.features.jobs.heartbeat import last_beat
from nexus_site.store.format import open_table
from nexus_site.store.sqlite import SqliteTable
from tests.support.server import PROJECT, Server, wait_until
from tests.support.users import new_viewer
from tests.worker.support import fired, remind, timers

KILLS = 6
# Only the stream can wake this one in time for a test.
NEVER_POLLING = """
import datetime, django
django.setup()
from nexus_site.ops.worker import loop
loop.POLL_EVERY = loop.RENEW_EVERY = datetime.timedelta(hours=1)
loop.Worker().run()
"""


@pytest.fixture
def table(tmp_path):
    with using_table(shared := open_table(SqliteTable(tmp_path / "data/ProductivityData.sqlite3"))):
        yield shared


@contextmanager
def python(folder, *words, stdout=None, **env):
    env = Server(folder, DJANGO_SETTINGS_MODULE="nexus_site.settings", **env).env
    command = [sys.executable, *words]
    with subprocess.Popen(command, cwd=PROJECT, env=env, stdout=stdout, process_group=0) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_none_is_lost_or_doubled_while_one_of_two_workers_is_killed_again_and_again(
    table, tmp_path
):
    accounts, titles = [new_viewer(f"user-{number}") for number in range(3)], []
    deaths, rounds = tmp_path / "deaths", count()

    def add_reminders():
        added = [f"{next(rounds):04d}" for _ in range(4)]
        titles.extend(added)
        for viewer in accounts:
            remind(viewer, *added)
        return len(deaths.read_text().split()) >= KILLS

    with deaths.open("w") as log, python(tmp_path, "-m", "tests.worker.doomed", stdout=log):
        wait_until(last_beat)
        wait_until(add_reminders, seconds=60)
        wait_until(lambda: not timers(), seconds=60)

    assert set(deaths.read_text().split()) == {str(-signal.SIGKILL)}
    for viewer in accounts:
        viewer.refresh()
        assert fired(viewer) == titles
        assert viewer.revision.count(UNSEEN_COUNT) == len(titles)


def test_those_missed_while_everything_was_down_fire_at_the_next_start_marked_late(
    viewer, tmp_path
):
    remind(viewer, "Yesterday", seconds=-86400)
    remind(viewer, "Just now")
    remind(viewer, "Tomorrow", seconds=86400)

    with python(tmp_path, "manage.py", "worker"):
        wait_until(lambda: len(fired(viewer)) == 2)

    lateness = {each.title: each.is_late for each in notifications.every(viewer)}
    assert lateness == {"Yesterday": True, "Just now": False}


def test_a_worker_on_dynamodb_is_woken_by_the_stream(dynamo_table, dynamodb_env, tmp_path):
    env = dynamodb_env | {"NEXUS_STORE": "dynamodb", "NEXUS_SECRET_KEY": "k" * 50}
    with using_table(open_table(dynamo_table)), python(tmp_path, "-c", NEVER_POLLING, **env):
        viewer = new_viewer("owner")
        wait_until(last_beat)
        # Connecting to the stream wakes the worker once, which cannot account for all three.
        for title in "ABC":
            # A stale revision would cancel a transaction, after which moto's stream stalls.
            viewer.refresh()
            remind(viewer, title)
            wait_until(lambda title=title: title in fired(viewer))

        assert fired(viewer) == ["A", "B", "C"]
