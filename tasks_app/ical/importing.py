"""Makes tasks of a file's to-dos, as steps of the job that imports its events."""

from collections.abc import Iterator, Sequence

from nexus_site.core.work import Work
from nexus_site.dav.original_form import with_uid
from nexus_site.features.ical_originals.original import Original
from nexus_site.features.imports.component_steps import ComponentSteps
from nexus_site.lib.content_lines.components import Component
from tasks_app.ical.read_todo import remarks_on
from tasks_app.ical.storing import store_todo
from tasks_app.tasks.repository import TASKS_COLLECTION, tasks
from tasks_app.tasks.task import Task


class TodoSteps(ComponentSteps[Task]):
    noun = "to-do"
    result_page = "tasks:board"

    def find(self, work: Work, uid: str) -> Task | None:
        return with_uid(work, tasks, TASKS_COLLECTION, uid, home=TASKS_COLLECTION)

    def store(
        self, work: Work, components: Sequence[Component], original: Original, known: Task | None
    ) -> Task:
        return store_todo(work, components, original, known)

    def remarks(
        self, work: Work, components: Sequence[Component], original: Original
    ) -> Iterator[str]:
        return remarks_on(work, components, original.zones())


import_todos = TodoSteps()
