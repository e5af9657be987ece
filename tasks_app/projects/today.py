"""Projects' deadlines on the Today page."""

from collections.abc import Iterator, Sequence

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.web.day_sources import DayGroup, DaySource, Line
from tasks_app.projects.kind import deadline_entry
from tasks_app.projects.project import Project
from tasks_app.projects.repository import projects


class ProjectSource(DaySource):
    type = Project.TYPE
    group = DayGroup.TASKS

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[Line]:
        return (_project_line(e.entity, e) for e in entries if isinstance(e.entity, Project))

    def overdue(self, viewer: Viewer) -> Iterator[Line]:
        for project in projects.by_id(viewer).values():
            if project.deadline and project.is_overdue(viewer.today):
                yield _project_line(project, deadline_entry(project, project.deadline))


def _project_line(project: Project, entry: Entry) -> Line:
    return Line(
        entry, icon=project.icon, label="Project", label_color=project.color, is_deadline=True
    )
