"""What the grid and a task's panel ask of time blocks."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.block_views import block_moved, posted_times
from nexus_site.lib.moments import resolve
from nexus_site.web import formats
from nexus_site.web.fields import ClockField, DateInput, DayField
from nexus_site.web.forms import Form
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.panel_sections import PanelItem, PanelSection
from nexus_site.web.request import UserRequest
from tasks_app.blocks import actions
from tasks_app.blocks.colors import block_colors
from tasks_app.blocks.kind import block_entry
from tasks_app.models.block import TimeBlock, block_length, unplanned_minutes
from tasks_app.models.task import Task
from tasks_app.repositories.blocks import blocks
from tasks_app.repositories.tasks import tasks
from tasks_app.repositories.time_spent import times_spent
from tasks_app.tasks.cards import board_url, task_url

_STEP = timedelta(minutes=15)
_MINUTES_A_DAY = 24 * 60


class ScheduleForm(Form):
    """It opens at the next quarter of an hour."""

    day = DayField(widget=DateInput({"autofocus": True}))
    time = ClockField()
    minutes = forms.IntegerField(min_value=1, max_value=_MINUTES_A_DAY)

    def __init__(self, data: QueryDict | None, viewer: Viewer, minutes: int) -> None:
        hour = viewer.now.replace(minute=0, second=0, microsecond=0)
        start = (hour + _STEP * ((viewer.now - hour) // _STEP + 1)).astimezone(viewer.zone)
        initial = {"day": start.date(), "time": start.time(), "minutes": minutes}
        super().__init__(data, initial=initial)
        self.zone = viewer.zone

    @property
    def times(self) -> dict[str, datetime]:
        typed = datetime.combine(self.cleaned_data["day"], self.cleaned_data["time"])
        start = resolve(typed, self.zone).astimezone(UTC)
        length = timedelta(minutes=self.cleaned_data["minutes"])
        return {"start_utc": start, "end_utc": start + length}


@require_safe
def read_block(request: UserRequest, block_id: str) -> HttpResponse:
    """A block's permanent address, which leads to its task."""
    block = blocks.get(request.viewer, block_id)
    return HttpResponseRedirect(task_url(tasks.get(request.viewer, block.task_id)))


@require_POST
def place_task(request: UserRequest) -> HttpResponse:
    """Give the `task` a block from `start` to `end`."""
    return _place(request, request.POST.get("task", ""), posted_times(request.POST))


@require_http_methods(["GET", "HEAD", "POST"])
def schedule_task(request: UserRequest, task_id: str) -> HttpResponse:
    """Give a task a block at a time that is typed, from whichever page shows its panel."""
    viewer = request.viewer
    task = tasks.get(viewer, task_id)
    minutes = _unplanned(viewer, task, blocks.of_task(viewer, task.id)) or task.minutes_needed
    data = request.POST if request.method == "POST" else None
    form = ScheduleForm(data, viewer, block_length(minutes))
    if form.is_valid():
        with form.catching_refusals():
            return _place(request, task.id, form.times)
    context = {"task": task, "form": form}
    return render_dialog(request, "blocks/schedule.html", context, behind=board_url(task))


@require_POST
def move_block(request: UserRequest, block_id: str) -> HttpResponse:
    """Give a block a new `start` and `end`."""
    return block_moved(request, blocks.get(request.viewer, block_id), actions.edit_block)


@require_POST
def tick_block(request: UserRequest, block_id: str) -> HttpResponse:
    """Tick a block, and say what that leaves of its task."""
    block = actions.edit_block(request.viewer, block_id, is_done=True)
    return saved(request, _what_is_left(request, block), undo=True)


@require_POST
def untick_block(request: UserRequest, block_id: str) -> HttpResponse:
    """Untick a block, which reopens a completed task."""
    viewer = request.viewer
    task = tasks.get(viewer, blocks.get(viewer, block_id).task_id)
    actions.edit_block(viewer, block_id, is_done=False)
    is_reopened = task.is_done and not tasks.get(viewer, task.id).is_done
    return saved(request, "Task reopened" if is_reopened else "Block unticked", undo=True)


@require_POST
def remove_block(request: UserRequest, block_id: str) -> HttpResponse:
    """Take a block off the week. Its task stays."""
    actions.delete_block(request.viewer, block_id)
    return saved(request, "Block removed", undo=True)


def _place(request: UserRequest, task_id: str, times: Mapping[str, Any]) -> HttpResponse:
    block = actions.create_block(request.viewer, task_id, **times)
    when = formats.when(block.start_utc, request.viewer)
    return saved(request, f"Scheduled: {when}", undo=True)


def _what_is_left(request: UserRequest, ticked: TimeBlock) -> str:
    task = tasks.get(request.viewer, ticked.task_id)
    its_blocks = blocks.of_task(request.viewer, task.id)
    if task.is_done:
        return "Task completed"
    if minutes := _unplanned(request.viewer, task, its_blocks):
        return f"Block done. The task stays open, with {formats.duration(minutes)} to schedule"
    to_go = sum(block.minutes for block in its_blocks if not block.is_done)
    return f"Block done, {formats.duration(to_go)} to go" if to_go else "Block done"


def _unplanned(viewer: Viewer, task: Task, its_blocks: list[TimeBlock]) -> int:
    return unplanned_minutes(task, its_blocks, times_spent.on_task(viewer, task.id))


def _scheduled(viewer: Viewer, item: PanelItem) -> dict[str, Any] | None:
    task = item.entity
    assert isinstance(task, Task)
    own = blocks.of_task(viewer, task.id)
    kept = [block for block in own if not block.is_freed_by(task, viewer.user_id)]
    if not kept and not task.status.is_open:
        return None
    color = block_colors(viewer)(task)
    return {
        "task": task,
        "entries": [block_entry(block, task, color) for block in kept],
        "planned": sum(block.minutes for block in kept),
        "unplanned": _unplanned(viewer, task, kept) if task.status.is_open else 0,
    }


SCHEDULED = PanelSection("blocks/scheduled.html", 5, _scheduled, types=[Task.TYPE])
