"""Accepting a proposal."""

from dataclasses import replace
from datetime import datetime

from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from tasks_app.blocks.actions import create_block, delete_block
from tasks_app.planning.intervals import QUARTER
from tasks_app.planning.proposal import PlanScope, Proposal, propose

# For this long, a proposal is not outdated merely because its first block has begun.
TIME_TO_DECIDE = QUARTER


class Outdated(Exception):
    """Planning again no longer gives the proposal that the user saw."""


@use_case
def accept(work: Work, scope: PlanScope, digest: str, made_at: datetime) -> Proposal:
    """The check commits with the blocks, so of two acceptances the second is outdated."""
    now = work.committed.now
    is_recent = now - TIME_TO_DECIDE <= made_at <= now
    proposal = propose(replace(work.committed, now=made_at if is_recent else now), scope)
    if proposal.digest != digest:
        raise Outdated
    # Removals come first, as they make room under a task's limit of blocks.
    for block in proposal.replaced:
        delete_block(work, block.id, block.version)
    for placement in proposal.placements:
        span = placement.span
        create_block(work, placement.task_id, start_utc=span.start, end_utc=span.end)
    return proposal
