"""The week, which is the home page, and the single day."""

from collections.abc import Sequence
from datetime import date

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from calendar_app.busy.overlay import busy_bands
from calendar_app.event import Event
from calendar_app.layout.periods import View, shown_days, week_holding, week_number
from calendar_app.layout.time_grid import time_grid
from calendar_app.views.address import CalendarUrl
from calendar_app.views.frame import find_in, render_view
from nexus_site.core.entry import MAX_FREQUENT_DRAWN
from nexus_site.lib.moments import Window
from nexus_site.web.day_strips import day_strips
from nexus_site.web.page_cache import cached_page
from nexus_site.web.request import UserRequest
from nexus_site.web.tray import trays


@require_safe
@cached_page
def show_week(request: UserRequest, day: date | None = None) -> HttpResponse:
    """Show the week that holds a day. A phone shows three days of it, from that day on."""
    preferences = request.viewer.preferences
    week = week_holding(day or request.viewer.today, preferences.first_weekday)
    address = CalendarUrl.read(View.WEEK, day, request.GET)
    return _show_hours(request, address, shown_days(week, preferences))


@require_safe
@cached_page
def show_day(request: UserRequest, day: date | None = None) -> HttpResponse:
    """Show one day, even if it falls on a hidden weekend."""
    address = CalendarUrl.read(View.DAY, day, request.GET)
    return _show_hours(request, address, [day or request.viewer.today])


def week_url(day: date) -> str:
    return CalendarUrl(View.WEEK, day).url


def _show_hours(request: UserRequest, address: CalendarUrl, days: Sequence[date]) -> HttpResponse:
    viewer = request.viewer
    window = Window(days[0], (days[-1] - days[0]).days + 1, viewer.zone)
    found = find_in(viewer, window, address, MAX_FREQUENT_DRAWN)
    grid = time_grid(
        days, found.entries, viewer, all_hours=address.all_hours, all_rows=address.all_rows
    )
    strips = [] if address.tag else day_strips(viewer, window, address.space_id)
    context = {
        "grid": grid,
        "busy_bands": busy_bands(viewer, window, grid.columns),
        "strips": strips,
        "query": address.query,
        "trays": trays(),
        "number": week_number(week_holding(days[0], viewer.preferences.first_weekday)),
        "is_new_user": not (
            found.entries or strips or address.tag or address.space_id or viewer.count(Event.TYPE)
        ),
    }
    return render_view(request, address, found, context)
