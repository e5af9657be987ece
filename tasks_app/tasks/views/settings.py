"""The Tasks page of the settings."""

from django.http import HttpResponse

from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subjects import Subject, settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest
from tasks_app.tasks.forms import TaskSettingsForm


def add_to_settings() -> None:
    settings_pages.add(Subject("Tasks", "square-check", "tasks:settings", 16))


@require_form_method
def edit_task_settings(request: UserRequest) -> HttpResponse:
    """Choose when completed tasks are archived."""
    viewer = request.viewer
    form = TaskSettingsForm(request.POST or None, viewer.preferences.archive_after_days)
    if form.is_valid():
        with form.catching_refusals():
            change_preferences(viewer, **form.cleaned_data)
            return saved(request, "Task settings saved")
    return settings_pages.render(request, "tasks/settings.html", {"form": form})
