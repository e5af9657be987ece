import random
from dataclasses import replace
from datetime import UTC, date, time, timedelta
from itertools import combinations
from zoneinfo import ZoneInfo

import pytest

from calendar_app.layout.packing import side_by_side
from calendar_app.layout.periods import week_holding, week_number
from calendar_app.layout.placing import bars_in, blocks_in, localised
from calendar_app.layout.time_axis import TimeAxis
from calendar_app.user_calendar import Calendar
from nexus_site.core.entry import Entry
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import parse_moment
from tasks_app.models.reminder import Reminder

BERLIN = ZoneInfo("Europe/Berlin")


def entry(start, end):
    return Entry(
        Calendar(name="x"), "id", "", parse_moment(start), parse_moment(end), "", Color.RED
    )


def stretches(day, *entries):
    axis = TimeAxis.of(week_holding(day, 0), BERLIN)
    blocks = blocks_in(localised(entries, BERLIN), axis.scales[day.weekday()], axis.between(0, 24))
    return [(block.top, block.bottom, block.share.lanes) for block in blocks]


def test_what_overlaps_in_time_never_overlaps_on_the_page():
    rng = random.Random(7)
    for _ in range(200):
        starts = [rng.randrange(40) for _ in range(rng.randrange(15))]
        intervals = sorted((start, start + rng.randrange(1, 12)) for start in starts)
        placed = list(zip(intervals, side_by_side(intervals), strict=True))
        assert all(share.lane + share.width <= share.lanes for _, share in placed)
        for (early, a), (late, b) in combinations(placed, 2):
            if late[0] < early[1]:
                assert a.lanes == b.lanes
                assert a.lane + a.width <= b.lane or b.lane + b.width <= a.lane


def test_a_block_widens_over_empty_lanes_and_one_that_only_touches_stands_alone():
    shares = side_by_side([(0, 10), (0, 2), (0, 2), (5, 8), (10, 12)])
    assert list(shares) == [(0, 1, 3), (1, 1, 3), (2, 1, 3), (1, 2, 3), (0, 1, 1)]


def test_a_short_event_grows_to_a_line_but_not_into_the_next():
    first = entry("2027-03-22T09:00", "2027-03-22T09:15")
    second = entry("2027-03-22T09:15", "2027-03-22T09:20")
    assert stretches(date(2027, 3, 22), first, second) == [(540, 555, 1), (555, 581, 1)]


def reminder(at):
    return replace(entry(at, at), source=Reminder.model_construct())


def lanes_and_clearances(*entries):
    axis = TimeAxis.of([date(2027, 3, 22)], BERLIN)
    blocks = blocks_in(localised(entries, BERLIN), axis.scales[0], axis.between(0, 24))
    return [(block.share.lanes, block.clearance) for block in blocks]


@pytest.mark.parametrize(
    ("until", "at", "expected"),
    [
        pytest.param("11:00", "10:00", [(2, 0), (2, 0), (1, 0)], id="below their titles"),
        pytest.param("11:00", "09:00", [(2, 26), (2, 26), (1, 0)], id="their titles make way"),
        pytest.param("09:30", "09:00", [(3, 0), (3, 0), (3, 0)], id="unless it would hide them"),
    ],
)
def test_a_reminder_lies_over_two_events_at_full_width(until, at, expected):
    events = [entry("2027-03-22T09:00", f"2027-03-22T{until}") for _ in range(2)]
    assert lanes_and_clearances(*events, reminder(f"2027-03-22T{at}")) == expected


def test_a_reminder_and_one_event_both_keep_the_full_width():
    dinner = entry("2027-03-22T18:30", "2027-03-22T19:45")
    assert lanes_and_clearances(dinner, reminder("2027-03-22T18:30")) == [(1, 26), (1, 0)]


def test_reminders_at_one_time_never_cover_each_other():
    reminders = [reminder("2027-03-22T09:00") for _ in range(3)]
    assert lanes_and_clearances(*reminders) == [(3, 0)] * 3


def test_an_event_in_the_last_minute_stays_within_the_day():
    last = entry("2027-03-22T23:59", "2027-03-22T23:59")
    assert stretches(date(2027, 3, 22), last) == [(1425, 1440, 1)]


def test_on_a_day_of_23_hours_events_keep_to_their_clock_times():
    before = entry("2027-03-28T00:00Z", "2027-03-28T01:00Z")
    after = entry("2027-03-28T01:00Z", "2027-03-28T02:00Z")
    assert stretches(date(2027, 3, 28), before, after) == [(60, 120, 1), (180, 240, 1)]


def test_on_a_day_of_25_hours_the_repeated_hour_has_a_row_of_its_own():
    first = entry("2027-10-31T00:00Z", "2027-10-31T01:00Z")
    second = entry("2027-10-31T01:00Z", "2027-10-31T02:00Z")
    assert stretches(date(2027, 10, 31), first, second) == [(120, 180, 1), (180, 240, 1)]
    hours = TimeAxis.of([date(2027, 10, 31)], BERLIN).hours
    assert hours[2:5] == [(120, time(2)), (180, time(2)), (240, time(3))]


@pytest.mark.parametrize(
    ("zone", "day"),
    [
        ("Europe/Berlin", "2027-03-28"),
        ("Europe/Berlin", "2027-10-31"),
        ("America/Santiago", "2024-04-06"),
        ("America/Santiago", "2024-09-08"),
        ("America/Havana", "2024-11-03"),
        ("America/Nuuk", "2024-03-30"),
        ("Australia/Lord_Howe", "2024-04-07"),
        ("Australia/Lord_Howe", "2024-10-06"),
    ],
)
def test_every_whole_hour_of_a_week_with_a_clock_change_is_beside_its_label(zone, day):
    zone = ZoneInfo(zone)
    axis = TimeAxis.of(week_holding(date.fromisoformat(day), 0), zone)
    labels = dict(axis.hours)
    assert sum(bool(scale.clock_change) for scale in axis.scales) == 1
    for scale in axis.scales:
        instant = scale.start
        while instant < scale.end:
            shown = instant.astimezone(zone).time()
            assert shown.minute or labels[scale.position(instant)] == shown
            instant += timedelta(minutes=30)
        lacking = sum(gap.length for gap in scale.gaps)
        assert scale.end - scale.start == timedelta(minutes=axis.length - lacking)


def test_bars_are_cut_to_the_days_shown_and_share_rows_where_they_can():
    spans = [("03-20", "03-24"), ("03-23", "03-24"), ("03-24", "04-09"), ("03-27", "03-28")]
    entries = [entry(f"2027-{start}", f"2027-{end}") for start, end in spans]
    working_days = week_holding(date(2027, 3, 22), 0)[:5]
    bars = bars_in(localised(entries, UTC), working_days)
    assert [bar[1:] for bar in bars] == [(0, 2, 0), (1, 2, 1), (2, 5, 0)]


@pytest.mark.parametrize(("first_weekday", "number"), [(0, 53), (5, 1), (6, 1)])
def test_a_week_is_numbered_by_its_thursday(first_weekday, number):
    assert week_number(week_holding(date(2027, 1, 3), first_weekday)) == number
