"""What a habit asks of its days."""

import calendar
from datetime import date
from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from nexus_site.core.entity import Value
from nexus_site.lib.moments import normalised

MAX_AMOUNT = 10**9
_DECIMALS = 3


class Per(StrEnum):
    DAY = "DAY"
    WEEK = "WEEK"
    MONTH = "MONTH"

    @property
    def noun(self) -> str:
        return self.lower()


MOST_TIMES = {Per.DAY: 100, Per.WEEK: 7, Per.MONTH: 31}


def plain_number(amount: float) -> int | float:
    return int(amount) if amount == int(amount) else amount


def amount_words(amount: float) -> str:
    return f"{plain_number(amount):,}"


def short_amount(amount: float) -> str:
    """At most four characters, such as 7.5, 250 or 12k."""
    sizes = ((10**9, "G"), (10**6, "M"), (10**3, "k"))
    size, suffix = next((each for each in sizes if amount >= each[0]), (1, ""))
    amount /= size
    return f"{plain_number(round(amount, 1)) if amount < 10 else int(amount)}{suffix}"


Amount = Annotated[
    float,
    Field(ge=0, le=MAX_AMOUNT, allow_inf_nan=False),
    AfterValidator(lambda amount: round(amount, _DECIMALS)),
    PlainSerializer(plain_number, when_used="json"),
]
Day = Annotated[date, AfterValidator(normalised)]
Times = Annotated[int, Field(ge=1, le=max(MOST_TIMES.values()))]
# As in `date.weekday()`: 0 is Monday. None chosen means every day.
Weekdays = Annotated[
    tuple[Annotated[int, Field(ge=0, le=6)], ...],
    AfterValidator(lambda days: tuple(sorted(set(days)))),
]


class HabitSchedule(Value):
    times: Times = 1
    per: Per = Per.DAY
    weekdays: Weekdays = ()
    # What one day must reach, or with `is_at_most` stay within. None is a plain yes or no.
    target: Amount | None = None
    is_at_most: bool = False
    is_paused: bool = False
    # The day on which the next schedule took over. None for the one in force.
    until: Day | None = None

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.times > MOST_TIMES[self.per]:
            raise ValueError(f"Use at most {MOST_TIMES[self.per]} times a {self.per.noun}.")
        return self

    @property
    def goal(self) -> float:
        """The value of a day that is simply done."""
        if self.target is not None:
            return self.target
        return self.times if self.per is Per.DAY else 1

    @property
    def is_counted(self) -> bool:
        """Whether a day takes a number, and not just a tick."""
        return self.target is not None or self.goal > 1

    def is_met_by(self, value: float) -> bool:
        return value <= self.goal if self.is_at_most else value >= self.goal

    def includes(self, day: date) -> bool:
        return not self.weekdays or day.weekday() in self.weekdays

    @property
    def frequency_words(self) -> str:
        """Such as "Every day", "Mon, Wed, Fri" or "3 times a week"."""
        often = {1: "Once", 2: "Twice"}.get(self.times, f"{self.times} times")
        if self.weekdays in ((), tuple(range(7))):
            is_daily = (self.times, self.per) == (1, Per.DAY)
            return "Every day" if is_daily else f"{often} a {self.per.noun}"
        named: dict[tuple[int, ...], str] = {(0, 1, 2, 3, 4): "Weekdays", (5, 6): "Weekends"}
        days = named.get(self.weekdays) or ", ".join(calendar.day_abbr[it] for it in self.weekdays)
        return days if self.times == 1 else f"{days}, {often.lower()} a day"

    def target_words(self, unit: str) -> str:
        """Such as "At least 5 km". Empty for a yes or no."""
        if self.target is None:
            return ""
        bound = "At most" if self.is_at_most else "At least"
        return f"{bound} {amount_words(self.target)} {unit}".rstrip()
