"""The two collections that every user has."""

from nexus_site.core.viewer import Viewer
from nexus_site.dav.built_in import BuiltInSource
from nexus_site.dav.collections import Collection, Description
from nexus_site.dav.original_form import EDITION
from tasks_app.dav.plan import PlanForm
from tasks_app.tasks.repository import TASKS_COLLECTION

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
                own_forms=(PlanForm(),),
            ),
        ]
