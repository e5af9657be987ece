"""The proposal beside the week: showing it, accepting it, and re-planning in one step."""

from collections import Counter
from datetime import date
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.routines import Routine, routine_source, routine_sources
from nexus_site.lib.errors import OutOfDate
from nexus_site.lib.moments import format_moment, local_date
from nexus_site.web.formats import clock, when
from nexus_site.web.pages import render_panel, saved
from nexus_site.web.request import UserRequest
from tasks_app.blocks.actions import edit_block
from tasks_app.models.block import unplanned_minutes
from tasks_app.models.task import Task
from tasks_app.planning import actions
from tasks_app.planning.forms import AcceptForm, ScopeForm, pin_text, read, scope_fields, scope_from
from tasks_app.planning.free_time import SpaceHours
from tasks_app.planning.intervals import Interval, overlaps
from tasks_app.planning.plan import NEVER, Placement
from tasks_app.planning.proposal import BlockChange, Proposal, week_to_plan
from tasks_app.planning.routines import RoutineChange
from tasks_app.planning.situation import WEEK, PlanScope
from tasks_app.planning.wording import sentence_for_routine, shortfall_groups, summary_of

# How many tasks without time in the plan are offered for ticking.
_MOST_OFFERED = 30


class BlockRow(NamedTuple):
    item: Task | Routine
    start: str
    end: str
    times: str
    # Where it is now, if it is moving.
    moved_from: str
    # How the address names it, if the user has dragged it.
    pin: str
    is_clashing: bool


class TaskRow(NamedTuple):
    task: Task
    minutes: int
    is_ticked: bool
    # Whether it is planned unless it is unticked.
    is_default: bool


class RoutineRow(NamedTuple):
    routine: Routine
    block_count: int
    is_ticked: bool
    shortfall: str


@require_safe
def show_proposal(request: UserRequest) -> HttpResponse:
    viewer, asked = request.viewer, read(ScopeForm, request.GET)
    scope = scope_from(asked | {"week": week_to_plan(viewer, asked["week"] or viewer.today)})
    proposal = Proposal(viewer, scope)
    week_url = _week_url(proposal, viewer)
    context = {
        "proposal": proposal,
        "fields": scope_fields(scope),
        "summary": summary_of(proposal),
        "days": _rows_by_day(proposal, viewer),
        "tasks": _task_rows(proposal),
        "routines": _routine_rows(proposal),
        "unpin_routes": {it.type: it.unpin_route for it in routine_sources(viewer)},
        "others": _other_rows(proposal, viewer),
        "shortfalls": shortfall_groups(proposal, viewer),
        "has_hours": any(SpaceHours(viewer).hours.values()),
        "is_fresh": "fresh" in request.GET,
        "url": _proposal_url(scope),
        "week_url": week_url,
        "following_url": _proposal_url(PlanScope(scope.first_day + WEEK)),
    }
    return render_panel(request, "planning/proposal.html", context, behind=week_url)


@require_POST
def accept_proposal(request: UserRequest) -> HttpResponse:
    seen = read(AcceptForm, request.POST)
    scope = scope_from(seen)
    try:
        proposal = actions.accept(request.viewer, scope, seen["digest"], seen["made_at"])
    except OutOfDate:
        return saved(request, panel=f"{_proposal_url(scope)}&fresh=1")
    message = f"Planned: {summary_of(proposal) or 'no block changed'}"
    return saved(request, message, undo=True, close_panel=True)


@require_POST
def replan_from_now(request: UserRequest) -> HttpResponse:
    """Move the blocks of `?week=` at once if nothing is lost by it, or else show the proposal."""
    viewer = request.viewer
    scope = PlanScope(week_to_plan(viewer, read(ScopeForm, request.GET)["week"] or viewer.today))
    if (proposal := actions.replan(viewer, scope)) is None:
        return saved(request, panel=_proposal_url(scope))
    return saved(request, f"Re-planned: {summary_of(proposal)}", undo=True)


