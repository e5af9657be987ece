"""Random rules, zones and windows, held against recurring-ical-events."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from nexus_site.lib.recurrence import Rule, Schedule

ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"]
DAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
SHAPES = [
    "HOURLY;BYDAY={days};BYMONTH={months};BYMINUTE=0,40",
    "DAILY",
    "DAILY;BYMONTH={months};BYHOUR=2,14",
    "WEEKLY",
    "WEEKLY;BYDAY={days};WKST={day}",
    "MONTHLY",
    "MONTHLY;BYMONTHDAY={month_days}",
    "MONTHLY;BYDAY={nth}{day}",
    "MONTHLY;BYDAY={days};BYSETPOS={nth}",
    "YEARLY",
    "YEARLY;BYMONTH={months};BYDAY={nth}{day}",
    "YEARLY;BYDAY={nth}{day}",
    "YEARLY;BYYEARDAY=60,-1,{nth}",
    "YEARLY;BYWEEKNO={nth},20;BYDAY={days};WKST={day}",
    "YEARLY;BYDAY={days};BYHOUR=8,20;BYSETPOS={nth},100",
]


def random_rule(chance):
    def some(values):
        return ",".join(map(str, chance.sample(values, chance.randint(1, 3))))

    shape = chance.choice(SHAPES).format(
        day=chance.choice(DAYS),
        days=some(DAYS),
        months=some(range(1, 13)),
        month_days=some([1, 15, 29, 30, 31, -1, -31]),
        nth=chance.choice([1, 2, 4, -1, -2]),
    )
    return Rule.parse(f"FREQ={shape};INTERVAL={chance.choice([1, 1, 2, 3, 5])}")


def random_series(chance):
    """The start is one that the rule gives, since RFC 5545 leaves any other undefined."""
    zone, rule = ZoneInfo(chance.choice(ZONES)), random_rule(chance)
    near = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * chance.randrange(35_000))
    start = Schedule(near, zone, rule).after(near).astimezone(zone).replace(fold=0)
    until = start.astimezone(UTC) + timedelta(hours=chance.randrange(20_000))
    ending = chance.choice([{}, {}, {"count": chance.randint(1, 60)}, {"until": until}])
    return start, replace(rule, **ending)


def oracle_starts(start, rule, low, high):
    calendar = icalendar.Calendar.from_ical(
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\n"
        f"DTSTART;TZID={start.tzinfo}:{start:%Y%m%dT%H%M%S}\nRRULE:{rule}\n"
        "END:VEVENT\nEND:VCALENDAR\n"
    )
    margin = timedelta(days=1)
    events = recurring_ical_events.of(calendar).between(low - margin, high + margin)
    found = {event["DTSTART"].dt.astimezone(UTC) for event in events}
    return sorted(moment for moment in found if low <= moment < high)


@pytest.mark.parametrize("seed", range(4))
def test_expansion_agrees_with_an_independent_library(seed):
    chance, compared = random.Random(seed), 0
    for _ in range(60):
        start, rule = random_series(chance)
        low = start.astimezone(UTC) + timedelta(hours=chance.randint(-2000, 12_000))
        high = low + timedelta(days=chance.choice([7, 42, 366]))
        expected = oracle_starts(start, rule, low, high)
        series = Schedule(start, start.tzinfo, rule)
        assert list(series.between(low, high)) == expected, (start, str(rule), low, high)
        if expected:
            assert series.after(low - timedelta(seconds=1)) == expected[0]
            assert series.includes(expected[-1])
        compared += len(expected)
    assert compared > 200
