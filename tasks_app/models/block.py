"""A time block: a stretch of the week that is set aside for a task."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from nexus_site.core.entity import new_id
from nexus_site.features.availability.blocks import ReservedTime
from tasks_app.models.task import Task
from tasks_app.models.time_spent import TimeSpent

# So that a task and all of its blocks can be deleted in one commit.
MAX_BLOCKS_A_TASK = 40

# A task that needs more than this is placed in several drops.
LONGEST_DROP_MINUTES = 12 * 60
_SHORTEST_DROP_MINUTES = 5
_MINUTES_TO_FINISH = 15


class TimeBlock(ReservedTime):
    """It holds nothing of its task, so renaming or completing a task writes no block."""

    TYPE: ClassVar[str] = "BLOCK"

    task_id: str
    is_done: bool = False
    # The other member whose task it was when the block was placed.
    helped_id: str | None = None

    def is_done_for(self, task: Task) -> bool:
        return self.is_done or task.is_done

    def is_freed_by(self, task: Task, user_id: str) -> bool:
        """Whether the task was finished before this began, or has been handed on or put aside.

        No member can change another's blocks, so they stay, and return if that is taken back.
        """
        if self.is_done:
            return False
        if task.is_someone_elses(user_id) and task.assignee_id != self.helped_id:
            return True
        if task.status.is_open:
            return task.is_someday and task.shared_space_id is not None
        return self.start_utc >= (task.completed_at or task.updated_at)


class TitledBlock(TimeBlock):
    """A block with its task's title, and done if its task is."""

    title: str

    @classmethod
    def of(cls, block: TimeBlock, task: Task) -> Self:
        return cls.checked(
            **dict(block) | {"title": task.title, "is_done": block.is_done_for(task)}
        )


def id_prefix(task_id: str) -> str:
    """A block's id begins with its task's, so one range of the table holds a task's blocks."""
    return f"{task_id}-"


def new_block_id(task_id: str) -> str:
    return id_prefix(task_id) + new_id()


def unplanned_minutes(task: Task, its_blocks: Iterable[TimeBlock], spent: TimeSpent | None) -> int:
    """The effort that has not been spent, and that no block covers yet."""
    counted = list(its_blocks)
    left = task.minutes_needed - sum(block.minutes for block in counted)
    return max(0, left - minutes_worked_off(task, counted, spent))


def minutes_worked_off(task: Task, counted: Sequence[TimeBlock], spent: TimeSpent | None) -> int:
    """How much of the estimate has been spent outside these blocks.

    It never takes the last of it, since a task that has overrun is still to be finished.
    """
    if not (spent and task.effort_minutes):
        return 0
    ticked = sum(block.minutes for block in counted if block.is_done)
    most = max(0, task.effort_minutes - ticked - _MINUTES_TO_FINISH)
    return min(most, spent.minutes_outside([block.span for block in counted]))


def block_length(minutes: int) -> int:
    """How long a new block is, for a task with that much effort to place."""
    return min(max(minutes, _SHORTEST_DROP_MINUTES), LONGEST_DROP_MINUTES)
