"""The board, and the tray of each kept week, can be read offline."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.urls import reverse

from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.web.offline import Copy, kept_weeks
from tasks_app.blocks.block import TimeBlock
from tasks_app.projects.project import Project
from tasks_app.tasks.task import Status, Task

_ON_THE_BOARD = (Task.TYPE, TimeBlock.TYPE, Project.TYPE, Space.TYPE)


def copies(viewer: Viewer, opened: Sequence[str]) -> Iterator[Copy]:
    board = reverse("tasks:board")
    yield Copy(board, label="Board", aliases=[_column_url(Status.BACKLOG)], shows=_ON_THE_BOARD)
    # A phone shows one column at a time, each at an address of its own.
    for status in Status:
        if status is not Status.BACKLOG:
            yield Copy(_column_url(status), shows=_ON_THE_BOARD)
    for day, week in kept_weeks(viewer):
        yield Copy(_tray_url(day), "part", aliases=[_tray_url(each) for each in week])


def _column_url(status: Status) -> str:
    return reverse("tasks:board", query={"column": status})


def _tray_url(day: date) -> str:
    return reverse("blocks:tray", query={"day": day, "shown": ""})
