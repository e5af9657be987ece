from django.urls import path

from nexus_site.features.community import views

app_name = "community"

_ITEM = "shown/<slug:shown_type>/<slug:shown_id>"

urlpatterns = [
    path("settings/description/", views.edit_bio, name="bio"),
    path("people/<str:username>/", views.show_person, name="person"),
    path("people/<str:username>/follow/", views.follow_person, name="follow"),
    path("people/<str:username>/block/", views.block_person, name="block"),
    path("people/<str:username>/report/", views.report_person, name="report-person"),
    path(f"{_ITEM}/marks/<slug:mark>/", views.mark_item, name="mark"),
    path(f"{_ITEM}/report/", views.report_item, name="report"),
]
