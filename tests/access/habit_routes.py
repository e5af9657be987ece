"""The routes of habits and their check-ins."""

from datetime import timedelta

from habits_app.week.block import create_block

OWN_LISTS = ["habits/", "habits/new/", "api/v1/users/<userId>/habits"]

OWN_ITEMS = [
    "habits/<slug:habit_id>/",
    *(f"habits/<slug:habit_id>/{name}/" for name in ("details", "edit", "delete", "day", "move")),
    *(f"habits/<slug:habit_id>/{name}/" for name in ("pause", "resume", "archive", "restore")),
    "habits/<slug:habit_id>/<day:day>/",
    *(f"habits/<slug:habit_id>/<day:day>/{name}/" for name in ("tick", "untick", "clear")),
    *(
        f"habits/blocks/<slug:habit_block_id>/{name}/"
        for name in ("move", "pin", "unpin", "remove")
    ),
    "api/v1/users/<userId>/habits/<habit_id>",
    "api/v1/users/<userId>/habits/<habit_id>/checkins",
    "api/v1/users/<userId>/habits/<habit_id>/checkins/<date>",
]


def fill(viewer, api, text):
    habit_id = api.ok("POST", "habits", {"title": text, "description": text})["id"]
    api.ok("PUT", f"habits/{habit_id}/checkins/{viewer.today}", {"note": text})
    block = create_block(viewer.refreshed(), habit_id, viewer.now, viewer.now + timedelta(hours=1))
    return {"habit_id": habit_id, "habit_block_id": block.id, "date": viewer.today}
