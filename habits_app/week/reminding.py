"""A habit's reminder: at its time on the user's clock, on the days that still ask for it."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Any

from habits_app.actions import add_one, check_in
from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.repository import check_ins, habits
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import standing_of
from habits_app.week.days import panel_url, progress_words, tap_url, uses_habits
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
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import DAY, local_date, resolve
from nexus_site.store import Put

# After a day has ended, its reminder is still given if it is no later than this.
_LATE_AT_MOST = timedelta(hours=1)
# A snooze is only a timer, which names the notification.
_SNOOZE = "HABIT_SNOOZE"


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
        if day := _day_of(work, entity, instant):
            _remind(work, entity, day, instant)

    def pass_over(self, work: Work, entity: Habit, through: datetime) -> None:
        day = local_date(through, work.zone)
        if (at := _time_on(work, entity, day)) and at <= through:
            count_as_told(work, entity, _notice(work, entity, day, ""), at)


def _remind(work: Work, habit: Habit, day: date, instant: datetime, name: str = "") -> None:
    if day < work.today and work.now - instant > _LATE_AT_MOST:
        return
    standing = standing_of(work, habit, day, day)
    notice = _notice(work, habit, day, progress_words(standing, day))
    notice = notice._replace(name=name or notice.name)
    is_wanted = uses_habits(work) and standing.is_due(day)
    if is_wanted and not told_id(work, habit, notice.name, instant):
        settle_notifications(work, habit)
        notify(work, habit, notice, instant)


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
    its_day = standing_of(work, habit, day, day).on(day)
    if its_day.state is DayState.SKIPPED:
        return
    if not its_day.tap_adds_one:
        check_in(work, habit.id, day)
        return
    # An answer can arrive twice, and must add only one.
    entry = check_ins.on(work, habit.id, day)
    if entry is None or entry.recorded_at < told.fired_at:
        add_one(work, habit.id, day)


def _snooze(work: Work, habit: Habit, told: Notification, until: datetime) -> None:
    timer = Timer.about(work.user_id, told, until).changed(subject_type=_SNOOZE)
    work.write(Put(timer.item()))


@timer_handler(_SNOOZE)
@use_case
def ring_again(work: Work, timer: Timer) -> None:
    """For the day that was told of, unless it was put off until well into a later one."""
    told, until = notifications.find(work, timer.subject_id), timer.due_at
    has_rung = timer.quiet_through and until <= timer.quiet_through
    if told and not has_rung and (habit := habits.find(work, told.item_id)):
        day = max(_day_told(work, told), local_date(until - _LATE_AT_MOST, work.zone))
        _remind(work, habit, day, until, name=f"habit-snoozed-{moment_text(until)}")


HABIT_ALERTS = Alerts(
    "habits/week/alert.html", _alert_context, _check_in, _snooze, done_label="Check in"
)


class SettleReminders(CommitHook):
    """Closes a day's reminder once anything is recorded for the day, in whatever way."""

    def before_commit(self, work: Work) -> None:
        saved = (edit.after for edit in work.edits)
        answered = {(it.habit_id, it.date) for it in saved if isinstance(it, CheckIn)}
        for told in list(notifications.unseen(work.personal)) if answered else ():
            if not told.topic and (told.item_id, _day_told(work, told)) in answered:
                settle_notification(work, told.id)
