"""Reminders on the Today page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.urls import reverse

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import local_date, resolve
from nexus_site.web.day_sources import DayGroup, DaySource, Line
from tasks_app.reminders.kind import reminder_entry
from tasks_app.reminders.pausing import not_paused
from tasks_app.reminders.reminder import Reminder
from tasks_app.reminders.repository import reminders


class ReminderSource(DaySource):
    type = Reminder.TYPE
    group = DayGroup.REMINDERS

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[Line]:
        for entry in entries:
            if isinstance(entry.entity, Reminder):
                yield _reminder_line(viewer, entry.entity, entry)

    def overdue(self, viewer: Viewer) -> Iterator[Line]:
        for reminder in not_paused(viewer, reminders.open_until(viewer, viewer.today)):
            moment = reminder.latest_by(viewer.now, viewer.zone)
            if moment and local_date(moment, viewer.zone) < viewer.today:
                yield _reminder_line(
                    viewer, reminder, reminder_entry(reminder, moment, viewer.zone)
                )


def _reminder_line(viewer: Viewer, reminder: Reminder, entry: Entry) -> Line:
    line = Line(entry, icon="bell", label="Reminder", is_deadline=True)
    # Answering acts on the time that is waiting, so a later repeat must not offer it.
    waiting = max(viewer.now, resolve(reminder.due, viewer.zone))
    if resolve(entry.start, viewer.zone) > waiting:
        return line
    return replace(
        line,
        done_url=reverse("reminders:complete", args=[reminder.id]),
        snooze_url=reverse("reminders:snooze-until", args=[reminder.id]),
    )
