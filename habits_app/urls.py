from django.urls import include, path

import nexus_site.web.converters  # noqa: F401 (registers `day`)
from habits_app.views import days, editing, pages

app_name = "habits"

_STATES = {
    "pause": {"is_paused": True, "message": "Paused. Its streak waits for you."},
    "resume": {"is_paused": False, "message": "Resumed"},
    "archive": {"is_archived": True, "message": "Archived"},
    "restore": {"is_archived": False, "message": "Taken out of the archive"},
}

urlpatterns = [
    path("", pages.list_habits, name="list"),
    path("new/", editing.new_habit, name="new"),
    path("blocks/", include("habits_app.week.urls")),
    path("", include("habits_app.social.urls")),
    path("", include("habits_app.stakes.urls")),
    # Any other fixed address goes above these.
    path("<slug:habit_id>/", pages.show_habit, name="page"),
    path("<slug:habit_id>/details/", pages.show_details, name="details"),
    path("<slug:habit_id>/edit/", editing.edit_habit, name="edit"),
    path("<slug:habit_id>/delete/", editing.delete_habit, name="delete"),
    path("<slug:habit_id>/move/", editing.move_habit, name="move"),
    *(path(f"<slug:habit_id>/{it}/", editing.set_state, _STATES[it], name=it) for it in _STATES),
    path("<slug:habit_id>/day/", days.choose_day, name="choose-day"),
    path("<slug:habit_id>/<day:day>/", days.show_day, name="day"),
    path("<slug:habit_id>/<day:day>/tick/", days.tick, name="tick"),
    path("<slug:habit_id>/<day:day>/untick/", days.untick, name="untick"),
    path("<slug:habit_id>/<day:day>/clear/", days.clear_day, name="clear"),
]
