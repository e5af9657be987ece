"""The working hours in the settings, and each space's own hours."""

from calendar import day_abbr
from datetime import time
from itertools import groupby

from django.http import HttpResponse
from django.urls import reverse

from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.core.preferences import MINUTES_A_DAY, WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.features.spaces.actions import edit_space
from nexus_site.reads.spaces import spaces
from nexus_site.web.formats import clock
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from tasks_app.planning.hours_forms import HoursForm, WorkingHoursForm


@require_form_method
def edit_working_hours(request: UserRequest) -> HttpResponse:
    viewer = request.viewer
    form = WorkingHoursForm(request.POST or None, viewer)
    if form.is_valid():
        with form.catching_refusals():
            given = form.cleaned_data
            buffer, cap = given["buffer_minutes"] or 0, given["daily_cap_minutes"]
            limits = {"buffer_minutes": buffer, "daily_cap_minutes": cap}
            change_preferences(viewer, viewer.user_version, working_hours=given["hours"], **limits)
            return saved(request, "Working hours saved")
    rows = [(space, _in_words(space.hours, viewer)) for space in spaces.by_title(viewer)]
    context = {"form": form, "spaces": rows}
    return settings_pages.render(request, "planning/working_hours.html", context)


@require_form_method
def edit_space_hours(request: UserRequest, space_id: str) -> HttpResponse:
    """With every day off, the space's tasks take the working hours again."""
    viewer = request.viewer
    space = spaces.get(viewer, space_id)
    form = HoursForm(request.POST or None, viewer, space.hours, space.version)
    if form.is_valid():
        with form.catching_refusals():
            edit_space(viewer, space.id, space.version, hours=form.cleaned_data["hours"])
            return saved(request, "Hours saved", undo=True)
    context, behind = {"form": form, "space": space}, reverse("planning:working-hours")
    return render_dialog(request, "planning/space_hours.html", context, behind=behind)


def _in_words(hours: WorkingHours, viewer: Viewer) -> str:
    """Days that have the same hours are named together."""

    def at(minute: int) -> str:
        return clock(time(*divmod(minute % MINUTES_A_DAY, 60)), viewer)

    days: dict[str, list[str]] = {}
    for weekday, periods in groupby(hours, lambda period: period.weekday):
        times = " and ".join(f"{at(each.from_minute)}–{at(each.until_minute)}" for each in periods)
        days.setdefault(times, []).append(day_abbr[weekday])
    return "; ".join(f"{', '.join(names)} {times}" for times, names in days.items())
