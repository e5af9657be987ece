"""The controls of a custom rule."""

from calendar import day_abbr, month_name
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.recurrence import Frequency
from nexus_site.web.fields import DayField
from nexus_site.web.repeat.pattern import (
    KINDS,
    LAST,
    MAX_COUNT,
    MAX_INTERVAL,
    UNITS,
    DayOfMonth,
    Pattern,
)

_DEFAULT_COUNT = 10
_PLACES = {place: ordinal(place) for place in range(1, 32)} | {LAST: "last"}
_ENDINGS = {"never": "Never", "until": "On", "count": "After"}


def _number(label: str, most: int) -> forms.IntegerField:
    # Not type="number": a browser would refuse the form over a control that is out of sight.
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    return forms.IntegerField(label=label, min_value=1, max_value=most, widget=widget)


class Controls(forms.Form):
    use_required_attribute = False

    interval = _number("Interval", MAX_INTERVAL)
    frequency = forms.TypedChoiceField(label="Unit", choices=UNITS.items(), coerce=Frequency)
    weekdays = forms.TypedMultipleChoiceField(
        choices=list(enumerate(day_abbr)), coerce=int, widget=forms.CheckboxSelectMultiple
    )
    place = forms.TypedChoiceField(label="Which day", choices=_PLACES.items(), coerce=int)
    kind = forms.ChoiceField(label="Kind of day", choices=[(kind, kind) for kind in KINDS])
    month = forms.TypedChoiceField(choices=list(enumerate(month_name))[1:], coerce=int)
    ending = forms.ChoiceField(label="Stop", choices=_ENDINGS)
    until = DayField(label="Last date")
    count = _number("Number of times", MAX_COUNT)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name != "weekdays":
                field.widget.attrs["aria-label"] = self[name].label

    @classmethod
    def showing(cls, pattern: Pattern, prefix: str) -> "Controls":
        initial = vars(pattern) | pattern.day._asdict()
        initial |= {
            "weekdays": sorted(pattern.weekdays),
            "ending": "count" if pattern.count else "until" if pattern.until else "never",
            "count": pattern.count or _DEFAULT_COUNT,
        }
        return cls(initial=initial, prefix=prefix)

    def pattern(self, defaults: Pattern) -> Pattern:
        """Raises InvalidInput for a control that is in use. The others take the defaults."""
        self.full_clean()
        frequency = self._needed("frequency", "Choose days, weeks, months or years.")
        ending = self.cleaned_data.get("ending")
        is_weekly, is_in_month = frequency == "WEEKLY", frequency in ("MONTHLY", "YEARLY")
        weekdays = self._needed("weekdays", "Choose a day of the week.") if is_weekly else None
        return Pattern(
            weekdays=frozenset(weekdays or defaults.weekdays),
            day=self._day() if is_in_month else defaults.day,
            month=self.cleaned_data.get("month", defaults.month),
            frequency=frequency,
            interval=self._needed(
                "interval", f"Repeat every 1 to {MAX_INTERVAL} {UNITS[frequency]}."
            ),
            until=self._needed("until", "Choose the last date.") if ending == "until" else None,
            count=self._needed("count", f"Repeat 1 to {MAX_COUNT:,} times.")
            if ending == "count"
            else None,
        )

    def _day(self) -> DayOfMonth:
        day = DayOfMonth(*(self._needed(name, "Choose a day.") for name in DayOfMonth._fields))
        if day.place > KINDS[day.kind]:
            raise InvalidInput(f"No month has a {_PLACES[day.place]} {day.kind}.")
        return day

    def _needed(self, name: str, message: str) -> Any:
        if name not in self.cleaned_data:
            raise InvalidInput(message)
        return self.cleaned_data[name]
