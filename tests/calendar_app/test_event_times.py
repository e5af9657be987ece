from datetime import date

import pytest

from calendar_app.event import Event
from calendar_app.time_values import Duration
from calendar_app.timing import with_settled_times
from nexus_site.core.preferences import Preferences
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import format_moment

BERLIN, TOKYO = "Europe/Berlin", "Asia/Tokyo"
PREFERENCES = Preferences(default_tzid=BERLIN, default_event_minutes=30)


def new(**fields):
    return Event.checked(calendar_id="c", **with_settled_times(fields, PREFERENCES))


def edited(event, **changes):
    return event.changed(**with_settled_times(changes, PREFERENCES, event))


def times(event):
    return format_moment(event.start_utc)[5:], format_moment(event.end_utc)[5:], event.start_tzid


@pytest.mark.parametrize(
    ("start", "tzid", "expected"),
    [
        ("2027-03-22T09:00:00Z", None, ("03-22T09:00:00Z", "03-22T09:30:00Z", BERLIN)),
        ("2027-03-22T09:00:00", None, ("03-22T09:00:00", "03-22T09:30:00", None)),
        ("2027-03-22T09:00:00", "asia/tokyo", ("03-22T00:00:00Z", "03-22T00:30:00Z", TOKYO)),
        ("2027-03-22", TOKYO, ("03-22", "03-23", None)),
    ],
)
def test_what_is_left_out_comes_from_the_users_defaults(start, tzid, expected):
    assert times(new(start_utc=start, start_tzid=tzid)) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"start_utc": "2027-03-25T10:00:00Z"}, ("03-25T10:00:00Z", "03-25T12:00:00Z", TOKYO)),
        ({"end_utc": "2027-03-23T12:00:00"}, ("03-22T22:00:00Z", "03-23T03:00:00Z", TOKYO)),
        ({"start_tzid": BERLIN}, ("03-22T22:00:00Z", "03-23T00:00:00Z", BERLIN)),
        ({"is_all_day": True}, ("03-23", "03-24", None)),
    ],
)
def test_an_edit_keeps_what_it_does_not_mention(changes, expected):
    event = new(start_utc="2027-03-22T22:00:00Z", end_utc="2027-03-23T00:00:00Z", start_tzid=TOKYO)
    assert times(edited(event, **changes)) == expected


def test_an_all_day_event_that_is_given_no_time_lands_in_the_morning():
    event = edited(new(start_utc="2027-03-22"), is_all_day=False)
    assert times(event) == ("03-22T08:00:00Z", "03-22T08:30:00Z", BERLIN)


def test_a_zone_pins_a_floating_event():
    event = new(start_utc="2027-03-22T09:00:00", end_utc="2027-03-22T12:00:00")
    assert times(edited(event, start_tzid=TOKYO)) == ("03-22T00:00:00Z", "03-22T03:00:00Z", TOKYO)


def test_a_flight_ends_on_the_clock_of_its_other_zone():
    zones = {"start_tzid": BERLIN, "end_tzid": TOKYO}
    flight = new(start_utc="2027-03-22T13:00:00", end_utc="2027-03-23T09:00:00", **zones)
    assert times(flight) == ("03-22T12:00:00Z", "03-23T00:00:00Z", BERLIN)
    assert edited(flight, start_utc="2027-03-22T14:00:00Z").end_tzid == TOKYO


def test_a_series_that_starts_at_a_skipped_time_repeats_at_that_time():
    event = new(start_utc="2027-03-28T02:30:00", start_tzid=BERLIN, rrule="FREQ=DAILY")
    assert format_moment(event.schedule().after(event.start_utc)) == "2027-03-29T00:30:00Z"
    assert edited(event, start_utc="2027-03-29T08:00:00Z").skipped_start is None


def test_a_duration_in_days_follows_the_clock_until_an_end_is_given():
    event = new(start_utc="2027-03-20T11:00:00Z", end_utc="2027-03-21T11:00:00Z")
    moved = edited(event.changed(duration=Duration(days=1)), start_utc="2027-03-27T11:00:00Z")
    assert times(moved)[1] == "03-28T10:00:00Z"
    assert edited(moved, end_utc="2027-03-27T12:00:00Z").duration is None


def test_the_end_of_a_count_rule_is_kept_up_to_date():
    event = new(start_utc="2027-03-22", rrule="rrule:freq=daily;count=3")
    assert (event.rrule, event.count_ends_at) == ("FREQ=DAILY;COUNT=3", date(2027, 3, 24))
    assert edited(event, start_utc="2027-04-01").count_ends_at == date(2027, 4, 3)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "start_utc"),
        ({"start_utc": "tomorrow"}, "start_utc"),
        ({"start_utc": "2027-03-22T09:00:00Z", "is_all_day": True}, "start_utc"),
        ({"start_utc": "2027-03-22", "end_utc": "2027-03-22"}, "end_utc"),
        ({"start_utc": "2027-03-22", "end_utc": "2027-03-23T09:00:00Z"}, "end_utc"),
        ({"start_utc": "2027-03-22T09:00:00Z", "end_utc": "2027-03-22T08:00:00Z"}, "end_utc"),
        ({"start_utc": "9000-12-31"}, "end_utc"),
        ({"start_utc": "2027-03-22T09:00:00", "start_tzid": "Mars/Olympus"}, "start_tzid"),
        ({"start_utc": "2027-03-22", "rrule": "often"}, "rrule"),
    ],
)
def test_bad_times_are_refused_at_their_field(fields, field):
    with pytest.raises(InvalidInput) as refused:
        new(**fields)
    assert refused.value.field == field
