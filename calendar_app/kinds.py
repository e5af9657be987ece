"""What shared code needs to know about calendars and events."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from typing import Any
from urllib.parse import quote

from django.urls import reverse

from calendar_app.actions.calendars import (
    create_calendar,
    default_among,
    default_calendar,
    delete_calendar,
    edit_calendar,
)
from calendar_app.actions.events import create_event, delete_event, edit_event
from calendar_app.actions.locating import Located, locate
from calendar_app.actions.trash import Removal, restore_removal
from calendar_app.alarms.kind import AlarmTimes, alarm_alerts
from calendar_app.dav.naming import default_name, with_free_name
from calendar_app.event import Event, EventStatus
from calendar_app.history import event_words
from calendar_app.occurrences import EventRow, Repeats, stored_within
from calendar_app.repositories import calendars, events
from calendar_app.sample import save_sample_events
from calendar_app.searching import is_within, searchable_event, starts_to_show
from calendar_app.subscriptions.actions import start_refresh
from calendar_app.subscriptions.state import next_refresh
from calendar_app.user_calendar import Calendar
from nexus_site.core.capabilities import (
    Actions,
    Command,
    Container,
    DueTimes,
    History,
    Lists,
    PlainEnglish,
    Search,
    SearchMatch,
    SearchPeriod,
    SeriesSupport,
    SpaceLender,
    Timeline,
    Trash,
)
from nexus_site.core.drafts import Destination, Draft
from nexus_site.core.entity import Entity
from nexus_site.core.entry import Entry, Item, Repeat
from nexus_site.core.history_words import Phrase, say
from nexus_site.core.kinds import Kind
from nexus_site.core.reference import Reference, Target
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.names import name_guard
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import (
    Moment,
    Window,
    format_moment,
    is_day,
    local_date,
    resolve,
)
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.reads import catalogue
from nexus_site.web import formats
from nexus_site.web.reversing import url_of

_CANCELLED, _TENTATIVE = EventStatus.CANCELLED, EventStatus.TENTATIVE


class RefreshTimes(DueTimes[Calendar]):
    def next_due(self, viewer: Viewer, entity: Calendar, after: datetime) -> datetime | None:
        """The hours that a stopped worker has missed add up to one refresh."""
        return next_refresh(entity, max(after, viewer.now)) if entity.is_read_only else None

    def is_due(self, viewer: Viewer, entity: Calendar, instant: datetime) -> bool:
        return entity.is_read_only

    def on_due(self, work: Work, entity: Calendar, instant: datetime) -> None:
        start_refresh(work, entity.id)


def _remaining_parts(viewer: Viewer, entity_id: str) -> Iterable[Event]:
    return events.find_many(viewer, catalogue.ids(viewer, Event, {"calendar": entity_id})).values()


def _check_removable(viewer: Viewer, entity: Calendar, undone_ids: Set[str]) -> None:
    if not undone_ids >= set(catalogue.ids(viewer, Event, {"calendar": entity.id})):
        raise InvalidInput("This cannot be undone, because the calendar now has events.")


class EventTimeline(Timeline[EventRow]):
    books_time = True

    def switched_on(self, viewer: Viewer, entities: Sequence[EventRow]) -> Sequence[EventRow]:
        visible = {each.id for each in calendars.short_list(viewer) if each.is_visible}
        return in_calendars(entities, visible)

    def entries(
        self, viewer: Viewer, entities: Sequence[EventRow], window: Window
    ) -> Iterable[Entry]:
        by_id = {calendar.id: calendar for calendar in calendars.short_list(viewer)}
        # A deleted calendar's events stay stored until its job has removed them.
        return [
            _entry(row, series, row.start_utc, row.end_utc, row.recurrence_id, calendar, window)
            for row, series in stored_within(entities, window)
            if (calendar := by_id.get(series.calendar_id))
        ]

    def repeats(
        self, viewer: Viewer, entities: Sequence[EventRow], window: Window
    ) -> Iterable[Repeat]:
        by_id = {calendar.id: calendar for calendar in calendars.short_list(viewer)}
        return [
            _repeat(row.entity, repeats, by_id[row.calendar_id], window)
            for row in entities
            if row.is_master
            and row.calendar_id in by_id
            and not (repeats := row.repeats(window.zone)).surely_miss(window)
        ]


class EventSeries(SeriesSupport[Event]):
    def reference(
        self, viewer: Viewer, entity: Event, recurrence_id: Moment | None = None
    ) -> Reference:
        series, event = (
            locate(viewer, entity.id, recurrence_id) if recurrence_id else Located(entity, entity)
        )
        colors = {calendar.id: calendar.color for calendar in calendars.short_list(viewer)}
        if series.calendar_id not in colors:
            raise NotFound
        occurrence = event.recurrence_id if series.is_master else None
        return Reference(
            type=Event.TYPE,
            id=series.id,
            title=event.title or "(No title)",
            url=event_url(series.id, format_moment(occurrence) if occurrence else None),
            icon=event_kind.icon,
            color=event.color or colors[series.calendar_id],
            detail="Series" if event.is_master else formats.when(event.start_utc, viewer),
            recurrence_id=occurrence,
            at=None if event.is_master else event.start_utc,
        )

    def occurrences_from(
        self, viewer: Viewer, entity: Event, day: date, limit: int
    ) -> list[Reference]:
        if not entity.is_master:
            return []
        with limited_work():
            schedule = entity.schedule(viewer.zone)
            starts = list(islice(schedule.onwards(day), limit))
            if not starts and (last := schedule.last()):
                starts = [last]
        return [self.reference(viewer, entity, start) for start in starts]

    def as_target(self, entity: Event) -> Target:
        if entity.is_attached and entity.master_id:
            return Target(type=Event.TYPE, id=entity.master_id, recurrence_id=entity.recurrence_id)
        return Target(type=Event.TYPE, id=entity.id)

    def part(self, viewer: Viewer, entity: Event, recurrence_id: Moment | None) -> Event:
        return locate(viewer, entity.id, recurrence_id).occurrence if recurrence_id else entity

    def former_ids(self, entity: Event) -> Iterable[str]:
        return [entity.split_from_id] if entity.split_from_id else ()

    def restore_cut(
        self, work: Work, earlier: Event, deleted: Sequence[Entity], cut: Mapping[str, Any]
    ) -> Event:
        overrides = [each for each in deleted if isinstance(each, Event)]
        return restore_removal(work, earlier, overrides, Removal.from_json(cut))


def _found(viewer: Viewer, entity: Event, period: SearchPeriod) -> SearchMatch:
    if entity.is_master:
        reference = _occurrence_to_show(viewer, entity, period)
    elif entity.is_attached:
        master = events.get(viewer, entity.master_id or "")
        if not master.shows(entity):
            raise NotFound
        reference = event_kind.reference(viewer, master, entity.recurrence_id)
    else:
        reference = event_kind.reference(viewer, entity)
    day = local_date(reference.at or entity.start_utc, viewer.zone)
    names = {calendar.id: calendar.name for calendar in calendars.short_list(viewer)}
    return SearchMatch(reference, url_of("calendar:day", day), names.get(entity.calendar_id, ""))


def _occurrence_to_show(viewer: Viewer, master: Event, period: SearchPeriod) -> Reference:
    # A rule that is too slow to work out leaves the series to stand for itself.
    with suppress(InvalidInput, NotFound), limited_work():
        for start in starts_to_show(viewer, master, period):
            reference = event_kind.reference(viewer, master, start)
            if is_within(viewer, reference.at or start, period):
                return reference
    if any(period):
        raise NotFound
    return event_kind.reference(viewer, master)


def _facets(entity: Event) -> Iterable[tuple[str, str]]:
    yield "calendar", entity.calendar_id
    yield "role", "override" if entity.is_override else "event"
    yield from (("tag", tag) for tag in entity.tags)


def _restored(work: Work, entity: Event) -> Event:
    """To other programs an undo is one more edit, which they ignore unless SEQUENCE rises."""
    current = events.find(work, entity.id)
    if current is None:
        entity = with_free_name(work, entity)
    if current is None or current.sequence == entity.sequence:
        return entity
    return entity.changed(sequence=current.sequence + 1)


def _create_from(work: Work, draft: Draft) -> Event:
    return create_event(
        work,
        title=draft.title,
        description=draft.text,
        start_utc=draft.start,
        end_utc=draft.ending(work.zone),
        start_tzid=work.preferences.default_tzid,
        rrule=draft.rule,
        tags=draft.tags,
    )


def _default_destination(viewer: Viewer) -> Destination | None:
    calendar = default_among(calendars.short_list(viewer))
    return Destination(calendar.name, calendar.color) if calendar else None


def _page_behind(viewer: Viewer, entity: Event) -> str:
    return reverse("calendar:week", args=[local_date(entity.start_utc, viewer.zone)])


def _rehomed(viewer: Viewer, entity: Event) -> Event:
    return entity.changed(calendar_id=default_calendar(viewer).id, dav_name="")


def _origin(viewer: Viewer, entity: Event) -> Phrase | None:
    return say("Split from an earlier series") if entity.split_from_id else None


def in_calendars(candidates: Iterable[EventRow], calendar_ids: Collection[str]) -> list[EventRow]:
    """Attached overrides all stay, since each shows only where its master does."""
    return [event for event in candidates if event.is_attached or event.calendar_id in calendar_ids]


def event_url(event_id: str, recurrence_id: str | None = None) -> str:
    """Built by hand, since reversing a route for each entry would slow the week down."""
    url = f"/events/{event_id}/"
    return f"{url}?occurrence={quote(recurrence_id, safe=':')}" if recurrence_id else url


def _takes_up_time(event: Event | EventRow) -> bool:
    return not (event.is_transparent or event.status == _CANCELLED or is_day(event.start_utc))


def _repeat(master: Event, repeats: Repeats, calendar: Calendar, window: Window) -> Repeat:
    is_busy = any(map(_takes_up_time, (master, *master.onward_overrides)))
    item = Item(Event.TYPE, master.id, master.title, event_url(master.id), is_busy)
    entries = (_entry(*occurrence, calendar, window) for occurrence in repeats.within(window))
    return Repeat(item, entries, repeats.is_frequent)


def _entry(
    event: Event | EventRow,
    series: Event | EventRow,
    start: Moment,
    end: Moment,
    original_start: Moment | None,
    calendar: Calendar,
    window: Window,
) -> Entry:
    if isinstance(start, datetime) and not start.tzinfo:
        # A start that the clocks skip moves later, and may pass its end.
        start = resolve(start, window.zone)
        end = max(start, resolve(end, window.zone))
    url, query, is_visible = event_url(series.id), "", calendar.is_visible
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
    entry.is_hidden, entry.is_busy = not is_visible, is_visible and _takes_up_time(event)
    entry.move_url = "" if calendar.is_read_only else f"{url}move/{query}"
    return entry


calendar_kind = Kind(
    calendars,
    icon="calendar-days",
    commands=(
        Command("Day", "calendar", "calendar:this-day", 10),
        Command("Month", "calendar-days", "calendar:this-month", 11),
        Command("Year", "calendar-days", "calendar:this-year", 12),
        Command("New calendar", "calendar-plus", "calendar:new", 56, "dialog"),
    ),
    example=lambda viewer: create_calendar(viewer, name="Example"),
    actions=Actions(create_calendar, edit_calendar, delete_calendar),
    trash=Trash(check_removable=_check_removable),
    due=RefreshTimes(),
    container=Container(Event.TYPE, remaining_parts=_remaining_parts),
)


event_kind: Kind[Event] = Kind(
    events,
    icon="calendar",
    route="calendar:event",
    is_main=True,
    counts=lambda event: {} if event.is_override else {Event.TYPE: 1},
    page_behind=_page_behind,
    sample=save_sample_events,
    commands=(Command("New event", "plus", "calendar:new-event", 50, "panel"),),
    example=lambda viewer: create_event(viewer, title="Example", start_utc=viewer.now),
    actions=Actions(create_event, edit_event, delete_event),
    lists=Lists(facets=_facets, whole_items={"role": "event"}),
    history=History(event_words, _origin),
    trash=Trash(
        _restored,
        other_guards=lambda event: [name_guard(event.calendar_id, default_name(event))],
        containers=lambda event: () if event.is_attached else [(Calendar.TYPE, event.calendar_id)],
        rehomed=_rehomed,
    ),
    alerts=alarm_alerts,
    search=Search(
        searchable_event,
        _found,
        lambda viewer: [each.id for each in calendars.short_list(viewer)],
    ),
    timeline=EventTimeline(),
    series=EventSeries(),
    due=AlarmTimes(),
    space_lender=SpaceLender(
        Event.TYPE, lambda event: event.master_id if event.is_attached else None
    ),
    plain_english=PlainEnglish(_create_from, _default_destination),
)
