"""The few fields of a task that its project needs, which are far quicker to read than all."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic import TypeAdapter

from tasks_app.models.task import Status, Task

# The catalogue's facet that holds a `Standing`.
STANDING = "standing"


class Standing(NamedTuple):
    """What a task adds to its project's progress. Many tasks have the same."""

    project_id: str
    status: Status
    is_done: bool
    effort_minutes: int | None


class TaskSummary(NamedTuple):
    """Summaries sort in their project's order."""

    project_rank: str
    id: str
    section: str
    parent_id: str | None
    status: Status
    is_done: bool
    effort_minutes: int | None


_STANDINGS, _SUMMARIES = TypeAdapter(list[Standing]), TypeAdapter(list[TaskSummary])


def summary_facet(project_id: str) -> str:
    return f"summary#{project_id}"


def project_facets(task: Task, project_id: str) -> Iterator[tuple[str, str]]:
    state = task.status, task.is_done, task.effort_minutes
    place = task.project_rank or "", task.id, task.section, task.parent_id
    yield STANDING, json.dumps(Standing(project_id, *state))
    yield summary_facet(project_id), json.dumps(TaskSummary(*place, *state))


def standings_in(values: Iterable[str]) -> list[Standing]:
    return _STANDINGS.validate_json(f"[{','.join(values)}]")


def summaries_in(values: Iterable[str]) -> list[TaskSummary]:
    return _SUMMARIES.validate_json(f"[{','.join(values)}]")
