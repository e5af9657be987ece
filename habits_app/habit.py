"""A habit, with the schedules that it has had."""

from bisect import bisect_right
from datetime import date, time
from itertools import pairwise
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from habits_app.schedule import MOST_TIMES, Amount, HabitSchedule, Per, Times, Weekdays
from nexus_site.features.community.showable import Showable, Visibility
from nexus_site.lib.fields import Color, MarkdownText, Title, one_line

MAX_HABITS = 200
MAX_EARLIER_SCHEDULES = 1_000
MAX_UNIT_LENGTH = 30
MAX_MINUTES = 12 * 60


def _in_order(schedules: tuple[HabitSchedule, ...]) -> tuple[HabitSchedule, ...]:
    if len(schedules) > MAX_EARLIER_SCHEDULES:
        raise ValueError(
            f"A habit's schedule can change at most {MAX_EARLIER_SCHEDULES:,} times. "
            "Start a new habit."
        )
    ends = [each.until for each in schedules if each.until]
    if len(ends) < len(schedules) or any(first >= second for first, second in pairwise(ends)):
        raise ValueError("Earlier schedules must end one after another.")
    return schedules


def _on_the_clock(at: time) -> time:
    if at.tzinfo:
        raise ValueError("Use a time of day with no offset, like 07:30.")
    return at.replace(second=0, microsecond=0)


class Habit(Showable):
    TYPE: ClassVar[str] = "HABIT"
    # Only its owner checks in, so a shared space is shown it and never holds it.
    IS_SHAREABLE: ClassVar[bool] = False

    title: Title
    description: MarkdownText = ""
    color: Color = Color.GREEN
    # The schedule in force. Each field is checked against those above it.
    per: Per = Per.DAY
    times: Times = 1
    weekdays: Weekdays = ()
    is_at_most: bool = False
    target: Amount | None = Field(default=None, validate_default=True)
    unit: Annotated[str, AfterValidator(one_line(MAX_UNIT_LENGTH))] = ""
    # How long it takes once. With a length, it is planned into free time.
    minutes: int | None = Field(default=None, ge=5, le=MAX_MINUTES)
    reminder_time: Annotated[time, AfterValidator(_on_the_clock)] | None = None
    is_paused: bool = False
    is_archived: bool = False
    # Set once it has been moved among its owner's habits. See `place`.
    rank: float | None = Field(default=None, ge=-(10**12), le=10**12)
    # The first of them also holds for every day before the habit was made.
    earlier_schedules: Annotated[tuple[HabitSchedule, ...], AfterValidator(_in_order)] = ()

    @field_validator("visibility")
    @classmethod
    def _stays_on_the_site(cls, visibility: Visibility) -> Visibility:
        if visibility is Visibility.PUBLIC:
            raise ValueError("A habit can be PRIVATE or shown to the SITE.")
        return visibility

    @field_validator("times")
    @classmethod
    def _fits_its_period(cls, times: int, checked: ValidationInfo) -> int:
        per = checked.data.get("per", Per.DAY)
        if times > MOST_TIMES[per]:
            raise ValueError(f"Use at most {MOST_TIMES[per]} times a {per.noun}.")
        return times

    @field_validator("weekdays")
    @classmethod
    def _are_days(cls, weekdays: tuple[int, ...], checked: ValidationInfo) -> tuple[int, ...]:
        if weekdays and checked.data.get("per", Per.DAY) is not Per.DAY:
            raise ValueError("Choose either weekdays, or so many times a week or month.")
        return weekdays

    @field_validator("target")
    @classmethod
    def _can_be_missed(cls, target: float | None, checked: ValidationInfo) -> float | None:
        given = checked.data
        if target is None and given.get("is_at_most"):
            raise ValueError("Give the number to stay within.")
        if target == 0 and not given.get("is_at_most"):
            raise ValueError("A target to reach must be more than 0.")
        if target is not None and given.get("per") is Per.DAY and given.get("times", 1) > 1:
            raise ValueError("A target is for the whole day. Leave out the times a day.")
        return target

    @property
    def place(self) -> float:
        """Habits sort by this. One that was never moved stands where its age puts it."""
        return self.created_at.timestamp() if self.rank is None else self.rank

    @property
    def is_active(self) -> bool:
        return not (self.is_paused or self.is_archived)

    @property
    def schedule(self) -> HabitSchedule:
        """An archived habit is paused too, so that its streak waits for it."""
        return HabitSchedule(
            times=self.times,
            per=self.per,
            weekdays=self.weekdays,
            target=self.target,
            is_at_most=self.is_at_most,
            is_paused=not self.is_active,
        )

    @property
    def schedules(self) -> tuple[HabitSchedule, ...]:
        return *self.earlier_schedules, self.schedule

    def schedule_on(self, day: date) -> HabitSchedule:
        earlier = self.earlier_schedules
        place = bisect_right(earlier, day, key=lambda each: each.until or date.max)
        return earlier[place] if place < len(earlier) else self.schedule

    @property
    def schedule_words(self) -> str:
        """Such as "At least 5 km, 3 times a week"."""
        schedule = self.schedule
        often, target = schedule.frequency_words, schedule.target_words(self.unit)
        is_named = bool(self.weekdays) and often[:4] not in ("Week", "Ever")
        return f"{target}, {often if is_named else often.lower()}" if target else often

    def following(self, before: "Habit", since: date) -> Self:
        """With the schedule that it had before kept for the days before `since`."""
        earlier, schedule = before.earlier_schedules, self.schedule
        if schedule == before.schedule:
            return self
        if not earlier or (earlier[-1].until or since) < since:
            earlier = (*earlier, before.schedule.changed(until=since))
        elif earlier[-1].changed(until=None) == schedule:
            earlier = earlier[:-1]
        return self.changed(earlier_schedules=earlier)
