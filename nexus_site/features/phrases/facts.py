"""What words can say about an item, and how sure it is that they say it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from nexus_site.features.phrases.words import Cursor
from nexus_site.lib.recurrence import Rule


class SpokenClock(NamedTuple):
    """A time of day as it was said."""

    # Two, the morning's first, if the words leave the half of the day open.
    meanings: tuple[time, ...]
    tzid: str | None = None
    # The word "midnight", which ends a day, where 00:00 begins one.
    is_midnight: bool = False
    # Written as a clock shows it, such as 7:30.
    is_digital: bool = False


@dataclass(frozen=True)
class Facts:
    """None is what has not been said."""

    type_name: str | None = None
    day: date | None = None
    # The day was named as a weekday, so it can move on a week if its time has passed.
    is_weekday: bool | None = None
    # The day only stands for a weekend, a week or a month, of this many days.
    period_days: int | None = None
    start_day: date | None = None
    last_day: date | None = None
    # Still in words, since "until Friday" counts from the start.
    until: str | None = None
    is_someday: bool | None = None
    is_due: bool | None = None
    is_end_of_day: bool | None = None
    at: SpokenClock | None = None
    ends_at: SpokenClock | None = None
    tzid: str | None = None
    part_of_day: time | None = None
    instant: datetime | None = None
    # The "2 hours before" of a time that follows. After it is negative.
    minutes_before: int | None = None
    is_all_day: bool | None = None
    minutes: int | None = None
    days: int | None = None
    rule: Rule | None = None
    # What a run of days means if it has a time: "Mon-Fri 9am".
    timed_rule: Rule | None = None
    from_completion: bool | None = None
    count: int | None = None
    except_weekdays: frozenset[int] | None = None
    except_months: frozenset[int] | None = None
    except_days: tuple[date, ...] | None = None
    priority: int | None = None
    tag: str | None = None
    alarms: frozenset[int] | None = None
    place: str | None = None
    link: str | None = None
    # What the readers of one wording found, under names of its own.
    extras: Mapping[str, Any] = field(default_factory=dict)

    @property
    def said(self) -> dict[str, Any]:
        return {**self._common, **self.extras}

    @property
    def _common(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if it is not None and name != "extras"}

    def __or__(self, other: "Facts") -> "Facts":
        return replace(self, **other._common, extras={**self.extras, **other.extras})


class Topic(StrEnum):
    """What a run of words is about, as the Create row's chips divide it."""

    DAY = auto()
    START = auto()
    TIME = auto()
    LENGTH = auto()
    REPEAT = auto()
    PRIORITY = auto()
    TAG = auto()
    ALARM = auto()
    PLACE = auto()
    LINK = auto()
    SPACE = auto()
    DESTINATION = auto()
    ASSIGNEE = auto()
    GUESTS = auto()
    EXTRAS = auto()


class Needs(Enum):
    """What must stand beside words before they count."""

    NOTHING = auto()
    # No word before them that makes them a name, as in "Black Friday".
    NO_QUALIFIER = auto()
    # That, and no noun after them, as in "Sun cream".
    PAUSE = auto()
    # That, and a day or a repeat beside them: "Friday 8", but not "Buy 8".
    DAY_BESIDE = auto()
    # Words about when just before them: "Friday night", but not "Film night".
    LEAD = auto()
    # Words about when just after them: "2 hours before 6pm".
    SEQUEL = auto()
    # They describe the title and stay in it, and count only for an occasion that says no better:
    # "Weekly sync", "Christmas Eve dinner".
    OCCASION = auto()


class PossibleClause(NamedTuple):
    """One thing that the words up to `end` may say."""

    end: Cursor
    facts: Facts
    needs: Needs = Needs.NOTHING
    doubt: str = ""


class Clause(NamedTuple):
    start: int
    end: int
    facts: Facts
    doubt: str = ""
    stays_in_title: bool = False
    # No noun follows it, as one does in "Monday meeting".
    stands_alone: bool = True
