"""The year counts plain events from their items. It must agree with their entries."""

from datetime import UTC, date, datetime, timedelta
from random import Random

from calendar_app.layout.periods import View, period_of
from calendar_app.layout.year import loads_of
from calendar_app.views.frame import find_among
from calendar_app.views.year import _summarise
from nexus_site.lib.moments import Window, format_moment
from nexus_site.reads.timeline import read_nearby
from tests.support.busy_calendar import busy_calendar
from tests.support.effort import calls_made_by
from tests.support.ical import import_file

YEAR = period_of(View.YEAR, date(2027, 1, 1), 0)


def test_plain_events_weigh_what_their_entries_do(viewer, api):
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
        }
        api.ok("POST", "events", fields)
    api.ok("PATCH", f"calendars/{hidden}", {"isVisible": False})
    viewer.refresh()
    window = Window(YEAR.first, YEAR.days, viewer.zone)

    for tag in ("", "choir"):
        found = find_among(viewer, read_nearby(viewer, window), tag)
        assert _summarise(viewer, YEAR, tag).loads == loads_of(found.entries, window) != {}


def test_a_plain_event_costs_a_few_calls(viewer, stranger):
    def calls(owner, events):
        import_file(owner, busy_calendar(events))
        _summarise(owner, YEAR, "")
        return calls_made_by(lambda: _summarise(owner, YEAR, ""))

    assert (calls(viewer, 210) - calls(stranger, 10)) / 200 < 50
