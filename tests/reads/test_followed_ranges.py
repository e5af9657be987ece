from datetime import date, timedelta

import pytest

from calendar_app.actions.events import create_event, delete_event, edit_event
from nexus_site.core.cache import LIFETIME_SECONDS
from nexus_site.core.connection import using_table
from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import Window
from nexus_site.reads.index_reads import CORRECTED_FOR
from nexus_site.reads.timeline import read_nearby
from tests.support.tables import CountingTable, LaggingTable

INDEX_QUERY = "query:GSI1-YearView"


@pytest.fixture
def lagging(table, viewer):
    with using_table(wrapper := LaggingTable(table)):
        yield wrapper


def titles(table, viewer, first=22, days=7):
    """Of the short items near these days of March, and the calls that finding them took."""
    with using_table(counting := CountingTable(table)):
        near = read_nearby(viewer, Window(date(2027, 3, first), days, viewer.zone))
    return [each.title for each in near.entities], counting.calls


def add(viewer, title, day):
    return create_event(viewer, title=title, start_utc=f"2027-03-{day}")


def test_a_range_follows_every_sort_of_change_while_the_index_stands_still(lagging, viewer):
    assert titles(lagging, viewer)[0] == []
    event = add(viewer, "A", 25)

    def move(day):
        edit_event(viewer, event.id, None, start_utc=f"2027-03-{day}", end_utc=f"2027-03-{day + 1}")

    for change, expected in [
        (lambda: add(viewer, "B", 24), ["B", "A"]),
        (lambda: move(23), ["A", "B"]),
        (lambda: move(10), ["B"]),
        (lambda: undo(viewer, viewer.undo_id), ["A", "B"]),
        (lambda: delete_event(viewer, event.id), ["B"]),
    ]:
        change()
        viewer.now += CORRECTED_FOR * 2
        found, calls = titles(lagging, viewer)
        assert (found, INDEX_QUERY in calls) == (expected, False)


def test_a_week_answers_for_its_days_but_not_for_others(lagging, viewer, stranger):
    for title, day in [("Early", 10), ("Monday", 22), ("Sunday", 28)]:
        add(viewer, title, day)

    assert titles(lagging, viewer)[0] == ["Monday", "Sunday"]
    assert titles(lagging, viewer, 28, days=1) == (["Sunday"], [])
    assert titles(lagging, viewer, 8)[0] == ["Early"]
    assert titles(lagging, stranger)[0] == []


def test_what_the_index_missed_shows_once_the_range_expires(lagging, viewer):
    add(viewer, "Late", 23)
    began = viewer.now = viewer.now + CORRECTED_FOR * 2
    assert titles(lagging, viewer)[0] == []
    lagging.catch_up()

    for share, expected in [(0.6, False), (1.2, True)]:
        add(viewer, "Other", 24)
        viewer.now = began + timedelta(seconds=LIFETIME_SECONDS * share)
        assert ("Late" in titles(lagging, viewer)[0]) == expected
