"""The open tasks and their blocks, and what each of them needs from a plan."""

from collections.abc import Container
from datetime import datetime
from typing import NamedTuple

from nexus_site.core.account import Account
from nexus_site.core.cache import AccountCache
from nexus_site.lib.moments import resolve
from tasks_app.blocks.block import MAX_BLOCKS_A_TASK, TimeBlock, unplanned_minutes
from tasks_app.blocks.repository import blocks
from tasks_app.planning.plan import Need
from tasks_app.planning.spans import Span
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status, Task


class OpenTask(NamedTuple):
    task: Task
    blocks: list[TimeBlock]

    def unfinished_by(self, now: datetime) -> list[TimeBlock]:
        """The blocks that have ended without a tick."""
        return [block for block in self.blocks if not block.is_done and block.end_utc <= now]


_open: AccountCache[list[OpenTask]] = AccountCache(capacity=20_000)


def open_tasks(account: Account) -> list[OpenTask]:
    """What is in progress comes first, then the board's order."""
    marks = account.revision.mark(Task.TYPE), account.revision.mark(TimeBlock.TYPE)
    return _open.get(account, marks, lambda: _read_open(account))


def needs_of(account: Account, workload: list[OpenTask], *, only_unfinished: bool) -> list[Need]:
    open_ids = {each.task.id for each in workload}
    return [_need(account, each, open_ids, only_unfinished) for each in workload]


def _read_open(account: Account) -> list[OpenTask]:
    found = tasks.open(account)
    its_blocks = blocks.of_tasks(account, [task.id for task in found])
    ordered = sorted(found, key=lambda task: (task.status is Status.BACKLOG, task.rank, task.id))
    return [OpenTask(task, its_blocks[task.id]) for task in ordered]


def _need(
    account: Account, open_task: OpenTask, open_ids: Container[str], only_unfinished: bool
) -> Need:
    task, its_blocks = open_task
    unfinished = open_task.unfinished_by(account.now)
    unplanned = unplanned_minutes(task, its_blocks)
    ahead = [block for block in its_blocks if not block.is_done and block.end_utc > account.now]
    starts = filter(None, (account.now, task.start_utc, task.snoozed_until))
    return Need(
        task_id=task.id,
        minutes=sum(block.minutes for block in unfinished) + (0 if only_unfinished else unplanned),
        priority=task.priority,
        not_before=max(resolve(start, account.zone) for start in starts),
        deadline=task.deadline(account.zone),
        waits_for=tuple(task_id for task_id in task.depends_on if task_id in open_ids),
        booked=Span(ahead[0].start_utc, max(block.end_utc for block in ahead)) if ahead else None,
        is_partial=only_unfinished and unplanned > 0,
        most_pieces=max(0, MAX_BLOCKS_A_TASK - len(its_blocks) + len(unfinished)),
    )
