"""Redraws the editor as the user types."""

from django import forms
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from nexus_site.web.repeat.field import RepeatField, StartFields
from nexus_site.web.request import UserRequest


class _RedrawForm(forms.Form):
    day = forms.DateField()
    time = forms.TimeField()
    zone = forms.CharField()
    is_all_day = forms.BooleanField()
    other_day = forms.DateField()
    other_time = forms.TimeField()
    moves_series = forms.BooleanField()
    series_day = forms.DateField()


@require_safe
def redraw_editor(request: UserRequest) -> HttpResponse:
    """Answer with the editor for the inputs in the query. Nothing is read or stored."""
    form = _RedrawForm(request.GET)
    start = StartFields(*StartFields._fields)
    form.full_clean()
    field = form.fields["rrule"] = RepeatField(
        start, offers_hourly="hourly" in request.GET, keeps_month_ends="month_ends" in request.GET
    )
    field.today, field.series_day = request.viewer.today, form.cleaned_data.get("series_day")
    return HttpResponse(form["rrule"].as_widget())
