"""What the planner is given, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from tasks_app.planning.intervals import Interval

NEVER = datetime(9999, 1, 1, tzinfo=UTC)


@dataclass(slots=True)
class Need:
    """An open task, as the planner sees it."""

    task_id: str
    # What is to be planned, with its movable blocks. With none, it only holds up what waits for it.
    minutes: int
    priority: int
    not_before: datetime
    deadline: datetime | None = None
    # The open tasks that must be finished first. Each has a need of its own.
    waits_for: tuple[str, ...] = ()
    # This runs from the first to the last of its blocks ahead that cannot move.
    booked: Interval | None = None
    # Its other blocks ahead, which stay where they are if they can.
    movable: tuple[Interval, ...] = ()
    # The free time within its own hours, if it does not take the usual ones.
    free: Sequence[Interval] | None = None
    # It has more work than this plan covers, so nothing can be planned to follow it.
    is_partial: bool = False
    # How many blocks it may have, besides those that cannot move.
    most_pieces: int | None = None
    # It waits for this, unless starting earlier keeps a due date.
    preferred_start: datetime | None = None


class DayCap(NamedTuple):
    day: Interval
    # What is left of the cap after the blocks that cannot move.
    minutes: int


class Problem(NamedTuple):
    # Needs that are otherwise equal keep their order.
    needs: Sequence[Need]
    # The free time within the usual hours, up to the horizon. Movable blocks do not take from it.
    free: Sequence[Interval]
    # New blocks go only here. The time from its end to the horizon shows what must start now.
    period: Interval
    horizon: datetime
    # One for each day up to the horizon, or none at all.
    caps: Sequence[DayCap] = ()


class Placement(NamedTuple):
    span: Interval
    task_id: str


class Reason(StrEnum):
    # Some of it is left out of the plan.
    NO_ROOM = "NO_ROOM"
    STARTS_LATER = "STARTS_LATER"
    WAITS = "WAITS"
    TOO_MANY_BLOCKS = "TOO_MANY_BLOCKS"
    # It ends after it is due.
    OVERDUE = "OVERDUE"
    LATE = "LATE"
    LATE_START = "LATE_START"
    LATE_DEPENDENCY = "LATE_DEPENDENCY"
    LATE_BLOCK = "LATE_BLOCK"
    LATE_UNTICKED = "LATE_UNTICKED"
    # A block that cannot move comes before the end of a task that it waits for.
    OUT_OF_ORDER = "OUT_OF_ORDER"

    @property
    def is_late(self) -> bool:
        return self is Reason.OVERDUE or self.startswith("LATE")


class Shortfall(NamedTuple):
    task_id: str
    reason: Reason
    # How much is left out, where that is what went wrong.
    minutes: int = 0
    # The task that it waits for, where that is the cause.
    blocker_id: str = ""

    @property
    def was_overdue(self) -> bool:
        return self.reason is Reason.OVERDUE


class WeekPlan(NamedTuple):
    # The movable blocks that stay, and the new ones.
    placements: list[Placement]
    shortfalls: list[Shortfall]
