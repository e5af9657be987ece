"""Views draw events from light rows. Those must agree with the events themselves."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from math import ceil
from random import Random

from calendar_app.layout.periods import View, period_of
from calendar_app.layout.year import loads_of
from calendar_app.occurrences import EventRow
from calendar_app.repositories import events
from calendar_app.views.address import CalendarUrl
from calendar_app.views.frame import find_in
from calendar_app.views.year import _summarise
from nexus_site.lib.moments import DAY, Window, format_moment, resolve
from nexus_site.reads.agenda import by_day
from nexus_site.reads.timeline import rows_near
from tests.support.busy_calendar import busy_calendar
from tests.support.effort import calls_made_by
from tests.support.ical import import_file

YEAR = period_of(View.YEAR, date(2027, 1, 1), 0)


def year_of(viewer):
    return Window(date(2027, 1, 1), 365, viewer.zone)


def add_assorted_events(viewer, api):
    pick = Random(1)
    shown, hidden = (api.ok("POST", "calendars", {"name": name})["id"] for name in "AB")
    for _ in range(120):
        near = pick.choice([(2026, 12, 31), (2027, 3, 27), (2027, 10, 30), (2027, 12, 31)])
        start = datetime(*near, tzinfo=UTC) + timedelta(hours=pick.randrange(48))
        end = start + timedelta(seconds=pick.choice([0, 90, 3600, 7200, 86_340, 86_400]))
        zone = pick.choice([UTC, UTC, None])
        fields = {
            "calendarId": pick.choice([shown, shown, hidden]),
            "startUtc": format_moment(start.replace(tzinfo=zone)),
            "endUtc": format_moment(end.replace(tzinfo=zone)),
            "status": pick.choice(["CONFIRMED", "TENTATIVE", "CANCELLED"]),
            "tags": pick.choice([[], [], ["choir"]]),
            "color": pick.choice([None, "red"]),
            "isTransparent": pick.choice([False, True]),
        }
        api.ok("POST", "events", fields)
    api.ok("PATCH", f"calendars/{hidden}", {"isVisible": False})
    viewer.refresh()


def test_a_row_holds_what_its_event_does(viewer, api):
    add_assorted_events(viewer, api)
    import_file(viewer, busy_calendar(10))
    rows = rows_near(viewer, year_of(viewer))
    names = [name for name in EventRow.__slots__ if not name.startswith("_")]

    assert any(row.is_master for row in rows)
    assert any(row.is_attached for row in rows)
    for row in rows:
        event = events.get(viewer, row.id)
        assert [getattr(row, name) for name in names] == [getattr(event, name) for name in names]
        assert row.entity == event


def test_events_weigh_what_their_entries_do(viewer, api):
    add_assorted_events(viewer, api)
    window = year_of(viewer)

    for tag in ("", "choir"):
        entries = find_in(viewer, window, CalendarUrl(View.YEAR, tag=tag)).entries
        counts, minutes = Counter(), Counter()
        for day, held in by_day((e for e in entries if not e.is_cancelled), window).items():
            low, high = resolve(day, viewer.zone), resolve(day + DAY, viewer.zone)
            for entry in held:
                counts[day] += 1
                if entry.end - entry.start < DAY:
                    length = min(entry.end, high) - max(entry.start, low)
                    minutes[day] += ceil(length.total_seconds() / 60)
        loads = _summarise(viewer, YEAR, CalendarUrl(View.YEAR, tag=tag)).loads
        assert loads == loads_of(entries, window)
        assert {day: load.timed + load.untimed for day, load in loads.items()} == counts != {}
        assert Counter({day: load.minutes for day, load in loads.items()}) == minutes


def test_a_plain_event_costs_a_few_calls(viewer, stranger):
    def calls(owner, count):
        import_file(owner, busy_calendar(count))
        _summarise(owner, YEAR, CalendarUrl(View.YEAR))
        return calls_made_by(lambda: _summarise(owner, YEAR, CalendarUrl(View.YEAR)))

    assert (calls(viewer, 210) - calls(stranger, 10)) / 200 < 50
