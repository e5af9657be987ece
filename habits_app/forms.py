"""The forms of a habit and of one day."""

import calendar
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from django import forms

from habits_app.check_in import MAX_NOTE_LENGTH
from habits_app.habit import MAX_MINUTES, MAX_UNIT_LENGTH, Habit
from habits_app.schedule import MAX_AMOUNT, Per, plain_number
from nexus_site.core.space import Space
from nexus_site.features.community.showable import Visibility
from nexus_site.web.fields import (
    ClockField,
    ColorField,
    DayField,
    MarkdownInput,
    Segmented,
    TitleInput,
)
from nexus_site.web.forms import EditForm, Form

# One box for each, with Monday as 0.
WEEKDAY_FIELDS = [f"weekday_{number}" for number in range(7)]


class AmountField(forms.FloatField):
    def __init__(self, label: str, **attrs: Any) -> None:
        widget = forms.NumberInput({"inputmode": "decimal", "autocomplete": "off", **attrs})
        super().__init__(
            label=label, required=False, min_value=0, max_value=MAX_AMOUNT, widget=widget
        )

    def prepare_value(self, value: object) -> object:
        return plain_number(value) if isinstance(value, float) else value


def _space_choice(space: Space) -> tuple[str, str]:
    return space.id, f"{space.title} (shared)" if space.shared_space_id else space.title


class HabitForm(Form):
    field_for: ClassVar = {"minutes": "length", "weekdays": "per", "is_at_most": "bound"}

    title = forms.CharField(widget=TitleInput("Gym 3 times a week"))
    per = forms.ChoiceField(
        label="How often",
        choices=[("DAY", "By the day"), ("WEEK", "By the week"), ("MONTH", "By the month")],
        widget=Segmented,
    )
    times = forms.IntegerField(min_value=1, required=False)
    bound = forms.ChoiceField(
        label="Goal",
        choices=[("", "Yes or no"), ("LEAST", "At least"), ("MOST", "At most")],
        required=False,
        widget=Segmented,
    )
    target = AmountField("Number for a day")
    unit = forms.CharField(
        required=False,
        max_length=MAX_UNIT_LENGTH,
        widget=forms.TextInput({"placeholder": "km, pages, glasses…"}),
    )
    length = forms.IntegerField(
        label="Minutes it takes",
        required=False,
        min_value=5,
        max_value=MAX_MINUTES,
        help_text="To plan it on the week.",
    )
    reminder_time = ClockField(label="Remind me at", required=False)
    visibility = forms.ChoiceField(
        label="Who sees it",
        choices=[
            (Visibility.PRIVATE.value, "Only me, and its space if that is shared"),
            (Visibility.SITE.value, Visibility.SITE.label),
        ],
        help_text="Others see its description and its days, but no note or picture.",
    )
    color = ColorField()
    description = forms.CharField(required=False, strip=False, widget=MarkdownInput({"rows": 3}))

    def add_fields(self, spaces: Collection[Space]) -> None:
        for name, label in zip(WEEKDAY_FIELDS, calendar.day_name, strict=True):
            self.fields[name] = forms.BooleanField(label=label, required=False)
        # It may name a shared space that the user has left.
        if self.initial.get("space_id") not in {space.id for space in spaces}:
            self.initial["space_id"] = None
        if spaces:
            is_any_shared = any(space.shared_space_id for space in spaces)
            self.fields["space_id"] = forms.ChoiceField(
                label="Space",
                choices=[("", "No space"), *map(_space_choice, spaces)],
                required=False,
                help_text="The members of a shared space see it." if is_any_shared else "",
            )

    def weekday_boxes(self, first_weekday: int) -> list[forms.BoundField]:
        return [self[WEEKDAY_FIELDS[(first_weekday + place) % 7]] for place in range(7)]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("per") == Per.DAY and not any(map(given.get, WEEKDAY_FIELDS)):
            self.add_error("per", "Choose at least one day.")
        if given.get("bound") and given.get("target", 0) is None:
            self.add_error("target", "Give a number, or choose Yes or no.")

    @property
    def habit_fields(self) -> dict[str, Any]:
        given = self.cleaned_data
        days = [number for number, name in enumerate(WEEKDAY_FIELDS) if given[name]]
        is_daily, is_number = given["per"] == Per.DAY, bool(given["bound"])
        plain = ("title", "per", "reminder_time", "visibility", "color", "description")
        return {
            **{name: given[name] for name in plain},
            # A target is for the whole day, so the form then hides the times a day.
            "times": 1 if is_daily and is_number else given["times"] or 1,
            "weekdays": days if is_daily and len(days) < len(WEEKDAY_FIELDS) else (),
            "target": given["target"] if is_number else None,
            "is_at_most": given["bound"] == "MOST",
            "unit": given["unit"] if is_number else "",
            "minutes": given["length"],
            **({"space_id": given["space_id"] or None} if "space_id" in given else {}),
        }


class EditHabitForm(EditForm, HabitForm):
    pass


def form_values(habit: Habit) -> Mapping[str, Any]:
    bound = "" if habit.target is None else "MOST" if habit.is_at_most else "LEAST"
    days = habit.weekdays or range(7)
    boxes = {name: number in days for number, name in enumerate(WEEKDAY_FIELDS)}
    return dict(habit) | boxes | {"bound": bound, "length": habit.minutes}


class CheckInForm(Form):
    field_for: ClassVar = {"picture_id": "picture", "file": "picture"}

    answer = forms.ChoiceField(
        choices=[("done", "Done"), ("no", "Not done"), ("skip", "Skip")], widget=Segmented
    )
    value = AmountField("Amount", autofocus=True)
    note = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 2, "maxlength": MAX_NOTE_LENGTH})
    )
    picture = forms.FileField(required=False, widget=forms.FileInput({"accept": "image/*"}))
    drops_picture = forms.BooleanField(label="Remove this picture", required=False)

    def count_in(self, unit: str) -> None:
        """For a day that takes a number."""
        self.fields["value"].label = f"How many {unit}" if unit else "How many"
        self.fields["answer"] = forms.ChoiceField(
            choices=[("done", "Number"), ("skip", "Skip")], widget=Segmented
        )


class DayTickForm(Form):
    value = AmountField("Amount")
    is_skipped = forms.BooleanField(required=False)
    adds_one = forms.BooleanField(required=False)


class DayChoiceForm(Form):
    date = DayField(label="Day")
