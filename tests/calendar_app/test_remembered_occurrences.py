from datetime import UTC, date
from unittest.mock import patch

from calendar_app.actions.calendars import default_calendar
from calendar_app.event import Event
from calendar_app.occurrences import occurrences_in, remembered_repeats
from nexus_site.core import view_limit
from nexus_site.core.agenda import agenda_of
from nexus_site.core.moments import Window

WEEK = Window(date(2027, 1, 4), 7, UTC)


def event(**fields):
    times = {"start_utc": "2027-01-04T08:00:00Z", "end_utc": "2027-01-04T09:00:00Z"}
    return Event.checked(**{"calendar_id": "c"} | times | fields)


def repeats(account, master, window=WEEK):
    return list(remembered_repeats(account, master, window))


def test_the_same_series_is_worked_out_once_and_a_changed_one_again(account):
    daily = event(rrule="FREQ=DAILY")
    repeats(account, daily)
    expected = occurrences_in([daily], WEEK)

    with patch.object(Event, "schedule", side_effect=AssertionError):
        assert repeats(account, daily) == expected
    assert len(repeats(account, daily.changed(rrule="FREQ=WEEKLY"))) == 1
    assert len(repeats(account, daily, Window(WEEK.first, 3, UTC))) == 3


def test_a_series_that_was_read_in_part_is_not_remembered_as_whole(account):
    daily = event(rrule="FREQ=DAILY")
    next(remembered_repeats(account, daily, WEEK))
    assert len(repeats(account, daily)) == 7


def test_remembered_repeats_count_towards_the_limit(account, monkeypatch):
    monkeypatch.setattr(view_limit, "MAX_ENTRIES", 7)
    daily = event(rrule="FREQ=DAILY", calendar_id=default_calendar(account).id)
    assert not agenda_of(account, [daily], WEEK).left_out

    entries, left_out = agenda_of(account, [daily, event(calendar_id=daily.calendar_id)], WEEK)
    assert (len(entries), left_out.count) == (7, 1)
