"""A project's tasks as its page lists them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.reads import catalogue
from tasks_app.models.project import Project
from tasks_app.models.summary import DoneOutOf, ProgressTotals, TaskSummary
from tasks_app.models.task import Status, Task
from tasks_app.repositories.tasks import tasks as repository
from tasks_app.tasks.cards import Card
from tasks_app.tasks.dependencies import blockers
from tasks_app.tasks.hierarchy import MAX_DEPTH


class OutlineRow(NamedTuple):
    card: Card
    subtasks: list["OutlineRow"]


class OutlineSection(NamedTuple):
    # The name is empty for the tasks that stand above every section.
    name: str
    rows: list[OutlineRow]
    share: DoneOutOf


class ProjectOutline:
    """Archived tasks count, but have no row. Nor has what comes after the first `limit` rows."""

    def __init__(self, viewer: Viewer, project: Project, limit: int) -> None:
        every = {task.id: task for task in repository.summaries_in_project(viewer, project.id)}
        shown = {id_: task for id_, task in every.items() if task.status is not Status.ARCHIVED}
        self._subtasks: dict[str, list[TaskSummary]] = defaultdict(list)
        tops: dict[str, list[TaskSummary]] = {name: [] for name in ("", *project.sections)}
        members: dict[str, list[TaskSummary]] = {name: [] for name in tops}
        for task in every.values():
            is_shown = task.id in shown
            top = _top_of(task, shown if is_shown else every) if task.parent_id else task
            section = top.section if top.section in tops else ""
            members[section].append(task)
            if is_shown:
                place = tops[section] if top is task else self._subtasks[task.parent_id or ""]
                place.append(task)
        listed = islice(self._top_down(list(chain.from_iterable(tops.values()))), limit)
        self._cards = _cards_of(viewer, [task.id for task in listed])
        self.sections = [
            OutlineSection(name, self._rows(tops[name]), ProgressTotals.of(members[name]).tasks)
            for name in tops
        ]
        self.has_more = len(shown) > limit
        self.is_empty = not (shown or project.sections)

    def _top_down(self, tasks: Sequence[TaskSummary]) -> Iterator[TaskSummary]:
        for task in tasks:
            yield task
            yield from self._top_down(self._subtasks[task.id])

    def _rows(self, tasks: Sequence[TaskSummary]) -> list[OutlineRow]:
        return [
            OutlineRow(self._cards[task.id], self._rows(self._subtasks[task.id]))
            for task in tasks
            if task.id in self._cards
        ]


def _cards_of(viewer: Viewer, task_ids: Sequence[str]) -> dict[str, Card]:
    found = catalogue.among(viewer, Task, task_ids)
    waits_for = blockers(viewer, found.values())
    return {id_: Card.of(task, viewer, waits_for[id_]) for id_, task in found.items()}


def _top_of(task: TaskSummary, shown: dict[str, TaskSummary]) -> TaskSummary:
    """A restored task can make a chain too deep, or close it. Those tasks stand by themselves."""
    top = task
    for _ in range(MAX_DEPTH + 1):
        if (parent := shown.get(top.parent_id or "")) is None:
            return top
        top = parent
    return task
