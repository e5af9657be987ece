"""An alarm at a fixed time is for that time alone, also on a series (RFC 5545, 3.8.6.3)."""

from datetime import UTC, datetime

import pytest

from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.event import Event
from calendar_app.repositories import events
from nexus_site.core.use_case import use_case
from nexus_site.ops.maintenance import format_2
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.reads import catalogue
from nexus_site.store import Key
from tests.support.ical import exported, import_file, vcalendar, vevent

START, DAILY = "DTSTART:20270322T100000Z", "RRULE:FREQ=DAILY"
FIXED = "BEGIN:VALARM\r\nTRIGGER;VALUE=DATE-TIME:20270322T093000Z\r\nEND:VALARM"
RELATIVE = "BEGIN:VALARM\r\nUID:a\r\nTRIGGER:-PT10M\r\nEND:VALARM"
SNOOZE = FIXED.replace("END:", "RELATED-TO;RELTYPE=SNOOZE:a\r\nEND:")


@pytest.fixture
def rung(fired_by):
    """Of the times at which an alarm of these tests could ring, those at which one does."""

    def until_the_24th():
        for day in (22, 23, 24):
            for time in ("09:30", "09:50", "11:30"):
                fired = fired_by(f"2027-03-{day}T{time}:00Z")
        return [each[8:16] for each in fired]

    return until_the_24th


def path_of(api, viewer, *lines):
    import_file(viewer, vcalendar(vevent(START, *lines)))
    return f"events/{api.ok('GET', 'events')['items'][0]['id']}"


def triggers(viewer):
    lines = exported(viewer).decode().splitlines()
    return [line.rpartition(":")[2] for line in lines if line.startswith("TRIGGER")]


def test_it_rings_once_and_goes_out_as_it_came(api, viewer, rung):
    path = path_of(api, viewer, DAILY, FIXED)
    api.ok("PATCH", f"{path}/instances/2027-03-23T10:00:00Z", {"title": "Concert"})

    assert rung() == ["22T09:30"]
    assert triggers(viewer) == ["20270322T093000Z"]


def test_it_moves_with_its_series(api, viewer, rung):
    api.ok("PATCH", path_of(api, viewer, DAILY, FIXED), {"startUtc": "2027-03-22T12:00:00Z"})

    assert rung() == ["22T11:30"]
    assert triggers(viewer) == ["20270322T113000Z"]


@pytest.mark.parametrize("day", ["22", "23"])
def test_a_split_leaves_it_to_the_part_that_it_is_for(api, viewer, rung, day):
    path = path_of(api, viewer, DAILY, FIXED.replace("0322", f"03{day}"))
    cut = datetime(2027, 3, 23, 10, tzinfo=UTC)
    edit_in_scope(viewer, path.partition("/")[2], cut, EditScope.FOLLOWING, None, title="Later")

    assert len(api.ok("GET", "events")["items"]) == 2
    assert rung() == [f"{day}T09:30"]


def test_an_event_that_is_made_to_repeat_has_the_alarm_that_its_editor_showed(api, viewer, rung):
    api.ok("PATCH", path_of(api, viewer, FIXED), {"rrule": "FREQ=DAILY"})

    assert rung() == ["22T09:30", "23T09:30", "24T09:30"]
    assert triggers(viewer) == ["-PT30M"]


@pytest.mark.parametrize("time", ["00010101T000000Z", "99991231T235959Z", "20270322"])
def test_one_at_no_usable_time_is_only_kept(api, viewer, rung, time):
    path_of(api, viewer, DAILY, "DURATION:P2D", FIXED.replace("20270322T093000Z", time))

    assert (rung(), triggers(viewer)) == ([], [time])


@use_case
def as_format_1_read_it(work, minutes):
    for event in list(events.every(work)):
        onward = [each.changed(reminder_minutes=minutes) for each in event.onward_overrides]
        work.save(event.changed(reminder_minutes=minutes, onward_overrides=onward))


@pytest.mark.parametrize(
    ("alarm", "once"), [(FIXED, ["22T09:30"]), (SNOOZE, [])], ids=["fixed", "snooze"]
)
def test_the_upgrade_takes_it_from_every_other_occurrence(table, api, viewer, rung, alarm, once):
    path = path_of(api, viewer, DAILY, alarm, RELATIVE)
    api.ok("PATCH", f"{path}/instances/2027-03-23T10:00:00Z", {"title": "Concert"})
    viewer.refresh()
    as_format_1_read_it(viewer, {10, 30})
    for item in list(table.scan()):
        # Format 1 had a timer only for the first alarm.
        if item.get("subjectType") == Event.TYPE and "T09:50" in item["dueAt"]:
            table.delete(Key.of(item))
    format_2.migrate(table)
    catalogue.forget_user(viewer.user_id)

    assert list(check_data()) == []
    assert rung() == [*once, "22T09:50", "23T09:50", "24T09:50"]


def test_the_upgrade_mends_an_override_of_this_and_future(table, viewer, rung):
    onward = vevent("RECURRENCE-ID;RANGE=THISANDFUTURE:20270322T100000Z", START, SNOOZE, RELATIVE)
    import_file(viewer, vcalendar(vevent(START, DAILY, SNOOZE, RELATIVE), onward))
    as_format_1_read_it(viewer, {10, 30})
    format_2.migrate(table)
    catalogue.forget_user(viewer.user_id)

    assert rung() == ["22T09:50", "23T09:50", "24T09:50"]
