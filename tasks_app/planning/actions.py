"""Accepting a proposal."""

from dataclasses import replace
from datetime import datetime

from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.features.availability.routines import routine_source
from nexus_site.lib.errors import OutOfDate
from tasks_app.models.block import TimeBlock, new_block_id
from tasks_app.planning.intervals import QUARTER
from tasks_app.planning.proposal import BlockChange, Proposal
from tasks_app.planning.situation import PlanScope
from tasks_app.tasks.actions import edit_task

# For this long, a proposal is not outdated merely because its first block has begun.
TIME_TO_DECIDE = QUARTER


@use_case
def accept(work: Work, scope: PlanScope, digest: str, made_at: datetime) -> Proposal:
    """The check commits with the blocks, so of two acceptances the second is outdated."""
    now = work.committed.now
    is_recent = now - TIME_TO_DECIDE <= made_at <= now
    proposal = Proposal(replace(work.committed, now=made_at if is_recent else now), scope)
    if proposal.digest != digest:
        raise OutOfDate("This plan is out of date. Ask for a new one.")
    _store(work, proposal)
    return proposal


@use_case
def replan(work: Work, scope: PlanScope) -> Proposal | None:
    """Stores the plan unseen if it only moves blocks and leaves nothing for the user to settle."""
    proposal = Proposal(work.committed, scope)
    moved = {change.task_id for change in proposal.changes}
    is_late = any(each.task_id in moved and not each.was_overdue for each in proposal.late)
    has_pins = proposal.pins_in_the_way or proposal.routine_pins_in_the_way
    if is_late or has_pins or not (proposal.all_changes and proposal.only_moves):
        return None
    _store(work, proposal)
    return proposal


def _store(work: Work, proposal: Proposal) -> None:
    """The proposal has already kept to open tasks and to the limit on a task's blocks."""
    for change in proposal.changes:
        _apply(work, change)
    for routine_id, block, span, is_pinned in proposal.routine_changes:
        source = routine_source(proposal.situation.routines.by_id[routine_id].type)
        if span:
            block_id = block.id if block else None
            source.save_block(work, routine_id, block_id, span, is_pinned=is_pinned)
        elif block:
            source.delete_block(work, block.id)
    scope, workload = proposal.scope, proposal.situation.workload
    for task_id in sorted((scope.ticked - scope.unticked) & workload.keys()):
        edit_task(work, task_id, chosen_week=scope.first_day)


def _apply(work: Work, change: BlockChange) -> None:
    task_id, block, span, is_pinned = change
    if span:
        fields = {"start_utc": span.start, "end_utc": span.end, "is_pinned": is_pinned}
        new = {"id": new_block_id(task_id), "task_id": task_id}
        work.save(block.changed(**fields) if block else TimeBlock.checked(**new, **fields))
    elif block:
        work.delete(block)
