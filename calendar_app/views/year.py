from dataclasses import dataclass
from datetime import date

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from calendar_app.layout.periods import Period, View, period_of, week_holding
from calendar_app.layout.year import SHADES, Load, loads_of, small_months, split_plain
from calendar_app.repositories import calendars
from calendar_app.views.address import CalendarUrl
from calendar_app.views.frame import ViewEntries, find_among, render_view, rows_for
from nexus_site.core.cache import ViewerCache
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window
from nexus_site.web.page_cache import cached_page
from nexus_site.web.request import UserRequest


@dataclass(frozen=True)
class _Summary:
    loads: dict[date, Load]
    # Without its entries, which are too many to keep.
    found: ViewEntries

    def __len__(self) -> int:
        return len(self.loads) + len(self.found.tags)


_summaries: ViewerCache[_Summary] = ViewerCache(capacity=50_000)


@require_safe
@cached_page
def show_year(request: UserRequest, day: date | None = None) -> HttpResponse:
    """Show the year that holds a day, shaded by how busy each of its days is."""
    viewer, address = request.viewer, CalendarUrl.read(View.YEAR, day, request.GET)
    first_weekday = viewer.preferences.first_weekday
    year = period_of(View.YEAR, day or viewer.today, first_weekday)
    key = (
        viewer.revision.number,
        viewer.preferences.default_tzid,
        year,
        address.tag,
        address.space_id,
    )
    summary = _summaries.get(viewer, key, lambda: _summarise(viewer, year, address))
    context = {
        "months": small_months(year.first.year, summary.loads, first_weekday),
        "initials": [f"{each:%a}"[0] for each in week_holding(year.first, first_weekday)],
        "shades": range(1, SHADES + 1),
        "today": viewer.today,
    }
    return render_view(request, address, summary.found, context)


def _summarise(viewer: Viewer, year: Period, address: CalendarUrl) -> _Summary:
    window = Window(year.first, year.days, viewer.zone)
    visible = {each.id for each in calendars.short_list(viewer) if each.is_visible}
    plain, others = split_plain(rows_for(viewer, window, address), window.zone)
    found = find_among(viewer, others, window, address.tag)
    loads = loads_of(found.entries, window)
    for calendar_id, day, minutes in () if address.tag else plain:
        if calendar_id in visible and year.holds(day):
            load = loads.get(day) or loads.setdefault(day, Load())
            load.timed += 1
            load.minutes += minutes
    return _Summary(loads, found._replace(entries=()))
