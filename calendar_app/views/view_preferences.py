"""The Calendar page of the settings, and the switch to the browser's time zone."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from calendar_app.forms.view_preferences import ViewPreferencesForm
from calendar_app.layout.second_zone import place_of
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subjects import Subject, settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


def add_to_settings() -> None:
    settings_pages.add(Subject("Calendar", "calendar-days", "calendar:settings", 14))


@require_form_method
def edit_view_preferences(request: UserRequest) -> HttpResponse:
    """Choose the visible hours, weekends and a second time zone."""
    viewer = request.viewer
    form = ViewPreferencesForm(request.POST or None, viewer)
    if form.is_valid():
        with form.catching_refusals():
            change_preferences(viewer, viewer.user_version, **form.changes)
            return saved(request, "Calendar settings saved")
    return settings_pages.render(request, "calendar/settings.html", {"form": form})


@require_POST
def switch_zone(request: UserRequest) -> HttpResponse:
    user = change_preferences(request.viewer, default_tzid=request.POST.get("zone", ""))
    return saved(request, f"Showing {place_of(user.preferences.default_tzid)} time")
