"""Every user's two collections, one for each shared space's tasks, and tasks as VTODOs."""

from collections.abc import Iterator
from dataclasses import replace

from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.built_in import BuiltInSource
from nexus_site.dav.collections import Collection, Description, formats_lent_to
from nexus_site.dav.original_format import EDITION, OriginalFormat, components_in
from nexus_site.dav.resources import PutBody, Resource
from nexus_site.features.ical_originals.original import Original
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.ical.own_alarms import ALARM_LINES
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.reads.spaces import shared_space
from tasks_app.dav.plan import PlanFormat
from tasks_app.ical.storing import content_of_todo, store_todo
from tasks_app.ical.write_todo import write_todo
from tasks_app.models.task import Task
from tasks_app.repositories.tasks import TASKS_COLLECTION, tasks
from tasks_app.tasks.actions import delete_task

_TASKS = Description("Tasks", "#F97316")
_PLAN = Description("Plan", "#3B82F6")


class TaskCollections(BuiltInSource):
    def every(self, viewer: Viewer) -> Iterator[Collection]:
        # Repeats are written on the user's clock.
        tzid = viewer.preferences.default_tzid
        stamp = f"{EDITION} {tzid}"
        own = Collection(self, TASKS_COLLECTION, TASKS_COLLECTION, _TASKS, ("VTODO",), stamp=stamp)
        yield own
        lent = formats_lent_to(viewer, "plan")
        yield Collection(
            self,
            "plan",
            "plan",
            _PLAN,
            ("VEVENT",),
            is_read_only=True,
            stamp=" ".join([tzid, *(each.stamp for each in lent)]),
            own_formats=(PlanFormat(), *lent),
            is_merged=True,
        )
        # A list stays once it has had a task, so that deleting the last does not remove it.
        for partition in viewer.shared:
            if partition.head.mark(Task.TYPE) and (space := shared_space(viewer, partition.id)):
                yield replace(
                    own,
                    name=f"{TASKS_COLLECTION}-{space.id}",
                    description=replace(_TASKS, display_name=space.title),
                    space_id=space.id,
                    role=partition.role,
                )


class TodoFormat(OriginalFormat[Task]):
    component = "VTODO"
    types = (Task.TYPE,)
    repository = tasks
    home = TASKS_COLLECTION

    def components(self, viewer: Viewer, entity: Task, zones: ZonesInUse) -> list[Component]:
        return write_todo(viewer, entity, zones)

    def store(
        self,
        work: Work,
        collection: Collection,
        name: str,
        upload: PutBody,
        current: Resource | None,
    ) -> None:
        task = tasks.get(work.whole, current.entities[0].id) if current else None
        original = self.original_in(upload, collection, name)
        if task and task.ical:
            original = original.changed(imported_digest=task.ical.imported_digest)
        # Format 1 never sent a parent that was chosen in Nexus, so the device has removed none.
        had_parent_line = bool(task and task.ical and task.ical.parent_uid)
        keeps_parent = upload.edits_earlier_text and not (had_parent_line or original.parent_uid)
        store_todo(work, components_in(upload), original, task, keeps_parent=keeps_parent)

    def store_alarms(self, work: Work, current: Resource, given: PutBody, sent: PutBody) -> bool:
        task = tasks.get(work.whole, current.entities[0].id)
        old, new = (
            content_of_todo(work, components_in(it), it.calendar.zones) for it in (given, sent)
        )
        if old != new:
            return False
        _, alarms = Original.of(components_in(sent), sent.calendar.zones).without_alarms()
        work.whole.save(task.with_own({ALARM_LINES: alarms}))
        return True

    def refiled(self, entity: Task, space_id: str | None) -> Task:
        return entity.changed(
            space_id=space_id, project_id=None, section="", project_rank=None, parent_id=None
        )

    def remove(self, work: Work, collection: Collection, resource: Resource) -> None:
        delete_task(work.whole, resource.entities[0].id)
