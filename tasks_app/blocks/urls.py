from django.urls import path

from tasks_app.blocks import views

app_name = "blocks"

urlpatterns = [
    path("new/", views.place_task, name="new"),
    path("new/<slug:task_id>/", views.schedule_task, name="schedule"),
    path("<slug:block_id>/", views.read_block, name="read"),
    path("<slug:block_id>/move/", views.move_block, name="move"),
    path("<slug:block_id>/tick/", views.tick_block, name="tick"),
    path("<slug:block_id>/untick/", views.untick_block, name="untick"),
    path("<slug:block_id>/remove/", views.remove_block, name="remove"),
]
