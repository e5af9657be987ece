"""The routes for showing lists to others, and for TMDB. They are in the namespace `lists`."""

from django.urls import include, path

from lists_app.public import views as public
from lists_app.tmdb import views as tmdb
from lists_app.views import discover

_of_a_list = [
    path("feed.atom", public.list_feed, name="feed"),
    path("card.png", public.list_card, name="card"),
    path("posters/<slug:seal>/<str:name>", public.list_poster, name="public-poster"),
    path("like/", discover.like, name="like"),
    path("copy/", discover.copy, name="copy"),
    path("export.csv", discover.download, name="download"),
    path("suggestions/", tmdb.suggest, name="suggestions"),
    path("add-suggested/", tmdb.add_suggested, name="add-suggested"),
    path("fill-in/", tmdb.fill_in, name="fill-in"),
]

urlpatterns = [
    path("robots.txt", public.robots, name="robots"),
    path("discover/", discover.discover, name="discover"),
    path("posters/<str:name>", tmdb.poster_picture, name="poster"),
    path("lists/<slug:list_id>/", include(_of_a_list)),
]
