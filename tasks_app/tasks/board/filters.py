"""What the board is narrowed to."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

from nexus_site.core.space import Space
from nexus_site.lib.tags import tag_key, tag_keys, without_tags
from tasks_app.projects.project import Project
from tasks_app.tasks.task import Priority, Task


class Flag(StrEnum):
    """Something that holds for an open task at this moment."""

    DUE_THIS_WEEK = "due-this-week"
    OVERDUE = "overdue"
    BLOCKED = "blocked"
    SNOOZED = "snoozed"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


Criterion = Flag | Priority | Project | Space | str


@dataclass(frozen=True)
class Filter:
    """A task needs every flag, and any one of the values in each of the other sets."""

    flags: frozenset[Flag] = frozenset()
    priorities: frozenset[Priority] = frozenset()
    labels: frozenset[str] = frozenset()
    project_ids: frozenset[str] = frozenset()
    space_ids: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return any(getattr(self, each.name) for each in fields(self))

    @cached_property
    def _label_keys(self) -> frozenset[str]:
        return tag_keys(self.labels)

    def has_label(self, label: str) -> bool:
        return tag_key(label) in self._label_keys

    def sift(
        self,
        tasks: list[Task],
        flagged: Mapping[Flag, Set[str]],
        space_of: Callable[[Task], str | None],
    ) -> list[Task]:
        """A snoozed task shows only when snoozed ones are asked for."""
        for flag in self.flags:
            ids = flagged[flag]
            tasks = [task for task in tasks if task.id in ids]
        if Flag.SNOOZED not in self.flags and (snoozed := flagged[Flag.SNOOZED]):
            tasks = [task for task in tasks if task.id not in snoozed]
        if self.priorities:
            tasks = [task for task in tasks if task.priority in self.priorities]
        if self.labels:
            in_use = {label for task in tasks for label in task.labels}
            spellings = set(filter(self.has_label, in_use))
            tasks = [task for task in tasks if not spellings.isdisjoint(task.labels)]
        if self.project_ids:
            tasks = [task for task in tasks if task.project_id in self.project_ids]
        if self.space_ids:
            tasks = [task for task in tasks if space_of(task) in self.space_ids]
        return tasks

    def toggling(self, choice: Criterion) -> Self:
        if isinstance(choice, Project):
            return replace(self, project_ids=self.project_ids ^ {choice.id})
        if isinstance(choice, Space):
            return replace(self, space_ids=self.space_ids ^ {choice.id})
        if isinstance(choice, Flag):
            return replace(self, flags=self.flags ^ {choice})
        if isinstance(choice, Priority):
            return replace(self, priorities=self.priorities ^ {choice})
        if self.has_label(choice):
            return replace(self, labels=without_tags(self.labels, [choice]))
        return replace(self, labels=self.labels | {choice})

    @property
    def parameters(self) -> dict[str, list[str]]:
        """As a query string holds it."""
        return {
            "is": sorted(self.flags),
            "priority": sorted(map(str, self.priorities)),
            "label": sorted(self.labels),
            "project": sorted(self.project_ids),
            "space": sorted(self.space_ids),
        }
