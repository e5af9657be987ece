from django.urls import path

from habits_app.social import views

urlpatterns = [
    path("feed/", views.show_feed, name="feed"),
    path("browse/", views.browse_habits, name="browse"),
    path("groups/<slug:space_id>/", views.show_board, name="board"),
    path("groups/<slug:space_id>/show/", views.show_to_group, name="show-to-group"),
    path("<slug:habit_id>/audience/", views.choose_audience, name="audience"),
]
