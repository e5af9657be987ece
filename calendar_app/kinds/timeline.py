"""Events as the entries that calendars and agendas show."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from urllib.parse import quote

from calendar_app.event import Event, EventStatus
from calendar_app.kept_lines.guests import Attendance
from calendar_app.occurrences import EventRow, Repeats, stored_within
from calendar_app.repositories import calendars
from calendar_app.user_calendar import Calendar
from nexus_site.core.capabilities import (
    Timeline,
)
from nexus_site.core.entry import Entry, Item, Repeat
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import (
    Moment,
    Window,
    format_moment,
    is_day,
    resolve,
)

_CANCELLED, _TENTATIVE = EventStatus.CANCELLED, EventStatus.TENTATIVE
_DECLINED = Attendance.DECLINED
_MARKS: dict[str, str] = {
    Attendance.NEEDS_ACTION: "unanswered",
    Attendance.TENTATIVE: "maybe",
    _DECLINED: "declined",
}


class EventTimeline(Timeline[EventRow]):
    books_time = True

    def switched_on(self, viewer: Viewer, entities: Sequence[EventRow]) -> Sequence[EventRow]:
        visible = {each.id for each in calendars.short_list(viewer) if each.is_visible}
        return in_calendars(entities, visible)

    def taking_time(self, viewer: Viewer, entities: Sequence[EventRow]) -> Sequence[EventRow]:
        blocking = {each.id for each in calendars.short_list(viewer) if each.blocks_time}
        return in_calendars(entities, blocking)

    def entries(
        self, viewer: Viewer, entities: Sequence[EventRow], window: Window
    ) -> Iterable[Entry]:
        by_id = _calendars_by_id(viewer)
        # A deleted calendar's events stay stored until its job has removed them.
        return [
            _entry(row, series, row.start_utc, row.end_utc, row.recurrence_id, calendar, window)
            for row, series in stored_within(entities, window)
            if (calendar := by_id.get(series.calendar_id))
        ]

    def repeats(
        self, viewer: Viewer, entities: Sequence[EventRow], window: Window
    ) -> Iterable[Repeat]:
        by_id = _calendars_by_id(viewer)
        return [
            _repeat(row.entity, repeats, by_id[row.calendar_id], window)
            for row in entities
            if row.is_master
            and row.calendar_id in by_id
            and not (repeats := row.repeats(window.zone)).surely_miss(window)
        ]


class _CalendarRow:
    """What an entry takes from its calendar, worked out once for all of them."""

    __slots__ = ("blocks_time", "color", "is_hidden", "is_locked", "shared_space_id")

    def __init__(self, viewer: Viewer, calendar: Calendar) -> None:
        self.color, self.blocks_time = calendar.color, calendar.blocks_time
        self.is_hidden, self.shared_space_id = not calendar.is_visible, calendar.shared_space_id
        self.is_locked = calendar.is_read_only or not viewer.can_edit(calendar)


def _calendars_by_id(viewer: Viewer) -> dict[str, _CalendarRow]:
    return {each.id: _CalendarRow(viewer, each) for each in calendars.short_list(viewer)}


def in_calendars(candidates: Iterable[EventRow], calendar_ids: Collection[str]) -> list[EventRow]:
    """Attached overrides all stay, since each shows only where its master does."""
    return [event for event in candidates if event.is_attached or event.calendar_id in calendar_ids]


def event_url(event_id: str, recurrence_id: str | None = None) -> str:
    """Built by hand, since reversing a route for each entry would slow the week down."""
    url = f"/events/{event_id}/"
    return f"{url}?occurrence={quote(recurrence_id, safe=':')}" if recurrence_id else url


def takes_up_time(event: Event | EventRow) -> bool:
    is_free = event.is_transparent or event.status == _CANCELLED or event.answer == _DECLINED
    return not is_free and (event.is_busy_all_day or not is_day(event.start_utc))


def _repeat(master: Event, repeats: Repeats, calendar: _CalendarRow, window: Window) -> Repeat:
    is_busy = any(map(takes_up_time, (master, *master.onward_overrides)))
    item = Item(Event.TYPE, master.id, master.title, event_url(master.id), is_busy)
    entries = (_entry(*occurrence, calendar, window) for occurrence in repeats.within(window))
    return Repeat(item, entries, repeats.is_frequent)


def _entry(
    event: Event | EventRow,
    series: Event | EventRow,
    start: Moment,
    end: Moment,
    original_start: Moment | None,
    calendar: _CalendarRow,
    window: Window,
) -> Entry:
    if isinstance(start, datetime) and not start.tzinfo:
        # A start that the clocks skip moves later, and may pass its end.
        start = resolve(start, window.zone)
        end = max(start, resolve(end, window.zone))
    url, query = event_url(series.id), ""
    color = event.color or calendar.color
    # Set one by one, since a call with this many keywords takes twice as long.
    entry = Entry(event, series.id, event.title, start, end, url, color)
    if original_start:
        entry.recurrence_id = format_moment(original_start)
        query = f"?occurrence={entry.recurrence_id}"
        entry.url += query
    entry.location, entry.tags, entry.calendar_id = event.location, event.tags, series.calendar_id
    entry.is_repeating, entry.move_version = series.is_master, series.version
    entry.is_cancelled, entry.is_tentative = event.status == _CANCELLED, event.status == _TENTATIVE
    entry.is_hidden, entry.shared_space_id = calendar.is_hidden, calendar.shared_space_id
    entry.is_busy = calendar.blocks_time and takes_up_time(event)
    entry.move_url = "" if calendar.is_locked else f"{url}move/{query}"
    if event.answer:
        # Only its organiser moves an invitation.
        entry.answer = "" if entry.is_cancelled else _MARKS.get(event.answer, "")
        entry.move_url = ""
    return entry
