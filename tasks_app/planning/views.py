"""The proposal beside the week, and the working hours in the settings."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subjects import settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, local_date
from nexus_site.web.formats import duration, when
from nexus_site.web.pages import render_panel, saved
from nexus_site.web.request import UserRequest
from tasks_app.planning import actions, words
from tasks_app.planning.forms import AcceptForm, ScopeForm, WorkingHoursForm
from tasks_app.planning.proposal import WEEK, Proposal, Scope, propose, week_to_plan


@require_safe
def show_proposal(request: UserRequest) -> HttpResponse:
    viewer, asked = request.viewer, _read(ScopeForm, request.GET)
    day = max(asked["week"] or viewer.today, viewer.today)
    scope = Scope(day, True) if asked["unfinished"] else Scope(week_to_plan(viewer, day))
    proposal = propose(viewer, scope)
    week_url = _week_url(proposal, viewer)
    context = {
        "proposal": proposal,
        "last_day": scope.first_day + WEEK - DAY,
        "days": words.rows_by_day(proposal, viewer),
        "shortfalls": words.shortfalls(proposal, viewer),
        "left_free": proposal.free_minutes - proposal.minutes,
        "is_fresh": "fresh" in request.GET,
        "week_url": week_url,
        "following_url": _proposal_url(scope._replace(first_day=scope.first_day + WEEK)),
    }
    return render_panel(request, "planning/proposal.html", context, behind=week_url)


@require_POST
def accept_proposal(request: UserRequest) -> HttpResponse:
    seen = _read(AcceptForm, request.POST)
    scope = Scope(seen["week"], seen["unfinished"])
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
    proposal = propose(viewer, Scope(viewer.today, only_unfinished=True))
    if not proposal.placements or not all(each.is_unavoidable for each in proposal.setbacks):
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


def _proposal_url(scope: Scope, **more: str) -> str:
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
