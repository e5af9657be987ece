"""A task's project, section and subtasks, as its panel shows and changes them."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from nexus_site.core.viewer import Viewer
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest
from tasks_app.projects.ordering import file_task
from tasks_app.projects.progress import Progress
from tasks_app.projects.repository import projects
from tasks_app.tasks import actions
from tasks_app.tasks.cards import Card
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Task


def belonging_context(viewer: Viewer, task: Task) -> dict[str, Any]:
    subtasks = tasks.subtasks(viewer, task.id)
    return {
        "project": projects.by_id(viewer).get(task.project_id or ""),
        "project_choices": projects.on_offer(viewer, task.project_id),
        "parent": task.parent_id and tasks.find(viewer, task.parent_id),
        "subtasks": [Card.of(each, viewer) for each in subtasks],
        "subtask_share": Progress.of(subtasks).tasks,
    }


@require_POST
def choose_project(request: UserRequest, task_id: str) -> HttpResponse:
    """Move a task and its subtasks to a `project_id`, or to a `section` of their project."""
    place = {name: request.POST[name] for name in ("project_id", "section") if name in request.POST}
    task = file_task(request.viewer, task_id, **place)
    project = projects.find(request.viewer, task.project_id or "")
    message = f"Moved to {task.section or project.title}" if project else "Taken out of its project"
    return saved(request, message, undo=True)


@require_POST
def add_subtask(request: UserRequest, task_id: str) -> HttpResponse:
    """Add a subtask, in its parent's project and section."""
    parent = tasks.get(request.viewer, task_id)
    actions.create_task(request.viewer, title=request.POST.get("title", ""), parent_id=parent.id)
    return saved(request, "Subtask added", undo=True)


@require_POST
def detach_subtask(request: UserRequest, task_id: str) -> HttpResponse:
    """Make a subtask a task of its own."""
    actions.edit_task(request.viewer, task_id, parent_id=None)
    return saved(request, "No longer a subtask", undo=True)
