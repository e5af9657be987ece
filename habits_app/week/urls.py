from django.urls import path

from habits_app.week import views

urlpatterns = [
    path("<slug:habit_block_id>/move/", views.move_block, name="move-block"),
    path("<slug:habit_block_id>/pin/", views.pin_block, {"is_pinned": True}, "pin-block"),
    path("<slug:habit_block_id>/unpin/", views.pin_block, {"is_pinned": False}, "unpin-block"),
    path("<slug:habit_block_id>/remove/", views.remove_block, name="remove-block"),
]
