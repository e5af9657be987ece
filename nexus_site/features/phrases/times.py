"""Times of day, ranges of them, and lengths of time."""

import re
from datetime import time, timedelta

from nexus_site.features.phrases.days import DUE
from nexus_site.features.phrases.facts import (
    NUMBER,
    THROUGH,
    Facts,
    Needs,
    Present,
    number,
    wording,
)

NOON = 12
PARTS_OF_DAY = {"morning": time(9), "afternoon": time(14), "evening": time(18), "night": time(20)}
PART_OF_DAY = f"(?P<part>{'|'.join(PARTS_OF_DAY)})"
# "At 3" is in the afternoon, and "at 7" in the morning.
_EARLIEST_GUESS = 7
_NAMED = {"noon": "12pm", "midday": "12pm", "midnight": "12am"}

_SURE = rf"(?:\d\d?(?:[:.]\d\d)?\s*[ap]\.?m\.?|\d\d?:\d\d|{'|'.join(_NAMED)})"
_ANY = rf"(?:{_SURE}|\d\d?(?:\.\d\d)?(?: o'?clock)?)"
_MINUTES = r"\s*min(?:ute)?s?"
_HOURS = r"\d{1,3}(?:\.\d\d?)?\s*(?:h|hrs?|hours?)"
_LENGTH = rf"{_HOURS}(?:\s*\d\d?(?:m|{_MINUTES})|\d\d)?|\d{{1,4}}{_MINUTES}"
_SPOKEN_LENGTH = rf"{_LENGTH}|\d{{1,4}}m|half an hour|{NUMBER} (?:hour|minute)s?"


def _meanings(words: str) -> list[time]:
    """One time, or two with the likelier first when the words leave the half of the day open."""
    words = _NAMED.get(words.lower(), words.lower())
    hour, minute, *_ = (*map(int, re.findall(r"\d+", words)), 0)
    if "m" in words:
        if not 1 <= hour <= NOON:
            raise ValueError("There is no such hour.")
        return [time(hour % NOON + NOON * ("p" in words), minute)]
    if hour > NOON or words.startswith("0"):
        return [time(hour, minute)]
    both = [time(hour % NOON, minute), time(hour % NOON + NOON, minute)]
    return both if both[0].hour >= _EARLIEST_GUESS else both[::-1]


def _time(found: re.Match[str], _: Present) -> Facts:
    at, *others = _meanings(found["at"])
    return Facts(at=at, is_guessed=bool(others), is_due=bool(found["due"]) or None)


def _range(found: re.Match[str], _: Present) -> Facts | None:
    """Of all that it can mean, the shortest: "11-1pm" starts in the morning."""
    starts, ends = _meanings(found["at"]), _meanings(found["end"])
    pairs = [(start, end) for start in starts for end in ends if start != end]
    at, ends_at = min(pairs, key=lambda pair: _minutes_between(*pair))
    return Facts(at=at, ends_at=ends_at, is_guessed=len(starts) == len(ends) > 1)


def _minutes_between(start: time, end: time) -> int:
    return ((end.hour - start.hour) * 60 + end.minute - start.minute) % (24 * 60)


def _minutes_in(words: str) -> int:
    words = words.lower()
    if words.startswith("half"):
        return 30
    amounts = [float(each) for each in re.findall(r"[\d.]+", words)] or [number(words.split()[0])]
    minutes = round(amounts[0] * (60 if re.search(r"[\d\s]h", words) else 1) + sum(amounts[1:]))
    if not minutes:
        raise ValueError("This takes no time.")
    return minutes


def _length(found: re.Match[str], _: Present) -> Facts:
    return Facts(minutes=_minutes_in(found["length"]))


def _days(found: re.Match[str], _: Present) -> Facts:
    return Facts(days=number(found["amount"]) * (7 if found["weeks"] else 1))


def _from_now(found: re.Match[str], present: Present) -> Facts:
    instant = present.now + timedelta(minutes=_minutes_in(found["length"]))
    return Facts(instant=instant.replace(microsecond=0), is_due=bool(found["due"]) or None)


def _part(found: re.Match[str], _: Present) -> Facts:
    return Facts(part_of_day=PARTS_OF_DAY[found["part"].lower()])


def _part_of_today(found: re.Match[str], present: Present) -> Facts:
    today = Facts(day=present.today, is_due=bool(found["due"]) or None)
    return today | _part(found, present)


_AT = rf"(?:{DUE} |at |@\s*)"

WORDINGS = [
    wording(f"{_AT}?(?P<at>{_SURE})", _time),
    wording(f"{_AT}(?P<at>{_ANY})", _time, Needs.PAUSE),
    wording(f"(?:from |at )?(?P<at>{_ANY}){THROUGH}(?P<end>{_SURE})", _range),
    wording(f"(?:from |at )?(?P<at>{_SURE}){THROUGH}(?P<end>{_ANY})", _range, Needs.PAUSE),
    wording(f"(?:from|at) (?P<at>{_ANY}){THROUGH}(?P<end>{_ANY})", _range, Needs.PAUSE),
    wording(f"(?P<at>{_ANY}){THROUGH}(?P<end>{_ANY})", _range, Needs.LEAD),
    wording(f"for (?P<length>{_SPOKEN_LENGTH})", _length),
    # Three digits and an "m" are more often metres.
    wording(rf"(?P<length>{_LENGTH}|\d\d?m)", _length, Needs.PAUSE),
    wording(f"for (?P<amount>{NUMBER}) (?:day|(?P<weeks>week))s?", _days),
    wording(f"(?:{DUE} )?in (?P<length>{_SPOKEN_LENGTH})", _from_now),
    wording(f"(?:{DUE} )?(?:this |to(?=night)){PART_OF_DAY}", _part_of_today),
    wording(f"(?:in the|at) {PART_OF_DAY}", _part, Needs.PAUSE),
    wording(PART_OF_DAY, _part, Needs.LEAD),
    wording("all(?: |-)day", lambda *_: Facts(is_all_day=True), Needs.PAUSE),
]
