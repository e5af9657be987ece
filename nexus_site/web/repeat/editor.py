"""What the editor's inputs mean, and what it shows for them.

Its select holds the key of a preset, CUSTOM, or the text of a rule. Hidden inputs carry the rule
that it opened with and the date for which it was drawn, so that no script has to know about rules.
"""

from calendar import day_abbr, month_name
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date
from itertools import islice
from typing import Any, NamedTuple, Self

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import QueryDict
from django.utils.safestring import SafeString

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Moment, is_day, normalised, wall_clock
from nexus_site.lib.recurrence import Frequency, Rule, Schedule, describe
from nexus_site.lib.recurrence.month_ends import with_month_ends, without_month_ends
from nexus_site.lib.recurrence.shifting import days_astray, shifted
from nexus_site.web.current_viewer import current_viewer
from nexus_site.web.fields import DayField
from nexus_site.web.rendering import render_html
from nexus_site.web.repeat.pattern import (
    KINDS,
    LAST,
    MAX_COUNT,
    MAX_INTERVAL,
    UNITS,
    DayOfMonth,
    RepeatChoices,
    presets,
)
from nexus_site.web.typed_dates import UNREADABLE

CUSTOM = "custom"
PREVIEWED = 5
# One more than is shown tells whether the series goes on.
LOOKED_AT = PREVIEWED + 1

_HOURLY = "FREQ=HOURLY"
# Keeps sums of dates within the years that Python has.
_MAX_YEARS_MOVED = 400

_DEFAULT_COUNT = 10
_PLACES = {place: ordinal(place) for place in range(1, 32)} | {LAST: "last"}
_ENDINGS = {"never": "Never", "until": "On", "count": "After"}


class Place(NamedTuple):
    """Which occurrence of a stored series the form opened on. Such a rule shifts with its start."""

    # The day that the rule gives for it, and the day on which it takes place.
    ruled: date
    shown: date
    # The day from which a new rule would run.
    first: date
    # How many occurrences the stored rule has from here on, as far as the preview looks.
    left: int

    def __str__(self) -> str:
        return "/".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        with suppress(ValueError):
            *days, left = text.split("/")
            ruled, shown, first = (normalised(date.fromisoformat(day)) for day in days)
            if abs(ruled.year - shown.year) <= _MAX_YEARS_MOVED and int(left) in range(
                LOOKED_AT + 1
            ):
                return cls(ruled, shown, first, int(left))
        return None


def _number(label: str, most: int) -> forms.IntegerField:
    # With type="number", a browser would refuse the form over a control that is out of sight.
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
    def showing(cls, pattern: RepeatChoices, prefix: str) -> "Controls":
        initial = vars(pattern) | pattern.day._asdict()
        initial |= {
            "weekdays": sorted(pattern.weekdays),
            "ending": "count" if pattern.count else "until" if pattern.until else "never",
            "count": pattern.count or _DEFAULT_COUNT,
        }
        return cls(initial=initial, prefix=prefix)

    def pattern(self, defaults: RepeatChoices) -> RepeatChoices:
        """Raises InvalidInput for a control that is in use. The others take the defaults."""
        self.full_clean()
        frequency = self._needed("frequency", "Choose days, weeks, months or years.")
        ending = self.cleaned_data.get("ending")
        is_weekly, is_in_month = frequency == "WEEKLY", frequency in ("MONTHLY", "YEARLY")
        weekdays = self._needed("weekdays", "Choose a day of the week.") if is_weekly else None
        return RepeatChoices(
            weekdays=frozenset(weekdays or defaults.weekdays),
            day=self._day() if is_in_month else defaults.day,
            month=self.cleaned_data.get("month", defaults.month),
            frequency=frequency,
            interval=self._needed(
                "interval", f"Repeat every 1 to {MAX_INTERVAL} {UNITS[frequency]}."
            ),
            until=self._last_date() if ending == "until" else None,
            count=self._needed("count", f"Repeat 1 to {MAX_COUNT:,} times.")
            if ending == "count"
            else None,
        )

    def _last_date(self) -> Any:
        is_unreadable = self.has_error("until", "invalid")
        problem = UNREADABLE["date"] if is_unreadable else "Choose the last date."
        return self._needed("until", problem)

    def _day(self) -> DayOfMonth:
        day = DayOfMonth(*(self._needed(name, "Choose a day.") for name in DayOfMonth._fields))
        if day.place > KINDS[day.kind]:
            raise InvalidInput(f"No month has a {_PLACES[day.place]} {day.kind}.")
        return day

    def _needed(self, name: str, message: str) -> Any:
        if name not in self.cleaned_data:
            raise InvalidInput(message)
        return self.cleaned_data[name]


