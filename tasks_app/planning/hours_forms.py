"""The form of the working hours."""

from collections.abc import Iterable
from typing import cast

from django import forms
from django.http import QueryDict

from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.hours_form import HoursForm
from nexus_site.web.formats import duration

_BUFFERS, _CAPS = (15, 30, 45, 60), range(60, 11 * 60, 60)


class WorkingHoursForm(HoursForm):
    buffer_minutes = forms.TypedChoiceField(
        label="Buffer around meetings", coerce=int, empty_value=None, required=False
    )
    daily_cap_minutes = forms.TypedChoiceField(
        label="Most time in blocks a day", coerce=int, empty_value=None, required=False
    )

    def __init__(self, data: QueryDict | None, viewer: Viewer) -> None:
        stored = viewer.preferences
        super().__init__(data, viewer, stored.working_hours, viewer.user_version)
        self._offer("buffer_minutes", stored.buffer_minutes, "None", _BUFFERS)
        self._offer("daily_cap_minutes", stored.daily_cap_minutes, "No limit", _CAPS)

    def _offer(self, name: str, stored: int | None, blank: str, usual: Iterable[int]) -> None:
        """The API can have stored a length that is not among the usual ones."""
        lengths = sorted(filter(None, {*usual, stored}))
        field = cast(forms.ChoiceField, self.fields[name])
        field.choices = [("", blank), *((str(each), duration(each)) for each in lengths)]
        self.initial[name] = stored or ""
