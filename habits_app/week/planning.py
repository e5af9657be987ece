"""What habits with a length ask of the planner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from math import ceil

from habits_app.habit import Habit
from habits_app.streaks.rules import DayState, HabitPeriod
from habits_app.streaks.standing import HabitStanding, standings
from habits_app.week.block import HabitBlock, create_block, delete_block, edit_block
from habits_app.week.days import shown_habits, uses_habits
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.availability.routines import (
    DayQuota,
    Routine,
    RoutineSource,
)
from nexus_site.lib.moments import DAY, Window


class HabitRoutines(RoutineSource):
    type = Habit.TYPE
    heading = "Habits"
    unpin_route = "habits:unpin-block"

    def is_used(self, viewer: Viewer) -> bool:
        return uses_habits(viewer) and viewer.count(Habit.TYPE) > 0

    def routines(self, viewer: Viewer, week: Window, entries: Sequence[Entry]) -> Iterator[Routine]:
        blocks = _open_blocks(week, entries)
        # One that has lost its length asks for nothing, so that a plan clears its blocks.
        planned = [
            habit
            for habit in shown_habits(viewer)
            if habit.is_active and (habit.minutes or habit.id in blocks)
        ]
        for standing in standings(viewer, planned, week.first, week.dates[-1]).values():
            habit = standing.habit
            yield Routine(
                Habit.TYPE,
                habit.id,
                habit.title,
                habit.minutes or 0,
                list(_quotas(standing, week.dates)) if habit.minutes else [],
                blocks[habit.id],
                done_days={day for day in week.dates if standing.on(day).is_done},
                space_id=habit.space_id,
                liked_time=habit.reminder_time,
            )

    def save_block(
        self,
        work: Work,
        routine_id: str,
        block_id: str | None,
        span: tuple[datetime, datetime],
        *,
        is_pinned: bool,
    ) -> None:
        start, end = span
        if block_id:
            edit_block(work, block_id, start_utc=start, end_utc=end, is_pinned=is_pinned)
        else:
            create_block(work, routine_id, start, end, is_pinned=is_pinned)

    def delete_block(self, work: Work, block_id: str) -> None:
        delete_block(work, block_id)


def _open_blocks(week: Window, entries: Sequence[Entry]) -> defaultdict[str, list[HabitBlock]]:
    found = defaultdict(list)
    for block in (entry.source for entry in entries if entry.is_busy):
        if isinstance(block, HabitBlock) and week.start <= block.start_utc < week.end:
            found[block.habit_id].append(block)
    return found


def _quotas(standing: HabitStanding, week: Sequence[date]) -> Iterator[DayQuota]:
    """One for each day, week or month that the rest of the week lies in."""
    open_days: defaultdict[HabitPeriod, set[date]] = defaultdict(set)
    for day in week:
        if day >= standing.today and standing.is_due(day):
            open_days[standing.period(day)].add(day)
    for period, days in open_days.items():
        dates = (period.first + DAY * n for n in range((period.last - period.first).days + 1))
        had = period.done + sum(standing.on(day).state is DayState.SKIPPED for day in dates)
        # Planning a later week counts on the weeks before it to do their share.
        if week[0] > standing.today:
            had = max(had, _share_by(period, week[0] - DAY))
        yield DayQuota(days, max(0, _share_by(period, week[-1]) - had))


def _share_by(period: HabitPeriod, day: date) -> int:
    """How many of its times an even pace has reached by the end of that day."""
    length = (period.last - period.first).days + 1
    return ceil(period.needed * min(max((day - period.first).days + 1, 0), length) / length)
