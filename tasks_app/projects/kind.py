"""What the rest of Nexus needs to know about projects."""

from collections.abc import Iterator, Sequence, Set
from datetime import date

from nexus_site.core.account import Account
from nexus_site.core.contents import Fate
from nexus_site.core.entry import Entry
from nexus_site.core.errors import InvalidInput
from nexus_site.core.history.phrases import Phrase
from nexus_site.core.kinds import Kind
from nexus_site.core.moments import DAY, Moment, Window
from nexus_site.core.reference import Reference
from nexus_site.core.searchable import Found, Period, Searchable
from tasks_app.projects.addresses import details_url, page_url
from tasks_app.projects.deletion import delete_project
from tasks_app.projects.history import project_words
from tasks_app.projects.project import Project
from tasks_app.projects.repository import list_position, projects
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Task


class ProjectKind(Kind[Project]):
    repository = projects
    markdown_fields = ("description",)
    search_heading = "Projects"
    part_type = Task.TYPE
    can_leave_parts = True
    has_contents = True

    def entries(
        self, account: Account, entities: Sequence[Project], window: Window
    ) -> Iterator[Entry]:
        for project in entities:
            if project.deadline and window.overlaps(project.deadline, project.deadline + DAY):
                yield deadline_entry(project, project.deadline)

    def reference(
        self, account: Account, entity: Project, recurrence_id: Moment | None = None
    ) -> Reference:
        return Reference(
            type=self.type,
            id=entity.id,
            title=entity.title,
            url=details_url(entity),
            icon=entity.icon,
            color=entity.color,
            detail=f"{entity.status.label} project",
            at=entity.deadline,
        )

    def found(self, account: Account, entity: Project, period: Period) -> Found:
        return Found(self.reference(account, entity), page_url(entity))

    def list_position(self, entity: Project) -> str:
        return list_position(entity)

    def facets(self, entity: Project) -> Iterator[tuple[str, str]]:
        yield "status", entity.status

    def searchable(self, entity: Project) -> Searchable:
        text = "\n".join([entity.description, *entity.sections])
        return Searchable(entity.title, text, entity.deadline or entity.updated_at)

    def trash(self, account: Account, entity: Project) -> None:
        delete_project(account, entity.id, contents=Fate.TRASH)

    def check_removable(self, account: Account, entity: Project, undone_ids: Set[str]) -> None:
        if any(task.id not in undone_ids for task in tasks.in_project(account, entity.id)):
            raise InvalidInput(f"This cannot be undone, because “{entity.title}” now has tasks.")

    def history_words(self, account: Account, before: Project, after: Project) -> Iterator[Phrase]:
        return project_words(account, before, after)


def deadline_entry(project: Project, deadline: date) -> Entry:
    return Entry(
        entity=project,
        id=project.id,
        title=f"Deadline: {project.title}",
        start=deadline,
        end=deadline + DAY,
        url=details_url(project),
        color=project.color,
        is_done=project.is_completed,
    )
