"""Fits another app's projects, tasks and reminders into Nexus's limits, and says what is lost."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any, NamedTuple, TypeVar

from django.urls import reverse

from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.ledger import digest_of
from nexus_site.features.imports.records import Fields, Ids, Maker, Record
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import (
    MAX_MARKDOWN_BYTES,
    MAX_TAG_LENGTH,
    MAX_TAGS,
    MAX_TITLE_LENGTH,
    plain_text,
)
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.markdown.escaping import literal
from nexus_site.lib.moments import Moment, local_date
from tasks_app.importers.markdown import in_words
from tasks_app.models.project import MAX_SECTION_LENGTH, MAX_SECTIONS, Project
from tasks_app.models.reminder import Reminder
from tasks_app.models.task import Status, Task
from tasks_app.projects.actions import create_project, edit_project
from tasks_app.reminders.actions import create_reminder, edit_reminder
from tasks_app.repositories.projects import projects
from tasks_app.tasks.actions import create_task, edit_task
from tasks_app.tasks.repeats import check_rule

K = TypeVar("K", bound=Hashable)

UNREADABLE = "was not understood"

_NUMBER_ROOM = len(" (200)")


def _update_project(work: Work, project_id: str, sections: list[str], **changes: Any) -> Project:
    """A section that the source has dropped stays, since tasks may still stand in it."""
    together = list(dict.fromkeys([*sections, *projects.get(work, project_id).sections]))
    return edit_project(work, project_id, sections=together, **changes)


PROJECTS = Maker(Project, create_project, _update_project)
TASKS = Maker(Task, create_task, edit_task)


class IncomingReminder(NamedTuple):
    # What tells it from the task's others, the same in every export.
    name: str
    at: datetime
    rule: str | None


@dataclass
class IncomingItem:
    """A project or a task, while it is being read."""

    title: str
    fields: dict[str, Any] = field(default_factory=dict)
    # The description is the text, then the asides, then the parts.
    text: str = ""
    asides: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    reminders: list[IncomingReminder] = field(default_factory=list)

    @property
    def short_title(self) -> str:
        return clipped(self.title, MAX_TITLE_LENGTH) or "Untitled"

    @property
    def content(self) -> str:
        """A digest, without the times that move when nothing that is imported has changed."""
        times = {"completed_at": bool(self.fields["completed_at"]), "unarchived_at": None}
        return digest_of([self.title, self.fields | times, self.text, self.asides, self.parts])

    def set_aside(self, name: str, value: str, reason: str) -> None:
        """Keeps in the description what cannot go into its field."""
        self.asides.append(f"{name}: {literal(value)}")
        quoted = f"“{clipped(value, 60)}”"
        self.remarks.append(f"The {name.lower()} {quoted} {reason}, so it is in the description.")

    def label(self, names: Iterable[str]) -> None:
        distinct = list(dict.fromkeys(filter(None, map(str.strip, names))))
        kept = [name for name in distinct if len(name) <= MAX_TAG_LENGTH][:MAX_TAGS]
        self.fields["labels"] = kept
        if others := [name for name in distinct if name not in kept]:
            self.set_aside("Label", ", ".join(others), "is past the limits for labels")

    def schedule(self, start: Moment | None, due: Moment | None, zone: tzinfo) -> None:
        if start and due and not is_in_order(start, due, zone):
            self.set_aside("Start", in_words(start, zone), "comes after the due date")
            start = None
        self.fields |= {"start_utc": start, "due_utc": due}

    def mark(self, status: Status, completed_at: datetime | None, now: datetime) -> None:
        self.fields |= {"status": status, "completed_at": completed_at}
        if status is Status.COMPLETED:
            # Otherwise the worker would archive it at once, and the import could not be undone.
            self.fields["unarchived_at"] = now

    def as_project(self, key: str, sections: Iterable[str]) -> Record:
        names = list(sections)
        fields = self.fitted() | {"sections": names}
        return Record(PROJECTS, key, self.title, fields, ", ".join(names), self.remarks)

    def as_task(
        self, viewer: Viewer, key: str, content: str, project_key: str, parent_key: str = ""
    ) -> Record:
        fitted = self.fitted()

        def fields(ids: Ids) -> Fields:
            placed = {"project_id": ids.of(project_key), "parent_id": ids.of(parent_key)}
            return fitted | placed | ({} if placed["project_id"] else {"section": ""})

        detail = " · ".join(filter(None, self._details(viewer, is_subtask=bool(parent_key))))
        return Record(TASKS, key, self.title, fields, detail, self.remarks, content)

    def _details(self, viewer: Viewer, *, is_subtask: bool) -> list[str]:
        due, status = self.fields.get("due_utc"), self.fields["status"]
        return [
            self.fields["section"],
            "Subtask" if is_subtask else "",
            "" if status is Status.BACKLOG else status.label,
            f"Due {in_words(due, viewer.zone)}" if due else "",
            "Repeats" if self.fields.get("rrule") else "",
        ]

    def fitted(self) -> dict[str, Any]:
        parts = [self.text.strip(), "\n".join(self.asides), *self.parts]
        if len(self.title) > MAX_TITLE_LENGTH:
            parts.insert(0, self.title)
            self.remarks.append("Its title was shortened, and is whole in the description.")
        description = plain_text("\n\n".join(filter(None, parts))).encode()
        if len(description) > MAX_MARKDOWN_BYTES:
            self.remarks.append("Its description and comments were cut off at 200 KB.")
        return self.fields | {
            "title": self.short_title,
            "description": description[:MAX_MARKDOWN_BYTES].decode(errors="ignore"),
        }


def is_in_order(start: Moment, due: Moment, zone: tzinfo) -> bool:
    try:
        Task.checked(title="-", start_utc=start, due_utc=due).check_dates(zone)
    except InvalidInput:
        return False
    return True


def can_repeat(viewer: Viewer, due: Moment | None, rule: str | None) -> bool:
    try:
        check_rule(viewer, Task.checked(title="-", due_utc=due, rrule=rule))
    except InvalidInput:
        return False
    return True


def parents_first(keys: Iterable[K], parents: dict[K, K]) -> list[K]:
    """Otherwise in the order given. A tie that closes a circle is taken out of `parents`."""
    ordered: dict[K, None] = {}
    for first in keys:
        chain: dict[K, None] = {}
        key: K | None = first
        while key is not None and key not in ordered:
            chain[key] = None
            if parents.get(key) in chain:
                del parents[key]
            key = parents.get(key)
        ordered.update(dict.fromkeys(reversed(chain)))
    return list(ordered)


def page_of(project_key: str, ids: Ids) -> str:
    project_id = ids.of(project_key)
    return reverse("projects:page", args=[project_id]) if project_id else ""


def section_names(project: IncomingItem, headings: Mapping[K, str]) -> dict[K, str]:
    """A section is known by its name, so the second "Later" becomes "Later (2)"."""
    names: dict[K, str] = {}
    for key, heading in list(headings.items())[:MAX_SECTIONS]:
        name = stem = clipped(heading, MAX_SECTION_LENGTH - _NUMBER_ROOM) or "Untitled"
        taken, number = set(names.values()), 1
        while name in taken:
            name = f"{stem} ({(number := number + 1)})"
        names[key] = name
    if len(headings) > MAX_SECTIONS:
        project.remarks.append(f"Tasks past its first {MAX_SECTIONS} sections are in no section.")
    return names


def _create(work: Work, /, **fields: Any) -> Reminder:
    """Otherwise an old backup would ring all of its reminders at once."""
    if fields["trigger_utc"] < work.now and not fields["rrule"]:
        raise InvalidInput("Its time has passed.")
    return create_reminder(work, **fields)


_REMINDERS = Maker(Reminder, _create, edit_reminder)


def remind_with(
    task: IncomingItem, at: datetime, anchor: Moment, name: str, viewer: Viewer
) -> None:
    """A reminder that is set relative to the task's date, and so repeats if the task does."""
    rule = task.fields["rrule"]
    is_another_day = local_date(at, viewer.zone) != local_date(anchor, viewer.zone)
    if rule and (task.fields["repeats_from_completion"] or (is_another_day and "BY" in rule)):
        task.remarks.append("Its reminder is for the next time only.")
        rule = None
    task.reminders.append(IncomingReminder(name, at, rule))


def reminder_records(viewer: Viewer, task: IncomingItem, task_record: Record) -> list[Record]:
    """These follow the task's own record. A finished task has none."""
    distinct = {each.name: each for each in task.reminders if task.fields["status"].is_open}
    return [_record(viewer, each, task, task_record) for each in distinct.values()]


def _record(viewer: Viewer, reminder: IncomingReminder, task: IncomingItem, of: Record) -> Record:
    def fields(ids: Ids) -> Fields:
        if (target := ids.target(of.key)) is None:
            raise InvalidInput("Its task was left out.")
        timing = {"trigger_utc": reminder.at, "rrule": reminder.rule}
        return {"title": task.short_title, "about": target, **timing}

    key, detail = f"{of.key}\nreminder {reminder.name}", in_words(reminder.at, viewer.zone)
    return Record(_REMINDERS, key, task.title, fields, detail, content=of.content)