@require_POST
def pin_block(request: UserRequest, block_id: str, is_pinned: bool) -> HttpResponse:
    """Keep plans from moving a block, or let them."""
    edit_block(request.viewer, block_id, is_pinned=is_pinned)
    return saved(request, "Block pinned" if is_pinned else "Block unpinned", undo=True)


def _proposal_url(scope: PlanScope) -> str:
    return f"{reverse('planning:proposal')}?{urlencode(scope_fields(scope))}"


def _week_url(proposal: Proposal, viewer: Viewer) -> str:
    """It opens at the first block, with every hour if the visible ones would hide working time."""
    starts = (change.span.start for change in proposal.all_changes if change.span)
    first = min(starts, default=proposal.situation.period.start)
    url = reverse("calendar:week", args=[local_date(first, viewer.zone)])
    top, bottom = (hour * 60 for hour in viewer.preferences.visible_hours)
    periods = (period for hours in SpaceHours(viewer).hours.values() for period in hours)
    is_cropped = any(each.from_minute < top or each.until_minute > bottom for each in periods)
    return f"{url}?hours=all" if is_cropped else url


def _rows_by_day(proposal: Proposal, viewer: Viewer) -> list[tuple[date, list[BlockRow]]]:
    def row(span: Interval, change: BlockChange | RoutineChange) -> BlockRow:
        item_id = change[0]
        return BlockRow(
            proposal.situation.routines.by_id.get(item_id) or proposal.tasks[item_id],
            format_moment(span.start),
            format_moment(span.end),
            f"{clock(span.start, viewer)}–{clock(span.end, viewer)}",
            when(change.block.start_utc, viewer) if change.block else "",
            pin_text(Placement(span, item_id)) if change.is_pinned else "",
            change.is_pinned and overlaps(span, proposal.situation.busy),
        )

    placed = [(change.span, change) for change in proposal.all_changes if change.span]
    placed.sort(key=lambda each: each[0])
    days = groupby(placed, lambda each: local_date(each[0].start, viewer.zone))
    return [(day, [row(*each) for each in changes]) for day, changes in days]


def _task_rows(proposal: Proposal) -> list[TaskRow]:
    """Those with time in the plan, and those that the user has ticked or unticked."""
    scope, minutes = proposal.scope, Counter[str]()
    for span, task_id in proposal.placements:
        minutes[task_id] += span.minutes
    shown = (minutes.keys() | scope.ticked | scope.unticked) & proposal.situation.workload.keys()
    return [
        TaskRow(task, minutes[task.id], task.id not in scope.unticked, task.id not in scope.ticked)
        for task in sorted(map(proposal.tasks.__getitem__, shown), key=lambda t: (t.priority, t.id))
    ]


def _routine_rows(proposal: Proposal) -> dict[str, list[RoutineRow]]:
    """Under their headings: those that have or lack time in the plan, and the unticked ones."""
    counts = Counter(routine_id for _, routine_id in proposal.routine_placements)
    lacking = {it.id: sentence_for_routine(it, count) for it, count in proposal.routines_lacking}
    groups: dict[str, list[RoutineRow]] = {}
    for id_, routine in proposal.situation.routines.by_id.items():
        row = RoutineRow(
            routine, counts[id_], id_ not in proposal.scope.unticked, lacking.get(id_, "")
        )
        if row.block_count or row.shortfall or not row.is_ticked:
            groups.setdefault(routine_source(routine.type).heading, []).append(row)
    return groups


def _other_rows(proposal: Proposal, viewer: Viewer) -> list[TaskRow]:
    """The tasks that are neither due nor chosen, and have no block to move."""
    situation, scope = proposal.situation, proposal.scope
    listed = situation.wanted | scope.unticked | {each.task_id for each in proposal.placements}
    others = [
        TaskRow(task, minutes, is_ticked=False, is_default=False)
        for task, blocks, spent in situation.workload.values()
        if task.id not in listed and not task.is_snoozed(scope.last_day)
        if (minutes := unplanned_minutes(task, blocks, spent))
    ]
    others.sort(key=lambda row: (row.task.priority, row.task.deadline(viewer.zone) or NEVER))
    return others[:_MOST_OFFERED]
