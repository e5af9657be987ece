"""The working hours in the settings, and each space's own hours."""

from django.http import HttpResponse
from django.urls import reverse

from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.features.availability.hours_form import HoursForm, hours_in_words
from nexus_site.features.spaces.actions import edit_space
from nexus_site.reads.spaces import spaces
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from tasks_app.planning.hours_forms import WorkingHoursForm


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
    rows = [(space, hours_in_words(space.hours, viewer)) for space in spaces.by_title(viewer)]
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
