"""The new times that a gesture gives an event."""

from datetime import tzinfo
from typing import Any

from django import forms

from calendar_app.actions.scopes import Scope
from calendar_app.event import Event, same_form
from nexus_site.lib.moments import Moment, is_day, is_floating, parse_moment, resolve, wall_clock


class MomentField(forms.CharField):
    def clean(self, value: Any) -> Moment | None:
        text = super().clean(value)
        try:
            return parse_moment(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class MoveEventForm(forms.Form):
    start = MomentField(error_messages={"required": "Say when the event starts."})
    end = MomentField(error_messages={"required": "Say when the event ends."})
    version = forms.IntegerField(error_messages={"required": "Reload the page and try again."})
    scope = forms.TypedChoiceField(
        choices=[(scope.value, scope.name) for scope in Scope],
        coerce=Scope,
        empty_value=None,
        required=False,
    )

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if not (start and end):
            return
        if is_floating(start) or not same_form(start, end):
            raise forms.ValidationError("Give two dates or two times, each with its offset.")
        if end < start:
            raise forms.ValidationError("An event cannot end before it starts.")

    def times_for(self, event: Event, zone: tzinfo) -> dict[str, Moment]:
        """The event's new fields. It keeps its zones, or goes on floating, by leaving them out."""
        start, end = self.cleaned_data["start"], self.cleaned_data["end"]
        if is_floating(event.start_utc) and not is_day(start):
            start, end = _floating(start, end, event, zone)
        return {"start_utc": start, "end_utc": end}


def _floating(start: Moment, end: Moment, event: Event, zone: tzinfo) -> tuple[Moment, Moment]:
    """What the user's clock shows, except where a change of the clocks would alter the length."""
    wall_start, wall_end = wall_clock(start, zone), wall_clock(end, zone)
    length = resolve(end, zone) - resolve(start, zone)
    if length == resolve(event.end_utc, zone) - resolve(event.start_utc, zone):
        return wall_start, wall_start + (event.end_utc - event.start_utc)
    # Within the hour that passes twice, the end can read earlier than the start.
    return wall_start, wall_end if wall_end > wall_start else wall_start + length
