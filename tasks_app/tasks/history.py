"""A task's changes in plain words."""

from collections.abc import Iterator

from nexus_site.core.history_words import (
    HistoryEntry,
    Phrase,
    mid_sentence,
    say,
    set_words,
    text_words,
    title_words,
    value_words,
)
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Moment
from nexus_site.web import formats
from tasks_app.blocks.repository import blocks
from tasks_app.projects.repository import projects
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Task


def task_words(viewer: Viewer, before: Task, after: Task) -> Iterator[Phrase]:
    def when(moment: Moment | None) -> str:
        return mid_sentence(formats.when(moment, viewer)) if moment else ""

    if before.status is not after.status:
        yield say("Moved to {}", after.status.label)
    if before.priority is not after.priority:
        way = "raised" if after.priority < before.priority else "lowered"
        yield say(f"Priority {way} from {{}} to {{}}", before.priority.code, after.priority.code)
    yield from title_words(before.title, after.title)
    yield from value_words("Due date", when(before.due_utc), when(after.due_utc))
    yield from value_words("Start", when(before.start_utc), when(after.start_utc))
    yield from value_words("Effort", _effort(before), _effort(after))
    yield from set_words("Label", before.labels, after.labels)
    yield from text_words("Description", before.description, after.description)
    yield from text_words("Repeat", before.rrule, after.rrule)
    yield from _dependency_words(viewer, set(before.depends_on), set(after.depends_on))
    yield from _hierarchy_words(viewer, before, after)
    if before.snoozed_until != after.snoozed_until:
        until = when(after.snoozed_until)
        yield say("Snoozed until {}", until) if until else say("Snooze ended")


def schedulings(viewer: Viewer, task: Task) -> Iterator[HistoryEntry]:
    for block in blocks.of_task(viewer, task.id):
        start = mid_sentence(formats.when(block.start_utc, viewer))
        yield HistoryEntry(block.created_at, say("Scheduled for {}", start))


def _effort(task: Task) -> str:
    return formats.duration(task.effort_minutes) if task.effort_minutes else ""


def _hierarchy_words(viewer: Viewer, before: Task, after: Task) -> Iterator[Phrase]:
    if before.project_id != after.project_id:
        project = projects.find(viewer, after.project_id or before.project_id or "")
        way = "Added to" if after.project_id else "Taken out of"
        yield say(f"{way} {{}}", project.title if project else "a deleted project")
    else:
        yield from value_words("Section", before.section, after.section)
    if before.parent_id != after.parent_id:
        parent = tasks.find(viewer, after.parent_id or before.parent_id or "")
        way = "Now" if after.parent_id else "No longer"
        yield say(f"{way} a subtask of {{}}", parent.title if parent else "a deleted task")


def _dependency_words(viewer: Viewer, before: set[str], after: set[str]) -> Iterator[Phrase]:
    others = tasks.find_many(viewer, before ^ after) if before != after else {}
    for other_id in sorted(before ^ after):
        title = others[other_id].title if other_id in others else "a deleted task"
        yield say("Now waits for {}" if other_id in after else "No longer waits for {}", title)
