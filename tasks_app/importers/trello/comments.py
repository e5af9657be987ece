"""Keeps the comments that an earlier export had, and that have since passed Trello's cap."""

from typing import Any

from nexus_site.core.work import Work
from nexus_site.features.imports.records import Maker
from tasks_app.importers.markdown import COMMENTS_HEADING, Comment, signed
from tasks_app.tasks.actions import create_task, edit_task
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Task

_OPENING = f"### {COMMENTS_HEADING}\n\n"


def adding_comments(comments: list[Comment]) -> Maker:
    """An update adds those that are new, where it would otherwise replace them all."""

    def update(work: Work, task_id: str, description: str, **changes: Any) -> Task:
        _, found, earlier = tasks.get(work, task_id).description.rpartition(_OPENING)
        if found:
            above = description.rpartition(_OPENING)[0].rstrip() if comments else description
            added = [text for text in map(signed, comments) if text not in earlier]
            description = "\n\n".join(filter(None, [above, _OPENING + earlier, *added]))
        return edit_task(work, task_id, description=description, **changes)

    return Maker(Task, create_task, update)
