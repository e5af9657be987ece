from django.urls import include, path

from tasks_app.projects import views

app_name = "projects"

_of_one = [
    path("", views.show_project, name="page"),
    path("board/", views.show_board, name="board"),
    path("details/", views.read_details, name="details"),
    path("edit/", views.edit_project, name="edit"),
    path("status/", views.set_status, name="status"),
    path("delete/", views.delete_project, name="delete"),
    path("tasks/add/", views.add_task, name="add_task"),
    path("tasks/<slug:task_id>/move/", views.move_task, name="move_task"),
    path("sections/add/", views.add_section, name="add_section"),
    path("sections/rename/", views.rename_section, name="rename_section"),
    path("sections/up/", views.move_section, {"by": -1}, name="raise_section"),
    path("sections/down/", views.move_section, {"by": 1}, name="lower_section"),
    path("sections/remove/", views.remove_section, name="remove_section"),
]

urlpatterns = [
    path("new/", views.new_project, name="new"),
    path("<slug:project_id>/", include(_of_one)),
]
