"""Times of day, ranges of them, and where a range that began earlier ends."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import time
from typing import NamedTuple

from nexus_site.features.phrases.day_clauses import DUE
from nexus_site.features.phrases.days import day_at
from nexus_site.features.phrases.facts import Facts, Needs, PossibleClause, SpokenClock
from nexus_site.features.phrases.repeats import PART_OF_DAY, PARTS_OF_DAY
from nexus_site.features.phrases.words import DASH, SPELLED, THROUGH, Cursor, number
from nexus_site.features.phrases.zones import zone_at

NOON = 12
_HALF = r"([ap])\.?m\.?"
_HOUR = rf"(\d\d?|{SPELLED}|noon|midnight)"
_AT = "(?:(?:start(?:s|ing) )?at|@)(?: about| around)?|around"
# Up to this many, "6h30" is a length.
_LONGEST_EFFORT_HOURS = 6


class SpokenTime(NamedTuple):
    clock: SpokenClock
    end: Cursor
    needs: Needs
    doubt: str = ""


def _clock(hour: int, minute: int, half: str = "", *, is_literal: bool = False) -> SpokenClock:
    if half:
        if not 1 <= hour <= NOON and not (half == "p" and NOON < hour < 24):
            raise ValueError("There is no such hour.")
        return SpokenClock((time(hour % NOON + NOON * (half == "p"), minute),))
    if (hour, minute) == (24, 0):
        return SpokenClock((time.min,), is_midnight=True)
    if is_literal or not 1 <= hour <= NOON:
        return SpokenClock((time(hour, minute),))
    return SpokenClock((time(hour % NOON, minute), time(hour % NOON + NOON, minute)))


def _in_figures(start: Cursor) -> SpokenTime | None:
    if end := start.take(rf"(\d\d?)(?:[:.]?(\d\d))?(?::00)?(?: ?{_HALF}|((?-i:[ap])))(?:-?ish)?"):
        needs = Needs.NOTHING if end[3] else Needs.PAUSE
        return SpokenTime(_clock(int(end[1]), int(end[2] or 0), end[3] or end[4]), end, needs)
    if end := start.take(r"(\d\d?):(\d\d)(?::00)?(?: ?(?:h|hrs))?(?:-?ish)?"):
        # An odd minute is as often a verse or a score: "John 3:16".
        needs = Needs.DAY_BESIDE if int(end[2]) % 5 and len(end[1]) == 1 else Needs.NO_QUALIFIER
        clock = _clock(int(end[1]), int(end[2]), is_literal=end[1][0] == "0")
        return SpokenTime(clock._replace(is_digital=True), end, needs)
    if end := start.take(r"(\d\d?)h(\d\d)?|(\d\d)(\d\d)(?: ?(h|hrs|hours))?"):
        hour, minute = int(end[1] or end[3]), int(end[2] or end[4] or 0)
        is_sure = end[5] or (end[2] and hour > _LONGEST_EFFORT_HOURS)
        needs = Needs.PAUSE if is_sure else Needs.DAY_BESIDE
        is_length = end[1] and not is_sure and hour <= NOON
        clock = _clock(hour, minute, is_literal=not end[3].startswith("1"))
        return SpokenTime(clock, end, Needs.SEQUEL if is_length else needs)
    if end := start.take(r"(\d\d?)(?:\.?(\d\d))?( ?o'? ?clock|-?ish)?"):
        clock = _clock(int(end[1]), int(end[2] or 0), is_literal=end[1][0] == "0")
        # "4.10" is as often a version or a price.
        is_odd = "." in end[0] and int(end[2]) % 15 and not end[3]
        doubt = f"“{end[0]}” was taken for a time." if is_odd else ""
        return SpokenTime(clock, end, Needs.PAUSE if end[3] else Needs.DAY_BESIDE, doubt)
    return None


def _in_words(start: Cursor) -> SpokenTime | None:
    if end := start.take("(?:12(?::00)? ?)?(?:noon(?:ish)?|mid-?day|(midnight))|(lunch ?time)"):
        clock = SpokenClock((time.min if end[1] else time(NOON),), is_midnight=bool(end[1]))
        return SpokenTime(clock, end, Needs.DAY_BESIDE if end[2] else Needs.PAUSE)
    # In figures, "5 to 6" is a range, and so is "five to six".
    amount = r"(half|(?:a )?quarter|twenty(?:(?:-| )five)?|ten|five|(?:5|10|20|25)(?= past))"
    if end := start.take(f"{amount}(?:-| )(?:(past|after|to|till?)(?:-| ))?{_HOUR}(?: ?{_HALF})?"):
        is_before = end[2].startswith("t")
        if (end[2] or end[1] == "half") and not (is_before and end[1] in {"five", "half"}):
            minutes = 30 if end[1] == "half" else 15 if "quarter" in end[1] else number(end[1])
            half = end[4] or {"noon": "p", "midnight": "a"}.get(end[3], "")
            said = _clock(NOON if end[3] in {"noon", "midnight"} else number(end[3]), 0, half)
            shift = -minutes if is_before else minutes
            moved = (divmod((at.hour * 60 + shift) % (24 * 60), 60) for at in said.meanings)
            return SpokenTime(
                SpokenClock(tuple(sorted(time(*each) for each in moved))), end, Needs.PAUSE
            )
    minute = f"(?:(?:-| )(?:oh )?({SPELLED})(?! (?:min|hour)))?"
    if end := start.take(f"({SPELLED}){minute}( o'? ?clock|-?ish)?(?: ?{_HALF})?"):
        clock = _clock(number(end[1]), number(end[2]) if end[2] else 0, end[4])
        needs = Needs.NOTHING if end[4] else Needs.PAUSE if end[3] else Needs.DAY_BESIDE
        return SpokenTime(clock, end, needs)
    return None


def time_at(start: Cursor) -> SpokenTime | None:
    """With the part of the day and the zone that follow it."""
    found = None
    with suppress(ValueError):
        found = _in_words(start) or _in_figures(start)
    if found is None:
        return None
    found = found._replace(end=found.end.skip("sharp"))
    if len(found.clock.meanings) > 1 and (end := found.end.take(f"(?:in the|at) {PART_OF_DAY}")):
        early, late = found.clock.meanings
        is_early = end[1] == "morning" or (end[1] == "night" and early.hour < 5)
        found = SpokenTime(SpokenClock((early if is_early else late,)), end, Needs.NOTHING)
    if zone := zone_at(found.end):
        # The user's own zone is kept too, or a start would take the zone of its end.
        clock = found.clock._replace(tzid=zone.tzid or str(start.present.zone))
        needs = found.needs if zone.doubt else Needs.NO_QUALIFIER
        return SpokenTime(clock, zone.end, needs, zone.doubt)
    return found


def times(start: Cursor) -> Iterator[PossibleClause]:
    due = start.take(DUE)
    lead = due or start.take(f"{_AT}|from|(between)")
    first = time_at(lead or start)
    if first is None:
        return
    is_between = bool(lead and not due and lead[1])
    needs = first.needs
    if lead:
        first = first if first.clock.tzid else first._replace(doubt="")
        needs = Needs.NOTHING if needs is Needs.NO_QUALIFIER else needs
        needs = needs if needs is Needs.NOTHING else Needs.PAUSE
        # "Increase by 2" is no deadline, and "from 3" no start.
        if first.needs is Needs.DAY_BESIDE and lead[0] == "from":
            needs = Needs.DAY_BESIDE
    facts = Facts(at=first.clock, is_due=bool(due) or None)
    if not is_between and needs is not Needs.SEQUEL:
        yield PossibleClause(first.end, facts, needs, first.doubt)
    if link := first.end.take(f"and|&|{DASH}" if is_between else THROUGH):
        for ending in _endings(link):
            both = {needs, ending.needs}
            if ending.needs in {Needs.NOTHING, Needs.NO_QUALIFIER}:
                sure = Needs.NOTHING
            else:
                is_bare = not lead and both <= {Needs.DAY_BESIDE, Needs.SEQUEL}
                sure = Needs.DAY_BESIDE if is_bare else Needs.PAUSE
            if ending.facts.ends_at:
                yield PossibleClause(
                    ending.end, facts | ending.facts, sure, first.doubt or ending.doubt
                )


def _endings(start: Cursor) -> Iterator[PossibleClause]:
    """A time, a day, or a day and a time."""
    if last := time_at(start):
        yield PossibleClause(last.end, Facts(ends_at=last.clock), last.needs, last.doubt)
    if day := day_at(start, start.present.today):
        facts = Facts(until=day.end.since(start))
        yield PossibleClause(day.end, facts, day.needs, day.doubt)
        if last := time_at(day.end.skip(f",? ?(?:{_AT})|,")):
            doubt = day.doubt or last.doubt
            yield PossibleClause(last.end, facts | Facts(ends_at=last.clock), Needs.PAUSE, doubt)


def endings(start: Cursor) -> Iterator[PossibleClause]:
    if link := start.take(f"(?:(until|'?till?|through|thru)|{THROUGH}|end(?:s|ing)(?: on| at)?)"):
        for ending in _endings(link):
            is_sure = ending.needs in {Needs.NOTHING, Needs.NO_QUALIFIER}
            needs = Needs.NOTHING if is_sure else Needs.PAUSE
            yield ending._replace(needs=needs if link[1] else Needs.LEAD)


def parts_of_days(start: Cursor) -> Iterator[PossibleClause]:
    due = start.take(DUE)
    if end := (due or start).take(f"(?:later )?(?:this {PART_OF_DAY}|(?:to|2)(?:night|nite))"):
        part = PARTS_OF_DAY[end[1] or "night"]
        facts = Facts(day=start.present.today, part_of_day=part, is_due=bool(due) or None)
        yield PossibleClause(end, facts, Needs.NO_QUALIFIER)
    if end := start.take(f"(?:in the|at) {PART_OF_DAY}"):
        yield PossibleClause(end, Facts(part_of_day=PARTS_OF_DAY[end[1]]), Needs.PAUSE)
    if end := start.take(f"{PART_OF_DAY}s?|(am|morn|first thing)|(pm|arvo)|eve"):
        name = end[1] or ("morning" if end[2] else "afternoon" if end[3] else "evening")
        needs = Needs.DAY_BESIDE if end[2] == "first thing" else Needs.LEAD
        yield PossibleClause(end, Facts(part_of_day=PARTS_OF_DAY[name]), needs)
    if end := start.take("all(?: |-)?day"):
        yield PossibleClause(end, Facts(is_all_day=True), Needs.PAUSE)
    if (zone := zone_at(start)) and not zone.doubt:
        yield PossibleClause(zone.end, Facts(tzid=zone.tzid), Needs.LEAD)
