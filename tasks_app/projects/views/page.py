"""A project's page: its tasks in order, or on its own board."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from nexus_site.core.account import Account
from nexus_site.core.spaces.repository import spaces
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
    account = request.account
    project = projects.get(account, project_id)
    in_order = tasks.summaries_in_project(account, project.id)
    asked = request.GET.get("rows", "")
    limit = max(int(asked[:7]) if asked.isdecimal() else 0, ROWS_AT_ONCE)
    context = summary(account, project, in_order) | {
        "outline": Outline(account, project, in_order, limit),
        "more_rows": limit + ROWS_AT_ONCE,
    }
    return render_page(request, "projects/page.html", context)


@require_safe
def show_board(request: UserRequest, project_id: str) -> HttpResponse:
    """Show the board with this project's tasks alone."""
    project = projects.get(request.account, project_id)
    context = summary(
        request.account, project, tasks.summaries_in_project(request.account, project.id)
    )
    return render_board(request, "projects/board.html", context, project.id)


def summary(account: Account, project: Project, its_tasks: list[TaskSummary]) -> dict[str, Any]:
    return {
        "project": project,
        "space": project.space_id and spaces.find(account, project.space_id),
        "progress": Progress.of(its_tasks),
        "is_overdue": project.is_overdue(account.today),
        "project_statuses": list(ProjectStatus),
    }
