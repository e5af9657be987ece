from datetime import UTC, date

from calendar_app.actions.calendars import default_calendar
from calendar_app.event import Event
from calendar_app.repositories import events
from nexus_site.core import entry
from nexus_site.lib.moments import Window
from nexus_site.reads.agenda import agenda_of

WEEK = Window(date(2027, 1, 4), 7, UTC)


def event(viewer, **fields):
    times = {"start_utc": "2027-01-04T08:00:00Z", "end_utc": "2027-01-04T09:00:00Z"}
    return events.timeline_row(events.encode(viewer, Event.checked(**times | fields)))


def test_repeats_count_towards_the_limit(viewer, monkeypatch):
    monkeypatch.setattr(entry, "MAX_ENTRIES", 7)
    daily = event(viewer, rrule="FREQ=DAILY", calendar_id=default_calendar(viewer).id)
    assert not agenda_of(viewer, [daily], WEEK).left_out

    entries, left_out = agenda_of(
        viewer, [daily, event(viewer, calendar_id=daily.calendar_id)], WEEK
    )
    assert (len(entries), left_out.count) == (7, 1)
