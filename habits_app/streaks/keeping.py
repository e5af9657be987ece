"""Keeps the years and the summary true in the commit of any change, be it an undo or an import."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date

from django.dispatch import receiver

from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.streaks.rules import DayMark, Rules
from habits_app.streaks.summary import Summary, summary_key, years_around
from habits_app.streaks.years import Marks, mark_of, year_key, year_rows
from nexus_site.accounts.preferences import preferences_changed
from nexus_site.core.edit import CommitHook
from nexus_site.core.preferences import Preferences
from nexus_site.core.work import Work
from nexus_site.store import Delete, Put


class KeepSummaries(CommitHook):
    def before_commit(self, work: Work) -> None:
        changes: defaultdict[str, dict[date, DayMark | None]] = defaultdict(dict)
        earlier: dict[str, Habit | None] = {}
        for edit in work.edits:
            if edit.kind.model not in (Habit, CheckIn):
                continue
            before, after = edit.before, edit.after
            if isinstance(changed := after or before, CheckIn):
                changes[changed.habit_id][changed.date] = mark_of(changed) if after else None
            elif getattr(before, "schedules", None) != getattr(after, "schedules", None):
                changes.setdefault(edit.subject.id, {})
                earlier[edit.subject.id] = before if isinstance(before, Habit) else None
        for habit_id, marks in changes.items():
            _keep(work.personal, habit_id, marks, earlier.get(habit_id))


@receiver(preferences_changed)
def follow_first_weekday(work: Work, before: Preferences, after: Preferences, **_: object) -> None:
    """Otherwise each read of a weekly habit would judge its whole past, until its next check-in."""
    own = work.personal
    for habit in habits.own(work.committed) if before.first_weekday != after.first_weekday else ():
        if (rules := Rules(habit, after.first_weekday)).has_weeks:
            summary = Summary.of(rules, Marks(year_rows(own, habit.id)), own.today)
            own.write(Put(summary.row(own, habit.id)))


def _keep(
    work: Work, habit_id: str, changes: Mapping[date, DayMark | None], before: Habit | None
) -> None:
    """`before` is the habit as it was, if its schedule has changed."""
    key, habit = summary_key(work, habit_id), habits.find(work, habit_id)
    year_keys = [year_key(work, habit_id, year) for year in years_around(changes)]
    rows = work.fetch([key, *year_keys])
    marks = Marks.among(rows, year_keys)
    for day, mark in changes.items():
        marks.put(day, mark)
    for year in {day.year for day in changes}:
        work.write(marks.write(work, habit_id, year))
    if habit is None:
        # The years stay with the check-ins while the habit is in the trash.
        if key in rows:
            work.write(Delete(key))
        return
    rules = Rules(habit, work.preferences.first_weekday)
    summary = Summary.from_row(rows[key]) if key in rows else None
    if summary and before:
        old = Rules(before, rules.first_weekday).schedules_through(summary.open_from)
        summary = summary if old == rules.schedules_through(summary.open_from) else None
    if summary and summary.holds_for(rules, work.today):
        summary.update(rules, marks, changes, work.today)
    else:
        summary = Summary.of(rules, Marks(year_rows(work, habit_id)), work.today)
    work.write(Put(summary.row(work, habit_id)))
