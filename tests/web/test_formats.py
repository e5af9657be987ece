from datetime import UTC, date, datetime, time

import pytest

from nexus_site.core.actor import Actor
from nexus_site.core.partition import Partition
from nexus_site.core.preferences import Preferences
from nexus_site.core.revision import Revision
from nexus_site.core.viewer import Viewer
from nexus_site.web import formats

# Already Wednesday 13 May in Berlin.
NOW = datetime(2026, 5, 12, 22, 30, tzinfo=UTC)


def reader(**preferences):
    chosen = Preferences(default_tzid="Europe/Berlin", **preferences)
    partition = Partition("owner", "USER#owner", Revision(), UTC, "owner")
    return Viewer(Actor("owner", 1, chosen), partition, now=NOW)


@pytest.mark.parametrize(
    ("moment", "long", "short"),
    [
        (time(0, 0), "00:00", "12 am"),
        (time(12, 5), "12:05", "12:05 pm"),
        (datetime(2026, 5, 13, 11, 0, tzinfo=UTC), "13:00", "1 pm"),
        (datetime(2026, 5, 13, 11, 0), "11:00", "11 am"),
    ],
)
def test_clock_follows_the_zone_and_the_hours_preference(moment, long, short):
    assert formats.clock(moment, reader()) == long
    assert formats.clock(moment, reader(uses_24_hours=False)) == short


@pytest.mark.parametrize(
    ("shown", "words"),
    [
        (date(2026, 5, 11), "11 May"),
        (date(2026, 5, 12), "Yesterday"),
        (date(2026, 5, 13), "Today"),
        (date(2026, 5, 14), "Tomorrow"),
        (date(2026, 5, 19), "Tue"),
        (date(2026, 5, 20), "20 May"),
        (date(2027, 5, 13), "13 May 2027"),
    ],
)
def test_a_bare_weekday_only_ever_means_the_coming_one(shown, words):
    assert formats.day(shown, reader()) == words


def test_a_date_is_never_given_a_time():
    assert formats.when(NOW, reader()) == "Today, 00:30"
    assert formats.stamp(NOW, reader()) == "00:30"
    assert formats.when(date(2026, 5, 13), reader()) == "Today"
    assert formats.stamp(date(2026, 5, 13), reader()) == "Today"
    assert formats.full_day(NOW, reader()) == "Wed 13 May"


@pytest.mark.parametrize(
    ("minutes", "words"), [(30, "30 min"), (60, "1 h"), (90, "1 h 30 min"), (135, "2 h 15 min")]
)
def test_durations_are_exact(minutes, words):
    assert formats.duration(minutes) == words


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(10, "10 min"), (90, "1 h 30 min"), (1440, "1 day"), (2160, "36 h"), (20160, "2 weeks")],
)
def test_a_lead_time_is_a_duration_unless_it_is_whole_days(minutes, words):
    assert formats.lead_time(minutes) == words
