"""The "Scheduled" section of a task's panel."""

from typing import Any

from nexus_site.core.viewer import Viewer
from nexus_site.web.panel_sections import PanelItem, PanelSection
from tasks_app.blocks.block import unplanned_minutes
from tasks_app.blocks.kind import block_entry
from tasks_app.blocks.repository import blocks
from tasks_app.tasks.task import Task


def _scheduled(viewer: Viewer, item: PanelItem) -> dict[str, Any] | None:
    task = item.entity
    assert isinstance(task, Task)
    kept = [block for block in blocks.of_task(viewer, task.id) if not block.is_freed_by(task)]
    if not kept and not task.status.is_open:
        return None
    return {
        "task": task,
        "entries": [block_entry(block, task) for block in kept],
        "planned": sum(block.minutes for block in kept),
        "unplanned": unplanned_minutes(task, kept) if task.status.is_open else 0,
    }


SCHEDULED = PanelSection("blocks/scheduled.html", 5, _scheduled, types=[Task.TYPE])
