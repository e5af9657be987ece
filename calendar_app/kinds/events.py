"""What shared code needs to know about events."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from typing import Any

from django.urls import reverse

from calendar_app.actions.calendars import (
    default_among,
    default_calendar,
    writable_among,
)
from calendar_app.actions.events import create_event, delete_event, edit_event
from calendar_app.actions.lookup import Located, locate
from calendar_app.actions.own_alarms import values_left_by
from calendar_app.actions.trash import Removal, restore_removal
from calendar_app.alarms.notifications import AlarmTimes, alarm_alerts
from calendar_app.dav.naming import default_name, with_free_name
from calendar_app.event import Event, busy_fields
from calendar_app.kept_lines.guests import ANSWER_WORDS, Attendance
from calendar_app.kinds.samples import save_sample_events
from calendar_app.kinds.search import is_within, searchable_event, starts_to_show
from calendar_app.kinds.timeline import EventTimeline, event_url
from calendar_app.moving import event_moving
from calendar_app.repositories import calendars, events
from calendar_app.user_calendar import Calendar
from nexus_site.core.capabilities import (
    Actions,
    History,
    Lists,
    PaletteCommand,
    PlainEnglish,
    Search,
    SearchMatch,
    SearchPeriod,
    SeriesSupport,
    SpaceLender,
    Trash,
)
from nexus_site.core.drafts import Destination, Draft
from nexus_site.core.entity import Entity
from nexus_site.core.history_words import (
    Phrase,
    mid_sentence,
    say,
    set_words,
    text_words,
    title_words,
    value_words,
)
from nexus_site.core.kinds import Kind
from nexus_site.core.reference import Reference, Target
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.names import name_guard
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.moments import (
    Moment,
    format_moment,
    is_day,
    local_date,
    resolve,
    wall_clock,
)
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.lib.zones import zone_named
from nexus_site.web import formats
from nexus_site.web.reversing import url_of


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
    if entity.is_attached or not (entity.organiser_id or entity.invited_as):
        return
    if entity.source_id and entity.organiser_id:
        yield "invited-by", entity.organiser_id
    # An invitation that the user has not taken up must not put its people among their suggestions.
    if not entity.invited_as or entity.answer in (Attendance.ACCEPTED, Attendance.TENTATIVE):
        people = [entity.organiser] if entity.invited_as else entity.attendees
        known = (each for each in people if each and each.address.startswith("mailto:"))
        yield from (("guest", f"{each.address} {each.name}") for each in known)


def _restored(work: Work, entity: Event) -> Event:
    """To other programs an undo is one more edit, which they ignore unless SEQUENCE rises."""
    current = events.find(work, entity.id)
    if current is None:
        entity = with_free_name(work, entity)
    if current is None or current.sequence == entity.sequence:
        return entity
    return entity.changed(sequence=current.sequence + 1)


def _create_from(work: Work, draft: Draft) -> Event:
    alarms = {} if draft.alarms is None else {"reminder_minutes": draft.alarms}
    return create_event(
        work,
        title=draft.title,
        description=draft.text,
        start_utc=draft.start,
        end_utc=draft.ending(work.zone),
        start_tzid=draft.tzid or work.preferences.default_tzid,
        end_tzid=draft.end_tzid,
        rrule=draft.rule,
        exdates=_skipped_starts(work, draft),
        tags=draft.tags,
        location=draft.place,
        calendar_id=draft.destination.id if draft.destination else None,
        space_id=draft.space_id,
        **alarms,
    )


def _skipped_starts(viewer: Viewer, draft: Draft) -> list[Moment]:
    """In the form of the start, as phones expect of an EXDATE."""
    if draft.start is None or is_day(draft.start):
        return list(draft.skipped_days)
    zone = zone_named(draft.tzid) if draft.tzid else viewer.zone
    at = wall_clock(draft.start, zone).time()
    return [resolve(datetime.combine(day, at), zone) for day in draft.skipped_days]


def _destinations(viewer: Viewer) -> list[Destination]:
    writable = writable_among(viewer, calendars.short_list(viewer))
    return [
        Destination(each.name, each.color, each.id, "/", each.shared_space_id) for each in writable
    ]


def _default_destination(viewer: Viewer) -> Destination | None:
    calendar = default_among(viewer, calendars.short_list(viewer))
    if calendar is None:
        return None
    return Destination(calendar.name, calendar.color, shared_space_id=calendar.shared_space_id)


def _page_behind(viewer: Viewer, entity: Event) -> str:
    return reverse("calendar:week", args=[local_date(entity.start_utc, viewer.zone)])


def _rehomed(viewer: Viewer, entity: Event) -> Event:
    return entity.changed(calendar_id=default_calendar(viewer).id, dav_name="")


def _origin(viewer: Viewer, entity: Event) -> Phrase | None:
    return say("Split from an earlier series") if entity.split_from_id else None


def event_words(viewer: Viewer, before: Event, after: Event) -> list[Phrase]:
    phrases = [*_time_words(viewer, before, after), *_detail_words(viewer, before, after)]
    # A change to one occurrence saves its series too, often with nothing different.
    return phrases or [say("An occurrence was changed" if after.is_master else "Details edited")]


def _time_words(viewer: Viewer, before: Event, after: Event) -> Iterator[Phrase]:
    if before.start_utc != after.start_utc:
        yield say("Moved to {}", mid_sentence(formats.when(after.start_utc, viewer)))
    elif before.end_utc != after.end_utc:
        yield say("Made longer" if after.end_utc > before.end_utc else "Made shorter")
    elif len(after.exdates) == len(before.exdates) + 1:
        skipped = next(iter(set(after.exdates) - set(before.exdates)))
        yield say("Occurrence on {} deleted", formats.full_day(skipped, viewer))
    yield from text_words("Repeat", before.rrule, after.rrule)


def _detail_words(viewer: Viewer, before: Event, after: Event) -> Iterator[Phrase]:
    yield from title_words(before.title, after.title)
    yield from value_words("Location", before.location, after.location)
    yield from text_words("Description", before.description, after.description)
    yield from value_words("Colour", (before.color or "").lower(), (after.color or "").lower())
    yield from set_words("Tag", before.tags, after.tags)
    yield from text_words("Alarms", before.reminder_minutes, after.reminder_minutes)
    if before.invited_as and before.answer != after.answer and after.answer:
        yield say("Answer: {}", ANSWER_WORDS[after.answer])
    guests = (frozenset(each.label for each in it.attendees) for it in (before, after))
    yield from set_words("Guest", *guests)
    if before.status is not after.status:
        yield say("Marked as {}", after.status.lower())
    if any(getattr(before, name) != getattr(after, name) for name in busy_fields(True)):
        yield say("Shown as {}", "busy" if after.is_busy else "free")
    if before.is_private != after.is_private:
        made, unmade = ("Made private", "No longer private")
        if after.shared_space_id:
            made, unmade = "Hidden when published", "No longer hidden when published"
        yield say(made if after.is_private else unmade)
    if before.calendar_id != after.calendar_id:
        calendar = calendars.find(viewer, after.calendar_id)
        yield say("Moved to {}", calendar.name if calendar else "a deleted calendar")


event_kind: Kind[Event] = Kind(
    events,
    icon="calendar",
    route="calendar:event",
    is_main=True,
    counts=lambda event: {} if event.is_override else {Event.TYPE: 1},
    page_behind=_page_behind,
    sample=save_sample_events,
    commands=(PaletteCommand("New event", "plus", "calendar:new-event", 50, "panel"),),
    example=lambda viewer: create_event(viewer, title="Example", start_utc=viewer.now),
    actions=Actions(create_event, edit_event, delete_event),
    lists=Lists(facets=_facets, whole_items={"role": "event"}),
    history=History(event_words, _origin),
    trash=Trash(
        _restored,
        other_guards=lambda event: [name_guard(event.calendar_id, default_name(event))],
        containers=lambda event: () if event.is_attached else [(Calendar.TYPE, event.calendar_id)],
        rehomed=_rehomed,
        leftovers=values_left_by,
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
    moving=event_moving,
    plain_english=PlainEnglish(_create_from, _default_destination, _destinations),
)
