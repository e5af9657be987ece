"""What words can say about an item, and the wordings that say it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, tzinfo
from enum import Enum, auto
from typing import Any, NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import local_date
from nexus_site.lib.recurrence import Rule
from nexus_site.lib.spellings import DateOrder


class Present(NamedTuple):
    """When and where the words are said."""

    now: datetime
    zone: tzinfo
    first_weekday: int = 0
    date_order: DateOrder | None = None

    @classmethod
    def of(cls, viewer: Viewer, now: datetime | None = None) -> "Present":
        chosen = viewer.preferences
        return cls(now or viewer.now, viewer.zone, chosen.first_weekday, chosen.date_order)

    @property
    def today(self) -> date:
        return local_date(self.now, self.zone)


@dataclass(frozen=True)
class Facts:
    """None is what has not been said."""

    type_name: str | None = None
    day: date | None = None
    # The day was named as a weekday, so it can move on a week if its time has passed.
    is_weekday: bool | None = None
    last_day: date | None = None
    at: time | None = None
    # No am or pm was given, so a part of the day can settle it.
    is_guessed: bool | None = None
    ends_at: time | None = None
    part_of_day: time | None = None
    instant: datetime | None = None
    is_all_day: bool | None = None
    is_due: bool | None = None
    minutes: int | None = None
    days: int | None = None
    rule: Rule | None = None
    from_completion: bool | None = None
    # Still in words, since "until Friday" counts from the start of the series.
    until: str | None = None
    count: int | None = None
    priority: int | None = None
    tag: str | None = None

    @property
    def said(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def __or__(self, other: "Facts") -> "Facts":
        return replace(self, **other.said)


class Needs(Enum):
    """What must stand beside words before they count."""

    NOTHING = auto()
    # No word before them that makes them a name, as in "Black Friday".
    NO_QUALIFIER = auto()
    # That, and no noun after them, as in "Sun cream".
    PAUSE = auto()
    # Understood words just before them: "Friday night", but not "Film night".
    LEAD = auto()


# ASCII, since other alphabets' digits and case rules would match words that no table here has.
FLAGS = re.IGNORECASE | re.ASCII
Reader = Callable[[re.Match[str], Present], Facts | None]


class Wording(NamedTuple):
    pattern: re.Pattern[str]
    # It gives None, or raises ValueError, when the words mean nothing after all: "31 February".
    read: Reader
    needs: Needs


def wording(pattern: str, read: Reader, needs: Needs = Needs.NOTHING) -> Wording:
    """A space in the pattern is any run of them, and a match ends where a word does."""
    spaced = pattern.replace(" ", r"\s+")
    return Wording(re.compile(rf"(?:{spaced})(?=[,.;!?]*(?:\s|$))", FLAGS), read, needs)


_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {"a": 1, "an": 1} | {word: n for n, word in enumerate(_NUMBER_WORDS.split(), 1)}
NUMBER = rf"(?:[1-9]\d{{0,2}}|{'|'.join(_NUMBERS)})"
THROUGH = r"(?:\s*[-\u2013\u2014]\s*| (?:to|until|till|through) )"


def number(word: str) -> int:
    return _NUMBERS.get(word.lower()) or int(word)