@dataclass(frozen=True)
class Editor:
    name: str
    # The start is in its own zone, if it has one.
    shown_start: Moment
    opened_with: str
    rule_text: str
    offers_hourly: bool
    # What the user typed, when Custom is chosen.
    controls: Controls | None = None
    # Why the controls make no rule.
    problem: str = ""
    place: Place | None = None
    # With this, a month that is too short for the rule's day takes its last day instead.
    keeps_month_ends: bool = False

    def given(self, data: QueryDict) -> Self:
        """This editor after the user's input."""
        choice = data.get(self.name, "")
        editor = replace(
            self,
            opened_with=data.get(f"{self.name}-opened-with", self.opened_with),
            rule_text=choice,
            controls=Controls(data, prefix=self.name) if choice == CUSTOM else None,
            place=Place.parse(data.get(f"{self.name}-occurrence", "")),
        )
        drawn_for = _date_in(data.get(f"{self.name}-drawn-for", "")) or editor.day
        pattern = presets(drawn_for).get(choice)
        if editor.controls:
            try:
                pattern = editor.controls.pattern(RepeatChoices.weekly(drawn_for))
            except InvalidInput as error:
                return replace(editor, problem=error.message)
        return replace(editor, rule_text=editor._text_of(pattern, drawn_for)) if pattern else editor

    @property
    def start(self) -> Moment:
        """An occurrence that was moved on its own takes the rule along only to another day."""
        if not self.place:
            return self.shown_start
        ruled, shown = self.place.ruled, self.place.shown
        is_moved = self.shown_start.toordinal() != shown.toordinal()
        astray = days_astray(_parsed(self.opened_with), ruled, shown) if is_moved else 0
        return self.shown_start - (shown - ruled) + astray * DAY

    @property
    def day(self) -> date:
        return date.fromordinal(self.start.toordinal())

    def in_words(self, text: str) -> str:
        rule = self._rule(text, self.day)
        return describe(rule, self.start) if rule else text or "Does not repeat"

    def render(self, **context: Any) -> SafeString:
        rule = self._rule(self.rule_text, self.day)
        pattern = self._pattern_of(rule, self.start) if rule else None
        drawn = Controls.showing(pattern or RepeatChoices.weekly(self.start), self.name)
        context |= self._preview(rule) | {
            "editor": self,
            "viewer": current_viewer(),
            "drawn_for": self.day.isoformat(),
            "options": self._options(),
            "choice": self._choice(pattern),
            "controls": self.controls if self.problem else drawn,
        }
        return render_html("shared/widgets/repeat.html", context)

    def _rule(self, text: str, day: date) -> Rule | None:
        """What the text comes to if the start is on that day."""
        rule = _parsed(text)
        if rule and self.place and text == self.opened_with and day != self.place.ruled:
            # A rule that cannot follow is refused on saving, with the reason.
            with suppress(InvalidInput):
                return shifted(rule, wall_clock(self.place.ruled, UTC), wall_clock(day, UTC))
        return rule

    def _pattern_of(self, rule: Rule, start: Moment) -> RepeatChoices | None:
        if not self.keeps_month_ends:
            return RepeatChoices.of(rule, start)
        # The controls cannot express an imported rule that skips short months.
        is_skipping = with_month_ends(rule, start) != rule
        return None if is_skipping else RepeatChoices.of(without_month_ends(rule), start)

    def _stored(self, rule: Rule) -> Rule:
        return with_month_ends(rule, self.start) if self.keeps_month_ends else rule

    def _text_of(self, pattern: RepeatChoices, drawn_for: date) -> str:
        """A rule that means what it did keeps its wording, and so does not count as changed."""
        rule = pattern.following(drawn_for, self.day).rule(self.start)
        opened = self._rule(self.opened_with, drawn_for)
        if opened is None:
            return str(self._stored(rule))
        drawn_start = self.start + (drawn_for - self.day)
        before = self._pattern_of(opened, drawn_start)
        is_untouched = before and before.rule(drawn_start) == pattern.rule(drawn_start)
        now = self._pattern_of(opened, self.start)
        if (is_untouched and self.place) or (now and now.rule(self.start) == rule):
            return self.opened_with
        return str(replace(self._stored(rule), week_start=opened.week_start))

    def _options(self) -> dict[str, str]:
        options = {"": self.in_words("")}
        if self.offers_hourly:
            options[_HOURLY] = self.in_words(_HOURLY)
        for key, preset in presets(self.start).items():
            options[key] = describe(self._stored(preset.rule(self.start)), self.start)
        for text in (self.opened_with, self.rule_text):
            if (rule := _parsed(text)) and not self._pattern_of(rule, self.start):
                options[text] = self.in_words(text)
        return options | {CUSTOM: "Custom…"}

    def _choice(self, pattern: RepeatChoices | None) -> str:
        if self.controls:
            return CUSTOM
        if pattern is None:
            return self.rule_text
        keys = {preset.rule(self.start): key for key, preset in presets(self.start).items()}
        return keys.get(pattern.rule(self.start), CUSTOM)

    def _first_start(self) -> Moment:
        """Where a new rule begins to count. It moves as far as the occurrence has."""
        if self.place:
            with suppress(ValueError, OverflowError):
                since_first = self.place.ruled - self.place.first
                normalised(self.day - since_first)
                return self.start - since_first
        return self.start

    def _preview(self, rule: Rule | None) -> dict[str, Any]:
        if rule is None:
            return {"dates": [], "problem": self.problem}
        zone = getattr(self.start, "tzinfo", None) or UTC
        schedule, most = Schedule(self._first_start(), zone, rule), LOOKED_AT
        if self.place and self.rule_text == self.opened_with:
            # However far it is moved, the series neither loses nor gains an occurrence.
            schedule = Schedule(self.start, zone, replace(rule, count=None, until=None))
            most = self.place.left
        try:
            schedule.check_repeats()
        except InvalidInput as error:
            return {"dates": [], "problem": error.message}
        starts = islice(schedule.onwards(self.start), most)
        dates = [wall_clock(each, zone) for each in starts]
        has_times = rule.frequency not in UNITS or rule.hours or rule.minutes
        return {
            "problem": "",
            "sentence": describe(rule, self.start),
            "dates": dates[:PREVIEWED],
            "has_more": len(dates) > PREVIEWED,
            "has_times": has_times and not is_day(self.start),
        }


def _parsed(text: str) -> Rule | None:
    with suppress(InvalidInput):
        return Rule.parse(text)
    return None


def _date_in(text: str) -> date | None:
    with suppress(ValueError):
        return normalised(date.fromisoformat(text))
    return None
