"""A project's tasks as its page lists them: by section, with subtasks under their parents."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nexus_site.core.account import Account
from tasks_app.projects.progress import Progress, Share
from tasks_app.projects.project import Project
from tasks_app.tasks.belonging import MAX_DEPTH
from tasks_app.tasks.cards import Card
from tasks_app.tasks.dependencies import blockers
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
        self, account: Account, project: Project, in_order: Sequence[Task], limit: int
    ) -> None:
        self._account, self._room = account, limit
        shown = {task.id: task for task in in_order if task.status is not Status.ARCHIVED}
        self._blockers = blockers(account, shown.values())
        self._subtasks: dict[str, list[Task]] = defaultdict(list)
        tops: dict[str, list[Task]] = {name: [] for name in ("", *project.sections)}
        members: dict[str, list[Task]] = {name: [] for name in tops}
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
        self.sections = [
            Section(name, self._rows(tops[name]), Progress.of(members[name]).tasks) for name in tops
        ]
        self.has_more = len(shown) > limit
        self.is_empty = not (shown or project.sections)

    def _rows(self, tasks: Sequence[Task]) -> list[Row]:
        rows = []
        for task in tasks:
            if self._room <= 0:
                break
            self._room -= 1
            card = Card.of(task, self._account, self._blockers[task.id])
            rows.append(Row(card, self._rows(self._subtasks[task.id])))
        return rows


def _top_of(task: Task, shown: dict[str, Task]) -> Task:
    """A restored task can make a chain too deep, or close it. Those tasks stand by themselves."""
    top = task
    for _ in range(MAX_DEPTH + 1):
        if (parent := shown.get(top.parent_id or "")) is None:
            return top
        top = parent
    return task
