"""A habit in plain English: "Gym 3 times a week", "Read 20 pages every day as a habit"."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from datetime import datetime
from typing import Any

from habits_app.actions import create_habit
from habits_app.forms import WEEKDAY_FIELDS
from habits_app.frequencies import nearest_frequency
from habits_app.habit import MAX_MINUTES, Habit
from habits_app.schedule import MOST_TIMES, Per, plain_number
from nexus_site.core.capabilities import PlainEnglish
from nexus_site.core.drafts import Draft
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.phrases.choosing import stated
from nexus_site.features.phrases.drafting import DEADLINE
from nexus_site.features.phrases.facts import Clause, Facts, Needs, PossibleClause, Topic
from nexus_site.features.phrases.wordings import Drafted, FormValues, Likelihood, Wording
from nexus_site.features.phrases.words import NUMBER, SPELLED, Cursor, Present, number
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import wall_clock
from nexus_site.lib.recurrence import Frequency, Rule

_SHORTEST_MINUTES = 5
_SPOKEN_TIMES = {"twice": 2, "thrice": 3}
_DAYS_IN = {Frequency.DAILY: 1, Frequency.WEEKLY: 7, Frequency.MONTHLY: 30, Frequency.YEARLY: 365}
# With no more than these beside it, "3 times a week" means a habit.
_OF_A_HABIT = {"how_often", "minutes", "at", "part_of_day", "rule", "tag"}
# The last number in a title, and what it counts: "Drink at least 8 glasses of water a day".
_TARGET = re.compile(
    r"(?<!\S)(?:(?:(?P<most>at most|no more than|max(?:imum)?|up to)|at least|minimum) )?"
    rf"(?P<amount>\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,7}}(?:\.\d{{1,3}})?|{SPELLED}(?= ))"
    r" ?(?!(?:st|nd|rd|th|times|x|[ap]m|an?|per)\b)(?P<unit>[^\W\d_][\w-]{0,29})"
    r"(?:(?P<of> of)(?: [^\W\d_]+){1,3}?)?(?P<daily> (?:a|per) day)?(?= *(?:#\S+ *)*$)",
    re.IGNORECASE,
)
# These say nothing without their object, which then names the habit.
_BARE_VERBS = {"", "do", "have", "take", "get", "eat", "drink", "make", "smoke"}
_LEFT_OVER = re.compile(r"\b(?:times|twice|every|until|starting)\b", re.IGNORECASE)


def _how_often(start: Cursor) -> Iterator[PossibleClause]:
    """“Once a week” is left to the repeats, which every type reads."""
    counted = f"(twice|thrice)|({NUMBER}) ?(times|x|days)"
    if end := start.skip("at least").take(f"(?:{counted})(?: an? | per | ?/ ?)(day|week|month)"):
        times, per = _SPOKEN_TIMES.get(end[1]) or number(end[2]), Per(end[4].upper())
        if times <= MOST_TIMES[per] and (end[3], per) != ("days", Per.DAY):
            yield PossibleClause(end, Facts(extras={"how_often": (times, per)}), Needs.PAUSE)


def _as_a_habit(start: Cursor) -> Iterator[PossibleClause]:
    if end := start.take("as an? (?:new )?habit"):
        yield PossibleClause(end, Facts(extras={"is_habit": True}), Needs.PAUSE)


def _likelihood(clauses: list[Clause], title: str) -> Likelihood:
    said = stated(clauses).said.keys()
    is_meant = "is_habit" in said or ("how_often" in said and said <= _OF_A_HABIT)
    return Likelihood.CERTAIN if is_meant else Likelihood.NONE


def _draft(draft: Draft, facts: Facts, present: Present) -> Drafted:
    """The draft's extras become the habit's own fields."""
    clock = Facts(at=facts.at, part_of_day=facts.part_of_day, rule=Rule(Frequency.DAILY))
    timed, timing = DEADLINE.draft(draft, clock, present)
    fields, doubt = _schedule(facts)
    fields |= facts.extras.get("target", {})
    minutes = facts.minutes
    if minutes and not _SHORTEST_MINUTES <= minutes <= MAX_MINUTES:
        minutes = None
        doubt = doubt or "A habit's length is from 5 minutes to 12 hours, so it was left out."
    if isinstance(timed.due, datetime):
        fields["reminder_time"] = wall_clock(timed.due, present.zone).time()
    if left_over := _LEFT_OVER.search(draft.title):
        doubt = doubt or f"“{left_over[0]}” was left in the title. Check how often it is."
    timing.doubts.append(doubt)
    return replace(draft, minutes=minutes, extras=fields), timing


def _schedule(facts: Facts) -> tuple[dict[str, Any], str]:
    """Its fields, and a doubt if they are only the nearest that a habit can have."""
    rule, how_often = facts.rule or Rule(Frequency.DAILY), facts.extras.get("how_often")
    is_weekly = rule.frequency is Frequency.WEEKLY and rule.interval == 1
    weekdays = {each.day for each in rule.weekdays} if is_weekly else set()
    if facts.except_weekdays:
        weekdays = (weekdays or set(range(7))) - facts.except_weekdays
    if weekdays:
        times = how_often[0] if how_often and how_often[1] is Per.DAY else 1
        return {"per": Per.DAY, "times": times, "weekdays": tuple(sorted(weekdays))}, ""
    if how_often:
        return {"times": how_often[0], "per": how_often[1]}, ""
    if rule.frequency not in _DAYS_IN:
        return {"times": 1, "per": Per.DAY}, "A habit goes by the day. Say “8 times a day”."
    if facts.count and rule == Rule(Frequency.DAILY) and facts.count <= MOST_TIMES[Per.DAY]:
        return {"times": facts.count, "per": Per.DAY}, ""
    count = facts.count or len(rule.weekdays or rule.month_days) or 1
    near = nearest_frequency(count, _DAYS_IN[rule.frequency] * rule.interval)
    is_exact = near.is_exact and not (rule.weekdays or rule.month_days)
    doubt = f"A habit cannot repeat like that, so it is {near.words}."
    return near.fields, "" if is_exact else doubt


def _target(rest: str, facts: Facts) -> list[Clause]:
    found, (often, _) = _TARGET.search(rest), _schedule(facts)
    # A day has either a target or a number of times.
    if found is None or (often["per"] is Per.DAY and often["times"] > 1):
        return []
    digits = found["amount"].replace(",", "")
    amount = float(digits) if digits[0].isdigit() else number(digits.lower())
    if not (amount or found["most"]):
        return []
    target = {"target": amount, "unit": found["unit"], "is_at_most": bool(found["most"])}
    is_bare = rest[: found.start()].strip().lower() in _BARE_VERBS
    last = "of" if found["of"] else "amount" if is_bare else "unit"
    spans = [(found.start(), found.end(last)), *([found.span("daily")] if found["daily"] else [])]
    return [Clause(start, end, Facts(extras={"target": target})) for start, end in spans]


def _describe(draft: Draft) -> str:
    try:
        habit = Habit.checked(title="Habit", **draft.extras)
    except InvalidInput as refusal:
        return refusal.message
    at = habit.reminder_time
    return habit.schedule_words + (f", reminder at {at:%H:%M}" if at else "")


def _form_values(viewer: Viewer, draft: Draft, topics: Set[Topic | None]) -> FormValues:
    """The form keeps what it has wherever the words say nothing."""
    said, values = draft.extras, FormValues()
    if Topic.REPEAT in topics or (said["times"], said["per"]) != (1, Per.DAY):
        days = said.get("weekdays") or range(len(WEEKDAY_FIELDS))
        values |= {"per": said["per"], "times": str(said["times"])}
        values |= {name: day in days for day, name in enumerate(WEEKDAY_FIELDS)}
    if "target" in said:
        values["bound"] = "MOST" if said["is_at_most"] else "LEAST"
        values |= {"target": str(plain_number(said["target"])), "unit": said["unit"]}
    if "reminder_time" in said:
        values["reminder_time"] = f"{said['reminder_time']:%H:%M}"
    more = {"length": str(draft.minutes or ""), "space_id": draft.space_id or ""}
    return values | {name: value for name, value in more.items() if value}


def _create(work: Work, draft: Draft) -> Habit:
    return create_habit(work, title=draft.title, minutes=draft.minutes, **draft.extras)


HABIT_ENGLISH = PlainEnglish(_create)

habit_wording = Wording(
    Habit.TYPE,
    # It comes after every other type, so that their readers keep any words that both can read.
    order=200,
    holds={*(_OF_A_HABIT - {"tag"}), "is_habit", "count", "except_weekdays"},
    opening="(?:new )?habit:",
    likelihood=_likelihood,
    readers=(_how_often, _as_a_habit),
    read_rest=_target,
    describe_extras=_describe,
    draft=_draft,
    form_values=_form_values,
)
