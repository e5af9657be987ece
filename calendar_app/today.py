"""Events on the Today page."""

from collections.abc import Iterator, Sequence

from calendar_app.event import Event
from calendar_app.repositories import calendars
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.web.day_sources import DaySource, Group, Line


class EventSource(DaySource):
    type = Event.TYPE
    group = Group.EVENTS

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[Line]:
        by_id = {calendar.id: calendar for calendar in calendars.short_list(viewer)}
        for entry in entries:
            calendar = by_id[entry.calendar_id]
            yield Line(entry, icon="calendar", label=calendar.name, label_color=calendar.color)
