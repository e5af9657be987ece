"""A reminder's changes in plain words."""

from collections.abc import Iterator

from nexus_site.core.history_words import Phrase, mid_sentence, say, text_words, title_words
from nexus_site.core.viewer import Viewer
from nexus_site.web import formats
from tasks_app.reminders.reminder import Reminder


def reminder_words(viewer: Viewer, before: Reminder, after: Reminder) -> Iterator[Phrase]:
    due = mid_sentence(formats.when(after.due, viewer))
    if before.is_finished and not after.is_finished:
        yield say("Reopened")
    elif after.is_finished and before.status is not after.status:
        yield say(after.status.capitalize())
    elif after.snoozed_until and before.snoozed_until != after.snoozed_until:
        yield say("Snoozed until {}", due)
    elif before.due != after.due:
        yield say("Moved to {}", due)
    yield from title_words(before.title, after.title)
    yield from text_words("Note", before.note, after.note)
    yield from text_words("Repeat", before.rrule, after.rrule)
    if before.nag_minutes != after.nag_minutes:
        every = after.nag_minutes and formats.duration(after.nag_minutes)
        yield say("Nags every {}", every) if every else say("Nagging turned off")
