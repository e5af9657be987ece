"""What an iCalendar upload will become: its calendars, its first events, and the rest."""

from collections.abc import Iterator
from itertools import islice

from calendar_app.ical.bundles import entries_by_uid, read_bundle
from calendar_app.ical.contents import Contents
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.previews import Preview, counted
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.reading import Entry
from nexus_site.lib.moments import local_date
from nexus_site.web.formats import clock

_CALENDARS_SHOWN = 10
_ITEMS_SHOWN = 5

Row = tuple[str, str, str]
EntriesByUid = dict[str, list[Entry]]


def preview_of(contents: Contents, viewer: Viewer, chosen: str | None) -> Preview:
    files = [(file.name, entries_by_uid(file.entries)) for file in contents.calendars]
    todos = entries_by_uid(contents.others, "VTODO")
    counts = {
        "calendar": 0 if chosen else len(files),
        "event": sum(len(events) for _, events in files),
        "invitation": len(contents.invitations),
        "task": len(todos),
        "note": len(entries_by_uid(contents.others, "VJOURNAL")),
    }
    rows = [
        *(
            (clipped(name, 60), "Calendar", counted({"event": len(events)}))
            for name, events in files[: 0 if chosen else _CALENDARS_SHOWN]
        ),
        *islice((row for _, events in files for row in _events(events, viewer)), _ITEMS_SHOWN),
        *(
            (_title(each.entries), "Invitation", each.method.capitalize())
            for each in contents.invitations[:_ITEMS_SHOWN]
        ),
        *((_title(entries), "Task", "") for entries in islice(todos.values(), _ITEMS_SHOWN)),
    ]
    notes = ["What was imported before is updated, not doubled."]
    columns = ("Name", "Becomes", "Details")
    return Preview(counted(counts), columns, rows, notes, problems=contents.problems)


def _events(events: EntriesByUid, viewer: Viewer) -> Iterator[Row]:
    for uid, entries in events.items():
        arrival = read_bundle(uid, entries, calendar_id="")
        if not arrival.bundle.events:
            yield _title(entries), "Left out", arrival.problems[0].rpartition("was left out. ")[2]
            continue
        event = arrival.bundle.events[0]
        day = local_date(event.start_utc, viewer.zone)
        time = "all day" if event.is_all_day else clock(event.start_utc, viewer)
        when = f"{day:%a} {day.day} {day:%b %Y}, {time}{', repeats' if event.rrule else ''}"
        yield clipped(event.title, 60) or "Untitled", "Event", when


def _title(entries: list[Entry]) -> str:
    return clipped(entries[0].parse().text("SUMMARY"), 60) or "Untitled"
