"""Time blocks on the Today page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.web.day_sources import DayGroup, DaySource, Line
from tasks_app.blocks.block import TimeBlock
from tasks_app.blocks.kind import tasks_of
from tasks_app.tasks.dependencies import blockers
from tasks_app.tasks.today import task_line


class BlockSource(DaySource):
    type = TimeBlock.TYPE
    group = DayGroup.TASKS

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[Line]:
        shown = [(e, e.entity) for e in entries if isinstance(e.entity, TimeBlock)]
        owners = tasks_of(viewer, [block for _, block in shown])
        waits_for = blockers(viewer, owners.values())
        for entry, block in shown:
            if task := owners.get(block.task_id):
                line = task_line(task, entry, is_blocked=bool(waits_for[task.id]))
                yield replace(line, owner=task, effort_minutes=block.minutes)
