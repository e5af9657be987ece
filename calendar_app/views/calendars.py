"""Adding, changing, exporting and deleting calendars, and the Calendar page of the settings."""

from datetime import timedelta
from typing import NamedTuple

from django.http import HttpResponse, StreamingHttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from calendar_app.actions import calendars as actions
from calendar_app.event import Event
from calendar_app.feed_state import RefreshStatus, states_of
from calendar_app.forms.calendars import (
    CalendarForm,
    EditCalendarForm,
    LostAddressForm,
    ViewPreferencesForm,
)
from calendar_app.ical.export import export_response
from calendar_app.layout.second_zone import place_of
from calendar_app.publication import is_published
from calendar_app.repositories import calendars
from calendar_app.subscriptions.actions import enter_address
from calendar_app.subscriptions.feed import without_credentials
from calendar_app.user_calendar import Calendar
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.subnav import SubnavEntry, settings_pages
from nexus_site.accounts.views.access import require_form_method
from nexus_site.core.viewer import Viewer
from nexus_site.reads import catalogue
from nexus_site.reads.members import check_owner
from nexus_site.web.pages import Context, render_dialog, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.shared_look import require_editor

# The page stops asking after this long, in case no worker is running.
_AWAITED_FOR = timedelta(minutes=2)


class CalendarRow(NamedTuple):
    calendar: Calendar
    status: RefreshStatus | None
    is_awaited: bool


def calendar_rows(viewer: Viewer) -> list[CalendarRow]:
    """The sidebar's list: the user's own, and then those of each shared space."""
    listed = sorted(calendars.short_list(viewer), key=lambda each: each.shared_space_id or "")
    states, rows = states_of(viewer, listed), []
    for calendar in listed:
        status = states.get(calendar.id)
        since = status.refreshing_since if status else None
        rows.append(
            CalendarRow(calendar, status, since is not None and viewer.now - since < _AWAITED_FOR)
        )
    return rows


@require_http_methods(["GET", "POST"])
def new_calendar(request: UserRequest) -> HttpResponse:
    """Add a calendar."""
    form = CalendarForm(request.POST or None).with_spaces(request.viewer)
    if form.is_valid():
        with form.catching_refusals():
            actions.create_calendar(request.viewer, **form.chosen)
            return saved(request, "Calendar added", undo=True)
    return _dialog(request, "calendar/calendar_form.html", {"form": form})


@require_http_methods(["GET", "POST"])
def edit_calendar(request: UserRequest, calendar_id: str) -> HttpResponse:
    """Rename or recolour a calendar. This is its permanent address."""
    calendar = calendars.get(request.viewer, calendar_id)
    if "name" in request.POST or "space_id" in request.POST:
        require_editor(request.viewer, calendar)
    form = EditCalendarForm(request.POST or None, request.viewer, calendar)
    is_owner = request.viewer.owns(calendar.shared_space_id)
    address = LostAddressForm(request.POST or None)
    if form.is_valid() and address.is_valid() and (feed_url := address.cleaned_data["feed_url"]):
        with address.catching_refusals():
            enter_address(request.viewer, calendar.id, feed_url, **form.changes)
            return saved(request, "Address saved. Fetching its events…")
    elif form.is_valid():
        with form.catching_refusals():
            actions.edit_calendar(request.viewer, calendar.id, calendar.version, **form.changes)
            return saved(request, "Calendar saved", undo=True)
    context = {
        "form": form,
        "address": address,
        "calendar": calendar,
        "is_published": is_published(request.viewer, calendar),
        "is_owner": is_owner,
        "feed_address": without_credentials(calendar.feed_url) if is_owner else "",
        "status": states_of(request.viewer, [calendar]).get(calendar.id),
    }
    return _dialog(request, "calendar/calendar_form.html", context)


@require_POST
def set_visibility(request: UserRequest, calendar_id: str) -> HttpResponse:
    """Show or hide a calendar's events."""
    is_visible = request.POST.get("is_visible")
    actions.edit_calendar(request.viewer, calendar_id, None, is_visible=is_visible)
    return saved(request)


@require_http_methods(["GET", "POST"])
def delete_calendar(request: UserRequest, calendar_id: str) -> HttpResponse:
    """Ask, then delete a calendar with its events."""
    calendar = calendars.get(request.viewer, calendar_id)
    check_owner(request.viewer, calendar.shared_space_id, "delete its calendars")
    if request.method == "POST":
        actions.delete_calendar(request.viewer, calendar.id)
        message = "Unsubscribed" if calendar.is_read_only else "Calendar deleted"
        return saved(request, message, undo=True, close_panel=True)
    count = catalogue.count(request.viewer, Event, {"calendar": calendar.id, "role": "event"})
    context = {
        "calendar": calendar,
        "count": count,
        "is_published": is_published(request.viewer, calendar),
    }
    return _dialog(request, "calendar/calendar_delete.html", context)


@require_safe
def export_calendar(request: UserRequest, calendar_id: str) -> StreamingHttpResponse:
    """Download a calendar as an .ics file."""
    return export_response(request.viewer, calendar_id)


def _dialog(request: UserRequest, template: str, context: Context) -> HttpResponse:
    return render_dialog(request, template, context, behind=reverse("calendar:home"))


def add_to_settings() -> None:
    settings_pages.add(SubnavEntry("Calendar", "calendar-days", "calendar:settings", 12))


@require_form_method
def edit_view_preferences(request: UserRequest) -> HttpResponse:
    """Choose the visible hours, weekends and a second time zone."""
    viewer = request.viewer
    form = ViewPreferencesForm(request.POST or None, viewer)
    if form.is_valid():
        with form.catching_refusals():
            change_preferences(viewer, viewer.user_version, **form.changes)
            return saved(request, "Calendar settings saved")
    return settings_pages.render(request, "calendar/settings.html", {"form": form})


@require_POST
def switch_zone(request: UserRequest) -> HttpResponse:
    user = change_preferences(request.viewer, default_tzid=request.POST.get("zone", ""))
    return saved(request, f"Showing {place_of(user.preferences.default_tzid)} time")
