"""The read-only calendar of time blocks, due tasks and reminders, for clients that ignore VTODO."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

from nexus_site.core.entity import Entity
from nexus_site.core.log import Action, Change
from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection, Form
from nexus_site.dav.resources import Resource
from nexus_site.lib.ical.writing import ZonesInUse, write_file
from nexus_site.lib.moments import DAY, FIRST_YEAR, LAST_YEAR, Window
from nexus_site.reads.timeline import entities_near
from tasks_app.blocks.block import TimeBlock
from tasks_app.blocks.kind import tasks_of
from tasks_app.blocks.repository import blocks
from tasks_app.dav.plan_events import events_for, uid_of
from tasks_app.reminders.pausing import not_paused
from tasks_app.reminders.reminder import Reminder
from tasks_app.reminders.repository import reminders
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status, Task

# The timeline holds every event too, so a longer range is cheaper to answer without it.
_MOST_DAYS_FROM_TIMELINE = 100
_SUFFIX = ".ics"


class PlanForm(Form):
    component = "VEVENT"
    types = (Task.TYPE, TimeBlock.TYPE, Reminder.TYPE)

    def every(self, viewer: Viewer, collection: Collection) -> Iterator[Resource]:
        stored = [*blocks.short_list(viewer), *reminders.short_list(viewer)]
        return _members(viewer, [*tasks.in_any_status(viewer), *stored])

    def find_many(
        self, viewer: Viewer, collection: Collection, names: Sequence[str]
    ) -> dict[str, Resource]:
        ids = defaultdict(list)
        for name in names:
            type_name, _, entity_id = name.removesuffix(_SUFFIX).partition("-")
            ids[type_name.upper()].append(entity_id)
        found = [
            entity
            for repository in (tasks, blocks, reminders)
            for entity in repository.find_many(viewer, ids[repository.entity_class.TYPE]).values()
        ]
        wanted = set(names)
        return {each.name: each for each in _members(viewer, found) if each.name in wanted}

    def candidates(
        self, viewer: Viewer, collection: Collection, start: datetime | None, end: datetime | None
    ) -> Iterator[Resource]:
        if not (start and end and FIRST_YEAR < start.year <= end.year < LAST_YEAR):
            return self.every(viewer, collection)
        if (end - start).days > _MOST_DAYS_FROM_TIMELINE:
            return self.every(viewer, collection)
        # A day more on either side covers dates and floating times in any zone.
        window = Window((start - DAY).date(), (end - start).days + 4, UTC)
        # The timeline knows only the first due date of a task that repeats.
        repeating = [task for task in tasks.open(viewer) if task.rrule]
        near = {each.id: each for each in [*entities_near(viewer, window), *repeating]}
        return _members(viewer, near.values())

    def touched(
        self, viewer: Viewer, collection: Collection, changes: Sequence[Change]
    ) -> Iterator[str]:
        items = [item for change in changes for item in change.items if item.type in self.types]
        edited = tasks.find_many(viewer, {item.id for item in items if item.type == Task.TYPE})
        for item in items:
            task = edited.get(item.id)
            was_never_due = task and not task.due_utc and "dueUtc" not in item.fields
            if item.action is Action.DELETED or not was_never_due:
                yield uid_of(item.type, item.id) + _SUFFIX
            if item.type == Task.TYPE and (
                item.action is not Action.UPDATED or "status" in item.fields
            ):
                about = reminders.open_about(viewer, item.id)
                yield from (uid_of(each.TYPE, each.id) + _SUFFIX for each in about)
        for its_blocks in blocks.of_tasks(viewer, edited).values():
            yield from (uid_of(block.TYPE, block.id) + _SUFFIX for block in its_blocks)


def _members(viewer: Viewer, entities: Iterable[Entity]) -> Iterator[Resource]:
    """What the week shows of these."""
    its_blocks, unfinished = [], []
    for entity in entities:
        match entity:
            case TimeBlock():
                its_blocks.append(entity)
            case Task() if entity.due_utc and entity.status is not Status.ARCHIVED:
                yield _resource(viewer, entity)
            case Reminder() if not entity.is_finished:
                unfinished.append(entity)
    yield from (_resource(viewer, each) for each in not_paused(viewer, unfinished))
    owners = tasks_of(viewer, its_blocks)
    for block in its_blocks:
        if (task := owners.get(block.task_id)) and not block.is_freed_by(task):
            yield _resource(viewer, block, task)


def _resource(viewer: Viewer, *entities: Entity) -> Resource:
    uid, tzid = uid_of(entities[0].TYPE, entities[0].id), viewer.preferences.default_tzid
    write = partial(_file, viewer, entities)
    return Resource(viewer, uid + _SUFFIX, PlanForm.component, uid, entities, write, tzid)


def _file(viewer: Viewer, entities: Sequence[Entity]) -> bytes:
    zones = ZonesInUse()
    return b"".join(write_file(events_for(viewer, entities, zones), zones))
