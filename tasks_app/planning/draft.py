"""A plan in the making: the time that is still free, and what has been placed."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import repeat
from operator import attrgetter
from typing import Self

from tasks_app.planning.pieces import earliest_pieces, minutes_in
from tasks_app.planning.plan import Need
from tasks_app.planning.spans import Span

NEVER = datetime(9999, 1, 1, tzinfo=UTC)


@dataclass
class Draft:
    now: datetime
    free: list[Span]
    pieces: dict[str, list[Span]] = field(default_factory=dict)
    finishes: dict[str, datetime] = field(default_factory=dict)

    def copy(self) -> Self:
        return type(self)(self.now, list(self.free), dict(self.pieces), dict(self.finishes))

    def finish_of(self, task_id: str) -> datetime:
        return self.finishes.get(task_id, NEVER)

    def place(self, need: Need, least: int) -> None:
        """As early as it may go, in pieces no shorter than `least`."""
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

    def take_over(self, need: Need, other: "Draft") -> None:
        """Place it as another draft has, which has finished it. That is less work than `place`."""
        self.pieces[need.task_id] = other.pieces[need.task_id]
        self.finishes[need.task_id] = other.finishes[need.task_id]
        for piece in self.pieces[need.task_id]:
            self._take(piece)

    def _take(self, piece: Span) -> None:
        index = bisect_left(self.free, piece.end, key=attrgetter("end"))
        gap = self.free[index]
        sides = Span(gap.start, piece.start), Span(piece.end, gap.end)
        self.free[index : index + 1] = [side for side in sides if side.start < side.end]
