from datetime import date, datetime, time, timedelta
from itertools import islice
from random import Random
from zoneinfo import ZoneInfo

import pytest

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import format_moment, parse_moment, resolve
from nexus_site.lib.recurrence import Rule, Schedule
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.lib.recurrence.days import DayFilter

BERLIN = ZoneInfo("Europe/Berlin")


def schedule(start, rule, *, zone=BERLIN, rdates=(), exdates=()):
    listed = map(parse_moment, rdates), map(parse_moment, exdates)
    return Schedule(parse_moment(start), zone, rule and Rule.parse(rule), *listed)


def starts(series, limit=20):
    found = series.between(date(2000, 1, 1), date(2100, 1, 1))
    return [format_moment(moment) for moment in islice(found, limit)]


def test_a_series_keeps_its_wall_clock_time_when_the_clocks_change():
    series = schedule("2027-03-22T08:00:00Z", "FREQ=WEEKLY")
    assert starts(series, 2) == ["2027-03-22T08:00:00Z", "2027-03-29T07:00:00Z"]


def test_a_skipped_time_moves_later_and_a_repeated_one_means_the_first():
    series = schedule("2027-03-27T01:30:00Z", "FREQ=DAILY")
    assert series.after(date(2027, 3, 28)) == parse_moment("2027-03-28T03:30:00+02:00")
    assert series.includes(parse_moment("2027-10-31T02:30:00+02:00"))
    assert not series.includes(parse_moment("2027-10-31T02:30:00+01:00"))


def test_a_series_that_starts_at_a_skipped_time_repeats_at_that_time():
    series = Schedule(datetime(2027, 3, 28, 2, 30, tzinfo=BERLIN), BERLIN, Rule.parse("FREQ=DAILY"))
    assert starts(series, 2) == ["2027-03-28T01:30:00Z", "2027-03-29T00:30:00Z"]


@pytest.mark.parametrize(
    ("minutes", "times"),
    [(30, ["00:30", "01:00", "01:30", "02:00"]), (45, ["00:30", "01:00", "01:15", "01:45"])],
)
def test_starts_stay_in_order_and_single_across_a_gap(minutes, times):
    series = schedule("2027-03-28T00:30:00Z", f"FREQ=MINUTELY;INTERVAL={minutes}")
    assert [start[11:16] for start in starts(series, 4)] == times


def test_a_date_as_until_lasts_through_that_local_day():
    zone = ZoneInfo("America/New_York")
    series = schedule("2027-06-08T00:30:00Z", "FREQ=DAILY;UNTIL=20270610", zone=zone)
    assert series.last() == parse_moment("2027-06-10T20:30:00-04:00")


@pytest.mark.parametrize(
    "until",
    [
        "0927T220000Z",
        "0928T000000Z",
        "0928T040000Z",
        "0928T235959Z",
        "0929T035959Z",
        "0928T215959Z",
    ],
)
def test_an_all_day_series_ends_on_the_day_that_a_utc_until_means(until):
    assert schedule("2027-09-07", f"FREQ=DAILY;UNTIL=2027{until}").last() == date(2027, 9, 28)


def test_an_excluded_date_removes_that_day_in_the_series_zone():
    zone = ZoneInfo("America/Los_Angeles")
    series = schedule("2027-04-02T01:00:00Z", "FREQ=WEEKLY", zone=zone, exdates=["2027-04-08"])
    assert starts(series, 2) == ["2027-04-02T01:00:00Z", "2027-04-16T01:00:00Z"]


def test_count_includes_the_start_and_exclusions_but_no_extra_dates():
    series = schedule(
        "2027-03-21", "FREQ=WEEKLY;BYDAY=MO;COUNT=3", rdates=["2027-03-25"], exdates=["2027-03-29"]
    )
    assert starts(series) == ["2027-03-21", "2027-03-22", "2027-03-25"]
    assert (series.count_ends_at, series.last()) == (date(2027, 3, 29), date(2027, 3, 25))
    assert series.after(date(2027, 3, 25)) is None


def test_extra_dates_alone_make_a_series():
    series = schedule("2027-03-22T09:00:00", None, rdates=["2027-03-01", "2027-03-22T09:00:00"])
    assert starts(series) == ["2027-03-01T09:00:00", "2027-03-22T09:00:00"]


def test_a_floating_series_meets_instants_in_the_viewers_zone():
    series = schedule("2027-03-22T09:00:00", "FREQ=DAILY")
    assert series.after(parse_moment("2027-03-23T08:30:00Z")) == datetime(2027, 3, 24, 9)
    assert series.last() is None


def test_week_numbers_take_their_weekday_from_the_start():
    assert starts(schedule("2024-01-02", "FREQ=YEARLY;BYWEEKNO=1"), 2)[1] == "2024-12-31"


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30", "No date"),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=TU", "No date"),
        ("FREQ=SECONDLY;INTERVAL=2;BYSECOND=1;COUNT=2000000000", "No date"),
        ("FREQ=MINUTELY;BYSETPOS=2", "No date"),
        ("FREQ=DAILY;UNTIL=20200101", "ends before it starts"),
    ],
)
def test_a_rule_that_never_matches_gives_only_the_start_and_can_be_refused(rule, reason):
    series = schedule("2027-03-22T09:00:00Z", rule)
    assert series.after(date(2027, 3, 23)) is None
    assert series.includes(parse_moment("2027-03-22T09:00:00Z"))
    with pytest.raises(InvalidInput, match=reason):
        series.check_repeats()


def test_a_huge_count_is_reached_without_making_each_start():
    series = schedule("2027-01-01T00:00:00", f"FREQ=SECONDLY;COUNT={86400 * 3653 + 1}")
    assert series.last() == datetime(2037, 1, 1)


