"""What phones send, and ways to compare it with what comes back."""

from collections import Counter

from icalendar.parser import Contentlines

from calendar_app.repositories import events
from tests.support.ical import vcalendar, vevent

ISLAND_TIME = """BEGIN:VTIMEZONE
TZID:Island Time
X-LIC-LOCATION:Nowhere
BEGIN:STANDARD
DTSTART:19701004T030000
RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=1SU
TZOFFSETFROM:+0417
TZOFFSETTO:+0317
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:19700405T020000
RRULE:FREQ=YEARLY;BYMONTH=4;BYDAY=1SU
TZOFFSETFROM:+0317
TZOFFSETTO:+0417
END:DAYLIGHT
END:VTIMEZONE""".replace("\n", "\r\n")


def series(*days, title="Moved", summary="Daily"):
    """Every day at 09:00 UTC from 1 March 2027, and an hour later on the given days of March."""
    moved = (
        vevent(
            f"SUMMARY:{title}",
            f"RECURRENCE-ID:202703{day:02}T090000Z",
            f"DTSTART:202703{day:02}T100000Z",
        )
        for day in days
    )
    master = vevent(f"SUMMARY:{summary}", "DTSTART:20270301T090000Z", "RRULE:FREQ=DAILY")
    return vcalendar(*([master] if summary else []), *moved)


def facts(data):
    """Each line with the components around it, as another library reads it and in no order."""
    found, path = Counter(), []
    for line in filter(None, Contentlines.from_ical(data)):
        name, parameters, value = line.parts()
        if name == "BEGIN":
            path.append(value)
        elif name == "END":
            path.pop()
        else:
            found[path[-1], name, value, str(sorted(parameters.items()))] += 1
    return found


def lost(sent, received):
    """The names of the lines that did not come back."""
    return {name for _, name, *_ in facts(sent) - facts(received)}


def titles(data):
    return Counter({v: n for (_, name, v, _), n in facts(data).items() if name == "SUMMARY"})


def stored(viewer, calendar_id, uid="one"):
    viewer.refresh()
    return events.get(viewer, events.master_id_for(viewer, calendar_id, uid))
