"""A user's settings. They are stored on the user's record, as its `preferences` map."""

from enum import StrEnum

from pydantic import Field, ValidationInfo, field_validator

from nexus_site.core.entity import Value
from nexus_site.core.working_hours import NINE_TO_FIVE, WorkingHours
from nexus_site.lib.zones import ZoneName

HOURS_A_DAY = 24
MINUTES_A_DAY = HOURS_A_DAY * 60


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Preferences(Value):
    default_tzid: ZoneName = "UTC"
    # As in `date.weekday()`: 0 is Monday.
    first_weekday: int = Field(default=0, ge=0, le=6)
    uses_24_hours: bool = Field(default=True, alias="uses24Hours")
    theme: Theme = Theme.SYSTEM
    default_event_minutes: int = Field(default=60, ge=5, le=MINUTES_A_DAY)
    default_alarm_minutes: int | None = Field(default=None, ge=0, le=28 * MINUTES_A_DAY)
    visible_from_hour: int = Field(default=0, ge=0, lt=HOURS_A_DAY)
    visible_until_hour: int = Field(default=HOURS_A_DAY, gt=0, le=HOURS_A_DAY)
    shows_weekends: bool = True
    shows_tray: bool = True
    second_tzid: ZoneName | None = None
    # How long a task stays in Completed. None is for ever.
    archive_after_days: int | None = Field(default=7, ge=1, le=3650)
    working_hours: WorkingHours = NINE_TO_FIVE

    @field_validator("visible_until_hour")
    @classmethod
    def _ends_after_it_starts(cls, hour: int, checked: ValidationInfo) -> int:
        if hour <= checked.data.get("visible_from_hour", 0):
            raise ValueError("The visible hours must end after they start.")
        return hour

    @property
    def visible_hours(self) -> tuple[int, int]:
        return self.visible_from_hour, self.visible_until_hour

    @property
    def hides_hours(self) -> bool:
        return self.visible_hours != (0, HOURS_A_DAY)
