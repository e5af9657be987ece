"""A plan for one user's week, as changes to their blocks. It is worked out, and never stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.features.availability.routines import Routine
from nexus_site.lib.moments import Window, format_moment, week_start
from tasks_app.models.block import TimeBlock
from tasks_app.planning.free_time import SpaceHours, minutes_within, span_of, working_time
from tasks_app.planning.intervals import Interval, joined, overlaps, quarter_after, without
from tasks_app.planning.plan import NEVER, Placement, Shortfall
from tasks_app.planning.routines import RoutineChange, plan_with_routines
from tasks_app.planning.situation import WEEK, PlanScope, Situation, TaskBlocks


class BlockChange(NamedTuple):
    """A new block has no `block`, and one that goes has no `span`."""

    task_id: str
    block: TimeBlock | None
    span: Interval | None
    is_pinned: bool = False


class Proposal:
    def __init__(self, viewer: Viewer, scope: PlanScope) -> None:
        self.scope = scope
        self.situation = Situation(viewer, scope)
        self.tasks = self.situation.tasks
        routines = self.situation.routines
        needs = routines.needs(self.situation.week, self.situation.hours, self.situation.taken)
        (planned, self.shortfalls), spread = plan_with_routines(
            self.situation.problem, needs, viewer
        )
        # The movable blocks that stay, the new ones and the dragged ones.
        self.placements = sorted([*planned, *self.situation.pins])
        self.changes = list(self._changes())
        self.routine_placements = sorted([*spread, *routines.pins])
        self.routine_changes = list(routines.changes(self.routine_placements))
        self.routines_lacking = list(routines.lacking(self.routine_placements))

    @property
    def all_changes(self) -> list[BlockChange | RoutineChange]:
        return [*self.changes, *self.routine_changes]

    @property
    def late(self) -> list[Shortfall]:
        return [each for each in self.shortfalls if each.reason.is_late]

    @cached_property
    def digest(self) -> str:
        """The same for two proposals that change the same and leave the same tasks late."""
        changes = [
            (item_id, block and (block.id, block.version), span and [*map(format_moment, span)])
            for item_id, block, span, _ in self.all_changes
        ]
        content = sorted(map(repr, changes)), sorted(each.task_id for each in self.late)
        return sha256(repr(content).encode()).hexdigest()[:32]

    @property
    def only_moves(self) -> bool:
        """Whether every task and routine would have just as much time as it has."""
        gained: Counter[str] = Counter()
        for item_id, block, span, _ in self.all_changes:
            gained[item_id] += (span.minutes if span else 0) - (block.minutes if block else 0)
        # A block that was placed by hand is rounded up to a quarter hour when it moves.
        return all(0 <= minutes < 15 for minutes in gained.values())

    @property
    def pins_in_the_way(self) -> list[TimeBlock]:
        """The blocks that only their pins keep under an event, or after a date still to come."""
        situation = self.situation
        now, zone, found = situation.viewer.now, situation.viewer.zone, []
        for task, blocks, _ in map(situation.workload.__getitem__, situation.blocks):
            deadline = task.deadline(zone) or NEVER
            found += [
                block
                for block in blocks
                if block.is_pinned and not block.is_done and block.end_utc > now
                if now < deadline < block.end_utc or overlaps(Interval(*block.span), situation.busy)
            ]
        return found

    @property
    def routine_pins_in_the_way(self) -> list[tuple[Routine, ReservedTime]]:
        return [
            (routine, block)
            for routine, block in self.situation.routines.standing()
            if block.is_pinned and overlaps(Interval(*block.span), self.situation.busy)
        ]

    @property
    def clashing_drags(self) -> int:
        """How many of the blocks that the user has dragged overlap an event or a pinned block."""
        situation = self.situation
        standing = [span for its in situation.blocks.values() for span in its.standing]
        standing += situation.routine_time
        # A dragged block is among the standing ones, so it always meets itself.
        return sum(
            overlaps(span, situation.busy)
            or sum(span.start < end and start < span.end for start, end in standing) > 1
            for span, _ in (*situation.pins, *situation.routines.pins)
        )

    @property
    def left_free(self) -> int:
        free = (span for spans in self.situation.free.values() for span in spans)
        taken = joined(span for span, _ in (*self.placements, *self.routine_placements))
        return minutes_within(without(free, taken), self.situation.period)

    def would_stand(self) -> list[Placement]:
        """Every block that the week and the one after it would have."""
        situation, zone = self.situation, self.situation.viewer.zone
        gone = {change.block.id for change in self.changes if change.block}
        gone |= {block.id for its in situation.blocks.values() for block in its.movable}
        staying = [
            Placement(span_of(entry, zone), block.task_id)
            for entry in situation.entries
            if isinstance(block := entry.entity, TimeBlock) and block.id not in gone
        ]
        return sorted([*staying, *self.placements])

    def routines_would_stand(self) -> list[Placement]:
        """The blocks still to come that the week's routines would have."""
        standing = self.situation.routines.standing()
        staying = [Placement(Interval(*block.span), routine.id) for routine, block in standing]
        return sorted([*staying, *self.routine_placements])

    def _changes(self) -> Iterator[BlockChange]:
        """A block that cannot stay is moved rather than replaced, so that it keeps its id."""
        spans = defaultdict(list)
        for span, task_id in self.placements:
            spans[task_id].append(span)
        pins = set(self.situation.pins)
        for task_id in dict.fromkeys([*spans, *self.situation.blocks]):
            its, new = self.situation.blocks.get(task_id) or TaskBlocks(), spans[task_id]
            going = list(its.lost) if new else []
            for block in its.movable:
                if (old := Interval(*block.span)) in new and (old, task_id) not in pins:
                    new.remove(old)
                else:
                    going.append(block)
            for gone, placed in zip_longest(going, new):
                yield BlockChange(task_id, gone, placed, (placed, task_id) in pins)


def week_to_plan(viewer: Viewer, day: date) -> date:
    """The first day of the day's week, or of the next to come if all its hours are over."""
    first = week_start(max(day, viewer.today), viewer.preferences.first_weekday)
    week, hours = Window(first, 7, viewer.zone), SpaceHours(viewer).hours.values()
    ends = [span.end for each in hours for span in working_time(each, week)]
    return first + WEEK if ends and max(ends) <= quarter_after(viewer.now) else first
