"""What the planner is given, what it has placed so far, and what it answers."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple, Self

from tasks_app.planning.intervals import Interval, earliest_pieces, minutes_in

NEVER = datetime(9999, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Need:
    """An open task, as the planner sees it."""

    task_id: str
    # What is to be planned. With none, it only holds up what waits for it.
    minutes: int
    priority: int
    not_before: datetime
    deadline: datetime | None = None
    # The open tasks that must be finished first. Each has a need of its own.
    waits_for: tuple[str, ...] = ()
    # This runs from the first to the last of the blocks that it already has ahead.
    booked: Interval | None = None
    # It has more work than this plan covers, so nothing can be planned to follow it.
    is_partial: bool = False
    # How many more blocks it may have.
    most_pieces: int | None = None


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
    # A block that it already has comes before the end of a task that it waits for.
    OUT_OF_ORDER = "OUT_OF_ORDER"


class Shortfall(NamedTuple):
    task_id: str
    reason: Reason
    # How much is left out, where that is what went wrong.
    minutes: int = 0
    # The task that it waits for, where that is the cause.
    blocker_id: str = ""

    @property
    def is_unavoidable(self) -> bool:
        return self.reason is Reason.OVERDUE


class WeekPlan(NamedTuple):
    placements: list[Placement]
    shortfalls: list[Shortfall]


@dataclass
class PartialPlan:
    now: datetime
    free: list[Interval]
    pieces: dict[str, list[Interval]] = field(default_factory=dict)
    finishes: dict[str, datetime] = field(default_factory=dict)

    def copy(self) -> Self:
        return type(self)(self.now, list(self.free), dict(self.pieces), dict(self.finishes))

    def finish_of(self, task_id: str) -> datetime:
        return self.finishes.get(task_id, NEVER)

    def place(self, need: Need, least: int) -> None:
        """The work goes as early as it may, in pieces no shorter than `least`."""
        awaited = map(self.finishes.get, need.waits_for, repeat(NEVER))
        unblocked = max(awaited, default=None)
        ready_at = max(need.not_before, unblocked or need.not_before)
        pieces = earliest_pieces(need.minutes, self.free, ready_at, least)
        self.pieces[need.task_id] = pieces = pieces[: need.most_pieces]
        for piece in pieces:
            self._take(piece)
        if minutes_in(pieces) >= need.minutes and not need.is_partial:
            ends = [span.end for span in (*pieces, need.booked) if span]
            self.finishes[need.task_id] = max(self.now, unblocked or self.now, *ends)

    def take_over(self, need: Need, other: "PartialPlan") -> None:
        """Place it as another draft has, which has finished it. That is less work than `place`."""
        self.pieces[need.task_id] = other.pieces[need.task_id]
        self.finishes[need.task_id] = other.finishes[need.task_id]
        for piece in self.pieces[need.task_id]:
            self._take(piece)

    def _take(self, piece: Interval) -> None:
        index = bisect_left(self.free, piece.end, key=attrgetter("end"))
        gap = self.free[index]
        sides = Interval(gap.start, piece.start), Interval(piece.end, gap.end)
        self.free[index : index + 1] = [side for side in sides if side.start < side.end]
