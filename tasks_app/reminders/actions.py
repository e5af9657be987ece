"""What a user can do with reminders. Pages, the API and importers all come through here."""

from datetime import date
from typing import Any

from nexus_site.core.log import PRIOR_LIFETIME
from nexus_site.core.notifications import settle_notifications
from nexus_site.core.targets import reference_to
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, local_date, resolve
from nexus_site.lib.recurrence.month_ends import own_rule
from nexus_site.lib.zones import zone_named
from tasks_app.models.reminder import Reminder, ReminderStatus
from tasks_app.reminders.firings import keep_firing
from tasks_app.repositories.reminders import reminders

_TIMING = {"trigger_utc", "tzid", "rrule"}


@use_case
def create_reminder(work: Work, /, **fields: Any) -> Reminder:
    fields.setdefault("tzid", work.preferences.default_tzid)
    if fields.get("anchor") and not fields.get("trigger_utc"):
        # Saving puts it at its anchor.
        fields["trigger_utc"] = work.now
    fields |= _own_rule(work, Reminder.checked(**fields))
    return work.save(_hung(work, Reminder.new(now=work.now, **fields)))


@use_case
def edit_reminder(
    work: Work, /, reminder_id: str, version: int | None = None, **changes: Any
) -> Reminder:
    reminder = reminders.get(work, reminder_id, version)
    timing = {name: changes[name] for name in changes.keys() & _TIMING}
    if (retimed := reminder.changed(**timing)) != reminder:
        changes |= _own_rule(work, retimed, reminder)
    edited = reminder.edited(work.now, work.zone, **changes)
    is_rehung = edited.about != reminder.about
    return _replace(work, reminder, _hung(work, edited) if is_rehung else edited)


@use_case
def snooze_reminder(
    work: Work, reminder_id: str, until: Moment, version: int | None = None
) -> Reminder:
    reminder = reminders.get(work, reminder_id, version)
    return _replace(work, reminder, reminder.snoozed(resolve(until, work.zone), work.now))


@use_case
def finish_reminder(
    work: Work, reminder_id: str, status: ReminderStatus, version: int | None = None
) -> Reminder:
    reminder = reminders.get(work, reminder_id, version)
    return _replace(work, reminder, reminder.finished(status, work.now, work.zone))


@use_case
def delete_reminder(work: Work, reminder_id: str, version: int | None = None) -> None:
    reminder = reminders.get(work, reminder_id, version)
    discard(work, reminder, reminder.title)
    # For as long as the reminder can be brought back, which must not fire it again.
    keep_firing(work, reminder, kept_for=PRIOR_LIFETIME)
    settle_notifications(work, reminder)


def settle_if_answered(work: Work, before: Reminder, after: Reminder) -> None:
    """A reminder that is finished, or has another time, stops showing its toast."""
    if after.is_finished or after.due != before.due:
        settle_notifications(work, after)


def _own_rule(work: Work, reminder: Reminder, before: Reminder | None = None) -> dict[str, str]:
    def day_of(each: Reminder) -> date:
        return local_date(each.trigger_utc, zone_named(each.tzid))

    if not (reminder.rrule and work.actor.writes_in_nexus):
        return {}
    old_start = day_of(before) if before and before.rrule == reminder.rrule else None
    return {"rrule": own_rule(reminder.rrule, day_of(reminder), old_start)}


def _hung(work: Work, reminder: Reminder) -> Reminder:
    """With what it hangs on checked, and named as it is known now."""
    if reminder.about is None:
        return reminder
    if (holder := reference_to(work, reminder.about)) is None:
        raise InvalidInput("What this reminder is to hang on does not exist.", "about")
    return reminder.changed(about=holder.target)


def _replace(work: Work, before: Reminder, after: Reminder) -> Reminder:
    stored = work.save(after)
    settle_if_answered(work, before, stored)
    return stored
