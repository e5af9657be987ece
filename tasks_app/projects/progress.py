"""How far a project has come."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from tasks_app.tasks.summary import TaskSummary
from tasks_app.tasks.task import Task


class Share(NamedTuple):
    done: int
    total: int

    @property
    def percent(self) -> int:
        """Rounded down, so that it reads 100 only when nothing is left."""
        return self.done * 100 // self.total if self.total else 0


class Progress(NamedTuple):
    tasks: Share
    # Of the tasks that have an estimate.
    minutes: Share

    @classmethod
    def of(cls, tasks: Iterable[Task | TaskSummary]) -> Self:
        """A task that was archived without being completed is given up, and does not count."""
        counted = [task for task in tasks if task.is_done or task.status.is_open]
        done = [task for task in counted if task.is_done]
        return cls(Share(len(done), len(counted)), Share(_effort(done), _effort(counted)))


def _effort(tasks: Iterable[Task | TaskSummary]) -> int:
    return sum(task.effort_minutes or 0 for task in tasks)
