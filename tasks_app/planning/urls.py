from django.urls import path

from tasks_app.planning import tray_views, views

app_name = "planning"

urlpatterns = [
    path("plan/", views.show_proposal, name="proposal"),
    path("plan/accept/", views.accept_proposal, name="accept"),
    path("plan/unfinished/", views.replan_unfinished, name="replan"),
    path("blocks/tray/", tray_views.show_tray, name="tray"),
    path("blocks/tray/add/", tray_views.add_to_tray, name="add-task"),
    path("blocks/tray/fold/", tray_views.fold_tray, name="fold-tray"),
    path("settings/working-hours/", views.edit_working_hours, name="working-hours"),
]
