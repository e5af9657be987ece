"""The order in which a user keeps their habits."""

from habits_app.actions import own_habit
from habits_app.repository import habits
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work


@use_case
def move_habit(work: Work, /, habit_id: str, above_id: str = "") -> None:
    """To just below the habit of `above_id`, or without one to the top."""
    habit = own_habit(work, habit_id)
    above = own_habit(work, above_id) if above_id else None
    order = habits.own(work.committed)
    others = [each for each in order if each.id != habit.id]
    ids = [each.id for each in others]
    if above and above.id not in ids:
        return
    index = ids.index(above.id) + 1 if above else 0
    # The last place is before now, so that the next new habit still comes after it.
    high = others[index].place if index < len(others) else work.now.timestamp()
    low = others[index - 1].place if index else high - 2
    if low < (middle := (low + high) / 2) < high:
        work.save(habit.changed(rank=middle))
        return
    # Habits that were made at one moment, as by an import, have no room between them.
    others.insert(index, habit)
    for rank, each in enumerate(others):
        work.save(habits.get(work, each.id).changed(rank=rank))
