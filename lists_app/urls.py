from django.urls import URLPattern, URLResolver, include, path

from lists_app.evenings import views as evenings
from lists_app.public.views import open_to_visitors
from lists_app.views import items, lists

app_name = "lists"

_of_an_item = [
    path("", items.read_item, name="item"),
    path("edit/", items.edit_item, name="edit-item"),
    path("move/", items.move_item, name="move"),
    path("remove/", items.remove_item, name="remove"),
    path("watched/", items.set_watched, name="watched"),
    path("rating/", items.rate, name="rate"),
    path("episode/", items.set_episode, name="episode"),
    path("evening/", evenings.find_evening, name="evening"),
]

_of_a_list: list[URLPattern | URLResolver] = [
    path("", open_to_visitors(lists.show_list), name="page"),
    path("details/", lists.read_details, name="details"),
    path("edit/", lists.edit_list, name="edit"),
    path("layout/", lists.set_layout, name="layout"),
    path("delete/", lists.delete_list, name="delete"),
    path("add/", items.add_item, name="add"),
    path("pick/", items.pick_one, name="pick"),
    path("items/<slug:list_item_id>/", include(_of_an_item)),
]

urlpatterns = [
    path("", include("lists_app.shown_urls")),
    path("lists/", lists.show_lists, name="index"),
    path("lists/new/", lists.new_list, name="new"),
    path("lists/evenings/<slug:screening_id>/", evenings.answer, name="answer"),
    path("lists/<slug:list_id>/", include(_of_a_list)),
]
