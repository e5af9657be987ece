"""The forms that choose who sees a habit."""

from typing import Any

from django import forms

from habits_app.habit import Habit
from nexus_site.core.space import Space
from nexus_site.web.fields import Switch
from nexus_site.web.forms import Form


class AudienceForm(Form):
    field_for = {"visibility": "is_on_site", "space_id": "group"}  # noqa: RUF012

    group = forms.ChoiceField(label="Show it to a group", required=False)
    is_on_site = forms.BooleanField(
        label="Show it to everyone on this site", required=False, widget=Switch()
    )

    def __init__(self, data: Any, groups: list[Space], **options: Any) -> None:
        super().__init__(data, **options)
        choices = [("", "No group"), *((each.id, each.title) for each in groups)]
        self.fields["group"].choices = choices  # type: ignore[attr-defined]


class GroupHabitForm(Form):
    habit = forms.ChoiceField(widget=forms.Select({"autofocus": True}))

    def __init__(self, data: Any, habits: list[Habit]) -> None:
        super().__init__(data)
        choices = [(each.id, each.title) for each in habits]
        self.fields["habit"].choices = choices  # type: ignore[attr-defined]
