from django.urls import path

from nexus_site.features.comments import views

app_name = "comments"

urlpatterns = [
    path("", views.list_comments, name="list"),
    path("add/", views.add_comment, name="add"),
    path("people/", views.suggest_people, name="people"),
    path("watch/", views.watch_item, name="watch"),
    path("<slug:comment_id>/", views.show_comment, name="read"),
    path("<slug:comment_id>/edit/", views.edit_comment, name="edit"),
    path("<slug:comment_id>/delete/", views.delete_comment, name="delete"),
    path("<slug:comment_id>/pictures/<slug:file_id>/", views.show_picture, name="picture"),
    path("<slug:comment_id>/report/", views.report_comment, name="report"),
    path("<slug:comment_id>/react/", views.react, name="react"),
]
