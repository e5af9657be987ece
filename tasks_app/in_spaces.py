"""The open tasks and reminders on a space's page."""

from collections.abc import Mapping
from heapq import nsmallest
from operator import itemgetter
from typing import Any

from nexus_site.core.space import Space
from nexus_site.core.targets import references_of
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve
from nexus_site.reads.spaces import members_of
from nexus_site.web.space_sections import ROWS_SHOWN, SpaceSection
from tasks_app.projects.repository import projects
from tasks_app.reminders.reminder import Reminder
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status, Task


def _tasks(viewer: Viewer, space: Space) -> Mapping[str, Any]:
    """What has a due date comes first, the soonest at the top."""
    of_space = {each.id for each in projects.by_id(viewer).values() if each.space_id == space.id}
    found = [
        task
        for status in (Status.IN_PROGRESS, Status.BACKLOG)
        for task in tasks.in_status(viewer, status)
        if (task.project_id in of_space if task.project_id else task.space_id == space.id)
    ]
    zone = viewer.zone
    due = [(resolve(task.due_utc, zone), task) for task in found if task.due_utc]
    first = [task for _, task in nsmallest(ROWS_SHOWN, due, key=itemgetter(0))]
    first += [task for task in found if not task.due_utc]
    rows = [(task, _is_overdue(viewer, task)) for task in first[:ROWS_SHOWN]]
    return {"rows": rows, "total": len(found)}


def _is_overdue(viewer: Viewer, task: Task) -> bool:
    zone = viewer.zone
    return bool(task.due_utc and resolve(task.due_utc, zone) < resolve(viewer.today, zone))


def _reminders(viewer: Viewer, space: Space) -> Mapping[str, Any] | None:
    found = members_of(viewer, Reminder, space.id, list="open")
    references = references_of(viewer, found[:ROWS_SHOWN]).values()
    return {"references": list(references), "total": len(found)} if found else None


SECTIONS = (
    SpaceSection("tasks/in_space.html", 20, _tasks),
    SpaceSection("reminders/in_space.html", 35, _reminders),
)
