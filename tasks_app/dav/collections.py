"""The two collections that every user has, and tasks as their VTODO members."""

from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.built_in import BuiltInSource
from nexus_site.dav.collections import Collection, Description
from nexus_site.dav.original_format import EDITION, OriginalFormat, components_in
from nexus_site.dav.resources import PutBody, Resource
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.ical.writing import ZonesInUse
from tasks_app.dav.plan import PlanFormat
from tasks_app.ical.storing import store_todo
from tasks_app.ical.write_todo import write_todo
from tasks_app.models.task import Task
from tasks_app.repositories.tasks import TASKS_COLLECTION, tasks
from tasks_app.tasks.actions import delete_task

_TASKS = Description("Tasks", "#F97316")
_PLAN = Description("Plan", "#3B82F6")


class TaskCollections(BuiltInSource):
    def every(self, viewer: Viewer) -> list[Collection]:
        # Repeats are written on the user's clock.
        tzid = viewer.preferences.default_tzid
        stamp = f"{EDITION} {tzid}"
        return [
            Collection(self, TASKS_COLLECTION, TASKS_COLLECTION, _TASKS, ("VTODO",), stamp=stamp),
            Collection(
                self,
                "plan",
                "plan",
                _PLAN,
                ("VEVENT",),
                is_read_only=True,
                stamp=tzid,
                own_formats=(PlanFormat(),),
            ),
        ]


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
        task = tasks.get(work, current.entities[0].id) if current else None
        original = self.original_in(upload, collection, name)
        if task and task.ical:
            original = original.changed(imported_digest=task.ical.imported_digest)
        # Format 1 never sent a parent that was chosen in Nexus, so the device has removed none.
        had_parent_line = bool(task and task.ical and task.ical.parent_uid)
        keeps_parent = upload.edits_earlier_text and not (had_parent_line or original.parent_uid)
        store_todo(work, components_in(upload), original, task, keeps_parent=keeps_parent)

    def remove(self, work: Work, collection: Collection, resource: Resource) -> None:
        delete_task(work, resource.entities[0].id)
