"""An event's changes in plain words."""

from collections.abc import Iterator

from calendar_app.event import Event
from calendar_app.repositories import calendars
from nexus_site.core.history_words import (
    Phrase,
    mid_sentence,
    say,
    set_words,
    text_words,
    title_words,
    value_words,
)
from nexus_site.core.viewer import Viewer
from nexus_site.web import formats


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
    if before.status is not after.status:
        yield say("Marked as {}", after.status.lower())
    if before.is_transparent != after.is_transparent:
        yield say("Shown as {}", "free" if after.is_transparent else "busy")
    if before.is_private != after.is_private:
        yield say("Made private" if after.is_private else "No longer private")
    if before.calendar_id != after.calendar_id:
        calendar = calendars.find(viewer, after.calendar_id)
        yield say("Moved to {}", calendar.name if calendar else "a deleted calendar")
