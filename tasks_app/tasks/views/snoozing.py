"""Taking a task off the board until a date."""

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods, require_POST

from nexus_site.lib.moments import DAY
from nexus_site.web import formats
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from tasks_app.tasks import actions
from tasks_app.tasks.addresses import board_url
from tasks_app.tasks.forms import SnoozeForm
from tasks_app.tasks.repository import tasks


@require_http_methods(["GET", "POST"])
def snooze_task(request: UserRequest, task_id: str) -> HttpResponse:
    """Ask for a date. The panel's presets post here too."""
    viewer = request.viewer
    task = tasks.get(viewer, task_id)
    initial = {"snoozed_until": task.snoozed_until or viewer.today + DAY}
    form = SnoozeForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            until = form.cleaned_data["snoozed_until"]
            actions.edit_task(viewer, task.id, snoozed_until=until)
            return saved(request, f"Snoozed until {formats.full_day(until, viewer)}", undo=True)
    context = {"task": task, "form": form}
    return render_dialog(request, "tasks/snooze.html", context, behind=board_url(task))


@require_POST
def wake_task(request: UserRequest, task_id: str) -> HttpResponse:
    actions.edit_task(request.viewer, task_id, snoozed_until=None)
    return saved(request, "Back on the board", undo=True)
