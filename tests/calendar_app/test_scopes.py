from datetime import date

import pytest

from calendar_app.actions.calendars import create_calendar, edit_calendar
from calendar_app.actions.events import (
    delete_occurrence,
    duplicate_event,
    edit_event,
    edit_occurrence,
    occurrence_of,
)
from calendar_app.actions.scopes import EditScope, delete_in_scope, edit_in_scope
from calendar_app.repositories import events
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, NotFound, VersionConflict
from nexus_site.lib.moments import parse_moment, resolve
from tests.calendar_app.support import entries, shown, weekly
from tests.support.ical import exported, import_file, vcalendar, vevent

FIRST, SECOND, THIRD, FOURTH, FIFTH = (
    parse_moment(f"2027-{day}T09:00:00+0{offset}:00")
    for day, offset in [("03-22", 1), ("03-29", 2), ("04-05", 2), ("04-12", 2), ("04-19", 2)]
)


def local(viewer, text):
    return resolve(parse_moment(f"2027-{text}"), viewer.zone)


def move(viewer, master, slot, to, scope=EditScope.ALL, **changes):
    return edit_in_scope(
        viewer, master.id, slot, scope, None, start_utc=local(viewer, to), **changes
    )


@pytest.fixture
def series(viewer):
    """Five Mondays. The third is renamed and the fourth deleted."""
    master = weekly(viewer, rrule="FREQ=WEEKLY;BYDAY=MO;COUNT=5", reminder_minutes=[15])
    edit_occurrence(viewer, master.id, THIRD, None, title="Outdoors")
    delete_occurrence(viewer, master.id, FOURTH)
    return events.get(viewer, master.id)


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        (
            "THIS",
            ["03-22 09:00 Yoga", "03-30 18:00 Yoga", "04-05 09:00 Outdoors", "04-19 09:00 Yoga"],
        ),
        (
            "FOLLOWING",
            ["03-22 09:00 Yoga", "03-30 18:00 Yoga", "04-06 18:00 Outdoors", "04-20 18:00 Yoga"],
        ),
        (
            "ALL",
            ["03-23 18:00 Yoga", "03-30 18:00 Yoga", "04-06 18:00 Outdoors", "04-20 18:00 Yoga"],
        ),
    ],
)
def test_a_move_takes_along_what_is_in_scope_and_one_undo_takes_it_back(
    viewer, series, scope, expected
):
    before = shown(viewer, days=90)
    moved = move(viewer, series, SECOND, "03-30T18:00", EditScope(scope))
    assert (shown(viewer, days=90), moved.start_utc) == (expected, local(viewer, "03-30T18:00"))
    undo(viewer, viewer.undo_id)
    assert shown(viewer, days=90) == before


@pytest.mark.parametrize(("scope", "left"), [("THIS", 3), ("FOLLOWING", 1), ("ALL", 0)])
def test_a_deletion_takes_what_is_in_scope(viewer, series, scope, left):
    delete_in_scope(viewer, series.id, SECOND, EditScope(scope), series.version)
    assert len(shown(viewer, days=90)) == left


@pytest.mark.parametrize(
    ("rule", "start", "slot", "to", "days"),
    [
        ("MONTHLY;BYDAY=2TU;COUNT=3", "08-10", "09-14", "09-15", "08-18 09-15 10-20"),
        ("MONTHLY;BYDAY=-1FR;COUNT=3", "03-26", "04-30", "04-29", "03-25 04-29 05-27"),
        ("MONTHLY;COUNT=3", "03-30", "04-30", "05-02", "04-02 05-02 06-02"),
        ("MONTHLY;BYMONTHDAY=1,15;COUNT=3", "04-01", "04-15", "04-17", "04-03 04-17 05-03"),
        ("MONTHLY;BYMONTHDAY=-1;COUNT=3", "03-31", "04-30", "04-29", "03-30 04-29 05-30"),
        ("WEEKLY;INTERVAL=2;BYDAY=SA,SU;COUNT=3", "04-03", "04-04", "04-05", "04-04 04-05 04-18"),
        ("WEEKLY;UNTIL=20270412T070000Z", "03-29", "04-05", "04-07", "03-31 04-07 04-14"),
        ("YEARLY;BYMONTH=4;BYMONTHDAY=30", "04-30", "04-30", "05-01", "05-01"),
    ],
)
def test_a_rule_follows_to_another_day(viewer, rule, start, slot, to, days):
    master = weekly(viewer, rrule=f"FREQ={rule}", start_utc=local(viewer, f"{start}T09:00"))
    move(viewer, master, local(viewer, f"{slot}T09:00"), f"{to}T09:00")
    assert [line[:5] for line in shown(viewer, days=300)] == days.split()
    first = occurrence_of(viewer, master.id, master.start_utc)
    assert first.start_utc == local(viewer, f"{days[:5]}T09:00")


