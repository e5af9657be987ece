"""A project's page: its tasks in order, or on its own board."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from nexus_site.core.viewer import Viewer
from nexus_site.reads.spaces import spaces
from nexus_site.web.pages import render_page
from nexus_site.web.request import UserRequest
from tasks_app.projects.outline import Outline
from tasks_app.projects.progress import Progress
from tasks_app.projects.project import Project, ProjectStatus
from tasks_app.projects.repository import projects
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.summary import TaskSummary
from tasks_app.tasks.views.board import render_board

ROWS_AT_ONCE = 200


@require_safe
def show_project(request: UserRequest, project_id: str) -> HttpResponse:
    """List the tasks by section. This is the project's permanent address."""
    viewer = request.viewer
    project = projects.get(viewer, project_id)
    in_order = tasks.summaries_in_project(viewer, project.id)
    asked = request.GET.get("rows", "")
    limit = max(int(asked[:7]) if asked.isdecimal() else 0, ROWS_AT_ONCE)
    context = summary(viewer, project, in_order) | {
        "outline": Outline(viewer, project, in_order, limit),
        "more_rows": limit + ROWS_AT_ONCE,
    }
    return render_page(request, "projects/page.html", context)


@require_safe
def show_board(request: UserRequest, project_id: str) -> HttpResponse:
    """Show the board with this project's tasks alone."""
    project = projects.get(request.viewer, project_id)
    context = summary(
        request.viewer, project, tasks.summaries_in_project(request.viewer, project.id)
    )
    return render_board(request, "projects/board.html", context, project.id)


def summary(viewer: Viewer, project: Project, its_tasks: list[TaskSummary]) -> dict[str, Any]:
    return {
        "project": project,
        "space": project.space_id and spaces.find(viewer, project.space_id),
        "progress": Progress.of(its_tasks),
        "is_overdue": project.is_overdue(viewer.today),
        "project_statuses": list(ProjectStatus),
    }
