"""The editor as a form field, which takes the start from the fields beside it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, normalised, utc_now
from nexus_site.lib.recurrence import Rule
from nexus_site.lib.zones import zone_named
from nexus_site.web.fields import ClockField, DayField
from nexus_site.web.forms import Composed
from nexus_site.web.repeat.editor import LOOKED_AT, Editor, Place
from nexus_site.web.request import UserRequest


class StartFields(NamedTuple):
    """The names of the form's fields that say when the series starts."""

    day: str
    time: str = ""
    zone: str = ""
    is_all_day: str = ""
    # They stand in while `day` is empty.
    other_day: str = ""
    other_time: str = ""
    # Where a series has a day of its own, this switch lets it follow the other fields.
    moves_series: str = ""

    def start_in(self, form: forms.BaseForm, today: date, series_day: date | None) -> Moment:
        """Reads as much of the start as makes sense, since its fields report their own faults."""
        values = (_value(form, name) for name in self)
        day, time, zone, is_all_day, other_day, other_time, moves_series = values
        if not day:
            day, time = other_day, other_time
        if day and series_day and not moves_series:
            day = series_day
        start: Moment = today
        with suppress(ValueError, InvalidInput):
            start = normalised(day or start)
            if time and not is_all_day:
                start = datetime.combine(start, time)
                start = start.replace(tzinfo=zone_named(zone) if zone else None)
        return start


class RepeatField(forms.CharField):
    """Cleans to the text of a rule, or to "". A rule that is left alone keeps its exact text."""

    def __init__(
        self, start: StartFields, *, offers_hourly: bool = False, keeps_month_ends: bool = False
    ) -> None:
        super().__init__(label="Repeat", required=False)
        self.start, self.offers_hourly = start, offers_hourly
        self.keeps_month_ends = keeps_month_ends
        self.place: Place | None = None
        # A form whose start can be left empty sets the user's own date here.
        self.today: date | None = None
        self.series_day: date | None = None

    def show_occurrence(
        self, ruled: date, shown: date, first: date, onwards: Iterable[Moment]
    ) -> None:
        """The form edits a series through one occurrence, and shifts the rule with it."""
        self.place = Place(ruled, shown, first, len(list(islice(onwards, LOOKED_AT))))

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        # Every form has its own copy of its fields.
        self._bound = _BoundRepeat(form, self, field_name)
        return self._bound

    def validate(self, value: str) -> None:
        if problem := self._bound.editor().problem:
            raise ValidationError(problem)
        try:
            if value:
                Rule.parse(value)
        except InvalidInput as error:
            raise ValidationError(error.message) from None


class _BoundRepeat(Composed):
    field: RepeatField

    @property
    def data(self) -> str:
        return self.editor().rule_text

    @property
    def follows(self) -> list[str]:
        return [name for name in self.field.start if name in self.form.fields]

    def editor(self) -> Editor:
        field, form, stored = self.field, self.form, self.initial or ""
        start = field.start.start_in(form, field.today or utc_now().date(), field.series_day)
        editor = Editor(
            self.html_name,
            start,
            stored,
            stored,
            field.offers_hourly,
            keeps_month_ends=field.keeps_month_ends,
        )
        if form.is_bound and isinstance(form.data, QueryDict):
            return editor.given(form.data)
        return replace(editor, place=field.place)

    def in_words(self, posted: str) -> str:
        return self.editor().in_words(posted)

    def as_widget(
        self, widget: Any = None, attrs: Any = None, only_initial: Any = False
    ) -> SafeString:
        field = self.field
        settings = {
            "hourly": field.offers_hourly,
            "month_ends": field.keeps_month_ends,
            "series_day": field.series_day,
        }
        return self.editor().render(
            field=self,
            start_fields=json.dumps(field.start._asdict()),
            query=urlencode({name: value for name, value in settings.items() if value}),
        )


class _RedrawForm(forms.Form):
    day = DayField()
    time = ClockField()
    zone = forms.CharField()
    is_all_day = forms.BooleanField()
    other_day = DayField()
    other_time = ClockField()
    moves_series = forms.BooleanField()
    series_day = DayField()


def _value(form: forms.BaseForm, name: str) -> Any:
    with suppress(KeyError, ValidationError):
        return form.fields[name].to_python(form[name].value())
    return None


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
