"""A habit with any number of daily check-ins, stored directly, which is much quicker."""

from datetime import timedelta
from itertools import islice

from habits_app.actions import create_habit
from habits_app.check_in import CheckIn, check_in_id
from habits_app.repository import check_ins
from habits_app.streaks.rules import DayMark, Rules
from habits_app.streaks.summary import Summary
from habits_app.streaks.years import Marks
from nexus_site.core.connection import table
from nexus_site.store import MAX_TRANSACTION_ITEMS, Put


def habit_done_for(viewer, count, **fields):
    """It has been done on each of that many days, up to yesterday."""
    habit, marks = create_habit(viewer, title="Meditate", **fields), Marks()
    days = [viewer.today - timedelta(days=back) for back in range(1, count + 1)]
    first = CheckIn(habit_id=habit.id, date=days[0], version=1)
    model = check_ins.encode(viewer, first)

    def item(day):
        marks.put(day, DayMark(1))
        id_ = check_in_id(habit.id, day)
        return model | {"SK": f"{CheckIn.TYPE}#{id_}", "id": id_, "date": day.isoformat()}

    writes = [Put(item(day)) for day in days]
    writes += [marks.write(viewer, habit.id, year) for year in marks.years]
    summary = Summary.of(Rules(habit, viewer.preferences.first_weekday), marks, viewer.today)
    waiting = iter([*writes, Put(summary.row(viewer, habit.id))])
    while some := list(islice(waiting, MAX_TRANSACTION_ITEMS)):
        table().transact(some)
    return habit
