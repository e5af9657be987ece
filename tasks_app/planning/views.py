"""The proposal beside the week, and the working hours in the settings."""

from collections import defaultdict
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Moment, format_moment, is_day, local_date, resolve
from nexus_site.web.formats import clock, duration, full_day, when
from nexus_site.web.pages import render_panel, saved
from nexus_site.web.request import UserRequest
from tasks_app.models.task import Task
from tasks_app.planning import actions
from tasks_app.planning.forms import AcceptForm, ScopeForm, WorkingHoursForm
from tasks_app.planning.plan import Placement, Reason, Shortfall
from tasks_app.planning.proposal import WEEK, PlanScope, Proposal, propose, week_to_plan

_SENTENCES = {
    Reason.NO_ROOM: "No room for {minutes}.",
    Reason.STARTS_LATER: "{start}.",
    Reason.WAITS: "Waits for “{blocker}”, which this plan does not finish.",
    Reason.TOO_MANY_BLOCKS: "{minutes} is left out, as it has all the blocks that a task can.",
    Reason.OVERDUE: "Due {due}, before this plan begins.",
    Reason.LATE: "Too little free time before it is due ({due}).",
    Reason.LATE_START: "It cannot start before it is due ({due}).",
    Reason.LATE_DEPENDENCY: "“{blocker}” is not finished before this is due ({due}).",
    Reason.LATE_BLOCK: "One of its blocks ends after it is due ({due}).",
    Reason.OUT_OF_ORDER: "It has a block before “{blocker}” is finished.",
}
_HEADINGS = {
    "Will be late": {
        Reason.OVERDUE,
        Reason.LATE,
        Reason.LATE_START,
        Reason.LATE_DEPENDENCY,
        Reason.LATE_BLOCK,
    },
    "Out of order": {Reason.OUT_OF_ORDER},
    "Does not fit": {Reason.NO_ROOM, Reason.WAITS, Reason.TOO_MANY_BLOCKS},
    "Starts later": {Reason.STARTS_LATER},
}


class ProposalRow(NamedTuple):
    task: Task
    start: str
    end: str
    times: str


class ShortfallRow(NamedTuple):
    task: Task
    sentences: list[str]


@require_safe
def show_proposal(request: UserRequest) -> HttpResponse:
    viewer, asked = request.viewer, _read(ScopeForm, request.GET)
    day = max(asked["week"] or viewer.today, viewer.today)
    scope = PlanScope(day, True) if asked["unfinished"] else PlanScope(week_to_plan(viewer, day))
    proposal = propose(viewer, scope)
    week_url = _week_url(proposal, viewer)
    context = {
        "proposal": proposal,
        "last_day": scope.first_day + WEEK - DAY,
        "days": rows_by_day(proposal, viewer),
        "shortfalls": shortfall_rows(proposal, viewer),
        "left_free": proposal.free_minutes - proposal.minutes,
        "is_fresh": "fresh" in request.GET,
        "week_url": week_url,
        "following_url": _proposal_url(scope._replace(first_day=scope.first_day + WEEK)),
    }
    return render_panel(request, "planning/proposal.html", context, behind=week_url)


@require_POST
def accept_proposal(request: UserRequest) -> HttpResponse:
    seen = _read(AcceptForm, request.POST)
    scope = PlanScope(seen["week"], seen["unfinished"])
    try:
        proposal = actions.accept(request.viewer, scope, seen["digest"], seen["made_at"])
    except actions.Outdated:
        return saved(request, panel=_proposal_url(scope, fresh="1"))
    count = len(proposal.placements)
    message = f"Planned {duration(proposal.minutes)} in {count} block{pluralize(count)}"
    return saved(request, message, undo=True, close_panel=True)


@require_POST
def replan_unfinished(request: UserRequest) -> HttpResponse:
    """Move them at once if all of them fit, or else show what stands in the way."""
    viewer = request.viewer
    proposal = propose(viewer, PlanScope(viewer.today, only_unfinished=True))
    if not proposal.placements or not all(each.is_unavoidable for each in proposal.shortfalls):
        return saved(request, panel=_proposal_url(proposal.scope))
    try:
        actions.accept(viewer, proposal.scope, proposal.digest, viewer.now)
    except actions.Outdated:
        return saved(request, panel=_proposal_url(proposal.scope))
    first = when(proposal.placements[0].span.start, viewer)
    return saved(request, f"Re-planned {duration(proposal.minutes)}. Next: {first}", undo=True)


