"""A meeting's time in words, for someone whose zone and habits Nexus does not know."""

from datetime import datetime

from calendar_app.event import Event
from nexus_site.lib.moments import DAY, is_instant, wall_clock
from nexus_site.lib.recurrence.words import describe
from nexus_site.lib.zones import zone_named
from nexus_site.web.formats import short_date


def when_in_words(event: Event, tzid: str | None = None) -> str:
    """With its year, and the name of its zone, which is the event's by default."""
    zone = zone_named(tzid) if tzid else event.zone
    start, end = (wall_clock(each, zone) for each in (event.start_utc, event.end_utc))
    if event.is_all_day:
        return " – ".join(dict.fromkeys([_day(start), _day(max(start, end - DAY))]))
    text = f"{_day(start)}, {start:%H:%M}"
    if end.date() != start.date():
        text += f" – {_day(end)}, {end:%H:%M}"
    elif event.end_utc != event.start_utc:
        text += f" – {end:%H:%M}"
    return f"{text} ({tzid or event.start_tzid or 'UTC'})" if is_instant(event.start_utc) else text


def facts_of(event: Event, tzid: str | None = None) -> dict[str, str]:
    """By their labels, without the empty ones."""
    repeats = describe(event.rule, event.local_start) if event.rule else ""
    if event.recurrence_id:
        which = "This and the later occurrences" if event.is_this_and_future else "One occurrence"
        repeats = f"{which} of a series"
    facts = {"When": when_in_words(event, tzid), "Repeats": repeats, "Where": event.location}
    return {label: text for label, text in facts.items() if text}


def _day(wall: datetime) -> str:
    return short_date(wall, weekday=True, year=True)
