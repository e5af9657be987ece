from django.urls import path

from calendar_app.busy import views as busy
from calendar_app.publishing import views as publishing
from calendar_app.views import (
    answers,
    calendars,
    events,
    guest_times,
    invitations,
    month,
    organising,
    sidebar,
    subscriptions,
    week,
    year,
)
from nexus_site.web import converters  # noqa: F401 (registers "day")

app_name = "calendar"

_BUSY = {"is_busy_only": True}

urlpatterns = [
    path("", week.show_week, name="home"),
    path("calendar/day/", week.show_day, name="this-day"),
    path("calendar/day/<day:day>/", week.show_day, name="day"),
    path("calendar/week/<day:day>/", week.show_week, name="week"),
    path("calendar/month/", month.show_month, name="this-month"),
    path("calendar/month/<day:day>/", month.show_month, name="month"),
    path("calendar/year/", year.show_year, name="this-year"),
    path("calendar/year/<day:day>/", year.show_year, name="year"),
    path("calendar/zone/", calendars.switch_zone, name="switch-zone"),
    path("calendar/busy/", busy.choose_audience, name="busy-sharing"),
    path("calendar/busy/show/", busy.show_person, name="show-busy"),
    path("settings/calendar/", calendars.edit_view_preferences, name="settings"),
    path("calendar/mini-month/<day:day>/", sidebar.show_mini_month, name="mini-month"),
    path("events/new/", events.new_event, name="new-event"),
    path("events/<slug:event_id>/", events.read_event, name="event"),
    path("events/<slug:event_id>/edit/", events.edit_event, name="edit-event"),
    path("events/<slug:event_id>/alarms/", events.edit_own_alarms, name="event-alarms"),
    path("events/<slug:event_id>/move/", events.move_event, name="move-event"),
    path("events/<slug:event_id>/duplicate/", events.duplicate_event, name="duplicate-event"),
    path("events/<slug:event_id>/delete/", events.delete_event, name="delete-event"),
    path("events/<slug:event_id>/answer/", answers.answer, name="answer"),
    path("events/<slug:event_id>/propose/", answers.propose, name="propose-time"),
    path("events/<slug:event_id>/block/", answers.block_sender, name="block-sender"),
    path("events/<slug:event_id>/proposal/", organising.decide_proposal, name="decide-proposal"),
    path("events/<slug:event_id>/invite/", organising.invite_guests, name="invite-guests"),
    path("guests/suggestions/", guest_times.suggest_guests, name="guest-suggestions"),
    path("guests/times/", guest_times.show_guest_times, name="guest-times"),
    path("invitations/", invitations.drop_invitation, name="drop-invitation"),
    path("invitations/<slug:job_id>/", invitations.show_invitation, name="invitation"),
    path("calendars/new/", calendars.new_calendar, name="new"),
    path("calendars/subscribe/", subscriptions.subscribe, name="subscribe"),
    path("calendars/<slug:calendar_id>/refresh/", subscriptions.refresh, name="refresh"),
    path("calendars/<slug:calendar_id>/publish/", publishing.publish, name="publish"),
    path("calendars/<slug:calendar_id>/revoke/", publishing.revoke, name="revoke"),
    path("calendars/<slug:calendar_id>/publish/busy/", publishing.publish, _BUSY, "publish-busy"),
    path("calendars/<slug:calendar_id>/revoke/busy/", publishing.revoke, _BUSY, "revoke-busy"),
    path("published/<slug:secret>.ics", publishing.published_file, name="published"),
    path("calendars/<slug:calendar_id>/", calendars.edit_calendar, name="edit"),
    path("calendars/<slug:calendar_id>/visibility/", calendars.set_visibility, name="visibility"),
    path("calendars/<slug:calendar_id>/delete/", calendars.delete_calendar, name="delete"),
    path("calendars/<slug:calendar_id>/export.ics", calendars.export_calendar, name="export"),
]
