"""The context menu of a habit."""

from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.streaks.standing import standing_of
from nexus_site.features.community.showing import shown
from nexus_site.web.item_menus import ItemMenu, MenuAction, add_item_menu, deleting
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of


def add_menus() -> None:
    add_item_menu("habits:page", habit_menu)
    add_item_menu("habits:details", habit_menu)


def habit_menu(request: UserRequest, habit_id: str) -> ItemMenu:
    found, today = shown(request.viewer, Habit.TYPE, habit_id), request.viewer.today
    habit = found.item

    def url(name: str, *more: object) -> str:
        return url_of(f"habits:{name}", habit.id, *more)

    show = MenuAction("Open", "arrow-right", url("page"), opens="main")
    if not found.is_insider:
        return ItemMenu(habit.title, [[show]])
    rename = MenuAction("Rename", "text-align-start", url("details"), "F2", "panel", edits="title")
    day = [
        MenuAction("Take back today", "undo-2", url("untick", today))
        if standing_of(request.viewer, habit).on(today).is_done
        else MenuAction("Done today", "check", url("tick", today), "x"),
        MenuAction("Skip today", "skip-forward", url("tick", today), "s", values={"is_skipped": 1}),
        MenuAction("Add a note or picture…", "image", url("day", today), opens="dialog"),
    ]
    pausing = (
        MenuAction("Resume", "play", url("resume"))
        if habit.is_paused
        else MenuAction("Pause", "pause", url("pause"))
    )
    resting = (
        [MenuAction("Restore", "archive-restore", url("restore"))]
        if habit.is_archived
        else [pausing, MenuAction("Archive", "archive", url("archive"))]
    )
    opening = [show, rename, MenuAction("Edit", "pencil", url("edit"), "e", "panel")]
    while_active = [day, _moves(request, habit)] if habit.is_active else []
    return ItemMenu(habit.title, [opening, *while_active, resting, [deleting(url("delete"))]])


def _moves(request: UserRequest, habit: Habit) -> list[MenuAction]:
    # The empty id stands for the top.
    ids = ["", *(each.id for each in habits.active(request.viewer))]
    index, url = ids.index(habit.id), url_of("habits:move", habit.id)
    steps = [("Move up", "chevron-up", index - 2), ("Move down", "chevron-down", index + 1)]
    return [
        MenuAction(label, icon, url, values={"above_id": ids[above]})
        for label, icon, above in steps
        if 0 <= above < len(ids)
    ]
