"""The few fields of a task that place it in its project, which are far quicker to read."""

from datetime import datetime
from typing import ClassVar

from nexus_site.core.entity import Entity
from tasks_app.tasks.task import Status, Task


class TaskSummary(Entity):
    """It is only ever read from a stored task, so nothing is checked again."""

    TYPE: ClassVar[str] = Task.TYPE

    created_at: datetime
    updated_at: datetime
    status: Status
    effort_minutes: int | None
    completed_at: datetime | None
    section: str
    project_rank: str | None
    parent_id: str | None

    @property
    def is_done(self) -> bool:
        return self.completed_at is not None
