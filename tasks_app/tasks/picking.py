"""Finding an open task by a few words of its title."""

from collections.abc import Iterator
from itertools import islice

from nexus_site.core.viewer import Viewer
from nexus_site.reads.catalogue import fold_title
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Status, Task


def possible_dependencies(viewer: Viewer, task: Task, query: str, limit: int) -> list[Task]:
    """Open tasks whose titles hold every word, whatever the case and accents."""
    words, taken = fold_title(query).split(), {task.id, *task.depends_on}
    others = ((other, fold_title(other.title)) for other in _open(viewer) if other.id not in taken)
    found = (other for other, title in others if all(word in title for word in words))
    return list(islice(found, limit))


def _open(viewer: Viewer) -> Iterator[Task]:
    for status in (Status.IN_PROGRESS, Status.BACKLOG):
        yield from tasks.in_status(viewer, status)
