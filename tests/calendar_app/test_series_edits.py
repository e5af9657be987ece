from datetime import date
from itertools import islice

import pytest

from calendar_app.actions.calendars import create_calendar
from calendar_app.actions.events import delete_event, delete_occurrence, edit_event, edit_occurrence
from calendar_app.repositories import events
from nexus_site.core.connection import using_table
from nexus_site.core.viewer import Viewer
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput, NotFound, VersionConflict
from nexus_site.lib.moments import parse_moment
from nexus_site.store import Unavailable
from tests.calendar_app.support import FailingTable, entries, shown, weekly

SECOND, THIRD = parse_moment("2027-03-29T07:00:00Z"), parse_moment("2027-04-05T07:00:00Z")


@pytest.fixture
def series(viewer):
    """The second occurrence is renamed and the third deleted."""
    master = weekly(viewer)
    edit_occurrence(viewer, master.id, SECOND, None, title="Outdoors")
    delete_occurrence(viewer, master.id, THIRD)
    return events.get(viewer, master.id)


@pytest.fixture
def long_series(viewer):
    """More overrides than one transaction can move."""
    master = weekly(viewer)
    for start in islice(master.schedule().between(date(2027, 1, 1), date(2029, 1, 1)), 60):
        edit_occurrence(viewer, master.id, start, None, location="Park")
    return master


def test_changing_an_occurrence_raises_the_version_of_its_series(viewer, series):
    edit_occurrence(viewer, series.id, SECOND, series.version, title="Indoors")
    with pytest.raises(VersionConflict):
        edit_occurrence(viewer, series.id, SECOND, series.version, title="Stale")
    assert shown(viewer) == ["03-22 09:00 Yoga", "03-29 09:00 Indoors"]


def test_only_a_real_change_raises_the_sequence(viewer):
    master = weekly(viewer)
    assert edit_event(viewer, master.id, None, title="Yoga", start_utc=master.start_utc) == master
    assert edit_event(viewer, master.id, None, title="Pilates").sequence == 1


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (
            {"start_utc": "2027-03-22T17:00:00Z"},
            ["03-22 18:00 Yoga", "03-29 18:00 Outdoors", "04-12 18:00 Yoga"],
        ),
        (
            {"start_utc": "2027-03-23T08:00:00Z"},
            ["03-23 09:00 Yoga", "03-30 09:00 Outdoors", "04-13 09:00 Yoga"],
        ),
        ({"start_utc": "2027-03-29T07:00:00Z"}, ["03-29 09:00 Outdoors", "04-12 09:00 Yoga"]),
        ({"is_all_day": True}, ["03-22 00:00 Yoga", "03-29 00:00 Outdoors", "04-12 00:00 Yoga"]),
        ({"rrule": "FREQ=WEEKLY;INTERVAL=2"}, ["03-22 09:00 Yoga"]),
        ({"rrule": None}, ["03-22 09:00 Yoga"]),
        ({"title": "Gym"}, ["03-22 09:00 Gym", "03-29 09:00 Outdoors", "04-12 09:00 Gym"]),
    ],
)
def test_overrides_and_exclusions_follow_their_occurrences(viewer, series, changes, expected):
    edit_event(viewer, series.id, series.version, **changes)
    assert shown(viewer, days=28) == expected
    assert len(events.overrides_of(viewer, series.id)) == sum("Outdoors" in e for e in expected)


def test_an_override_takes_the_changes_that_it_has_not_made_itself(viewer, series):
    edit_event(viewer, series.id, None, location="Hall", end_utc="2027-03-22T10:00:00Z")
    override = entries(viewer)[1]
    assert (override.location, override.end) == ("Hall", parse_moment("2027-03-29T09:00:00Z"))


