from django.urls import path

from nexus_site.features.today import views
from nexus_site.web import converters  # noqa: F401 (registers "day")

urlpatterns = [
    path("", views.show_day, name="today"),
    path("<day:day>/", views.show_day, name="today-on"),
    path("move/", views.move_overdue, name="move-overdue-to-today"),
    path("move/<slug:kind>/<slug:movable_id>/", views.move_one, name="move-to-today"),
]
