"""The tray beside the week: showing it, adding to it and folding it."""

import re
from datetime import date

from django import forms
from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.accounts.preferences import change_preferences
from nexus_site.lib.moments import week_start
from nexus_site.web.fields import DayField
from nexus_site.web.forms import cleaned
from nexus_site.web.pages import saved
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest
from tasks_app.planning.tray import PAGE, tray_for
from tasks_app.tasks.actions import create_task, edit_task

_EFFORTS = (15, 30, 45, 60, 90, 120, 180, 240)


class TrayForm(forms.Form):
    day = DayField(required=False)
    shown = forms.IntegerField(required=False, min_value=1)


@require_safe
def show_tray(request: UserRequest) -> HttpResponse:
    """The first `shown` tasks that need time, for the week that holds `day`."""
    asked = cleaned(TrayForm(request.GET))
    return HttpResponse(_tray(request, asked["day"] or request.viewer.today, asked["shown"] or 0))


def tray_with_page(request: UserRequest, day: date) -> str:
    """A tab that has room for the tray says how many cards it shows, and saves a request."""
    shown = request.META.get("HTTP_NEXUS_TRAY", "")
    if not (re.fullmatch("[0-9]{1,6}", shown) and request.viewer.preferences.shows_tray):
        return ""
    return _tray(request, day, max(int(shown), PAGE))


def _tray(request: UserRequest, day: date, shown: int) -> str:
    viewer = request.viewer
    tray = tray_for(viewer, day, shown or PAGE)
    context = {"viewer": viewer, "tray": tray, "efforts": _EFFORTS}
    return render_html("blocks/tray_contents.html", context | {"shown": shown or PAGE}, request)


@require_POST
def add_to_tray(request: UserRequest) -> HttpResponse:
    """Add a task with a `title` and perhaps an `effort`, chosen for the week of `day`."""
    title, effort = request.POST.get("title", ""), request.POST.get("effort") or None
    create_task(request.viewer, title=title, effort_minutes=effort, chosen_week=_week(request))
    return saved(request, "Task added", undo=True)


@require_POST
def choose_task(request: UserRequest, task_id: str) -> HttpResponse:
    """Choose a task for the week of `day`, or with no `day` for no week."""
    task = edit_task(request.viewer, task_id, chosen_week=_week(request))
    return saved(
        request, "Chosen for the week" if task.chosen_week else "Left for later", undo=True
    )


def _week(request: UserRequest) -> date | None:
    day = cleaned(TrayForm(request.POST))["day"]
    return week_start(day, request.viewer.preferences.first_weekday) if day else None


@require_POST
def fold_tray(request: UserRequest) -> HttpResponse:
    """Remember whether the tray is folded away."""
    change_preferences(request.viewer, shows_tray=request.POST.get("folded") != "true")
    return saved(request)
