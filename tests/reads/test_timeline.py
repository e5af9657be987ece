"""Whatever overlaps a range of days is found, on either side of New Year and in any zone."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from calendar_app.actions.events import create_event, delete_event, edit_event
from nexus_site.core.connection import using_table
from nexus_site.lib.moments import DAY, Window
from nexus_site.reads.timeline import entities_near
from tests.support.tables import CountingTable, LaggingTable

ZONES = [ZoneInfo(name) for name in ("Pacific/Kiritimati", "UTC", "Etc/GMT+12")]
NEW_YEAR = date(2028, 1, 1)
WINDOWS = [
    Window(NEW_YEAR + DAY * offset, days, zone)
    for zone in ZONES
    for offset in range(-3, 3)
    for days in (1, 7)
]


def periods():
    """Instants, floating times and days, on both sides of the length that makes a span."""
    for hours in range(-95, 72, 12):
        wall = datetime(2028, 1, 1) + timedelta(hours=hours)
        for start in (wall, wall.replace(tzinfo=UTC)):
            yield from ((start, start + timedelta(hours=length)) for length in (0, 24, 25))
    for offset in range(-4, 3):
        day = NEW_YEAR + DAY * offset
        yield from ((day, day + DAY * length) for length in (1, 2))


@pytest.fixture
def lagging(table, viewer):
    with using_table(wrapper := LaggingTable(table)):
        yield wrapper


def found(viewer, window):
    near = entities_near(viewer, window)
    return sorted(event.id for event in near if window.overlaps(event.start_utc, event.end_utc))


@pytest.mark.parametrize("is_indexed", [False, True])
def test_each_overlapping_event_is_found_once(viewer, lagging, is_indexed):
    events = [create_event(viewer, start_utc=start, end_utc=end) for start, end in periods()]
    if is_indexed:
        lagging.catch_up()
        viewer.now += timedelta(minutes=1)
    else:
        # However long the writes took, they count as made a moment ago.
        viewer.now = events[0].updated_at

    for window in WINDOWS:
        overlapping = [e.id for e in events if window.overlaps(e.start_utc, e.end_utc)]
        assert found(viewer, window) == sorted(overlapping) != [], window


@pytest.mark.parametrize("zone", ZONES, ids=str)
def test_an_event_moves_between_years_and_spans_ahead_of_the_index(viewer, lagging, zone):
    old_year, new_year = Window(date(2027, 12, 31), 1, zone), Window(NEW_YEAR, 1, zone)
    event = create_event(viewer, start_utc="2027-12-31")

    for start, end, expected in [
        ("2028-01-01", "2028-01-02", ([], [event.id])),
        ("2027-12-30", "2028-01-03", ([event.id], [event.id])),
        ("2027-12-31", "2028-01-01", ([event.id], [])),
    ]:
        lagging.catch_up()
        edit_event(viewer, event.id, None, start_utc=start, end_utc=end)
        assert (found(viewer, old_year), found(viewer, new_year)) == expected

    lagging.catch_up()
    delete_event(viewer, event.id)
    assert found(viewer, old_year) == []


@pytest.mark.parametrize(("first", "queries"), [(date(2027, 12, 20), 1), (date(2027, 12, 27), 2)])
def test_only_a_week_at_new_year_reads_two_partitions(table, viewer, first, queries):
    week = Window(first, 7, viewer.zone)
    entities_near(viewer, week)

    with using_table(counting := CountingTable(table)):
        entities_near(viewer, week)

    assert counting.calls == ["query:GSI1-YearView"] * queries