def test_a_rule_that_cannot_follow_is_refused_unless_a_new_one_is_given(viewer):
    rule = "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"
    master = weekly(viewer, rrule=rule, start_utc="2027-03-31T07:00:00Z")
    slot = local(viewer, "04-30T09:00")
    with pytest.raises(InvalidInput, match="cannot follow"):
        move(viewer, master, slot, "04-28T09:00")
    move(viewer, master, slot, "04-28T09:00", rrule="FREQ=MONTHLY;BYDAY=-1WE")
    assert shown(viewer, days=60) == ["03-31 09:00 Yoga", "04-28 09:00 Yoga"]


def test_a_series_cannot_move_by_millennia(viewer):
    master = weekly(viewer, rrule="FREQ=WEEKLY;UNTIL=89990101")
    with pytest.raises(InvalidInput, match="200 years"):
        edit_in_scope(viewer, master.id, SECOND, EditScope.ALL, None, start_utc="8000-01-01T09:00Z")


def test_overrides_shift_into_each_others_places(viewer):
    master = weekly(viewer, rrule="FREQ=WEEKLY;COUNT=3")
    for slot, title in [(SECOND, "B"), (THIRD, "C")]:
        edit_occurrence(viewer, master.id, slot, None, title=title)
    move(viewer, master, SECOND, "04-05T09:00")
    assert shown(viewer, days=60) == ["03-29 09:00 Yoga", "04-05 09:00 B", "04-12 09:00 C"]


def test_a_moved_occurrence_lands_where_it_is_dropped_and_the_rest_take_its_time(viewer, series):
    move(viewer, series, SECOND, "03-31T12:00", EditScope.THIS)
    move(viewer, series, SECOND, "03-31T13:00", title="Gym")
    assert shown(viewer) == ["03-22 13:00 Gym", "03-31 13:00 Gym", "04-05 13:00 Outdoors"]


def test_a_series_becomes_all_day_and_timed_again(viewer, series):
    edit_in_scope(viewer, series.id, SECOND, EditScope.ALL, None, start_utc="2027-03-30")
    assert [entry.start for entry in entries(viewer)][::2] == [date(2027, 3, 23), date(2027, 4, 6)]
    move(viewer, series, date(2027, 3, 30), "03-30T11:00")
    assert shown(viewer) == ["03-23 11:00 Yoga", "03-30 11:00 Yoga", "04-06 11:00 Outdoors"]


def test_a_new_length_or_zone_reaches_the_series(viewer, series):
    times = {"start_utc": "2027-03-29T09:00", "end_utc": "2027-03-29T11:00"}
    edit_in_scope(
        viewer, series.id, SECOND, EditScope.ALL, None, start_tzid="Europe/London", **times
    )
    assert {(e.end - e.start).seconds for e in entries(viewer)} == {7200}
    assert shown(viewer) == ["03-22 10:00 Yoga", "03-29 10:00 Yoga", "04-05 10:00 Outdoors"]


def test_ending_the_repeat_keeps_the_handled_occurrence(viewer, series):
    edit_in_scope(viewer, series.id, SECOND, EditScope.FOLLOWING, None, rrule=None)
    assert shown(viewer, days=90) == ["03-22 09:00 Yoga", "03-29 09:00 Yoga"]
    assert occurrence_of(viewer, series.id, SECOND).start_utc == SECOND


def test_the_following_from_the_first_occurrence_are_all(viewer, series):
    edited = edit_in_scope(viewer, series.id, FIRST, EditScope.FOLLOWING, None, location="Hall")
    assert (edited.master_id, edited.sequence) == (series.id, series.sequence + 1)
    assert {entry.location for entry in entries(viewer)} == {"Hall"}


def test_an_edit_that_changes_nothing_saves_nothing(viewer, series):
    edit_in_scope(
        viewer, series.id, SECOND, EditScope.ALL, None, start_utc=SECOND, rrule=series.rrule
    )
    assert events.get(viewer, series.id) == series


def test_sequence_rises_in_overrides_that_follow_and_again_on_undo(viewer, series):
    def sequences():
        return [entry.entity.sequence for entry in entries(viewer)]

    before = sequences()
    edit_in_scope(viewer, series.id, SECOND, EditScope.ALL, None, location="Hall")
    undo(viewer, viewer.undo_id)
    assert sequences() == [number + 2 for number in before]


