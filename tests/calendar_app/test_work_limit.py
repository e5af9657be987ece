from datetime import UTC, date

import pytest

from calendar_app.event import Event
from calendar_app.occurrences import occurrences_in
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Window

YEAR = Window(date(2028, 1, 1), 366, UTC)


def many(count, rule, title="Ordinary"):
    times = {"start_utc": "2027-01-04T08:00:00Z", "end_utc": "2027-01-04T09:00:00Z"}
    return [Event.checked(calendar_id="c", title=title, rrule=rule, **times) for _ in range(count)]


def test_many_odd_series_are_refused_together_and_the_costliest_is_named():
    odd = many(100, "FREQ=SECONDLY;BYHOUR=3;BYMINUTE=1;BYSECOND=1;BYMONTHDAY=1", "Odd")
    assert len(occurrences_in(odd[:1], YEAR)) == 12
    with pytest.raises(InvalidInput, match=r"too long to work out.*“Odd”"):
        occurrences_in([*many(3, "FREQ=DAILY"), *odd], YEAR)


def test_a_year_full_of_ordinary_series_is_within_the_limit():
    series = [*many(250, "FREQ=WEEKLY"), *many(400, "FREQ=MONTHLY"), *many(1000, "FREQ=YEARLY")]
    assert len(occurrences_in(series, YEAR)) == 250 * 52 + 400 * 12 + 1000
