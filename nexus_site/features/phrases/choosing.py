"""Decides what type of item a phrase is, and which of its clauses that type holds."""

from dataclasses import replace
from functools import reduce
from operator import or_

from nexus_site.features.phrases import vocabulary
from nexus_site.features.phrases.facts import Clause, Facts
from nexus_site.lib.moments import DAY

_WHEN = {
    *("day", "is_weekday", "start_day", "is_due", "is_end_of_day", "at", "tzid", "part_of_day"),
    *("instant", "minutes_before", "timed_rule", "period_days", "rule"),
}
_OF_A_SERIES = {"count", "except_weekdays", "except_months", "except_days"}
_SCHEDULE = {*_WHEN, *_OF_A_SERIES, "until", "days"} - {"except_days"}
_HOLDS = {
    "EVENT": {
        *(*_SCHEDULE, "except_days", "last_day", "ends_at", "is_all_day", "minutes", "tag"),
        *("alarms", "place", "link"),
    },
    "TASK": {*_SCHEDULE, "last_day", "from_completion", "minutes", "priority", "tag", "is_someday"},
    "REMINDER": _SCHEDULE,
    "NOTE": {"tag"},
}
TYPE_NAMES = tuple(_HOLDS)
# Only one clause may speak for each of these.
_RIVALS = (
    {"day", "instant", "is_someday"},
    {"start_day"},
    {"at", "instant", "is_all_day", "is_someday"},
    {"part_of_day", "instant", "is_all_day"},
    {"minutes", "ends_at", "is_all_day"},
    {"last_day", "days"},
    {"rule", "is_someday"},
    {"priority"},
    {"link"},
    {"until", "count", "days"},
)
_SINGLE_EVENT_RIVALS = ({"minutes", "last_day", "days", "until"}, {"ends_at", "days"})
_MAKES_A_TASK = {"is_due", "priority", "from_completion", "is_someday"}
_MAKES_AN_EVENT = {"ends_at", "is_all_day"}
_TIMED = {"at", "part_of_day", "instant"}


def merged(clauses: list[Clause]) -> Facts:
    facts = reduce(or_, (clause.facts for clause in clauses), Facts())
    alarms = [clause.facts.alarms for clause in clauses if clause.facts.alarms is not None]
    return replace(facts, alarms=frozenset().union(*alarms)) if alarms else facts


def likely_type(clauses: list[Clause], title: str) -> str:
    facts = merged([each for each in clauses if not each.stays_in_title])
    said = facts.said.keys()
    if facts.type_name:
        return facts.type_name
    if said & _MAKES_A_TASK:
        return "TASK"
    if said & _MAKES_AN_EVENT:
        return "EVENT"
    if vocabulary.is_chore(title):
        return "TASK"
    if said & _TIMED:
        return (
            "TASK"
            if vocabulary.is_action(title) and not facts.at and not facts.instant
            else "EVENT"
        )
    if not facts.rule and (facts.last_day or (facts.day and said & {"days", "until"})):
        return "EVENT"
    is_dated = said & {"day", "start_day", "rule", "until"} or any(
        each.stays_in_title and each.facts.day and vocabulary.meal_time(title) for each in clauses
    )
    is_event = vocabulary.is_occasion(title) or facts.alarms
    return "EVENT" if is_dated and is_event and not vocabulary.is_action(title) else "TASK"


def paired(clauses: list[Clause], text: str) -> list[Clause]:
    """Two days that are no rivals: a start and a deadline, or the two ends of one stretch."""
    days = [each for each in clauses if each.facts.day and not each.stays_in_title]
    if len(days) != 2:
        return clauses
    first, second = days
    earlier = clauses[clauses.index(second) - 1]
    if earlier.facts.ends_at and not earlier.facts.until and earlier.end + 1 == second.start:
        words = text[second.start : second.end].removeprefix("on ")
        return _swapped(clauses, second, Facts(until=words))
    if first.facts.day == second.facts.day:
        return _swapped(clauses, first, replace(first.facts, day=None, is_weekday=None))
    if second.facts.is_due and not first.facts.is_due and first.stands_alone:
        assert first.facts.day
        assert second.facts.day
        if first.facts.day < second.facts.day + 7 * DAY * bool(second.facts.is_weekday):
            facts = replace(first.facts, day=None, is_weekday=None, start_day=first.facts.day)
            return _swapped(clauses, first, facts)
    return clauses


def _swapped(clauses: list[Clause], old: Clause, facts: Facts) -> list[Clause]:
    return [each._replace(facts=facts) if each is old else each for each in clauses]


def held(clauses: list[Clause], type_name: str, title: str) -> tuple[list[Clause], list[Clause]]:
    """The clauses that count, and those that lost to a rival.

    One that a noun follows gives way, as in "Move Monday meeting tomorrow". Otherwise the later
    wins.
    """
    holds, rivals = _HOLDS[type_name] | {"type_name"}, list(_RIVALS)
    facts = merged(clauses)
    if type_name != "EVENT" or vocabulary.is_action(title):
        clauses = [each for each in clauses if not each.stays_in_title]
    elif not facts.at:
        clauses = [each for each in clauses if not (each.stays_in_title and each.facts.rule)]
    is_series = any(each.facts.rule and each.facts.said.keys() <= holds for each in clauses)
    if not (is_series or (facts.timed_rule and facts.at)):
        holds -= {*_OF_A_SERIES, "from_completion"}
        if type_name == "EVENT":
            rivals += _SINGLE_EVENT_RIVALS
        else:
            holds -= {"days", "until"} if type_name == "REMINDER" else {"days"}
    kept: list[Clause] = []
    beaten: list[Clause] = []
    taken: set[str] = set()
    for clause in sorted(clauses, key=_strength, reverse=True):
        said = set(clause.facts.said)
        if not said <= holds:
            continue
        if any(said & group and taken & group for group in rivals):
            beaten.append(clause)
        else:
            kept.append(clause)
            taken |= said
    return sorted(kept, key=lambda each: each.start), beaten


def _strength(clause: Clause) -> tuple[bool, bool, bool, int]:
    is_due = bool(clause.facts.is_due)
    return not clause.stays_in_title, is_due, clause.stands_alone, clause.start
