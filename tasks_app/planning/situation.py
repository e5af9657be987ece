"""Reads a user's tasks, blocks and calendars as a problem for the planner."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from nexus_site.core.entry import Entry
from nexus_site.core.preferences import WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.features.availability.routines import routines_in
from nexus_site.lib.moments import DAY, Window, local_date, resolve
from nexus_site.reads.agenda import entries_in
from tasks_app.models.block import MAX_BLOCKS_A_TASK, TimeBlock, minutes_worked_off
from tasks_app.models.task import Task
from tasks_app.planning.free_time import (
    SpaceHours,
    busy_time,
    minutes_within,
    span_of,
    whole_days,
)
from tasks_app.planning.intervals import MINUTE, Interval, joined, minutes_in, overlaps
from tasks_app.planning.pieces import LONGEST_WHOLE
from tasks_app.planning.plan import NEVER, DayCap, Need, Placement, Problem
from tasks_app.planning.quarters import QUARTER_MINUTES
from tasks_app.planning.routines import RoutineWeek
from tasks_app.planning.workload import OpenTask, as_planned, open_tasks, unplannable_tasks

WEEK = 7 * DAY
# A repeating task that takes longer is work towards a date, and may start early.
LONGEST_CHORE_MINUTES = 60


class PlanScope(NamedTuple):
    """The week to plan, and what the user has changed in its proposal."""

    first_day: date
    # With none, the plan begins now, or with the week if that is later.
    start: datetime | None = None
    unticked: frozenset[str] = frozenset()
    # Tasks to plan although they are neither due nor chosen.
    ticked: frozenset[str] = frozenset()
    # Proposed blocks that the user has dragged.
    pins: tuple[Placement, ...] = ()
    # For a plan that comes with other changes: events that are not stored yet, and the open
    # tasks as they would be.
    away: tuple[Interval, ...] = ()
    workload: tuple[OpenTask, ...] | None = None
    # Otherwise the blocks of routines stay as they are.
    plans_routines: bool = True
    # How far it looks for due dates.
    days: int = 14

    @property
    def last_day(self) -> date:
        return self.first_day + WEEK - DAY


@dataclass
class TaskBlocks:
    """A task's blocks that are not done, by what the plan may do with them."""

    standing: list[Interval] = field(default_factory=list)
    # These are ahead and not pinned, and go unless the plan keeps them.
    movable: list[TimeBlock] = field(default_factory=list)
    # These are of no use where they are, and go once the plan has other time for the task.
    lost: list[TimeBlock] = field(default_factory=list)


