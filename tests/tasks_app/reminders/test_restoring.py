"""What comes back from a backup, the trash, an undo or an export does not ring for old times."""

from datetime import datetime

import pytest

from nexus_site.core.trash_entry import trash
from nexus_site.features.jobs import heartbeat
from nexus_site.features.trash.restoring import restore
from nexus_site.features.undo.actions import undo
from nexus_site.ops.maintenance.backups.writing import write_backup
from nexus_site.ops.maintenance.restoring import restore_backup
from nexus_site.store.format import FORMAT_VERSION, format_item
from tests.export.life import exported
from tests.support.app import Api
from tests.support.ical import import_file
from tests.support.users import signed_in
from tests.tasks_app.reminders.test_firing import undo_last

NINE, TEN, NOON = (f"2027-03-22T{hour}:00:00Z" for hour in ("09", "10", "12"))
TUESDAY = "2027-03-23T09:00:00Z"


@pytest.fixture(autouse=True)
def _prepared(table):
    table.put(format_item(FORMAT_VERSION))


@pytest.fixture
def everything(api, remind, fired_by):
    """One of each thing that rings at nine, and gives what has rung before then."""
    remind(title="Once")
    remind(title="Nagging", nagMinutes=5)
    remind(title="Daily", rrule="FREQ=DAILY")
    for fields in ({}, {"rrule": "FREQ=DAILY"}, {"startUtc": "2027-03-22T08:30:00Z"}):
        api.ok("POST", "events", {"startUtc": NINE, "reminderMinutes": [0]} | fields)
    rung = fired_by("2027-03-22T08:30:00Z")
    [alarm] = api.ok("GET", "notifications")["items"]
    api.ok("POST", f"notifications/{alarm['id']}/snooze", {"until": NINE})
    return rung


def test_a_backup(table, viewer, everything, fired_by, clock, tmp_path):
    write_backup(table, path := tmp_path / "backup.zip")
    assert fired_by(NINE).count(NINE) == 6
    clock.move_to(datetime.fromisoformat(TEN))
    restore_backup(table, path, overwrite=True)

    assert fired_by(TEN) == fired_by(NOON) == everything
    [due, *_] = signed_in(viewer).get("/reminders/").context["groups"]
    assert (due.heading.title, len(due.rows)) == ("Due now", 3)
    assert fired_by(TUESDAY) == [*everything, TUESDAY, TUESDAY]


def test_an_export(viewer, stranger, everything, fired_by):
    export = exported(viewer)
    fired_by(TEN)
    import_file(stranger, export, name="nexus.zip")

    def rung_by(instant):
        fired_by(instant)
        return [each["dueAt"] for each in Api(stranger).ok("GET", "notifications")["items"]]

    assert rung_by(TEN) == rung_by(NOON) == []
    assert rung_by(TUESDAY) == [TUESDAY, TUESDAY]


def test_what_fell_due_after_the_replaced_worker_stopped_still_rings(
    table, api, remind, fired_by, clock, tmp_path
):
    remind(NINE)
    remind(TEN)
    api.ok("POST", "events", {"startUtc": NINE, "reminderMinutes": [0], "rrule": "FREQ=HOURLY"})
    write_backup(table, path := tmp_path / "backup.zip")
    fired_by(NINE)
    heartbeat.beat()
    clock.move_to(datetime.fromisoformat("2027-03-22T10:30:00Z"))
    restore_backup(table, path, overwrite=True)

    assert fired_by("2027-03-22T10:30:00Z") == [TEN, TEN]


@pytest.mark.parametrize("rrule", [None, "FREQ=DAILY"])
@pytest.mark.parametrize("way", ["trash", "undo deleting", "undo completing"])
def test_a_time_that_passed_while_it_was_away(api, viewer, remind, fired_by, rrule, way):
    path = remind(rrule=rrule)
    api.ok(*(("POST", f"{path}/complete") if way == "undo completing" else ("DELETE", path)))
    fired_by(TEN)
    viewer.refresh()
    if way == "trash":
        restore(viewer, next(iter(trash.every(viewer))).id)
    else:
        undo_last(viewer)

    assert fired_by(NOON) == []
    assert fired_by(TUESDAY) == ([TUESDAY] if rrule else [])


def test_undoing_the_snooze_of_one_that_rang_long_ago(api, viewer, remind, fired_by):
    path = remind()
    fired_by(NINE)
    fired_by("2027-12-01T09:00:00Z")
    api.ok("POST", f"{path}/snooze", {"until": "2027-12-01T09:10:00Z"})
    viewer.refresh()
    snoozing = viewer.revision.number
    rung = fired_by("2027-12-01T09:10:00Z")
    viewer.refresh()
    undo(viewer, snoozing)

    assert fired_by("2027-12-01T09:20:00Z") == rung


def test_undoing_an_edit_keeps_a_ring_that_the_worker_still_owes(
    api, viewer, remind, fired_by, clock
):
    api.ok("PATCH", remind(), {"title": "Ring"})
    clock.move_to(datetime.fromisoformat(TEN))
    undo_last(viewer)

    assert fired_by(TEN) == [NINE]
