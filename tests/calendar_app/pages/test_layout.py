import random
from dataclasses import replace
from datetime import UTC, date, time, timedelta
from itertools import combinations
from zoneinfo import ZoneInfo

import pytest

from calendar_app.layout.cascade import MOST_DELAYED, ONE_LINE, SHORTEST, Box, cascade
from calendar_app.layout.periods import week_holding, week_number
from calendar_app.layout.placing import bars_in, blocks_in, localised, routines_last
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
    return [(block.top, block.bottom, block.card) for block in blocks]


def cascaded(intervals, lowest=1440, abreast=1):
    boxes = [Box(top, bottom, True, None) for top, bottom in intervals]
    cascade(boxes, lowest, abreast)
    return boxes


@pytest.mark.parametrize("abreast", [1, 3])
def test_every_title_keeps_a_line_that_nothing_covers(abreast):
    rng = random.Random(7)
    for _ in range(400):
        starts = [rng.randrange(0, 286, 5) for _ in range(rng.randrange(25))]
        intervals = sorted((top, min(top + rng.randrange(15, 120), 300)) for top in starts)
        boxes = cascaded(intervals, 300, abreast)
        for box in boxes:
            if card := box.card:
                assert box.top <= card.top <= box.top + MOST_DELAYED + ONE_LINE - SHORTEST
                assert card.top + SHORTEST <= card.text_bottom <= card.bottom <= 300
                assert card.depth <= card.text_depth <= card.deepest
        for early, late in combinations(boxes, 2):
            if late.top >= (early.card or early).bottom:
                continue
            under, over = early.card, late.card
            assert under.columns == over.columns
            if under.column == over.column:
                assert under.text_bottom <= over.top
                assert under.depth < over.depth
                # The later one's bar reaches up past this text.
                assert late.top >= under.text_bottom or under.text_depth >= over.depth


def test_six_at_once_have_a_line_each_at_nearly_full_width():
    cards = [box.card for box in cascaded([(540, 600)] * 6)]
    assert [(card.top, card.depth, card.columns) for card in cards] == [
        (540 + 15 * number, number, 1) for number in range(6)
    ]


def test_a_later_start_keeps_its_place_and_one_that_only_touches_stands_alone():
    first, second, third = cascaded([(780, 870), (810, 870), (870, 900)])
    assert (first.card.top, first.card.text_bottom) == (780, 810)
    assert (second.card.top, second.card.bottom, second.card.depth) == (810, 870, 1)
    assert third.card is None


def test_a_day_on_its_own_has_three_side_by_side_before_it_cascades():
    cards = [box.card for box in cascaded([(540, 660)] * 4, abreast=3)]
    assert [(card.column, card.depth) for card in cards] == [(0, 0), (1, 0), (2, 0), (0, 1)]


def test_a_short_event_grows_to_a_line_but_not_into_the_next():
    first = entry("2027-03-22T09:00", "2027-03-22T09:15")
    second = entry("2027-03-22T09:15", "2027-03-22T09:20")
    assert stretches(date(2027, 3, 22), first, second) == [(540, 555, None), (555, 581, None)]


def reminder(at):
    return replace(entry(at, at), source=Reminder.model_construct())


def test_a_reminder_goes_beneath_the_title_of_an_event_at_its_time():
    dinner = entry("2027-03-22T18:30", "2027-03-22T19:45")
    (*_, event), (*_, pill) = stretches(date(2027, 3, 22), dinner, reminder("2027-03-22T18:30"))
    assert (event.top, event.text_bottom, event.text_depth) == (1110, 1125, 0)
    assert (pill.top, pill.columns) == (1125, 1)


def test_reminders_at_one_time_never_cover_each_other():
    placed = stretches(date(2027, 3, 22), *[reminder("2027-03-22T09:00") for _ in range(3)])
    assert [(card.top, card.text_bottom) for *_, card in placed] == [
        (540, 555),
        (555, 570),
        (570, 585),
    ]


def test_routines_go_last_but_not_what_repeats_rarely():
    def shown(name, times, is_repeating):
        one = entry("2027-03-22T09:00", "2027-03-22T10:00")
        return [replace(one, id=name, is_repeating=is_repeating)] * times

    entries = [*shown("daily", 3, True), *shown("birthday", 1, True), *shown("dentist", 1, False)]
    ordered = [local.entry.id for local in routines_last(localised(entries, BERLIN))]
    assert ordered == ["birthday", "dentist", "daily", "daily", "daily"]


def test_an_event_in_the_last_minute_stays_within_the_day():
    last = entry("2027-03-22T23:59", "2027-03-22T23:59")
    assert stretches(date(2027, 3, 22), last) == [(1425, 1440, None)]


def test_on_a_day_of_23_hours_events_keep_to_their_clock_times():
    before = entry("2027-03-28T00:00Z", "2027-03-28T01:00Z")
    after = entry("2027-03-28T01:00Z", "2027-03-28T02:00Z")
    assert stretches(date(2027, 3, 28), before, after) == [(60, 120, None), (180, 240, None)]


def test_on_a_day_of_25_hours_the_repeated_hour_has_a_row_of_its_own():
    first = entry("2027-10-31T00:00Z", "2027-10-31T01:00Z")
    second = entry("2027-10-31T01:00Z", "2027-10-31T02:00Z")
    assert stretches(date(2027, 10, 31), first, second) == [(120, 180, None), (180, 240, None)]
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
