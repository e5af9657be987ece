"""Calendars, events and snoozed alarms in an export."""

import re
from collections.abc import Iterator
from heapq import merge
from operator import attrgetter

from defusedxml.ElementTree import fromstring

from calendar_app.actions.calendars import MAX_CALENDARS, MAX_SUBSCRIPTIONS
from calendar_app.alarms.notifications import Snooze, SnoozeTimes, snoozes
from calendar_app.event import SCHEDULING_FIELDS, Event, override_id
from calendar_app.ical.export import export_calendar
from calendar_app.ical.storing import stored_bundle
from calendar_app.ical.write_event import write_event
from calendar_app.repositories import calendars, events
from calendar_app.user_calendar import Calendar
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Document, Export, Exporter, Extras, exports
from nexus_site.features.export.item_import import ID, check_lines
from nexus_site.lib.encryption import HIDDEN, hidden_address
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.recurrence.budget import limited_work


@exports(Calendar)
class CalendarExporter(Exporter[Calendar]):
    order = 20

    def on_export(self, export: Export, entity: Calendar) -> tuple[Calendar, Extras]:
        if entity.feed_url:
            export.problems.append(
                f"The address of the subscription “{entity.name}” was left out, since it can be a"
                " secret. After an import, enter it in that calendar’s options."
            )
        if export.viewer.partition.is_shared:
            return entity, {}
        is_oldest = all(entity.id <= each.id for each in calendars.short_list(export.viewer))
        return entity, {"isOldest": True} if is_oldest else {}

    def documents(self, export: Export) -> Iterator[Document]:
        for calendar in self.items(export.viewer):
            path = export.names.give(calendar.id, "calendars", f"{calendar.name}.ics")
            yield Document(path, export_calendar(export.viewer, calendar))

    def on_import(self, work: Work, entity: Calendar, extras: Extras) -> Calendar:
        others = [each for each in _calendars_in(work) if each.id != entity.id]
        _check_client_values(entity)
        if entity.dav_name in {each.dav_name for each in others}:
            entity = entity.changed(dav_name="")
        if entity.feed_url:
            feeds = [each for each in others if each.feed_url]
            if entity.lacks_address and (known := calendars.find(work, entity.id)):
                entity = entity.changed(feed_url=known.feed_url)
            elif same := next((each for each in feeds if _is_same_feed(entity, each)), None):
                return entity.changed(id=same.id)
            if len(feeds) >= MAX_SUBSCRIPTIONS:
                raise InvalidInput(f"You can have {MAX_SUBSCRIPTIONS} subscriptions at most.")
        if extras.get("isOldest") and not entity.version and _is_untouched(work, others):
            return entity.changed(id=others[0].id, version=others[0].version)
        self.refuse_past(work, entity, MAX_CALENDARS)
        return entity


@exports(Event)
class EventExporter(Exporter[Event]):
    order = 30

    def items(self, viewer: Viewer) -> Iterator[Event]:
        """Without what a deleted calendar or a changed series has yet to remove."""
        live = {calendar.id for calendar in calendars.every(viewer)}
        wholes = (events.with_prefix(viewer, prefix) for prefix in ("EVENT#", "MASTER#"))
        for event in merge(*wholes, key=attrgetter("id")):
            if event.calendar_id in live:
                yield event
                if event.overridden:
                    yield from (o for o in stored_bundle(viewer, event).overrides if o.is_attached)
        for override in events.with_prefix(viewer, "INSTANCE#"):
            if not override.is_attached and override.calendar_id in live:
                yield override

    def documents(self, export: Export) -> Iterator[Document]:
        """They are in their calendars' files."""
        return iter(())

    def on_import(self, work: Work, entity: Event, extras: Extras) -> Event:
        if entity.recurrence_id is None:
            entity = entity.changed(master_id=None, is_attached=False)
        elif entity.master_id and ID.fullmatch(entity.master_id):
            entity = entity.changed(id=override_id(entity.master_id, entity.recurrence_id))
        else:
            raise InvalidInput("It is a changed occurrence of no series.")
        master = events.find(work, entity.master_id or "") if entity.is_attached else None
        if entity.is_attached and master is None:
            raise InvalidInput("Its series is missing.")
        if calendars.find(work, (master or entity).calendar_id) is None:
            raise InvalidInput("Its calendar is missing.")
        known = events.find(work, entity.id)
        if known and known.organiser_id:
            return known
        # Its guests hear nothing until the user says so.
        unset = set(SCHEDULING_FIELDS) - {"invited_as", "answer"}
        entity = entity.changed(**dict.fromkeys(unset))
        check_lines(entity.dav_header)
        with limited_work():
            check_lines(write_event(entity, ZonesInUse(), master).lines())
        return entity


@exports(Snooze)
class SnoozeExporter(Exporter[Snooze]):
    order = 35

    def items(self, viewer: Viewer) -> Iterator[Snooze]:
        return (each for each in snoozes.every(viewer) if events.find(viewer, each.event_id))

    def documents(self, export: Export) -> Iterator[Document]:
        return iter(())

    def on_import(self, work: Work, entity: Snooze, extras: Extras) -> Snooze:
        if events.find(work, entity.event_id) is None:
            raise InvalidInput("Its event is missing.")
        return entity.changed(id=f"{entity.event_id}_{moment_text(entity.starts_at)}")

    def save(self, work: Work, entity: Snooze, extras: Extras) -> Snooze:
        saved = super().save(work, entity, extras)
        SnoozeTimes().pass_over(work, saved, work.now)
        return saved


def _calendars_in(work: Work) -> list[Calendar]:
    unsaved = (edit.after for edit in work.edits if isinstance(edit.after, Calendar))
    return list({each.id: each for each in (*calendars.every(work), *unsaved)}.values())


def _is_same_feed(imported: Calendar, known: Calendar) -> bool:
    """An export names only the server, which many feeds share, so the name must match too."""
    if not imported.lacks_address:
        return imported.feed_url == known.feed_url
    shown = known.name, hidden_address(known.feed_url)
    return not known.lacks_address and shown == (imported.name, imported.feed_url)


def _is_untouched(work: Work, existing: list[Calendar]) -> bool:
    """Whether there is only the calendar that a first visit makes, which then gives way."""
    names = [(each.name, each.version, each.feed_url, each.dav_name) for each in existing]
    return names == [("Personal", 1, "", "")] and not work.revision.count(Event.TYPE)


def _check_client_values(calendar: Calendar) -> None:
    # The address itself is checked whenever it is fetched.
    address = calendar.feed_url
    if not re.fullmatch(rf"((https?|webcals?)://.{{1,4000}}|{HIDDEN})?", address, re.IGNORECASE):
        raise InvalidInput("Its address does not start with https://, http:// or webcal://.")
    check_lines([calendar.dav_name, calendar.dav_color, *calendar.dav_components])
    if "/" in calendar.dav_name:
        raise InvalidInput("Its CalDAV name is damaged.")
    for markup in calendar.dav_properties.values():
        fromstring(markup)