class Situation:
    def __init__(
        self, viewer: Viewer, scope: PlanScope, entries: Sequence[Entry] | None = None
    ) -> None:
        """The entries are read, unless the caller has those that take up time in these days."""
        self.viewer, self.scope = viewer, scope
        self.week = Window(scope.first_day, 7, viewer.zone)
        self.window = Window(scope.first_day, scope.days, viewer.zone)
        start = max(self.week.start, viewer.now, scope.start or viewer.now)
        self.period = Interval(start, self.week.end)
        if entries is None:
            entries = entries_in(viewer, self.window, only_bookings=True)
        self.entries = entries
        workload = as_planned(open_tasks(viewer) if scope.workload is None else scope.workload)
        self.workload = {each.task.id: each for each in workload}
        self.tasks = {task.id: task for task in unplannable_tasks(viewer)}
        self._meetings = [entry for entry in self.entries if not entry.is_block]
        self.busy = joined([*busy_time(viewer, self._meetings), *scope.away])
        # No plan moves the time that was set aside for a shared task which is not the user's.
        self._lent = [
            Interval(*block.span)
            for entry in self.entries
            if isinstance(block := entry.source, TimeBlock) and entry.is_busy
            if (task := self.tasks.get(block.task_id)) and task.shared_space_id
        ]
        routines = routines_in(viewer, self.week, self.entries) if scope.plans_routines else []
        self.routines = RoutineWeek(viewer, routines, self.period, scope.pins, scope.unticked)
        self.routine_time = [*self._standing_routines(), *(it.span for it in self.routines.pins)]
        self.tasks |= {task_id: each.task for task_id, each in self.workload.items()}
        self.pins = list(self._usable_pins())
        self.blocks = self._sorted_blocks()
        self._awaited: dict[tuple[str, ...], tuple[str, ...]] = {}
        # The tasks that get all the time that they need, unless they are unticked.
        self.wanted = self._wanted()
        self.implied_starts: dict[str, datetime] = {}
        self.free: dict[str | None, list[Interval]] = {}
        self.hours: Mapping[str | None, WorkingHours] = {}
        self.taken: list[Interval] = []
        self.problem = self._problem()

    def is_due(self, task: Task) -> bool:
        return (task.deadline(self.viewer.zone) or NEVER) <= self.window.end

    def _standing_routines(self) -> Iterator[Interval]:
        """A block that is not pinned gives way to tasks, in this plan or in its own week's."""
        for entry in self.entries:
            block = entry.source
            if entry.is_busy and isinstance(block, ReservedTime) and block.TYPE != TimeBlock.TYPE:
                span = Interval(*block.span)
                is_loose = self.period.start <= span.start and not block.is_pinned
                if span.end > self.viewer.now and not (is_loose and self.scope.plans_routines):
                    yield span

    def _usable_pins(self) -> Iterator[Placement]:
        room = {id_: MAX_BLOCKS_A_TASK - len(each.blocks) for id_, each in self.workload.items()}
        for pin in dict.fromkeys(self.scope.pins):
            is_ahead = self.period.start < pin.span.end and pin.span.start < self.window.end
            if is_ahead and room.get(pin.task_id, 0) > 0 and pin.task_id not in self.scope.unticked:
                room[pin.task_id] -= 1
                yield pin

    def _sorted_blocks(self) -> dict[str, TaskBlocks]:
        found: defaultdict[str, TaskBlocks] = defaultdict(TaskBlocks)
        for task, its_blocks, _ in self.workload.values():
            for block in its_blocks:
                if not block.is_done:
                    self._sort(block, task, found[task.id])
        for span, task_id in self.pins:
            found[task_id].standing.append(span)
        return dict(found)

    def _sort(self, block: TimeBlock, task: Task, into: TaskBlocks) -> None:
        span = Interval(*block.span)
        # A pin holds a time, so it is spent once that time has passed.
        if span.end <= self.viewer.now:
            into.lost.append(block)
        elif block.is_pinned:
            into.standing.append(span)
        elif self.period.start <= span.start and span.end <= self.window.end:
            into.movable.append(block)
        elif overlaps(span, self.busy) or (self.is_due(task) and self.window.end < span.end):
            into.lost.append(block)
        else:
            into.standing.append(span)

    def _wanted(self) -> set[str]:
        """What is due, chosen or ticked, and whatever that or a block in sight waits for."""
        scope, last_day = self.scope, self.scope.last_day
        wanted = {
            task_id
            for task_id, each in self.workload.items()
            if self.is_due(each.task) or each.task.is_chosen_by(last_day) or task_id in scope.ticked
        }
        waiting = list(
            (wanted | set(filter(self._has_blocks_in_sight, self.blocks))) - scope.unticked
        )
        while waiting:
            task_id = waiting.pop()
            if task_id in self.workload and task_id not in scope.unticked:
                is_new = self.tasks[task_id].depends_on not in self._awaited
                awaited = self._waits_for(self.tasks[task_id])
                if is_new and not wanted.issuperset(awaited):
                    waiting += (new := set(awaited) - wanted)
                    wanted |= new
        return wanted

    def _has_blocks_in_sight(self, task_id: str) -> bool:
        its = self.blocks[task_id]
        return bool(its.movable or its.lost) or min(its.standing).start < self.window.end

    def _waits_for(self, task: Task) -> tuple[str, ...]:
        if (found := self._awaited.get(task.depends_on)) is None:
            found = tuple(filter(self.tasks.__contains__, task.depends_on))
            self._awaited[task.depends_on] = found
        return found

    def _problem(self) -> Problem:
        viewer, window, hours = self.viewer, self.window, SpaceHours(self.viewer)
        booked = [span for its in self.blocks.values() for span in its.standing]
        booked += [*self._lent, *self.routine_time]
        meetings = list(busy_time(viewer, self._meetings, with_buffers=True))
        buffer = MINUTE * viewer.preferences.buffer_minutes
        meetings += (Interval(start - buffer, end + buffer) for start, end in self.scope.away)
        self.taken = joined([Interval(window.start, self.period.start), *meetings, *booked])
        self.free = free = hours.free(window, self.taken)
        self.hours = hours.hours
        needs = [
            self._need(each, free, hours.key_of(each.task))
            for task_id, each in self.workload.items()
            if task_id in self.wanted
            or (task_id in self.blocks and self._has_blocks_in_sight(task_id))
        ]
        needs += (
            Need(task_id, 0, self.tasks[task_id].priority, self.period.start, is_partial=True)
            for task_id in sorted(self.wanted - self.workload.keys())
        )
        return Problem(needs, free[None], self.period, window.end, list(self._caps(booked)))

    def _need(
        self, open_task: OpenTask, free: Mapping[str | None, list[Interval]], key: str | None
    ) -> Need:
        task, zone = open_task.task, self.viewer.zone
        own = free[key] if key else None
        need = Need(task.id, task.minutes_needed, task.priority, self.period.start, free=own)
        need.deadline, need.most_pieces = task.deadline(zone), MAX_BLOCKS_A_TASK
        if implied := self._implied_start(task, free[key]):
            self.implied_starts[task.id] = implied
        for start in filter(None, (task.start_utc, task.snoozed_until, implied)):
            need.not_before = max(need.not_before, resolve(start, zone))
        if open_task.blocks or open_task.spent or task.id in self.blocks:
            self._count_blocks(need, open_task, self.blocks.get(task.id) or TaskBlocks())
        if task.id in self.scope.unticked:
            need.minutes, need.is_partial = 0, need.minutes > 0
        else:
            need.waits_for = self._waits_for(task)
        if self._leads_up_to_event(task) and (day := self._last_day_to_start(need, free[key])):
            need.preferred_start = self.implied_starts[task.id] = day
        return need

    def _leads_up_to_event(self, task: Task) -> bool:
        """A start of its own, or a week that the user chose, says better when to do it."""
        if not task.anchor or task.anchor.offset_minutes > 0 or task.start_utc:
            return False
        return self.is_due(task) and not (task.chosen_week or task.id in self.scope.ticked)

    def _last_day_to_start(self, need: Need, free: Sequence[Interval]) -> datetime | None:
        """A short task needs one gap that holds it whole."""
        zone, found = self.viewer.zone, 0
        for start, end in reversed(free):
            minutes = max(0, Interval(start, min(end, need.deadline or NEVER)).minutes)
            found = minutes if need.minutes <= LONGEST_WHOLE * QUARTER_MINUTES else found + minutes
            if found >= need.minutes > 0:
                return resolve(local_date(start, zone), zone)
        return None

    def _implied_start(self, task: Task, free: Sequence[Interval]) -> datetime | None:
        """A follow-up waits for its event, and a chore for its day or the last one with room."""
        if task.start_utc or not task.due_utc or not (task.anchor or task.rrule):
            return None
        zone = self.viewer.zone
        if task.anchor and task.anchor.offset_minutes > 0:
            return resolve(task.due_utc, zone) - MINUTE * task.anchor.offset_minutes
        is_chore = task.rrule and task.minutes_needed <= LONGEST_CHORE_MINUTES
        if not is_chore or task.chosen_week or not self.is_due(task):
            return None
        deadline = task.deadline(zone) or NEVER
        for start, end in reversed(free):
            if start + MINUTE * task.minutes_needed <= min(end, deadline):
                return resolve(local_date(start, zone), zone)
        return None

    def _count_blocks(self, need: Need, open_task: OpenTask, its: TaskBlocks) -> None:
        unplanned, need.minutes = self._minutes_of(open_task, its)
        if need.task_id not in self.wanted:
            # A task that is neither due nor chosen asks only for the time of its blocks again.
            need.minutes, need.is_partial = max(0, need.minutes - unplanned), unplanned > 0
        need.booked = _outline(its.standing)
        need.movable = tuple(Interval(*block.span) for block in its.movable)
        done = sum(block.is_done for block in open_task.blocks)
        need.most_pieces = max(0, MAX_BLOCKS_A_TASK - done - len(its.standing))

    def _minutes_of(self, open_task: OpenTask, its: TaskBlocks) -> tuple[int, int]:
        """What no block covers, and that with the blocks that may move."""
        task = open_task.task
        done = sum(block.minutes for block in open_task.blocks if block.is_done)
        left = task.minutes_needed - done - minutes_in(its.standing)
        if open_task.spent:
            staying = [it for it in open_task.blocks if it.is_done or it.span in its.standing]
            left -= minutes_worked_off(task, staying, open_task.spent)
        loose = sum(block.minutes for block in (*its.movable, *its.lost))
        # With no estimate, or one that is used up, the blocks are the better measure.
        minutes = (
            left if task.effort_minutes and left > 0 else max(left, loose - self._dragged(task))
        )
        return max(0, left - loose), max(0, minutes)

    def _dragged(self, task: Task) -> int:
        return sum(span.minutes for span, task_id in self.pins if task_id == task.id)

    def _caps(self, booked: Sequence[Interval]) -> Iterator[DayCap]:
        if (cap := self.viewer.preferences.daily_cap_minutes) is None:
            return
        zone = self.viewer.zone
        done = [span_of(entry, zone) for entry in self.entries if entry.is_block and entry.is_done]
        for day in whole_days(self.window):
            yield DayCap(day, cap - minutes_within([*booked, *done], day))


def _outline(spans: Sequence[Interval]) -> Interval | None:
    return Interval(min(spans).start, max(span.end for span in spans)) if spans else None
