from datetime import UTC, datetime, timedelta
from io import StringIO
from zoneinfo import ZoneInfo

import pytest
from dateutil.tz import tzical

from nexus_site.lib.ical.zone_writing import describe_zone
from nexus_site.lib.zone_rules import compile_zone

AWKWARD_ZONES = [
    "Africa/Cairo",
    "Africa/Casablanca",
    "America/New_York",
    "America/Sao_Paulo",
    "Asia/Jerusalem",
    "Asia/Kolkata",
    "Australia/Lord_Howe",
    "Europe/Dublin",
]


@pytest.mark.parametrize("name", AWKWARD_ZONES)
def test_a_written_zone_keeps_the_real_time_in_the_past_and_the_far_future(name):
    real = ZoneInfo(name)
    text = describe_zone(name, real, 2005).decode()
    ours, theirs = compile_zone(text), tzical(StringIO(text)).get()
    for year in (2005, 2018, 2024, 2027, 2150):
        for day in range(365):
            noon = datetime(year, 1, 1, 12) + timedelta(day)
            assert ours.utcoffset(noon) == theirs.utcoffset(noon) == real.utcoffset(noon), noon


def test_a_written_zone_changes_at_the_right_second():
    text = describe_zone("Europe/Berlin", ZoneInfo("Europe/Berlin"), 2027).decode()
    change = datetime(2027, 3, 28, 1, tzinfo=UTC)
    around = [change - timedelta(seconds=1), change]
    assert [f"{t.astimezone(compile_zone(text)):%X}" for t in around] == ["01:59:59", "03:00:00"]
    assert "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\r\n" in text
