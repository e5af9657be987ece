"""An event's times and its rule, as its panel words them."""

from datetime import datetime, tzinfo

from calendar_app.event import Event
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, Moment, is_floating, wall_clock
from nexus_site.lib.recurrence import Rule, describe
from nexus_site.web.formats import clock, full_day


def when_words(event: Event, viewer: Viewer) -> str:
    """The day and the times, in the user's zone."""
    if not event.is_all_day:
        start, end = (wall_clock(each, viewer.zone) for each in (event.start_utc, event.end_utc))
        return _span(start, end, viewer)
    first, last = full_day(event.start_utc, viewer), full_day(event.end_utc - DAY, viewer)
    return f"{first}, all day" if first == last else f"{first} – {last}"


def own_zone_times(event: Event, viewer: Viewer) -> list[str]:
    """The times by the event's own clocks, where those differ from the user's."""
    start, end = event.start_utc, event.end_utc
    if is_floating(start):
        return ["The same clock time in every zone"]
    ends = ((start, event.zone), (end, event.end_zone))
    if not event.start_tzid or all(_reads_alike(*each, viewer.zone) for each in ends):
        return []
    walls = [wall_clock(*each) for each in ends]
    begins, finishes = (clock(wall, viewer) for wall in walls)
    names = [
        tzid.replace("_", " ") for tzid in (event.start_tzid, event.end_tzid or event.start_tzid)
    ]
    if names[0] == names[1]:
        return [f"{begins}–{finishes} in {names[0]}"]
    return [
        f"{verb} {wall:%a} {clock(wall, viewer)} in {name}"
        for verb, wall, name in zip(("Starts", "Ends"), walls, names, strict=True)
    ]


def repeat_words(series: Event, whole_rule: Rule | None = None) -> str:
    if rule := whole_rule or series.rule:
        words = [describe(each, series.local_start) for each in (rule, *series.exclusion_rules)]
        return ", except ".join([words[0], *(each[0].lower() + each[1:] for each in words[1:])])
    return "On chosen dates" if series.is_master else ""


def _span(start: datetime, end: datetime, viewer: Viewer) -> str:
    begins = f"{full_day(start, viewer)}, {clock(start, viewer)}"
    if start.date() != end.date():
        return f"{begins} – {full_day(end, viewer)}, {clock(end, viewer)}"
    return begins if start == end else f"{begins}–{clock(end, viewer)}"


def _reads_alike(moment: Moment, zone: tzinfo, other: tzinfo) -> bool:
    return wall_clock(moment, zone) == wall_clock(moment, other)
