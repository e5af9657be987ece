from django.urls import path

from nexus_site.features.files import attachments, views

app_name = "files"

urlpatterns = [
    path("", views.list_files, name="list"),
    path("upload/", attachments.upload, name="upload"),
    path("pick/", attachments.pick, name="pick"),
    path("<slug:file_id>/", views.read_file, name="read"),
    path("<slug:file_id>/edit/", views.edit_file, name="edit"),
    path("<slug:file_id>/detach/", attachments.detach, name="detach"),
    path("<slug:file_id>/delete/", views.delete_file, name="delete"),
]
