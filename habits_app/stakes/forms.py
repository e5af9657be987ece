"""The forms of a deposit or a withdrawal, a challenge and a bet."""

from django import forms

from habits_app.stakes.challenge import MAX_POINTS, Side
from nexus_site.web.fields import DayField, Segmented
from nexus_site.web.forms import Form


def _points_field(**attrs: object) -> forms.IntegerField:
    widget = forms.NumberInput({"inputmode": "numeric", "autocomplete": "off", **attrs})
    return forms.IntegerField(min_value=1, max_value=MAX_POINTS, widget=widget)


class PointsForm(Form):
    points = _points_field(autofocus=True)


class BetForm(Form):
    side = forms.ChoiceField(
        choices=[(each.value, each.capitalize()) for each in Side], widget=Segmented
    )
    points = _points_field()


class ChallengeForm(Form):
    field_for = {"from": "first"}  # noqa: RUF012

    checkins = forms.IntegerField(
        label="Check-ins",
        min_value=1,
        widget=forms.NumberInput({"inputmode": "numeric", "autofocus": True}),
    )
    first = DayField(label="From")
    until = DayField(label="Until")
