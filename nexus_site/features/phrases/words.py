"""A place in the text, from which the grammar reads on, and numbers as people write them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, tzinfo
from functools import cache
from typing import NamedTuple

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import local_date
from nexus_site.lib.spellings import DateOrder

# ASCII, since other alphabets' digits and case rules would match words that no table here has.
FLAGS = re.IGNORECASE | re.ASCII
DASH = r"[-\u2013\u2014]"
THROUGH = f"(?:{DASH}|to|until|'?till?|through|thru)"
AND = r"(?:,? ?(?:and|&|\+)|[,/])"


class Present(NamedTuple):
    """When, where and by whom the words are said."""

    now: datetime
    zone: tzinfo
    first_weekday: int = 0
    # Without one, a date such as 5/6 is not read.
    date_order: DateOrder | None = None
    uses_24_hours: bool = False

    @classmethod
    def of(cls, viewer: Viewer, now: datetime | None = None) -> "Present":
        chosen = viewer.preferences
        formats = chosen.first_weekday, chosen.date_order, chosen.uses_24_hours
        return cls(now or viewer.now, viewer.zone, *formats)

    @property
    def today(self) -> date:
        return local_date(self.now, self.zone)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    spaced = pattern.replace(" ?", r"\s*").replace(" ", r"\s+")
    return re.compile(rf"\s*(?:{spaced})(?!(?<=\w)(?:\w|'\w)|(?<=\d)[.:]\d)", FLAGS)


class Cursor:
    """Reading gives a new cursor, so a wording that fails halfway has nothing to take back."""

    __slots__ = ("_found", "at", "present", "text")

    def __init__(
        self, text: str, at: int, present: Present, found: re.Match[str] | None = None
    ) -> None:
        self.text, self.at, self.present, self._found = text, at, present, found

    def take(self, pattern: str) -> "Cursor | None":
        """A space in the pattern is any run of them, and a match ends where a word does."""
        found = _compiled(pattern).match(self.text, self.at)
        return Cursor(self.text, found.end(), self.present, found) if found else None

    def skip(self, pattern: str) -> "Cursor":
        return self.take(pattern) or self

    def __getitem__(self, group: int) -> str:
        """A group of the words just taken, in lower case. It is empty if it took no part."""
        assert self._found
        return " ".join((self._found[group] or "").lower().split())

    def since(self, earlier: "Cursor") -> str:
        return self.text[earlier.at : self.at].strip()


def any_of(words: Iterable[str]) -> str:
    """The longest first, so that no word stops at a shorter one that begins it."""
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(words.split())}


_ONES = _numbered("one two three four five six seven eight nine")
_TEENS = _numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_FIRST_NINE = _numbered("first second third fourth fifth sixth seventh eighth ninth")
_ORDINALS = _FIRST_NINE | {"thirtieth": 30}
_ORDINALS |= _numbered(
    "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth"
    " nineteenth twentieth",
    10,
)
_VALUES = _ONES | _TEENS | _TENS | _ORDINALS | {"couple": 2, "other": 2, "last": -1, "final": -1}

SUFFIX = "(?:st|nd|rd|th)"
SPELLED = f"(?:{any_of(_TENS)}(?:(?:-| ){any_of(_ONES)})?|{any_of(_ONES | _TEENS)})"
NUMBER = rf"(?:[1-9]\d{{0,2}}|{SPELLED}|(?:a )?couple(?: of)?|an?(?=\s))"
ORDINAL = rf"(?:\d\d?{SUFFIX}|(?:twenty|thirty)(?:-| ){any_of(_FIRST_NINE)}|{any_of(_ORDINALS)})"


def number(words: str) -> int:
    """The value of words that match `NUMBER` or `ORDINAL`. "Last" is -1."""
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    return sum(_VALUES.get(word, 0) for word in re.findall("[a-z]+", words)) or 1
