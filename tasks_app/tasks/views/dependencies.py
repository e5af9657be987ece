"""Choosing the tasks that a task waits for."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from tasks_app.tasks import actions
from tasks_app.tasks.addresses import board_url, task_url
from tasks_app.tasks.forms import DependencyForm
from tasks_app.tasks.picking import possible_dependencies
from tasks_app.tasks.repository import tasks

SHOWN = 20


@require_http_methods(["GET", "POST"])
def add_dependency(request: UserRequest, task_id: str) -> HttpResponse:
    """Search the open tasks, and pick one."""
    viewer = request.viewer
    task = tasks.get(viewer, task_id)
    query = (request.POST or request.GET).get("q", "")
    found = possible_dependencies(viewer, task, query, SHOWN + 1)
    form = DependencyForm(request.POST or None)
    first_id = found[0].id if found and query.strip() else ""
    if form.is_valid() and (other_id := form.cleaned_data["other_id"] or first_id):
        with form.catching_refusals():
            actions.add_dependency(viewer, task.id, other_id)
            return saved(request, "Dependency added", undo=True, panel=task_url(task))
    context = {"task": task, "form": form, "query": query}
    context |= {"found": found[:SHOWN], "has_more": len(found) > SHOWN}
    if request.htmx.target == "task-picks":
        return render(request, "tasks/picks.html", context | {"viewer": viewer})
    return render_dialog(request, "tasks/pick_dependency.html", context, behind=board_url(task))


@require_POST
def remove_dependency(request: UserRequest, task_id: str) -> HttpResponse:
    actions.remove_dependency(request.viewer, task_id, request.POST.get("other_id", ""))
    return saved(request, "Dependency removed", undo=True)