def test_a_week_of_an_old_series_looks_at_one_month(monkeypatch):
    looked_at = []
    monkeypatch.setattr(DayFilter, "allows", lambda _, day, length: looked_at.append(day))
    series = schedule("1604-01-01T09:00:00Z", "FREQ=DAILY;BYYEARDAY=99,-99")
    list(series.between(date(2027, 3, 22), date(2027, 3, 29)))
    assert len(looked_at) == 31


def test_a_series_stops_at_the_last_year_that_can_be_stored():
    assert schedule("8999-06-01T09:00:00Z", "FREQ=YEARLY").after(date(9000, 7, 1)) is None


WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
# Days on which the clocks skip or repeat an hour, half an hour, midnight or the whole day.
CLOCK_CHANGES = [
    ("Europe/Berlin", date(2027, 3, 28)),
    ("Europe/Berlin", date(2027, 10, 31)),
    ("America/Santiago", date(2027, 9, 5)),
    ("America/Nuuk", date(2027, 3, 27)),
    ("Australia/Lord_Howe", date(2027, 10, 3)),
    ("Pacific/Apia", date(2011, 12, 30)),
    ("Pacific/Kiritimati", date(1994, 12, 31)),
    ("Pacific/Pago_Pago", date(2027, 12, 31)),
]


@pytest.mark.parametrize(("tzid", "change"), CLOCK_CHANGES)
def test_a_plain_rule_gives_what_the_general_pattern_gives(tzid, change):
    random, zone = Random(f"{tzid} {change}"), ZoneInfo(tzid)

    def near(at=None):
        day = change + timedelta(random.randint(-12, 12))
        at = at or time(random.choice([0, 2, 12, 23]), random.choice([0, 15, 30]))
        wall = datetime.combine(day, at)
        return random.choice([day, wall, wall.replace(tzinfo=zone), wall.replace(tzinfo=zone)])

    def answers(series, low, high):
        found = list(series.between(low, high))
        return found, series.after(low), series.last(), list(map(series.includes, found))

    for _ in range(150):
        start = near() - timedelta(random.choice([0, 10, 400]))
        days = ",".join(random.sample(WEEKDAYS, random.randint(1, 7)))
        until = format_moment(near()).replace("-", "").replace(":", "")
        rule = (
            f"FREQ={random.choice(['DAILY', 'WEEKLY'])};INTERVAL={random.choice([1, 1, 2, 3, 5])}"
            f";WKST={random.choice(WEEKDAYS)}{random.choice(['', f';BYDAY={days}'])}"
            + random.choice(["", "", f";COUNT={random.randint(1, 30)}", f";UNTIL={until}"])
        )
        at = start.time() if isinstance(start, datetime) else None
        listed = [near()], [near(at) for _ in range(random.randint(0, 4))]
        # Naming every month changes no date, and makes the rule one for the general pattern.
        plain, general = (
            Schedule(start, zone, Rule.parse(text), *listed)
            for text in (rule, f"{rule};BYMONTH=1,2,3,4,5,6,7,8,9,10,11,12")
        )
        window = near(), near() + timedelta(random.choice([0, 30]))
        assert answers(plain, *window) == answers(general, *window), (start, rule, listed, window)


@pytest.mark.parametrize("tzid", ["Europe/Berlin", "Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_plain_rules_of_every_frequency_agree_with_the_general_pattern(tzid):
    random, zone, empty = Random(tzid), ZoneInfo(tzid), 0
    for _ in range(300):
        day = random.choice([date(2024, 2, 29), date(2024, 1, 31), date(2024, 3, 28)])
        wall = datetime.combine(day, time(random.choice([0, 2, 23]), 30))
        start = random.choice([day, wall, wall.replace(tzinfo=zone)])
        frequency = random.choice(["DAILY", "WEEKLY", "MONTHLY", "YEARLY"])
        rule = f"FREQ={frequency};INTERVAL={random.choice([1, 1, 2, 3, 5])}"
        # The first of a period's one time is that time, but only the general pattern picks it.
        plain, general = (
            Schedule(start, zone, Rule.parse(text)) for text in (rule, f"{rule};BYSETPOS=1")
        )
        month = date(random.randint(2023, 2029), random.choice([2, 3, 4, 10, 11]), 1)
        low = resolve(month + timedelta(random.randint(-9, 2)), zone)
        high = low + timedelta(random.choice([1, 7, 400]))
        found = list(general.between(low, high))
        assert list(plain.between(low, high)) == found, (start, rule, low, high)
        if plain.is_surely_empty(low.date(), high.date()):
            assert not found, (start, rule, low, high)
            empty += 1
    assert 30 < empty < 270


def test_the_quick_look_for_starts_never_walks_far():
    never = Schedule(date(2027, 3, 22), BERLIN, Rule.parse("FREQ=DAILY;INTERVAL=7;BYDAY=TU"))
    assert never.is_surely_empty(date(2028, 1, 1), date(2028, 1, 8))
    with limited_work() as budget:
        never.is_surely_empty(date(2028, 1, 1), date(2228, 1, 1))
    assert budget.spent == 0


def test_a_search_past_a_plain_exclusion_of_every_day_ends_within_the_limit():
    start, every_day = datetime(2027, 3, 22, 9, tzinfo=BERLIN), ",".join(WEEKDAYS)
    exrules = [Rule.parse(f"FREQ=WEEKLY;BYDAY={every_day}")]
    series = Schedule(start, BERLIN, Rule.parse("FREQ=WEEKLY"), exrules=exrules)
    with limited_work():
        assert series.after(start) is None
