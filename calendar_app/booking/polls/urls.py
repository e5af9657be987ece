from django.urls import path

from calendar_app.booking.polls import guest_views, views

app_name = "polls"

_ONE = "meeting-polls/<slug:poll_id>/"

urlpatterns = [
    path("settings/polls/", views.list_polls, name="list"),
    path("meeting-polls/new/", views.new_poll, name="new"),
    path(_ONE, views.read_poll, name="read"),
    path(f"{_ONE}edit/", views.edit_poll, name="edit"),
    path(f"{_ONE}choose/", views.choose_time, name="choose"),
    path(f"{_ONE}reopen/", views.reopen_poll, name="reopen"),
    path(f"{_ONE}delete/", views.delete_poll, name="delete"),
    path(f"{_ONE}answers/<slug:answer_key>/remove/", views.remove_answer, name="remove-answer"),
    path("vote/<str:poll_token>/", guest_views.vote, name="vote"),
    path("vote/<str:poll_token>/meeting.ics", guest_views.download_meeting, name="file"),
]
