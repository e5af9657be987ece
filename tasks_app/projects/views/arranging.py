"""What is done on a project's list: adding and moving tasks and sections."""

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods, require_POST

from nexus_site.lib.errors import NotFound
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest
from tasks_app.projects import ordering
from tasks_app.projects.addresses import page_url
from tasks_app.projects.forms import SectionForm
from tasks_app.projects.repository import projects
from tasks_app.tasks.actions import create_task
from tasks_app.tasks.repository import tasks


@require_POST
def add_task(request: UserRequest, project_id: str) -> HttpResponse:
    """Add a task at the foot of a section."""
    project = projects.get(request.viewer, project_id)
    fields = {name: request.POST.get(name, "") for name in ("title", "section")}
    create_task(request.viewer, project_id=project.id, **fields)
    return saved(request, "Task added", undo=True)


@require_POST
def move_task(request: UserRequest, project_id: str, task_id: str) -> HttpResponse:
    """Save a drop, or a move made with the keyboard."""
    if tasks.get(request.viewer, task_id).project_id != project_id:
        raise NotFound("This task is no longer in the project.")
    place = (request.POST.get(name, "") for name in ("section", "above_id"))
    ordering.move_task(request.viewer, task_id, *place)
    return saved(request, "Task moved", undo=True)


@require_POST
def add_section(request: UserRequest, project_id: str) -> HttpResponse:
    """Add a section below the others."""
    ordering.add_section(request.viewer, project_id, request.POST.get("title", ""))
    return saved(request, "Section added", undo=True)


@require_http_methods(["GET", "POST"])
def rename_section(request: UserRequest, project_id: str) -> HttpResponse:
    """Rename the `section` that the address names."""
    project = projects.get(request.viewer, project_id)
    name = request.GET.get("section", "")
    form = SectionForm(request.POST or None, initial={"name": name})
    if form.is_valid():
        with form.catching_refusals():
            ordering.rename_section(request.viewer, project.id, name, form.cleaned_data["name"])
            return saved(request, "Section renamed", undo=True)
    return render_dialog(request, "projects/rename.html", {"form": form}, behind=page_url(project))


@require_POST
def move_section(request: UserRequest, project_id: str, by: int) -> HttpResponse:
    """Move a section past its neighbour."""
    ordering.move_section(request.viewer, project_id, request.POST.get("section", ""), by)
    return saved(request, "Section moved", undo=True)


@require_POST
def remove_section(request: UserRequest, project_id: str) -> HttpResponse:
    """Remove a section, and keep its tasks."""
    ordering.remove_section(request.viewer, project_id, request.POST.get("section", ""))
    return saved(request, "Section removed. Its tasks are at the top.", undo=True)
