from django.urls import path

from tasks_app.planning import hours_views, tray_views, views

app_name = "planning"

urlpatterns = [
    path("plan/", views.show_proposal, name="proposal"),
    path("plan/accept/", views.accept_proposal, name="accept"),
    path("plan/unfinished/", views.replan_from_now, name="replan"),
    path("blocks/<slug:block_id>/pin/", views.pin_block, {"is_pinned": True}, name="pin"),
    path("blocks/<slug:block_id>/unpin/", views.pin_block, {"is_pinned": False}, name="unpin"),
    path("blocks/tray/", tray_views.show_tray, name="tray"),
    path("blocks/tray/add/", tray_views.add_to_tray, name="add-task"),
    path("blocks/tray/choose/<slug:task_id>/", tray_views.choose_task, name="choose-task"),
    path("blocks/tray/fold/", tray_views.fold_tray, name="fold-tray"),
    path("settings/working-hours/", hours_views.edit_working_hours, name="working-hours"),
    path(
        "settings/working-hours/<slug:space_id>/", hours_views.edit_space_hours, name="space-hours"
    ),
]
