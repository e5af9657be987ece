"""Timers that fall due together are claimed and committed together."""

from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.connection import using_table
from nexus_site.core.kinds import kind_named
from nexus_site.core.notifications import notifications, settle_notifications
from nexus_site.core.use_case import in_chunks
from nexus_site.features.channels.destination import Channel, NotificationDestination
from nexus_site.features.jobs.lease import Lease
from nexus_site.lib.moments import utc_now
from nexus_site.ops.worker.handling import finish_some, handle_together
from tasks_app.reminders.actions import create_reminder
from tasks_app.repositories.reminders import reminders
from tests.support.app import on_both_back_ends, run_worker
from tests.support.tables import CountingTable
from tests.worker.support import fired, remind, timers

TITLES = [f"{number:03d}" for number in range(120)]


def test_a_burst_takes_few_commits(viewer, table):
    remind(viewer, *TITLES)

    with using_table(counting := CountingTable(table)):
        run_worker()

    assert fired(viewer) == TITLES
    assert sum(call in ("transact", "put", "delete") for call in counting.calls) <= 12


def test_a_bad_item_is_tried_later_and_holds_up_none_of_its_batch(viewer, monkeypatch, caplog):
    due = kind_named("REMINDER").due
    on_due = type(due).on_due

    def fail_for_one(self, work, reminder, instant):
        on_due(self, work, reminder, instant)
        if reminder.title == "Bad":
            raise KeyError("A bug")

    monkeypatch.setattr(type(due), "on_due", fail_for_one)
    remind(viewer, *TITLES[:3], "Bad", *TITLES[3:40])

    handle_together(list(Lease.take_all(timers())))

    assert fired(viewer) == TITLES[:40]
    assert [timer.failures for timer in timers()] == [1]
    assert "A bug" in caplog.text


@on_both_back_ends
def test_a_claim_leaves_out_what_another_worker_has_taken(viewer):
    remind(viewer, "A", "B", "C")
    first, second, third = seen = timers()
    Lease.take(second)

    assert [lease.timer.key for lease in Lease.take_all(seen)] == [first.key, third.key]


def test_a_timer_that_is_set_again_while_held_stays(viewer, table):
    remind(viewer, "A", "B")
    first, _ = seen = timers()
    leases = list(Lease.take_all(seen))
    table.put(first.item())

    handle_together(leases)

    assert (fired(viewer), timers()) == (["A", "B"], [first])


def test_a_commit_leaves_room_for_every_destination(viewer):
    devices = [
        NotificationDestination(id=f"device{number}", channel=Channel.PUSH) for number in range(13)
    ]
    in_chunks(viewer, devices, lambda work, device: work.save(device))
    remind(viewer, *TITLES[:70], seconds=-60)
    in_chunks(viewer, list(reminders.every(viewer)), lambda work, each: work.delete(each))
    remind(viewer, "A")
    *idle, ringing = timers()

    finish_some(viewer, [*idle, ringing])
    finish_some(viewer, [timer for timer in timers() if timer.subject_type == "REMINDER"])

    assert fired(viewer) == ["A"]


@pytest.fixture
def scans(monkeypatch):
    """Grows with each read through the unseen notifications."""
    made, unseen = [], notifications.unseen
    monkeypatch.setattr(notifications, "unseen", lambda viewer: made.append(1) or unseen(viewer))
    return made


def test_repeats_replace_their_notifications_without_a_scan(viewer, scans):
    daily = {"trigger_utc": utc_now(), "rrule": "FREQ=DAILY"}
    in_chunks(viewer, TITLES[:5], lambda work, title: create_reminder(work, title=title, **daily))
    run_worker()
    with time_machine.travel(utc_now() + timedelta(hours=26)):
        run_worker()

    viewer.refresh()
    assert (len(fired(viewer)), notifications.unseen_count(viewer), scans) == (10, 5, [])


def test_one_scan_settles_every_item_of_a_commit(viewer, scans):
    remind(viewer, *TITLES[:5])
    run_worker()
    viewer.refresh()

    in_chunks(viewer, list(reminders.every(viewer)), settle_notifications)

    assert (notifications.unseen_count(viewer), len(scans)) == (0, 1)
