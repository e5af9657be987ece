from datetime import date

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from calendar_app.layout.month import month_grid
from calendar_app.layout.periods import View, weeks_of_month
from calendar_app.views.address import CalendarUrl
from calendar_app.views.frame import find_in, render_view
from nexus_site.lib.moments import Window
from nexus_site.web.page_cache import cached_page
from nexus_site.web.request import UserRequest


@require_safe
@cached_page
def show_month(request: UserRequest, day: date | None = None) -> HttpResponse:
    """Show the month that holds a day, filled out to whole weeks."""
    viewer, address = request.viewer, CalendarUrl.read(View.MONTH, day, request.GET)
    month = day or viewer.today
    weeks = weeks_of_month(month, viewer.preferences.first_weekday)
    window = Window(weeks[0][0], sum(map(len, weeks)), viewer.zone)
    found = find_in(viewer, window, address)
    grid = month_grid(month, found.entries, viewer)
    return render_view(request, address, found, {"grid": grid})
