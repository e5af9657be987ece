"""A project's details, in the panel, and its deletion."""

from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.features.containers.forms import FateForm
from nexus_site.features.files.repository import FileFilter, files
from nexus_site.reads.spaces import spaces
from nexus_site.web.pages import render_dialog, render_panel, saved
from nexus_site.web.request import UserRequest
from tasks_app.projects import actions, deletion
from tasks_app.projects.addresses import details_url, page_url
from tasks_app.projects.forms import EditProjectForm, ProjectForm
from tasks_app.projects.repository import projects
from tasks_app.projects.views.page import summary
from tasks_app.tasks.repository import tasks


@require_safe
def read_details(request: UserRequest, project_id: str) -> HttpResponse:
    """Show a project with its files, links and history."""
    project = projects.get(request.viewer, project_id)
    context = summary(
        request.viewer, project, tasks.summaries_in_project(request.viewer, project.id)
    )
    return render_panel(request, "projects/details.html", context, behind=page_url(project))


@require_http_methods(["GET", "POST"])
def new_project(request: UserRequest) -> HttpResponse:
    """Start a project, in the `space` that it was begun from."""
    viewer = request.viewer
    form = ProjectForm(request.POST or None, initial={"space_id": request.GET.get("space")})
    form.offer_spaces(spaces.by_title(viewer))
    if form.is_valid():
        with form.catching_refusals():
            project = actions.create_project(viewer, **form.project_fields(form.fields))
            page = page_url(project)
            return saved(request, "Project created", undo=True, page=page, close_panel=True)
    return render_panel(request, "projects/form.html", {"form": form}, behind=_all_spaces_url())


@require_http_methods(["GET", "POST"])
def edit_project(request: UserRequest, project_id: str) -> HttpResponse:
    """Change any of a project's fields."""
    viewer = request.viewer
    project = projects.get(viewer, project_id)
    initial = EditProjectForm.values_of(project)
    form = EditProjectForm(request.POST or None, initial=initial, version=project.version)
    form.offer_spaces(spaces.by_title(viewer))
    if form.is_valid():
        with form.catching_refusals():
            changes = form.project_fields(form.changes)
            actions.edit_project(viewer, project.id, project.version, **changes)
            return saved(request, "Project saved", undo=True, panel=details_url(project))
    context = {"project": project, "form": form}
    return render_panel(request, "projects/form.html", context, behind=page_url(project))


@require_POST
def set_status(request: UserRequest, project_id: str) -> HttpResponse:
    """Pause, resume or complete a project. Its tasks stay as they are."""
    project = actions.edit_project(request.viewer, project_id, status=request.POST.get("status"))
    return saved(request, f"Project is {project.status.label.lower()}", undo=True)


@require_http_methods(["GET", "POST"])
def delete_project(request: UserRequest, project_id: str) -> HttpResponse:
    """Ask what becomes of the tasks and files, and then delete."""
    viewer = request.viewer
    project = projects.get(viewer, project_id)
    heirs = {id_: each.title for id_, each in projects.by_id(viewer).items() if id_ != project.id}
    form = FateForm(request.POST or None, "project", heirs)
    if form.is_valid():
        with form.catching_refusals():
            job = deletion.delete_project(viewer, project.id, **form.cleaned_data)
            return form.answer(request, job)
    counts = {
        "task": len(tasks.summaries_in_project(viewer, project.id)),
        "file": files.count(viewer, FileFilter(attached_to=project.id)),
    }
    contents = [f"{count} {noun}{pluralize(count)}" for noun, count in counts.items() if count]
    context = {"project": project, "form": form, "contents": contents}
    return render_dialog(request, "projects/delete.html", context, behind=page_url(project))


def _all_spaces_url() -> str:
    return reverse("spaces:list")