@require_form_method
def edit_working_hours(request: UserRequest) -> HttpResponse:
    viewer = request.viewer
    form = WorkingHoursForm(request.POST or None, viewer)
    if form.is_valid():
        with form.catching_refusals():
            hours = form.cleaned_data["working_hours"]
            change_preferences(viewer, viewer.user_version, working_hours=hours)
            return saved(request, "Working hours saved")
    return settings_pages.render(request, "planning/working_hours.html", {"form": form})


def _read(form_class: type[ScopeForm], data: QueryDict) -> dict[str, Any]:
    form = form_class(data)
    if not form.is_valid():
        raise InvalidInput("This is not a week that can be planned. Choose Plan my week again.")
    return form.cleaned_data


def _proposal_url(scope: PlanScope, **more: str) -> str:
    query = {"week": str(scope.first_day)} | ({"unfinished": "1"} if scope.only_unfinished else {})
    return f"{reverse('planning:proposal')}?{urlencode(query | more)}"


def _week_url(proposal: Proposal, viewer: Viewer) -> str:
    """It opens at the first block, with every hour if the visible ones would hide working time."""
    first = proposal.placements[0].span.start if proposal.placements else proposal.scope.first_day
    url = reverse("calendar:week", args=[local_date(first, viewer.zone)])
    top, bottom = (hour * 60 for hour in viewer.preferences.visible_hours)
    periods = viewer.preferences.working_hours
    is_cropped = any(each.from_minute < top or each.until_minute > bottom for each in periods)
    return f"{url}?hours=all" if is_cropped else url


def rows_by_day(proposal: Proposal, viewer: Viewer) -> list[tuple[date, list[ProposalRow]]]:
    def row(placement: Placement) -> ProposalRow:
        start, end = placement.span
        times = f"{clock(start, viewer)}–{clock(end, viewer)}"
        task = proposal.tasks[placement.task_id]
        return ProposalRow(task, format_moment(start), format_moment(end), times)

    days = groupby(proposal.placements, lambda each: local_date(each.span.start, viewer.zone))
    return [(day, [row(each) for each in placements]) for day, placements in days]


def shortfall_rows(proposal: Proposal, viewer: Viewer) -> dict[str, list[ShortfallRow]]:
    """Each task once, under the heading of its gravest shortfall."""
    by_task = defaultdict(list)
    for shortfall in proposal.shortfalls:
        by_task[shortfall.task_id].append(shortfall)
    groups: dict[str, list[ShortfallRow]] = {heading: [] for heading in _HEADINGS}
    for task_id in sorted(by_task, key=lambda each: proposal.tasks[each].priority):
        reasons = {shortfall.reason for shortfall in by_task[task_id]}
        heading = next(heading for heading, its in _HEADINGS.items() if reasons & its)
        sentences = [_sentence(each, proposal, viewer) for each in by_task[task_id]]
        groups[heading].append(ShortfallRow(proposal.tasks[task_id], sentences))
    return {heading: group for heading, group in groups.items() if group}


def _sentence(shortfall: Shortfall, proposal: Proposal, viewer: Viewer) -> str:
    task, blocker = proposal.tasks[shortfall.task_id], proposal.tasks.get(shortfall.blocker_id)
    sentence = _SENTENCES[shortfall.reason]
    return sentence.format(
        minutes=duration(shortfall.minutes),
        blocker=blocker.title if blocker else "",
        due=_due(task.due_utc, viewer) if task.due_utc and "{due}" in sentence else "",
        start=_held_until(task, viewer) if "{start}" in sentence else "",
    )


def _due(due: Moment, viewer: Viewer) -> str:
    day = full_day(due, viewer)
    return day if is_day(due) else f"{day} at {clock(due, viewer)}"


def _held_until(task: Task, viewer: Viewer) -> str:
    holds = {"Starts on": task.start_utc, "Snoozed until": task.snoozed_until}
    instants = [(resolve(until, viewer.zone), words) for words, until in holds.items() if until]
    until, words = max(instants, default=(viewer.now, ""))
    return f"{words} {full_day(until, viewer)}"
