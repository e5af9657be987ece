"""A project's tasks as its page lists them: by section, with subtasks under their parents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.reads import catalogue
from tasks_app.projects.progress import Progress, Share
from tasks_app.projects.project import Project
from tasks_app.tasks.belonging import MAX_DEPTH
from tasks_app.tasks.cards import Card
from tasks_app.tasks.dependencies import blockers
from tasks_app.tasks.summary import TaskSummary
from tasks_app.tasks.task import Status, Task


class Row(NamedTuple):
    card: Card
    subtasks: list["Row"]


class Section(NamedTuple):
    # Empty for the tasks that stand above every section.
    name: str
    rows: list[Row]
    share: Share


class Outline:
    """Archived tasks count, but have no row. Nor has what comes after the first `limit` rows."""

    def __init__(
        self, viewer: Viewer, project: Project, in_order: Sequence[TaskSummary], limit: int
    ) -> None:
        shown = {task.id: task for task in in_order if task.status is not Status.ARCHIVED}
        self._subtasks: dict[str, list[TaskSummary]] = defaultdict(list)
        tops: dict[str, list[TaskSummary]] = {name: [] for name in ("", *project.sections)}
        members: dict[str, list[TaskSummary]] = {name: [] for name in tops}
        for task in shown.values():
            top = _top_of(task, shown)
            section = top.section if top.section in tops else ""
            members[section].append(task)
            (tops[section] if top is task else self._subtasks[task.parent_id or ""]).append(task)
        every = {task.id: task for task in in_order}
        for task in in_order:
            if task.id not in shown:
                section = _top_of(task, every).section
                members[section if section in tops else ""].append(task)
        listed = islice(self._top_down(list(chain.from_iterable(tops.values()))), limit)
        self._cards = _cards_of(viewer, [task.id for task in listed])
        self.sections = [
            Section(name, self._rows(tops[name]), Progress.of(members[name]).tasks) for name in tops
        ]
        self.has_more = len(shown) > limit
        self.is_empty = not (shown or project.sections)

    def _top_down(self, tasks: Sequence[TaskSummary]) -> Iterator[TaskSummary]:
        for task in tasks:
            yield task
            yield from self._top_down(self._subtasks[task.id])

    def _rows(self, tasks: Sequence[TaskSummary]) -> list[Row]:
        return [
            Row(self._cards[task.id], self._rows(self._subtasks[task.id]))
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
