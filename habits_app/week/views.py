"""What the grid and a habit's panel ask of its blocks."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from habits_app.habit import Habit
from habits_app.week.block import HabitBlock, delete_block, edit_block, habit_blocks
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.block_views import block_moved
from nexus_site.lib.moments import Window, week_start
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.timeline import rows_near
from nexus_site.web.pages import saved
from nexus_site.web.panel_sections import PanelItem, PanelSection
from nexus_site.web.request import UserRequest

_DAYS_LISTED = 14


@require_POST
def move_block(request: UserRequest, habit_block_id: str) -> HttpResponse:
    """Give a block a new `start` and `end`."""
    return block_moved(request, habit_blocks.get(request.viewer, habit_block_id), edit_block)


@require_POST
def pin_block(request: UserRequest, habit_block_id: str, is_pinned: bool) -> HttpResponse:
    """Keep plans from moving a block, or let them."""
    edit_block(request.viewer, habit_block_id, is_pinned=is_pinned)
    return saved(request, "Block pinned" if is_pinned else "Block unpinned", undo=True)


@require_POST
def remove_block(request: UserRequest, habit_block_id: str) -> HttpResponse:
    """Take a block off the week. Its habit and its check-in stay."""
    delete_block(request.viewer, habit_block_id)
    return saved(request, "Block removed", undo=True)


def _scheduled(viewer: Viewer, item: PanelItem) -> dict[str, Any] | None:
    """This week's blocks, and the next's."""
    habit = item.entity
    assert isinstance(habit, Habit)
    if habit.owner_id != viewer.user_id or not (habit.minutes and habit.is_active):
        return None
    first = week_start(viewer.today, viewer.preferences.first_weekday)
    window = Window(first, _DAYS_LISTED, viewer.zone)
    near = rows_near(viewer.personal, window)
    own = [row for row in near if isinstance(row, HabitBlock) and row.habit_id == habit.id]
    return {"entries": agenda_of(viewer, own, window, with_hidden=True).entries}


SCHEDULED = PanelSection("habits/week/scheduled.html", 5, _scheduled, types=[Habit.TYPE])
