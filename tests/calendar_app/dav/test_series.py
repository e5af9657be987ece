"""A series with its overrides is one resource."""

import zlib
from base64 import b64encode
from itertools import count
from unittest.mock import Mock
from urllib.parse import quote

import pytest
from pydantic import TypeAdapter

from calendar_app.actions.calendars import create_calendar
from calendar_app.actions.events import create_event, edit_event
from calendar_app.event import Event
from calendar_app.ical.storing import whole_bundle
from calendar_app.repositories import events
from nexus_site.core.connection import using_table
from nexus_site.core.timers import Timer
from nexus_site.core.use_case import use_case
from nexus_site.features.undo.actions import undo
from tests.calendar_app.dav.support import lost, series, stored, titles
from tests.calendar_app.support import FailingTable
from tests.support.app import run_worker
from tests.support.ical import shown, vcalendar, vevent


@pytest.mark.parametrize("name", ["a.ics", "no suffix", "ü @%+#?.ics", "x_y.ics"])
def test_it_goes_by_the_name_that_the_client_chose(dav, work, name):
    assert dav.put(f"work/{quote(name)}", series(2, 3)).status_code == 201
    assert list(dav.etags("work/")) == [name]
    assert not lost(series(2, 3), dav.get(f"work/{quote(name)}").content)


def test_an_override_that_is_left_out_is_gone(viewer, dav, work):
    dav.put("work/a.ics", series(2, 3))
    dav.put("work/a.ics", series(3))
    viewer.refresh()
    assert [title for title, *_ in shown(viewer, days=3)] == ["Daily", "Daily", "Moved"]


def test_overrides_can_come_before_their_master_and_outlast_it(dav, work):
    for sent in (series(2, 3, summary=""), series(3, 4), series(4, 5, summary=""), series()):
        assert dav.put("work/a.ics", sent).status_code in (201, 204)
        assert titles(dav.get("work/a.ics").content) == titles(sent)
        assert list(dav.etags("work/")) == ["a.ics"]


def yearly_overrides(title, first, last):
    moved = (
        vevent(
            f"SUMMARY:{title}",
            f"RECURRENCE-ID:{year}0301T090000Z",
            f"DTSTART:{year}0301T100000Z",
        )
        for year in range(2027 + first, 2027 + last)
    )
    master = vevent(f"SUMMARY:{title}", "DTSTART:20270301T090000Z", "RRULE:FREQ=DAILY")
    return vcalendar(master, *moved)


OLD = yearly_overrides("Old", 0, 60)
LARGE_CHANGES = {
    "made": (None, OLD),
    "other overrides": (OLD, yearly_overrides("New", 60, 120)),
    "same overrides": (OLD, yearly_overrides("New", 0, 60)),
    "deleted": (OLD, None),
}


@pytest.mark.parametrize(("old", "new"), LARGE_CHANGES.values(), ids=LARGE_CHANGES)
def test_a_large_series_is_whole_wherever_a_write_is_cut_off(dav, work, table, old, new):
    def write(data):
        return dav.put("work/a.ics", data) if data else dav.delete("work/a.ics")

    def seen():
        response = dav.get("work/a.ics")
        return titles(response.content) if response.status_code == 200 else {}

    before, after = titles(old) if old else {}, titles(new) if new else {}
    write(old)
    for commits in count():
        with using_table(FailingTable(table, commits)):
            is_done = write(new).status_code != 503
        assert seen() in (before, after)
        if is_done or seen() == after:
            break
    assert seen() == after


@pytest.fixture
def interrupted(viewer, dav, work, table):
    """The master of a series whose renaming has been committed, and is applied only in part."""
    dav.put("work/a.ics", OLD)
    master = stored(viewer, work)
    with using_table(FailingTable(table, 3)):
        assert dav.put("work/a.ics", yearly_overrides("New", 0, 60)).status_code == 503
    assert stored_titles(viewer, master) == {"Old", "New"}
    return master


def stored_titles(viewer, master):
    return {each.title for each in events.overrides_of(viewer, master.id)}