def test_old_addresses_follow_through_splits_and_moves(viewer, series):
    move(viewer, series, SECOND, "03-30T18:00", EditScope.FOLLOWING)
    move(viewer, series, THIRD, "04-06T19:00", EditScope.ALL)
    move(viewer, series, FIFTH, "04-22T07:00", EditScope.FOLLOWING)
    found = [occurrence_of(viewer, series.id, slot) for slot in (FIRST, THIRD, FIFTH)]
    starts = [local(viewer, text) for text in ("03-22T19:00", "04-06T19:00", "04-22T07:00")]
    assert [each.start_utc for each in found] == starts
    assert len({each.master_id for each in found}) == 3
    with pytest.raises(NotFound):
        occurrence_of(viewer, series.id, FOURTH)


def test_a_version_from_before_a_split_is_stale_for_both_parts(viewer):
    master = weekly(viewer)
    edit_in_scope(viewer, master.id, SECOND, EditScope.FOLLOWING, master.version, title="Gym")
    for slot in (FIRST, THIRD):
        with pytest.raises(VersionConflict):
            edit_in_scope(viewer, master.id, slot, EditScope.THIS, master.version, title="Stale")


def test_the_api_splits_and_cuts_short(api, viewer, series):
    new = api.ok("PATCH", f"events/{series.id}/future?from=2027-03-29T07:00:00Z", {"title": "Gym"})
    assert new["rrule"] == "FREQ=WEEKLY;COUNT=4;BYDAY=MO"
    assert (new["splitFromId"], new["reminderMinutes"]) == (series.id, [15])
    assert new["uid"] != series.uid
    assert (
        api.send("DELETE", f"events/{new['id']}/future?from=2027-04-19T07:00:00Z").status_code
        == 204
    )
    viewer.refresh()
    assert shown(viewer, days=90) == [
        "03-22 09:00 Yoga",
        "03-29 09:00 Gym",
        "04-05 09:00 Outdoors",
    ]
    assert api.send("DELETE", f"events/{series.id}/future?from=soon").json()["field"] == "from"


def test_both_parts_keep_the_lines_that_came_with_the_series(viewer):
    alarm = ["BEGIN:VALARM", "ACTION:AUDIO", "TRIGGER:-PT5M", "END:VALARM"]
    import_file(
        viewer, vcalendar(vevent("RRULE:FREQ=WEEKLY", "ATTENDEE:mailto:a@example.org", *alarm))
    )
    [master] = events.every(viewer)
    edit_in_scope(
        viewer, master.id, local(viewer, "03-29T19:00"), EditScope.FOLLOWING, None, title="B"
    )
    lines = exported(viewer).decode().splitlines()
    assert [lines.count(line) for line in ("ATTENDEE:mailto:a@example.org", "ACTION:AUDIO")] == [
        2,
        2,
    ]
    assert [lines.count(line) for line in ("UID:one", "RELATED-TO;RELTYPE=SIBLING:one")] == [1, 1]


def test_a_series_or_one_occurrence_is_duplicated(viewer, series):
    before = shown(viewer, days=90)
    whole, single = duplicate_event(viewer, series.id), duplicate_event(viewer, series.id, THIRD)
    assert shown(viewer, days=90) == sorted([*before, *before, "04-05 09:00 Outdoors"])
    assert len({series.uid, whole.uid, single.uid}) == 3
    assert events.get(viewer, series.id) == series


def test_a_read_only_calendar_refuses_every_change(api, viewer, series):
    own = weekly(viewer, calendar_id=create_calendar(viewer, name="Own").id)
    edit_calendar(viewer, series.calendar_id, None, feed_url="https://example.org/club.ics")
    override = occurrence_of(viewer, series.id, THIRD).id
    at = "2027-03-29T07:00:00Z"
    paths = [series.id, override, f"{series.id}/instances/{at}", f"{series.id}/future?from={at}"]
    into = {"calendarId": series.calendar_id}
    answers = [
        *(api.send("PATCH", f"events/{path}", {"title": "New"}) for path in paths),
        *(api.send("DELETE", f"events/{path}") for path in paths),
        api.send("POST", "events", into | {"startUtc": at}),
        api.send("PATCH", f"events/{own.id}", into),
        api.send("PATCH", f"events/{own.id}/future?from={at}", into),
        api.send("PATCH", f"events/{series.id}", {"calendarId": own.calendar_id}),
    ]
    assert {(a.status_code, "read-only" in a.json()["message"]) for a in answers} == {(400, True)}
    assert weekly(viewer).calendar_id == own.calendar_id
    assert duplicate_event(viewer, series.id).calendar_id == own.calendar_id


def test_old_addresses_follow_a_change_of_the_series_own_start(viewer):
    master = weekly(viewer)

    edit_event(viewer, master.id, None, start_utc="2027-03-23T07:30:00Z")

    moved = occurrence_of(viewer, master.id, parse_moment("2027-04-05T07:00:00Z"))
    assert moved.start_utc == parse_moment("2027-04-06T06:30:00Z")
