"""An event that is made here has no UID guard, and its UID is still found and still unique."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
import time_machine

from calendar_app.actions.events import create_event, delete_event, duplicate_event, edit_event
from calendar_app.dav.naming import resource_name
from calendar_app.ical.bundles import Bundle
from calendar_app.repositories import events
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.store import Query
from tests.export.life import exported as whole_export
from tests.support.dav import condition, ics
from tests.support.ical import exported, import_file

START = datetime(2027, 3, 22, 9, tzinfo=UTC)


@pytest.fixture(params=[None, "FREQ=WEEKLY"], ids=["single", "series"])
def event(request, viewer, work):
    return create_event(viewer, title="Gym", start_utc=START, rrule=request.param, calendar_id=work)


def holders(viewer, calendar_id, uid):
    here = (each for each in events.every(viewer) if each.calendar_id == calendar_id)
    return [each.id for each in here if each.uid == uid]


def test_a_new_event_and_its_duplicate_store_no_guard(viewer, event):
    copy = duplicate_event(viewer, event.id)
    assert UUID(copy.uid) != UUID(event.uid)
    assert list(viewer.read(Query.prefix(viewer.partition.key, "UID#"))) == []
    assert list(check_data()) == []


def test_a_client_cannot_take_its_uid_in_that_calendar_only(dav, event, home):
    assert condition(dav.put("work/copy.ics", ics(event.uid))) == "no-uid-conflict"
    assert dav.put("home/copy.ics", ics(event.uid)).status_code == 201
    assert condition(dav.put("home/again.ics", ics(event.uid))) == "no-uid-conflict"
    assert list(check_data()) == []


def test_importing_its_own_file_updates_it(viewer, work, event):
    import_file(viewer, exported(viewer, work).replace(b"Gym", b"Pool"), work)
    assert [(each.id, each.title) for each in events.every(viewer)] == [(event.id, "Pool")]


def test_it_and_a_copy_cannot_be_moved_together(viewer, work, home, event):
    import_file(viewer, exported(viewer, work), home)
    (copy_id,) = holders(viewer, home, event.uid)
    for event_id, destination in ((event.id, home), (copy_id, work)):
        with pytest.raises(InvalidInput, match="already has this event"):
            edit_event(viewer, event_id, None, calendar_id=destination)


@pytest.mark.parametrize("leaving", ["deleted", "moved"])
def test_an_undo_cannot_bring_it_back_beside_a_copy(viewer, work, home, event, leaving):
    file = exported(viewer, work)
    if leaving == "deleted":
        delete_event(viewer, event.id)
    else:
        edit_event(viewer, event.id, None, calendar_id=home)
    undo_id = viewer.undo_id
    import_file(viewer, file, work)
    with pytest.raises(InvalidInput, match="identifier"):
        undo(viewer, undo_id)
    assert len(holders(viewer, work, event.uid)) == 1


def test_an_undo_cannot_bring_a_copy_back_beside_it(viewer, work, home, event):
    import_file(viewer, exported(viewer, work), home)
    delete_event(viewer, *holders(viewer, home, event.uid))
    undo_id = viewer.undo_id
    edit_event(viewer, event.id, None, calendar_id=home)
    with pytest.raises(InvalidInput, match="identifier"):
        undo(viewer, undo_id)
    assert holders(viewer, home, event.uid) == [event.id]


def test_an_export_does_not_bring_it_back_beside_a_copy(viewer, work, event):
    everything, file = whole_export(viewer), exported(viewer, work)
    delete_event(viewer, event.id)
    import_file(viewer, file, work)
    import_file(viewer, everything, name="nexus.zip")
    assert len(holders(viewer, work, event.uid)) == 1
    assert list(check_data()) == []


def path_of(event):
    return f"work/{resource_name(Bundle(event.uid, event))}"


@pytest.mark.parametrize("method", ["COPY", "MOVE"])
@pytest.mark.parametrize("is_outward", [True, False])
def test_it_meets_a_copy_only_by_overwriting(dav, viewer, work, home, event, method, is_outward):
    assert dav.put("home/copy.ics", ics(event.uid)).status_code == 201
    paths = [path_of(event), "home/copy.ics"]
    source, target = paths if is_outward else reversed(paths)
    beside = dav.send(method, source, Destination=dav.url(f"{target[:4]}/beside.ics"))
    assert condition(beside) == "no-uid-conflict"
    assert dav.send(method, source, Destination=dav.url(target)).status_code == 204
    assert len(holders(viewer, home if is_outward else work, event.uid)) == 1
    assert list(check_data()) == []
    viewer.refresh()
    undo(viewer, viewer.revision.number)
    assert holders(viewer, work, event.uid) == [event.id]
    assert len(holders(viewer, home, event.uid)) == 1
    assert list(check_data()) == []


def test_a_client_cannot_send_it_again_beside_a_copy(dav, viewer, work, home, event):
    import_file(viewer, exported(viewer, work), home)
    one_occurrence = ics(event.uid, "RECURRENCE-ID:20270329T090000Z", "DTSTART:20270329T100000Z")
    assert dav.put(path_of(event), one_occurrence).status_code == 204
    viewer.refresh()
    (copy_id,) = holders(viewer, home, event.uid)
    edit_event(viewer, copy_id, None, calendar_id=work)
    with time_machine.travel(utc_now() + timedelta(minutes=1)):
        assert dav.put(path_of(event), ics(event.uid)).status_code in range(400, 500)
    assert events.find(viewer, event.id) is None


def test_the_data_check_reports_it_beside_a_copy(table, viewer, work, home, event):
    import_file(viewer, exported(viewer, work), home)
    (copy_id,) = holders(viewer, home, event.uid)
    table.put(events.encode(viewer, event.changed(calendar_id=home)))
    (finding,) = check_data(repair=True)
    assert f"{' and '.join(sorted([event.id, copy_id]))} each claim it" in finding.text
    assert not finding.is_repaired
