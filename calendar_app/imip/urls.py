from django.urls import path

from calendar_app.imip import views

app_name = "imip"

urlpatterns = [
    path("answer/<token>/", views.answer, name="answer"),
    path("events/<slug:event_id>/pass-on/", views.pass_on, name="pass-on"),
    path("events/<slug:event_id>/message.ics", views.download_message, name="file"),
]
