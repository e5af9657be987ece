import re
from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.timers import PARTITION_PREFIX
from nexus_site.features.jobs import heartbeat
from nexus_site.features.jobs.lease import Lease
from nexus_site.lib.moments import utc_now
from nexus_site.ops import backlog
from tests.support.users import new_viewer, signed_in
from tests.worker.support import remind, timers

WARNING = "No worker is running"


@pytest.fixture
def admin(table):
    return signed_in(new_viewer("admin", is_admin=True))


def figures(admin):
    rows = re.findall(r'<th scope="row">(.*?)</th>\s*<td>(.*?)</td>', page(admin), re.DOTALL)
    return {name: " ".join(value.split()) for name, value in rows}


def page(admin):
    return admin.get("/admin/worker/").text


@pytest.mark.parametrize("path", ["/admin/", "/admin/worker/"])
def test_admins_are_warned_unless_a_worker_has_run_lately(admin, path):
    assert WARNING in admin.get(path).text
    heartbeat.beat()
    assert WARNING not in admin.get(path).text
    with time_machine.travel(utc_now() + timedelta(minutes=2)):
        assert WARNING in admin.get(path).text


def test_the_page_says_how_far_behind_the_worker_is(admin, viewer):
    assert (figures(admin)["Last ran"], figures(admin)["Behind by"]) == ("Never", "Nothing")
    remind(viewer, "Held", "Failed", seconds=-9000)
    _, failed = Lease.take_all(timers())
    remind(viewer, "Secret", seconds=-630)
    remind(viewer, "Recent")
    remind(viewer, "Tomorrow", seconds=86400)
    heartbeat.beat()

    with time_machine.travel(utc_now(), tick=False):
        failed.retry_later()
        shown = figures(admin)

    assert heartbeat.last_beat().isoformat() in shown["Last ran"]
    assert (shown["Behind by"], shown["Due and waiting"]) == ("10 minutes", "2")
    assert shown["In progress"] == "1"
    assert shown["Failed, to be tried again"].startswith("1 ")
    assert "Secret" not in page(admin)


def test_a_large_backlog_is_not_read_to_its_end(admin, viewer, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_COUNTED_A_SHARD", 2)
    remind(viewer, "A", "B", "C")

    assert figures(admin)["Due and waiting"] == "2 or more"


def test_the_heartbeat_wakes_no_worker(table):
    table.wait_for_changes(PARTITION_PREFIX, timeout=0)
    heartbeat.beat()

    assert not table.wait_for_changes(PARTITION_PREFIX, timeout=0)
