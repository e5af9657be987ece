"""What a user can do with time blocks."""

from typing import Any

from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from tasks_app.models.block import MAX_BLOCKS_A_TASK, TimeBlock, new_block_id
from tasks_app.models.task import Status, Task
from tasks_app.repositories.blocks import blocks
from tasks_app.repositories.tasks import tasks
from tasks_app.repositories.time_spent import times_spent
from tasks_app.tasks.actions import edit_task


@use_case
def create_block(work: Work, /, task_id: str = "", **fields: Any) -> TimeBlock:
    """`fields` are `start_utc`, `end_utc`, `is_pinned` and, for time already spent, `is_done`."""
    task = tasks.find(work, task_id)
    if task is None:
        raise InvalidInput("A time block needs a task that exists.", "task_id")
    helped_id = task.assignee_id if task.is_someone_elses(work.user_id) else None
    block = TimeBlock.checked(
        **fields, id=new_block_id(task.id), task_id=task.id, helped_id=helped_id
    )
    if task.is_someday and not block.is_done:
        if not _follows_blocks(work, task):
            raise InvalidInput(f"“{task.title}” has been put aside for Someday.", "task_id")
        task = edit_task(work, task.id, is_someday=False)
    if block.is_freed_by(task, work.user_id):
        raise InvalidInput(f"“{task.title}” is finished. Reopen it to give it time.", "task_id")
    if len(blocks.of_task(work, task.id)) >= MAX_BLOCKS_A_TASK:
        raise InvalidInput(f"A task can have at most {MAX_BLOCKS_A_TASK} time blocks.", "task_id")
    block = work.save(block)
    if block.is_done:
        _complete_if_all_done(work, task)
    return block


@use_case
def edit_block(
    work: Work, /, block_id: str, version: int | None = None, **changes: Any
) -> TimeBlock:
    """Ticking the last block completes the task, and unticking any reopens it."""
    before = blocks.get(work, block_id, version)
    if changes.get("task_id", before.task_id) != before.task_id:
        raise InvalidInput("A time block cannot move to another task.", "task_id")
    task = tasks.get(work, before.task_id)
    block = before.edited(**changes)
    if block.is_freed_by(task, work.user_id) and "is_done" not in changes:
        # It was showing as done, and would otherwise vanish from where it has been put.
        block = block.changed(is_done=task.is_done)
    block = work.save(block)
    if block.is_done and not before.is_done:
        _complete_if_all_done(work, task)
    elif changes.get("is_done") is False and task.is_done and _follows_blocks(work, task):
        edit_task(work, task.id, status=Status.BACKLOG)
    return block


@use_case
def delete_block(work: Work, block_id: str, version: int | None = None) -> None:
    work.delete(blocks.get(work, block_id, version))


def _follows_blocks(work: Work, task: Task) -> bool:
    """Blocks are personal, so they change no task that is another's or that is only on view."""
    return work.can_edit(task) and not task.is_someone_elses(work.user_id)


def _complete_if_all_done(work: Work, task: Task) -> None:
    if not _follows_blocks(work, task):
        return
    its_blocks = blocks.of_task(work, task.id)
    besides = times_spent.on_task(work, task.id).minutes_outside([it.span for it in its_blocks])
    is_covered = sum(block.minutes for block in its_blocks) + besides >= task.minutes_needed
    if task.status.is_open and is_covered and all(block.is_done for block in its_blocks):
        edit_task(work, task.id, status=Status.COMPLETED)
