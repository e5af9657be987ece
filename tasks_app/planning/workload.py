"""The open tasks and their blocks, and what each of them needs from a plan."""

from collections.abc import Container
from datetime import datetime
from typing import NamedTuple

from nexus_site.core.cache import ViewerCache
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve
from tasks_app.models.block import MAX_BLOCKS_A_TASK, TimeBlock, unplanned_minutes
from tasks_app.models.task import Status, Task
from tasks_app.planning.intervals import Interval
from tasks_app.planning.plan import Need
from tasks_app.repositories.blocks import blocks
from tasks_app.repositories.tasks import tasks


class OpenTask(NamedTuple):
    task: Task
    blocks: list[TimeBlock]

    def unfinished_by(self, now: datetime) -> list[TimeBlock]:
        """The blocks that have ended without a tick."""
        return [block for block in self.blocks if not block.is_done and block.end_utc <= now]


_open: ViewerCache[list[OpenTask]] = ViewerCache(capacity=20_000)


def open_tasks(viewer: Viewer) -> list[OpenTask]:
    """What is in progress comes first, then the board's order."""
    marks = viewer.revision.mark(Task.TYPE), viewer.revision.mark(TimeBlock.TYPE)
    return _open.get(viewer, marks, lambda: _read_open(viewer))


def needs_of(viewer: Viewer, workload: list[OpenTask], *, only_unfinished: bool) -> list[Need]:
    open_ids = {each.task.id for each in workload}
    return [_need(viewer, each, open_ids, only_unfinished) for each in workload]


def _read_open(viewer: Viewer) -> list[OpenTask]:
    found = [task for task in tasks.open(viewer) if not task.is_someday]
    its_blocks = blocks.of_tasks(viewer, [task.id for task in found])
    ordered = sorted(found, key=lambda task: (task.status is Status.BACKLOG, task.rank, task.id))
    return [OpenTask(task, its_blocks[task.id]) for task in ordered]


def _need(
    viewer: Viewer, open_task: OpenTask, open_ids: Container[str], only_unfinished: bool
) -> Need:
    task, its_blocks = open_task
    unfinished = open_task.unfinished_by(viewer.now)
    unplanned = unplanned_minutes(task, its_blocks)
    ahead = [block for block in its_blocks if not block.is_done and block.end_utc > viewer.now]
    starts = filter(None, (viewer.now, task.start_utc, task.snoozed_until))
    return Need(
        task_id=task.id,
        minutes=sum(block.minutes for block in unfinished) + (0 if only_unfinished else unplanned),
        priority=task.priority,
        not_before=max(resolve(start, viewer.zone) for start in starts),
        deadline=task.deadline(viewer.zone),
        waits_for=tuple(task_id for task_id in task.depends_on if task_id in open_ids),
        booked=Interval(ahead[0].start_utc, max(block.end_utc for block in ahead))
        if ahead
        else None,
        is_partial=only_unfinished and unplanned > 0,
        most_pieces=max(0, MAX_BLOCKS_A_TASK - len(its_blocks) + len(unfinished)),
    )
