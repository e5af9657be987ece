"""The events of the sample week."""

from datetime import datetime, time, timedelta

from calendar_app.actions.calendars import create_calendar, default_calendar
from calendar_app.actions.events import create_event
from nexus_site.core.work import Work
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import DAY, week_start

_WEEKLY = {"rrule": "FREQ=WEEKLY;COUNT=4"}
_WEEKDAYS = {"rrule": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;COUNT=20"}
_COLORS = {"Work": Color.VIOLET, "Health": Color.GREEN, "Travel": Color.AMBER}

# The calendar, the title, the day after Monday, the start, the minutes, and other fields.
_TIMED: list[tuple[str, str, int, time, int, dict[str, str]]] = [
    ("Work", "Stand-up", 0, time(9), 30, _WEEKDAYS),
    ("Work", "Weekly planning", 0, time(10), 90, _WEEKLY),
    ("Health", "Swim", 0, time(18), 60, _WEEKLY),
    ("Personal", "Lunch in the park", 1, time(12, 30), 60, {}),
    ("Work", "Roadmap review", 1, time(14, 30), 90, {}),
    ("Work", "Focus time", 2, time(10), 120, {}),
    ("Personal", "Pottery class", 2, time(18), 90, _WEEKLY),
    ("Work", "Usability tests", 3, time(10), 120, {"location": "Studio 2"}),
    ("Health", "Eye test", 3, time(16, 30), 60, {}),
    ("Work", "Team demo", 4, time(13), 90, {}),
    ("Work", "Budget", 4, time(13, 30), 60, {}),
    ("Travel", "Train to the coast", 4, time(17, 45), 90, {"location": "Platform 4"}),
    ("Health", "Cliff path hike", 5, time(9, 30), 180, {"location": "North trail"}),
    ("Personal", "Dinner out", 5, time(18, 30), 75, {}),
    ("Personal", "Brunch", 6, time(10), 60, {}),
]
# The calendar, the title, the day after Monday, and the days.
_ALL_DAY = [("Work", "Launch rehearsal", 1, 3), ("Travel", "Coast weekend", 4, 3)]


def save_sample_events(work: Work) -> None:
    calendars = {"Personal": default_calendar(work)} | {
        name: create_calendar(work, name=name, color=color) for name, color in _COLORS.items()
    }
    first = week_start(work.today, work.preferences.first_weekday)
    dates = {day.weekday(): day for day in (first + DAY * offset for offset in range(7))}

    def add(calendar: str, title: str, **fields: object) -> None:
        calendar_id = calendars[calendar].id
        create_event(work, calendar_id=calendar_id, title=title, reminder_minutes=(), **fields)

    for calendar, title, weekday, at, minutes, fields in _TIMED:
        start = datetime.combine(dates[weekday], at, work.zone)
        add(calendar, title, start_utc=start, end_utc=start + timedelta(minutes=minutes), **fields)
    for calendar, title, weekday, days in _ALL_DAY:
        add(calendar, title, start_utc=dates[weekday], end_utc=dates[weekday] + DAY * days)