def test_a_reader_finishes_an_interrupted_change(viewer, dav, interrupted):
    assert titles(dav.get("work/a.ics").content) == {"New": 61}
    assert stored_titles(viewer, interrupted) == {"New"}


def test_the_worker_finishes_a_change_that_format_1_left(viewer, dav, work, table):
    dav.put("work/a.ics", OLD)
    master = stored(viewer, work)
    renamed = [each.changed(title="New") for each in events.overrides_of(viewer, master.id)]
    packed = b64encode(zlib.compress(TypeAdapter(list[Event]).dump_json(renamed))).decode()
    key = viewer.key(f"BACKLOG#{master.id}")
    table.put(key.attributes() | {"masterVersion": master.version, "overrides": packed})
    about = {"subject_type": "BACKLOG", "subject_id": key.sort}
    table.put(Timer(due_at=viewer.now, partition_id=viewer.user_id, **about).item())

    run_worker()

    assert (stored_titles(viewer, master), table.get(key)) == ({"New"}, None)


def test_a_later_edit_takes_an_interrupted_change_along(viewer, interrupted):
    edit_event(viewer, interrupted.id, None, location="Hall")
    assert stored_titles(viewer, interrupted) == {"New"}


def test_an_interrupted_change_that_is_undone_stays_undone(viewer, dav, interrupted):
    viewer.refresh()
    undo(viewer, viewer.revision.number)
    run_worker()
    assert titles(dav.get("work/a.ics").content) == {"Old": 61}


def test_a_subscribed_calendar_is_read_only(viewer, dav, work):
    event = create_event(viewer, title="Match", start_utc="2027-03-22T08:00:00Z")
    feed = create_calendar(viewer, name="Club", dav_name="club", feed_url="https://example.org/a")
    use_case(lambda commit: commit.save(event.changed(calendar_id=feed.id)))(viewer)
    dav.put("work/a.ics", series())
    path, etags = f"club/{event.id}.ics", dav.etags("club/")
    refused = [
        dav.put(path, dav.get(path).content),
        dav.put("club/new.ics", series()),
        dav.delete(path),
        dav.move(path, "work/b.ics"),
        dav.move("work/a.ics", "club/a.ics"),
    ]
    assert {each.status_code for each in refused} == {403}
    assert dav.etags("club/") == etags != {}
    privileges = dav.properties("club/", "D:current-user-privilege-set")
    granted = privileges.tags("D:current-user-privilege-set/D:privilege/*")
    assert "read" in granted
    assert not granted & {"all", "write", "write-content", "bind", "unbind"}


def test_a_move_keeps_the_item_and_takes_its_overrides(viewer, dav, work, home):
    dav.put("work/a.ics", series(*range(2, 12)))
    event = stored(viewer, work)
    assert dav.move("work/a.ics", "home/b.ics").status_code == 201
    assert (list(dav.etags("work/")), list(dav.etags("home/"))) == ([], ["b.ics"])
    assert stored(viewer, home).id == event.id
    assert {each.calendar_id for each in events.overrides_of(viewer, event.id)} == {home}


def test_a_listing_gives_the_etags_of_a_get_and_decodes_only_series(viewer, dav, work, monkeypatch):
    dav.put("work/series.ics", series(2, 3))
    dav.put("work/named.ics", vcalendar(vevent("UID:named")))
    create_event(viewer, calendar_id=work, start_utc="2027-03-22", end_utc="2027-03-23")
    dav.etags("work/")
    decode = Mock(wraps=Event.model_validate_json)
    monkeypatch.setattr(Event, "model_validate_json", decode)

    listed = dav.etags("work/")

    assert (len(listed), decode.call_count) == (3, 3)
    assert listed == {name: dav.get(f"work/{name}")["ETag"] for name in listed}


def test_a_series_is_read_whole_though_a_commit_comes_between_its_parts(viewer, dav, work):
    dav.put("work/a.ics", series(2, 3))
    viewer.refresh()
    master = next(each for each in events.every(viewer) if each.is_master)

    dav.put("work/a.ics", series(3, 4, 5))
    bundle = whole_bundle(viewer, master)

    assert tuple(each.recurrence_id for each in bundle.overrides) == bundle.master.overridden
    assert len(bundle.overrides) == 3
