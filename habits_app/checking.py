"""Has `check-data` compare each habit's years and summary with its check-ins."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isclose

from habits_app.habit import Habit
from habits_app.repository import check_ins, habits
from habits_app.streaks.rules import Rules
from habits_app.streaks.summary import SUMMARY_TYPE, Summary, summary_key
from habits_app.streaks.years import YEAR_TYPE, Marks, mark_of, year_rows
from nexus_site.core.keys import id_of_partition
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.data_checks import DataCheck, DataProblem
from nexus_site.lib.errors import NotFound
from nexus_site.store import Delete, Item, Key, Put, Write


def _problems(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    for partition, habit_id in sorted({(it["PK"], it.get("habitId") or it["id"]) for it in rows}):
        # Its user may be deleted meanwhile, and an unreadable item is reported by another check.
        with suppress(NotFound, ValueError):
            viewer = Viewer.load(id_of_partition(partition) or "", "check-data").personal
            if _remedy(viewer, habit_id) and viewer.refreshed().revision == viewer.revision:
                if repair:
                    _repair(viewer, habit_id)
                text = f"{partition} has a summary of {habit_id} that differs from its check-ins"
                yield DataProblem(text, repair)


@use_case
def _repair(work: Work, habit_id: str) -> None:
    for write in _remedy(work.committed, habit_id):
        work.write(write)


def _remedy(viewer: Viewer, habit_id: str) -> list[Write]:
    marks = Marks()
    for entry in check_ins.between(viewer, habit_id):
        marks.put(entry.date, mark_of(entry))
    stored = {Key.of(row): row for row in year_rows(viewer, habit_id)}
    years = [marks.write(viewer, habit_id, year) for year in marks.years]
    writes: list[Write] = [it for it in years if it != Put(stored.get(it.key, {}))]
    writes += map(Delete, stored.keys() - {it.key for it in years})
    key, habit = summary_key(viewer, habit_id), habits.find(viewer, habit_id)
    row = viewer.fetch([key]).get(key)
    if habit is None:
        return [*writes, Delete(key)] if row else writes
    rules = Rules(habit, viewer.preferences.first_weekday)
    wanted = Summary.of(rules, marks, viewer.today)
    if row is None or not _agrees(row, wanted, rules, viewer):
        writes.append(Put(wanted.row(viewer, habit_id)))
    return writes


def _agrees(row: Item, wanted: Summary, rules: Rules, viewer: Viewer) -> bool:
    """One that no longer holds is not used, and the next check-in replaces it."""
    stored = Summary.from_row(row)
    if not stored.holds_for(rules, viewer.today):
        return True
    one, other = (each.run_on(rules, viewer.today) for each in (stored, wanted))
    is_same = (one.streak, one.best, one.days_done) == (other.streak, other.best, other.days_done)
    return is_same and isclose(one.strength, other.strength, abs_tol=0.01)


SUMMARIES = DataCheck(
    "habits", lambda row: row.get("entityType") in (Habit.TYPE, SUMMARY_TYPE, YEAR_TYPE), _problems
)
