"""A plan for one user's week. It is worked out on request, and never stored."""

from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, Window, format_moment, week_start
from nexus_site.reads.agenda import entries_in
from tasks_app.models.block import TimeBlock
from tasks_app.models.task import Task
from tasks_app.planning.free_time import free_time, working_time
from tasks_app.planning.intervals import Interval, quarter_after
from tasks_app.planning.plan import Placement, Shortfall
from tasks_app.planning.planner import make_plan
from tasks_app.planning.workload import needs_of, open_tasks

WEEK = 7 * DAY


class PlanScope(NamedTuple):
    """The seven days to plan, and whether to plan more than the unfinished blocks."""

    first_day: date
    only_unfinished: bool = False


@dataclass(frozen=True)
class Proposal:
    scope: PlanScope
    placements: list[Placement]
    shortfalls: list[Shortfall]
    # The unfinished blocks in the past that the placements stand in for.
    replaced: list[TimeBlock]
    free_minutes: int
    tasks: dict[str, Task]

    @property
    def minutes(self) -> int:
        return sum(placement.span.minutes for placement in self.placements)

    @property
    def digest(self) -> str:
        """The same for two proposals that do the same and warn of the same."""
        placed = [(task_id, *map(format_moment, span)) for span, task_id in self.placements]
        content = placed, self.shortfalls, [block.id for block in self.replaced]
        return sha256(repr(content).encode()).hexdigest()


def week_to_plan(viewer: Viewer, day: date) -> date:
    """The first day of the day's week, or of the next to come if its working time is over."""
    day = max(day, viewer.today)
    first = week_start(day, viewer.preferences.first_weekday)
    working = working_time(viewer.preferences.working_hours, Window(first, 7, viewer.zone))
    return first + WEEK if working and working[-1].end <= quarter_after(viewer.now) else first


def propose(viewer: Viewer, scope: PlanScope) -> Proposal:
    week = Window(scope.first_day, 7, viewer.zone)
    following = Window(scope.first_day + WEEK, 7, viewer.zone)
    entries = entries_in(viewer, Window(scope.first_day, 14, viewer.zone), only_bookings=True)
    free, free_later = (free_time(viewer, window, entries) for window in (week, following))
    workload = open_tasks(viewer)
    needs = needs_of(viewer, workload, only_unfinished=scope.only_unfinished)
    period = Interval(max(week.start, viewer.now), week.end)
    plan = make_plan(needs, free + free_later, period, following.end)
    placed = {placement.task_id for placement in plan.placements}
    concerned = {need.task_id for need in needs if need.minutes or not scope.only_unfinished}
    return Proposal(
        scope=scope,
        placements=plan.placements,
        shortfalls=[
            each for each in plan.shortfalls if concerned & {each.task_id, each.blocker_id}
        ],
        replaced=[
            block
            for each in workload
            if each.task.id in placed
            for block in each.unfinished_by(viewer.now)
        ],
        free_minutes=sum(span.minutes for span in free),
        tasks={each.task.id: each.task for each in workload},
    )
