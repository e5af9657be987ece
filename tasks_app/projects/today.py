"""Projects' deadlines on the Today page."""

from collections.abc import Iterator, Sequence

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.web.day_sources import DaySource, Group, Line
from tasks_app.projects.kind import deadline_entry
from tasks_app.projects.project import Project
from tasks_app.projects.repository import projects


class ProjectSource(DaySource):
    type = Project.TYPE
    group = Group.TASKS

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[Line]:
        return (_line(e.entity, e) for e in entries if isinstance(e.entity, Project))

    def overdue(self, viewer: Viewer) -> Iterator[Line]:
        for project in projects.by_id(viewer).values():
            if project.deadline and project.is_overdue(viewer.today):
                yield _line(project, deadline_entry(project, project.deadline))


def _line(project: Project, entry: Entry) -> Line:
    return Line(
        entry, icon=project.icon, label="Project", label_color=project.color, is_deadline=True
    )
