"""Dates, places and deletion for many tasks at once. Each is one commit, and so one undo."""

from collections.abc import Callable, Sequence

from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound
from tasks_app.models.task import Task
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import MAX_BULK_IDS

TaskAction = Callable[[Work, Task], object]


@use_case
def act_on_many(work: Work, task_ids: Sequence[str], action: TaskAction) -> int:
    """Returns how many of them it changed. If one is unknown or refused, none changes."""
    if len(task_ids) > MAX_BULK_IDS:
        raise InvalidInput(f"Change at most {MAX_BULK_IDS} tasks at once.", "ids")
    before = tasks.find_many(work, task_ids)
    if before.keys() != set(task_ids):
        raise NotFound("One of these tasks has been deleted, so none was changed.")
    for task_id in dict.fromkeys(task_ids):
        action(work, tasks.get(work, task_id))
    after = tasks.find_many(work, task_ids)
    return sum(after.get(task_id) != task for task_id, task in before.items())
