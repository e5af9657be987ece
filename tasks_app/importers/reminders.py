"""Another app's reminders of a task, as reminders here."""

from datetime import datetime
from typing import Any

from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.records import Fields, Ids, Maker, Record
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, local_date
from tasks_app.importers.fitting import Incoming, IncomingReminder
from tasks_app.importers.writing import in_words
from tasks_app.reminders.actions import create_reminder, edit_reminder
from tasks_app.reminders.reminder import Reminder


def _create(work: Work, /, **fields: Any) -> Reminder:
    """Otherwise an old backup would ring all of its reminders at once."""
    if fields["trigger_utc"] < work.now and not fields["rrule"]:
        raise InvalidInput("Its time has passed.")
    return create_reminder(work, **fields)


_REMINDERS = Maker(Reminder, _create, edit_reminder)


def remind_with(task: Incoming, at: datetime, anchor: Moment, name: str, viewer: Viewer) -> None:
    """A reminder that is set relative to the task's date, and so repeats if the task does."""
    rule = task.fields["rrule"]
    is_another_day = local_date(at, viewer.zone) != local_date(anchor, viewer.zone)
    if rule and (task.fields["repeats_from_completion"] or (is_another_day and "BY" in rule)):
        task.remarks.append("Its reminder is for the next time only.")
        rule = None
    task.reminders.append(IncomingReminder(name, at, rule))


def reminder_records(viewer: Viewer, task: Incoming, task_record: Record) -> list[Record]:
    """To follow the task's own record. A finished task has none."""
    distinct = {each.name: each for each in task.reminders if task.fields["status"].is_open}
    return [_record(viewer, each, task, task_record) for each in distinct.values()]


def _record(viewer: Viewer, reminder: IncomingReminder, task: Incoming, of: Record) -> Record:
    def fields(ids: Ids) -> Fields:
        if (target := ids.target(of.key)) is None:
            raise InvalidInput("Its task was left out.")
        timing = {"trigger_utc": reminder.at, "rrule": reminder.rule}
        return {"title": task.short_title, "about": target, **timing}

    key, detail = f"{of.key}\nreminder {reminder.name}", in_words(reminder.at, viewer.zone)
    return Record(_REMINDERS, key, task.title, fields, detail, content=of.content)
