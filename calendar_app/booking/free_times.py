"""A user's free times, as a few lines to paste into a message."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from calendar_app.booking.guest_clock import GuestClock
from calendar_app.booking.hosts import PublicPage
from calendar_app.booking.page import BookingPage
from calendar_app.booking.slots import free_slots
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.planned_work import TimeSpan
from nexus_site.lib.moments import DAY, Window
from nexus_site.lib.zones import iana_name
from nexus_site.web.fields import ZoneField
from nexus_site.web.formats import duration
from nexus_site.web.forms import Form
from nexus_site.web.pages import render_dialog
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest

_STEP_MINUTES, _NOTICE_MINUTES = 15, 60
_PERIODS = {"7": "The next 7 days", "14": "The next 14 days", "next": "Next week"}


class FreeTimesForm(Form):
    zone = ZoneField(label="Their time zone")
    period = forms.ChoiceField(label="When", choices=_PERIODS)
    minutes = forms.TypedChoiceField(
        label="At least", coerce=int, choices=[(it, duration(it)) for it in (15, 30, 60, 90, 120)]
    )
    clock = forms.ChoiceField(label="Clock", choices={"24": "24 h", "12": "am/pm"})


def free_spans(viewer: Viewer, window: Window, minutes: int) -> list[TimeSpan]:
    """Stretches of the working hours in which a booking page would offer a meeting that long."""
    page = BookingPage(
        slug="free",
        title="Free times",
        minutes=minutes,
        step_minutes=_STEP_MINUTES,
        notice_minutes=_NOTICE_MINUTES,
        horizon_days=(window.first - viewer.today).days + window.days,
    )
    spans: list[TimeSpan] = []
    for start, end, _ in free_slots(PublicPage(page, viewer, ""), window):
        # Only neighbours join, so that a meeting can begin at any step of a stretch.
        if spans and end - spans[-1][1] <= timedelta(minutes=_STEP_MINUTES):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def as_lines(spans: Iterable[TimeSpan], clock: GuestClock) -> str:
    """A line for each of the reader's days. The heading names an offset only if all have it."""
    by_day: dict[date, list[TimeSpan]] = defaultdict(list)
    for span in spans:
        by_day[clock.date_of(span[0])].append(span)
    if not by_day:
        return ""
    edges = [edge for day in by_day.values() for span in day for edge in span]
    is_steady = len(set(map(clock.offset, edges))) == 1
    lines = [
        f"{clock.short_day(day[0][0])}: {', '.join(clock.span(*span) for span in day)}"
        for day in by_day.values()
    ]
    zone = clock.zone_at(edges[0]) if is_steady else clock.zone_name
    return "\n".join([f"I am free at these times, in {zone}:", *lines])


def _window(viewer: Viewer, period: str) -> Window:
    if period != "next":
        return Window(viewer.today, int(period), viewer.zone)
    days_on = (viewer.preferences.first_weekday - viewer.today.weekday() - 1) % 7 + 1
    return Window(viewer.today + days_on * DAY, 7, viewer.zone)


@require_safe
def show_free_times(request: UserRequest) -> HttpResponse:
    """The dialog, or only its text once a choice has changed."""
    viewer, text = request.viewer, ""
    usual = {"zone": viewer.preferences.default_tzid, "period": "7", "minutes": "30"}
    usual["clock"] = "24" if viewer.preferences.uses_24_hours else "12"
    form = FreeTimesForm(usual | request.GET.dict())
    if form.is_valid():
        asked = form.cleaned_data
        spans = free_spans(viewer, _window(viewer, asked["period"]), asked["minutes"])
        text = as_lines(spans, GuestClock(iana_name(asked["zone"]), asked["clock"] == "24"))
    context = {"form": form, "text": text}
    if request.htmx.target == "free-times":
        return HttpResponse(render_html("booking/free_text.html", context))
    return render_dialog(
        request, "booking/free_times.html", context, behind=reverse("booking:list")
    )
