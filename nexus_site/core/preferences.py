"""A user's settings. They are stored on the user's record, as its `preferences` map."""

import re
from collections import Counter
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from nexus_site.core.entity import Value
from nexus_site.lib.fields import plain_text
from nexus_site.lib.spellings import DateOrder
from nexus_site.lib.zones import ZoneName

HOURS_A_DAY = 24
MINUTES_A_DAY = HOURS_A_DAY * 60
MAX_BIO_LENGTH = 500
MAX_BUSY_SHOWN = 8
MAX_TOPICS = 40
_PERIODS_A_DAY = 2
_UNITED_STATES = re.compile(
    "US/|Pacific/Honolulu|America/(?:New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Detroit"
    "|Boise|Indiana|Kentucky|North_Dakota)"
)


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class NoticeTopic(StrEnum):
    """What one user can be told of another's doings."""

    INVITATION = "invitation"
    ASSIGNMENT = "assignment"
    MENTION = "mention"
    COMMENT = "comment"
    MEETING = "meeting"


SuggestionTopic = Annotated[str, Field(pattern=r"^[a-z][a-z_-]{0,39}$")]
Confidence = Annotated[float, Field(ge=0, le=1)]


class TopicThresholds(Value):
    """What happens to the suggestions on one topic, by their confidence."""

    topic: SuggestionTopic
    hide_below: Confidence = 0.5
    # From this up it is applied by itself, unless it deletes, shares or sends. None is never.
    apply_above: Confidence | None = None

    @model_validator(mode="after")
    def _applies_nothing_hidden(self) -> Self:
        if self.apply_above is not None and self.apply_above < self.hide_below:
            raise ValueError("The threshold for applying cannot be below the one for hiding.")
        return self


def _once_a_topic(chosen: tuple[TopicThresholds, ...]) -> tuple[TopicThresholds, ...]:
    """The last for each topic holds, and the defaults are not stored."""
    by_topic = sorted({each.topic: each for each in chosen}.items())
    return tuple(each for topic, each in by_topic if each != TopicThresholds(topic=topic))


Thresholds = Annotated[
    tuple[TopicThresholds, ...], Field(max_length=MAX_TOPICS), AfterValidator(_once_a_topic)
]


class WorkingPeriod(Value):
    # As in `date.weekday()`: 0 is Monday.
    weekday: int = Field(ge=0, le=6)
    # Minutes after midnight, as the clock shows them.
    from_minute: int = Field(ge=0, lt=MINUTES_A_DAY)
    until_minute: int = Field(gt=0, le=MINUTES_A_DAY)

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.until_minute <= self.from_minute:
            raise ValueError("Working hours must end after they start.")
        return self


def _in_order(periods: tuple[WorkingPeriod, ...]) -> tuple[WorkingPeriod, ...]:
    ordered = tuple(sorted(periods, key=lambda period: (period.weekday, period.from_minute)))
    for earlier, later in pairwise(ordered):
        if earlier.weekday == later.weekday and later.from_minute < earlier.until_minute:
            raise ValueError("The working hours of one day cannot overlap.")
    if any(count > _PERIODS_A_DAY for count in Counter(each.weekday for each in ordered).values()):
        raise ValueError("A working day can have one break at most.")
    return ordered


WorkingHours = Annotated[tuple[WorkingPeriod, ...], AfterValidator(_in_order)]

NINE_TO_FIVE = tuple(
    WorkingPeriod(weekday=weekday, from_minute=9 * 60, until_minute=17 * 60) for weekday in range(5)
)


def _usual_order(given: dict[str, Any]) -> DateOrder:
    """For an account that was made without a browser to ask."""
    return DateOrder.MDY if _UNITED_STATES.match(given.get("default_tzid", "")) else DateOrder.DMY


_AppNames = Annotated[
    tuple[Annotated[str, Field(pattern=r"^[a-z]{1,20}$")], ...],
    Field(max_length=20),
    AfterValidator(lambda names: (*sorted({*names}),)),
]


class Preferences(Value):
    default_tzid: ZoneName = "UTC"
    # As in `date.weekday()`: 0 is Monday.
    first_weekday: int = Field(default=0, ge=0, le=6)
    uses_24_hours: bool = Field(default=True, alias="uses24Hours")
    date_order: DateOrder = Field(default_factory=_usual_order)
    theme: Theme = Theme.SYSTEM
    # Without one, or once it is gone, new events go to the oldest calendar that is shown.
    default_calendar_id: str | None = Field(default=None, max_length=128)
    default_event_minutes: int = Field(default=60, ge=5, le=MINUTES_A_DAY)
    default_alarm_minutes: int | None = Field(default=None, ge=0, le=28 * MINUTES_A_DAY)
    visible_from_hour: int = Field(default=0, ge=0, lt=HOURS_A_DAY)
    visible_until_hour: int = Field(default=HOURS_A_DAY, gt=0, le=HOURS_A_DAY)
    shows_weekends: bool = True
    shows_tray: bool = True
    # The other members whose busy times are laid over the week.
    busy_shown_ids: tuple[Annotated[str, Field(max_length=128)], ...] = Field(
        default=(), max_length=MAX_BUSY_SHOWN
    )
    second_tzid: ZoneName | None = None
    # How long a task stays in Completed. None is for ever.
    archive_after_days: int | None = Field(default=7, ge=1, le=3650)
    working_hours: WorkingHours = NINE_TO_FIVE
    # What a plan leaves free before and after each meeting.
    buffer_minutes: int = Field(default=0, ge=0, le=120)
    # The most time in blocks that a plan puts on one day. None is no limit.
    daily_cap_minutes: int | None = Field(default=None, ge=15, le=MINUTES_A_DAY)
    suggestion_thresholds: Thresholds = ()
    muted_topics: Annotated[
        tuple[NoticeTopic, ...], AfterValidator(lambda it: (*sorted({*it}),))
    ] = ()
    # What other users read on the person's page.
    bio: Annotated[str, Field(max_length=MAX_BIO_LENGTH), AfterValidator(plain_text)] = ""
    # The optional apps. One that is in neither is switched on by its first use.
    apps_on: _AppNames = ()
    apps_off: _AppNames = ()
    # A digest of the model server that the user has agreed to. No export or import carries it.
    model_consent: str = Field(default="", max_length=64)

    @field_validator("visible_until_hour")
    @classmethod
    def _ends_after_it_starts(cls, hour: int, checked: ValidationInfo) -> int:
        if hour <= checked.data.get("visible_from_hour", 0):
            raise ValueError("The visible hours must end after they start.")
        return hour

    def uses_app(self, name: str) -> bool:
        """The empty name stands for the apps that everyone has."""
        return not name or name in self.apps_on

    @property
    def visible_hours(self) -> tuple[int, int]:
        return self.visible_from_hour, self.visible_until_hour

    @property
    def hides_hours(self) -> bool:
        return self.visible_hours != (0, HOURS_A_DAY)
