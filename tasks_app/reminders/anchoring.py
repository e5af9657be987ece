"""An anchor sets a reminder's time."""

from nexus_site.core.capabilities import Anchoring
from nexus_site.core.work import Work
from nexus_site.lib.moments import Moment
from tasks_app.models.reminder import Reminder
from tasks_app.reminders.actions import settle_if_answered


def _moved_reminder(work: Work, reminder: Reminder, trigger: Moment) -> Reminder:
    moved = reminder.edited(work.now, work.zone, trigger_utc=trigger)
    settle_if_answered(work, reminder, moved)
    return moved


reminder_anchoring: Anchoring[Reminder] = Anchoring(
    date=lambda reminder: reminder.trigger_utc,
    is_open=lambda reminder: not reminder.is_finished,
    moved=_moved_reminder,
    needs_time=True,
)
