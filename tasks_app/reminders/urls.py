from django.urls import path

from tasks_app.models.reminder import ReminderStatus
from tasks_app.reminders import views

app_name = "reminders"

_COMPLETED = {"status": ReminderStatus.COMPLETED}
_DISMISSED = {"status": ReminderStatus.DISMISSED}

urlpatterns = [
    path("", views.list_reminders, name="list"),
    path("archive/", views.list_reminders, {"is_archive": True}, name="archive"),
    path("new/", views.new_reminder, name="new"),
    path("<slug:reminder_id>/", views.read_reminder, name="read"),
    path("<slug:reminder_id>/edit/", views.edit_reminder, name="edit"),
    path("<slug:reminder_id>/snooze/", views.snooze_until, name="snooze-until"),
    path("<slug:reminder_id>/snooze/<slug:choice>/", views.snooze_quickly, name="snooze"),
    path("<slug:reminder_id>/complete/", views.finish_reminder, _COMPLETED, name="complete"),
    path("<slug:reminder_id>/dismiss/", views.finish_reminder, _DISMISSED, name="dismiss"),
    path("<slug:reminder_id>/reopen/", views.reopen_reminder, name="reopen"),
    path("<slug:reminder_id>/delete/", views.delete_reminder, name="delete"),
]