def test_an_occurrence_that_was_moved_stays_where_it_was_put(viewer, series):
    edit_occurrence(viewer, series.id, SECOND, None, start_utc="2027-03-31T10:00:00Z")
    edit_event(viewer, series.id, None, start_utc="2027-03-22T17:00:00Z")
    assert shown(viewer) == ["03-22 18:00 Yoga", "03-31 12:00 Outdoors"]


def test_an_occurrence_moved_years_past_the_end_of_its_series_shows_there(viewer):
    master = weekly(viewer, rrule="FREQ=WEEKLY;COUNT=2")
    edit_occurrence(viewer, master.id, SECOND, None, start_utc="2030-06-03T07:00:00Z")
    assert shown(viewer) == ["03-22 09:00 Yoga"]
    assert shown(viewer, "2030-06-01") == ["06-03 09:00 Yoga"]


def test_a_single_event_becomes_a_series_under_the_same_id(viewer):
    single = weekly(viewer, rrule=None)
    edit_event(viewer, single.id, single.version, rrule="FREQ=DAILY;COUNT=2")
    assert [entry.id for entry in entries(viewer)] == [single.id] * 2


def test_a_series_moves_to_another_calendar_with_its_overrides(viewer, series):
    other = create_calendar(viewer, name="Sport", color="red")
    edit_event(viewer, series.id, None, calendar_id=other.id)
    assert [(e.color, e.entity.calendar_id) for e in entries(viewer)] == [("red", other.id)] * 2
    assert events.ids_by_uid(viewer, other.id, [series.uid]) == {series.uid: series.id}
    assert events.master_id_for(viewer, series.calendar_id, series.uid) is None


def test_a_calendar_holds_a_uid_once(viewer, series):
    twin = weekly(viewer, uid=series.uid, calendar_id=create_calendar(viewer, name="Copy").id)
    with pytest.raises(InvalidInput, match="already has this event"):
        edit_event(viewer, twin.id, None, calendar_id=series.calendar_id)


def test_one_occurrence_cannot_have_a_rule(viewer, series):
    with pytest.raises(InvalidInput, match="whole series"):
        edit_occurrence(viewer, series.id, SECOND, None, rrule="FREQ=DAILY")


@pytest.mark.parametrize("start", [THIRD, parse_moment("2027-03-23T08:00:00Z")])
def test_an_occurrence_that_does_not_happen_cannot_be_edited(viewer, series, start):
    with pytest.raises(NotFound):
        edit_occurrence(viewer, series.id, start, None, title="Ghost")


def test_deleting_the_only_occurrence_left_deletes_the_series(viewer):
    master = weekly(viewer, rrule="FREQ=WEEKLY;COUNT=2")
    override = edit_occurrence(viewer, master.id, SECOND, None, title="Last")
    delete_occurrence(viewer, master.id, master.start_utc)
    assert shown(viewer) == ["03-29 09:00 Last"]
    delete_event(viewer, override.id)
    assert list(events.every(viewer)) == []


def test_a_long_series_is_deleted_whole_and_comes_back_with_one_undo(viewer, long_series):
    before = shown(viewer, days=366)
    delete_event(viewer, long_series.id)
    assert list(events.every(viewer)) == []
    undo(viewer, viewer.undo_id)
    assert shown(viewer, days=366) == before


def test_an_interrupted_change_shows_the_old_series_or_the_new(table, viewer, long_series):
    def state():
        seen = entries(Viewer.load(viewer.user_id), days=366)
        return len(seen), {(entry.start.weekday(), entry.location) for entry in seen}

    states = [state()]
    while states[-1] == states[0]:
        with using_table(FailingTable(table, len(states))), pytest.raises(Unavailable):
            edit_event(viewer, long_series.id, None, start_utc="2027-03-23T08:00:00Z")
        states.append(state())
        assert len(states) < 10
    assert states[0] == (53, {(0, "Park")})
    assert states[-1] == (53, {(1, "Park")})
    viewer.refresh()
    edit_event(viewer, long_series.id, None, title="Tidied")
    assert len(events.overrides_of(viewer, long_series.id)) == 60
