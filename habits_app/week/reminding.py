"""A habit's reminder: at its time on the user's clock, on the days that still ask for it."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Any

from habits_app.actions import check_in
from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import standing_of
from habits_app.week.days import next_count, panel_url, progress_words, tap_url, uses_habits
from nexus_site.core.capabilities import Alerts, DueTimes
from nexus_site.core.edit import CommitHook
from nexus_site.core.notifications import (
    Notice,
    Notification,
    count_as_told,
    notifications,
    notify,
    settle_notification,
    settle_notifications,
    told_id,
)
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.moments import DAY, local_date, resolve

# After a day has ended, its reminder is still given if it is no later than this.
_LATE_AT_MOST = timedelta(hours=1)


class HabitTimes(DueTimes[Habit]):
    """The timer runs on through days that are done, so taking a check-in back needs no new one."""

    raises_alerts = True

    def next_due(self, viewer: Viewer, entity: Habit, after: datetime) -> datetime | None:
        first = max(local_date(after, viewer.zone), viewer.today - DAY)
        times = (_time_on(viewer, entity, first + DAY * offset) for offset in range(-1, 9))
        return next((at for at in times if at and at > after), None)

    def is_due(self, viewer: Viewer, entity: Habit, instant: datetime) -> bool:
        """However long ago that was, since the next timer is set only by one that is due."""
        return _day_of(viewer, entity, instant) is not None

    def on_due(self, work: Work, entity: Habit, instant: datetime) -> None:
        day = _day_of(work, entity, instant)
        if day is None or (day < work.today and work.now - instant > _LATE_AT_MOST):
            return
        standing = standing_of(work, entity, day, day)
        notice = _notice(work, entity, day, progress_words(standing, day))
        is_wanted = uses_habits(work) and standing.is_due(day)
        if is_wanted and not told_id(work, entity, notice.name, instant):
            settle_notifications(work, entity)
            notify(work, entity, notice, instant)

    def pass_over(self, work: Work, entity: Habit, through: datetime) -> None:
        day = local_date(through, work.zone)
        if (at := _time_on(work, entity, day)) and at <= through:
            count_as_told(work, entity, _notice(work, entity, day, ""), at)


def _time_on(viewer: Viewer, habit: Habit, day: date) -> datetime | None:
    if habit.reminder_time is None or not (habit.is_active and habit.schedule.includes(day)):
        return None
    return resolve(datetime.combine(day, habit.reminder_time), viewer.zone)


def _day_of(viewer: Viewer, habit: Habit, instant: datetime) -> date | None:
    """A time that the clocks skip at the end of a day falls in the next."""
    day = local_date(instant, viewer.zone)
    return next((it for it in (day, day - DAY) if _time_on(viewer, habit, it) == instant), None)


def _notice(viewer: Viewer, habit: Habit, day: date, progress: str) -> Notice:
    """It is named by the day and the time on the clock, so a change of zone cannot repeat it."""
    return Notice(
        habit.title,
        progress or habit.schedule_words,
        panel_url(habit),
        starts_at=day,
        name=f"habit-{day}-{habit.reminder_time}",
        holds_until=resolve(day + DAY, viewer.zone),
    )


def _day_told(viewer: Viewer, told: Notification) -> date:
    return local_date(told.starts_at or told.due_at, viewer.zone)


def _alert_context(viewer: Viewer, habit: Habit, told: Notification) -> Mapping[str, Any] | None:
    day = _day_told(viewer, told)
    standing = standing_of(viewer, habit, day, day)
    if not (habit.is_active and standing.is_due(day)):
        return None
    return {"day": day, "tick_url": tap_url(standing, day)}


def _check_in(work: Work, habit: Habit, told: Notification) -> None:
    """It is for the day that was told of, however late it is answered."""
    day = _day_told(work, told)
    standing = standing_of(work, habit, day, day)
    if standing.on(day).state is not DayState.SKIPPED:
        check_in(work, habit.id, day, value=next_count(standing, day))


HABIT_ALERTS = Alerts("habits/week/alert.html", _alert_context, _check_in, done_label="Check in")


class SettleReminders(CommitHook):
    """Closes a day's reminder once anything is recorded for the day, in whatever way."""

    def before_commit(self, work: Work) -> None:
        saved = (edit.after for edit in work.edits)
        answered = {(it.habit_id, it.date) for it in saved if isinstance(it, CheckIn)}
        for told in list(notifications.unseen(work.personal)) if answered else ():
            if not told.topic and (told.item_id, _day_told(work, told)) in answered:
                settle_notification(work, told.id)
