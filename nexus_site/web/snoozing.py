"""Choosing when to be told again, for reminders and alarms alike."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, ClassVar

from django import forms
from django.http import HttpResponse

from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.web.fields import DayField, TimeInput
from nexus_site.web.forms import Form
from nexus_site.web.pages import render_dialog
from nexus_site.web.quick_times import as_chips, next_whole_hour, snooze_times
from nexus_site.web.request import UserRequest


class WhenForm(Form):
    """A date and a time on the user's clock."""

    field_for: ClassVar[Mapping[str, str]] = {"trigger_utc": "date", "until": "time"}

    date = DayField()
    time = forms.TimeField(widget=TimeInput())

    @staticmethod
    def showing(wall_time: datetime) -> dict[str, Any]:
        return {"date": wall_time.date(), "time": wall_time.time()}

    @property
    def wall_time(self) -> datetime:
        return datetime.combine(self.cleaned_data["date"], self.cleaned_data["time"])


def snooze_time_named(viewer: Viewer, name: str) -> datetime:
    times = {quick.name: quick.at for quick in snooze_times(viewer)}
    if name not in times:
        raise NotFound("There is no such way to snooze.")
    return times[name]


def snooze_dialog(
    request: UserRequest, title: str, behind: str, snooze: Callable[[datetime], HttpResponse]
) -> HttpResponse:
    """Asks for a time, and hands it to `snooze` as a floating one."""
    viewer = request.viewer
    form = WhenForm(request.POST or None, initial=WhenForm.showing(next_whole_hour(viewer)))
    if form.is_valid():
        with form.catching_refusals():
            return snooze(form.wall_time)
    later = [quick for quick in snooze_times(viewer) if not quick.is_relative]
    context = {"title": title, "form": form, "quick_times": as_chips(later, viewer)}
    return render_dialog(request, "shared/snooze.html", context, behind=behind)
