"""Reminders on the Today page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.urls import reverse

from nexus_site.core.account import Account
from nexus_site.core.entry import Entry
from nexus_site.lib.moments import local_date, resolve
from nexus_site.web.day_sources import DaySource, Group, Line
from tasks_app.reminders.kind import entry_for
from tasks_app.reminders.pausing import not_paused
from tasks_app.reminders.reminder import Reminder
from tasks_app.reminders.repository import reminders


class ReminderSource(DaySource):
    type = Reminder.TYPE
    group = Group.REMINDERS

    def lines(self, account: Account, entries: Sequence[Entry]) -> Iterator[Line]:
        for entry in entries:
            if isinstance(entry.entity, Reminder):
                yield _line(account, entry.entity, entry)

    def overdue(self, account: Account) -> Iterator[Line]:
        for reminder in not_paused(account, reminders.open_until(account, account.today)):
            moment = reminder.latest_by(account.now, account.zone)
            if moment and local_date(moment, account.zone) < account.today:
                yield _line(account, reminder, entry_for(reminder, moment, account.zone))


def _line(account: Account, reminder: Reminder, entry: Entry) -> Line:
    line = Line(entry, icon="bell", label="Reminder", is_deadline=True)
    # Answering acts on the time that is waiting, so a later repeat must not offer it.
    waiting = max(account.now, resolve(reminder.due, account.zone))
    if resolve(entry.start, account.zone) > waiting:
        return line
    return replace(
        line,
        done_url=reverse("reminders:complete", args=[reminder.id]),
        snooze_url=reverse("reminders:snooze-until", args=[reminder.id]),
    )
