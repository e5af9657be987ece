"""What the rest of Nexus needs to know about projects."""

from collections.abc import Iterator, Sequence, Set
from datetime import date
from functools import partial

from nexus_site.core.capabilities import (
    Actions,
    Command,
    Container,
    History,
    Lists,
    Pill,
    Search,
    Searchable,
    SearchMatch,
    SearchPeriod,
    Timeline,
    Trash,
)
from nexus_site.core.entry import Entry
from nexus_site.core.kinds import Kind
from nexus_site.core.viewer import Viewer
from nexus_site.features.containers.contents import Fate
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Window
from tasks_app.projects.addresses import details_url, page_url
from tasks_app.projects.deletion import delete_project, remaining_parts
from tasks_app.projects.history import project_words
from tasks_app.projects.project import Project
from tasks_app.projects.repository import list_position, projects
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Task


class ProjectTimeline(Timeline[Project]):
    def entries(
        self, viewer: Viewer, entities: Sequence[Project], window: Window
    ) -> Iterator[Entry]:
        for project in entities:
            if project.deadline and window.overlaps(project.deadline, project.deadline + DAY):
                yield deadline_entry(project, project.deadline)


def _found(viewer: Viewer, entity: Project, period: SearchPeriod) -> SearchMatch:
    return SearchMatch(project_kind.reference(viewer, entity), page_url(entity))


def _searchable(entity: Project) -> Searchable:
    text = "\n".join([entity.description, *entity.sections])
    return Searchable(entity.title, text, entity.deadline or entity.updated_at)


def _check_removable(viewer: Viewer, entity: Project, undone_ids: Set[str]) -> None:
    if any(task.id not in undone_ids for task in tasks.in_project(viewer, entity.id)):
        raise InvalidInput(f"This cannot be undone, because “{entity.title}” now has tasks.")


def deadline_entry(project: Project, deadline: date) -> Entry:
    return Entry(
        source=project,
        id=project.id,
        title=f"Deadline: {project.title}",
        start=deadline,
        end=deadline + DAY,
        url=details_url(project),
        color=project.color,
        is_done=project.is_completed,
    )


project_kind: Kind[Project] = Kind(
    projects,
    icon="flag",
    route="projects:details",
    pill=lambda viewer, project: Pill(f"{project.status.label} project", project.deadline),
    commands=(Command("New project", "plus", "projects:new", 54, "panel"),),
    actions=Actions(delete=partial(delete_project, contents=Fate.TRASH)),
    lists=Lists(list_position, lambda project: [("status", project.status)]),
    history=History(project_words),
    trash=Trash(check_removable=_check_removable),
    search=Search(_searchable, _found),
    timeline=ProjectTimeline(),
    container=Container(Task.TYPE, remaining_parts=remaining_parts, can_leave_parts=True),
)
