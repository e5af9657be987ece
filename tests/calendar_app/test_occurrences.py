import pytest

from calendar_app.actions.calendars import default_calendar
from calendar_app.actions.events import (
    create_event,
    delete_event,
    delete_occurrence,
    edit_event,
    edit_occurrence,
)
from calendar_app.event import Event, override_id
from calendar_app.repositories import events
from nexus_site.accounts.registration import add_sample_week
from nexus_site.core.connection import using_table
from nexus_site.core.use_case import use_case
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import format_moment, parse_moment
from tests.calendar_app.support import entries, shown, weekly
from tests.support.tables import CountingTable, LaggingTable

SECOND = parse_moment("2027-03-29T07:00:00Z")


@use_case
def save(work, *entities):
    for entity in entities:
        work.save(entity)


def override(calendar_id, master_id, start, end, **fields):
    return Event.checked(
        id=override_id(master_id, SECOND),
        calendar_id=calendar_id,
        master_id=master_id,
        recurrence_id=SECOND,
        start_utc=start,
        end_utc=end,
        start_tzid="Europe/Berlin",
        **fields,
    )


def test_the_week_holds_whatever_began_earlier_and_is_still_going_on(viewer):
    for title, start, end, rrule in [
        ("Trip", "2027-02-01", "2027-03-23", None),
        ("Over", "2027-03-20", "2027-03-22", None),
        ("Night", "2027-03-21T21:00:00Z", "2027-03-22T05:00:00Z", None),
        ("Fair", "2019-03-20", "2019-03-25", "FREQ=YEARLY"),
        ("Ended", "2019-03-22", "2019-03-23", "FREQ=YEARLY;COUNT=8"),
    ]:
        create_event(viewer, title=title, start_utc=start, end_utc=end, rrule=rrule)
    assert [entry.title for entry in entries(viewer, days=7)] == ["Trip", "Fair", "Night"]


def test_a_floating_series_stays_on_the_viewers_clock(viewer):
    weekly(viewer, start_utc="2027-03-22T07:00:00")
    starts = [format_moment(entry.start) for entry in entries(viewer, days=14)]
    assert starts == ["2027-03-22T06:00:00Z", "2027-03-29T05:00:00Z"]


def test_an_extra_period_has_its_own_length(viewer):
    period = {"start": "2027-03-10T08:00:00Z", "end": "2027-03-24T08:00:00Z"}
    weekly(viewer, rrule=None, start_utc="2026-01-05T08:00:00Z", rdates=[period])
    assert [format_moment(entry.end) for entry in entries(viewer)] == [period["end"]]


def test_an_onward_override_shapes_the_later_occurrences(viewer):
    master = weekly(viewer)
    times = "2027-03-30T16:00:00Z", "2027-03-30T18:00:00Z"
    onward = override(master.calendar_id, master.id, *times, title="Late", is_this_and_future=True)
    save(viewer, master.with_overrides([onward]), onward)
    assert shown(viewer) == ["03-22 09:00 Yoga", "03-30 18:00 Late", "04-06 18:00 Late"]
    assert shown(viewer, "2027-11-02", days=1) == ["11-02 18:00 Late"]
    delete_occurrence(viewer, master.id, SECOND)
    assert shown(viewer) == ["03-22 09:00 Yoga", "04-06 18:00 Late"]


@pytest.mark.parametrize("start", ["1001-01-01T09:00:00Z", "8999-01-01T09:00:00Z"])
def test_an_onward_override_and_its_series_cannot_move_millennia_apart(viewer, api, start):
    master = weekly(viewer, rrule="FREQ=DAILY")
    onward = override(master.calendar_id, master.id, SECOND, SECOND, is_this_and_future=True)
    save(viewer, master.with_overrides([onward]), onward)

    refusal = api.send("PATCH", f"events/{onward.id}", {"startUtc": start})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "startUtc")

    assert api.send("PATCH", f"events/{master.id}", {"startUtc": start}).status_code in (200, 400)
    for first in ("1000-01-01", "2027-03-22", "8998-12-31"):
        api.ok("GET", f"occurrences?from={first}")


def test_an_override_with_no_master_shows_and_can_be_changed(viewer):
    calendar = default_calendar(viewer)
    orphan = override(calendar.id, "absent", SECOND, SECOND, title="Talk")
    save(viewer, orphan)
    assert events.master_id_for(viewer, calendar.id, orphan.uid) == "absent"
    edit_occurrence(viewer, entries(viewer)[0].id, SECOND, None, title="Lecture")
    assert shown(viewer) == ["03-29 09:00 Lecture"]
    delete_event(viewer, orphan.id)
    assert shown(viewer) == []


@pytest.mark.parametrize(
    "fields",
    [{"rrule": "FREQ=SECONDLY"}, {"rrule": "FREQ=DAILY", "end_utc": "2037-03-22T08:00:00Z"}],
)
def test_too_many_occurrences_are_refused_with_the_series_at_fault(viewer, fields):
    weekly(viewer, title="Tick", **fields)
    with pytest.raises(InvalidInput, match=r"more than 20,000 occurrences.*“Tick”"):
        entries(viewer, days=366)


def test_a_warm_week_costs_one_index_query_however_many_series_there_are(table, viewer):
    for year in range(1987, 2027):
        weekly(viewer, start_utc=f"{year}-03-01T08:00:00Z")
    entries(viewer, days=7)
    create_event(viewer, start_utc="2027-03-24")
    with using_table(counting := CountingTable(table)):
        assert len(entries(viewer, days=7)) == 41
    assert counting.calls == ["query:GSI1-YearView"]


def test_a_users_own_changes_show_while_the_indexes_lag(table, viewer):
    event = weekly(viewer, rrule=None)
    with using_table(LaggingTable(table)):
        master = edit_event(viewer, event.id, None, rrule="FREQ=WEEKLY;COUNT=2")
        edit_occurrence(viewer, master.id, SECOND, None, title="Outdoors")
        assert shown(viewer) == ["03-22 09:00 Yoga", "03-29 09:00 Outdoors"]
        assert len(events.overrides_to_show(viewer, events.get(viewer, master.id))) == 1


def test_the_sample_week_has_events_in_four_calendars(viewer):
    add_sample_week(viewer)
    assert len({event.calendar_id for event in events.every(viewer)}) == 4
