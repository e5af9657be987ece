"""Decides what type of item a phrase is, which of its words that type holds, and the title."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from operator import or_

from nexus_site.core.drafts import Draft
from nexus_site.features.phrases.facts import Facts, Present
from nexus_site.features.phrases.scanning import Clause, clauses_in
from nexus_site.features.phrases.scheduling import (
    end_of,
    next_hour,
    rule_of,
    start_of,
    with_series_bounds,
)
from nexus_site.lib.errors import TooLarge
from nexus_site.lib.fields import MAX_TITLE_LENGTH, plain_text
from nexus_site.lib.recurrence.month_ends import with_month_ends

Span = tuple[int, int]

_WHEN = {"day", "is_weekday", "at", "is_guessed", "part_of_day", "instant", "is_due"}
_ENDINGS = {"until", "count", "days"}
_SCHEDULE = {*_WHEN, *_ENDINGS, "rule"}
_HOLDS = {
    "EVENT": {*_SCHEDULE, "last_day", "ends_at", "is_all_day", "minutes", "tag"},
    "TASK": {*_SCHEDULE, "last_day", "from_completion", "minutes", "priority", "tag"},
    "REMINDER": _SCHEDULE,
    "NOTE": {"tag"},
}
TYPE_NAMES = tuple(_HOLDS)
# Only one clause may speak for each of these.
_RIVALS = (
    {"day", "instant"},
    {"at", "instant", "is_all_day"},
    {"part_of_day", "instant", "is_all_day"},
    {"minutes", "ends_at", "is_all_day"},
    {"last_day", "days"},
    {"rule"},
    {"priority"},
    _ENDINGS,
)
_SINGLE_EVENT_RIVALS = ({"minutes", "last_day", "days"}, {"ends_at", "days"})
_MAKES_A_TASK = {"is_due", "priority", "from_completion"}
_MAKES_AN_EVENT = {"at", "part_of_day", "instant", "is_all_day", "last_day"}
_LINKING_WORD = re.compile(r"[\s,]*(to|about|that)\s+(?=\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    type_name: str
    draft: Draft
    # The parts of the text that were understood, in order. The rest is the title.
    spans: tuple[Span, ...]
    # Whether they say more than tags, which a search could hold as well.
    is_confident: bool


def read_phrase(text: str, present: Present, type_name: str | None = None) -> Reading:
    """Read the text as one of `TYPE_NAMES`, or else as the type that it sounds like."""
    clauses = _clauses(text, present)
    type_name = type_name or _likely_type(_merged(clauses))
    kept = _held(clauses, type_name)
    spans = _spans(text, kept)
    # "Tomorrow" alone can only be a title.
    if not _title(text, spans):
        kept, spans = [], ()
    tags = frozenset(clause.facts.tag for clause in kept if clause.facts.tag)
    draft = _DRAFTERS[type_name](Draft(_title(text, spans), tags=tags), _merged(kept), present)
    return Reading(type_name, draft, spans, any(not clause.facts.tag for clause in kept))


def read_due(text: str, present: Present) -> Draft | None:
    """An untitled task from words that only say when: "every fri at 5pm". None if any do not."""
    kept = _held(_clauses(text, present), "TASK")
    facts = _merged(kept)
    if _title(text, _spans(text, kept)) or facts.said.keys() & {"tag", "priority", "type_name"}:
        return None
    draft = _task(Draft(""), facts, present)
    return draft if draft.due else None


def _clauses(text: str, present: Present) -> list[Clause]:
    if len(text) > MAX_TITLE_LENGTH:
        raise TooLarge(f"Use at most {MAX_TITLE_LENGTH} characters. This has {len(text):,}.")
    return clauses_in(text, present)


def _merged(clauses: list[Clause]) -> Facts:
    return with_series_bounds(reduce(or_, (clause.facts for clause in clauses), Facts()))


def _likely_type(facts: Facts) -> str:
    is_event = facts.said.keys() & _MAKES_AN_EVENT or (facts.day and facts.days and not facts.rule)
    is_task = facts.said.keys() & _MAKES_A_TASK or not is_event
    return facts.type_name or ("TASK" if is_task else "EVENT")


def _held(clauses: list[Clause], type_name: str) -> list[Clause]:
    """Of two that clash the later wins, as in "Move Monday meeting tomorrow"."""
    holds = _HOLDS[type_name] | {"type_name"}
    rivals = list(_RIVALS)
    if not any(each.facts.rule and each.facts.said.keys() <= holds for each in clauses):
        holds -= _ENDINGS
        if type_name == "EVENT":
            holds.add("days")
            rivals += _SINGLE_EVENT_RIVALS
    kept: list[Clause] = []
    taken: set[str] = set()
    for clause in reversed(clauses):
        said = set(clause.facts.said)
        if said <= holds and not any(said & group and taken & group for group in rivals):
            kept.insert(0, clause)
            taken |= said
    return kept


def _spans(text: str, kept: list[Clause]) -> tuple[Span, ...]:
    """With the "to" of "remind me tomorrow to call", wherever the title would begin with it."""
    spans = [(clause.start, clause.end) for clause in kept]
    if kept and text[slice(*spans[0])].lower().endswith(" me"):
        for index, (_, end) in enumerate(spans, 1):
            if _title(text[:end], tuple(spans[:index])):
                break
            if word := _LINKING_WORD.match(text, end):
                return (*spans[:index], word.span(1), *spans[index:])
    return tuple(spans)


def _title(text: str, spans: tuple[Span, ...]) -> str:
    """What is left, without the commas and stops that belonged to what was taken."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    first, *rest = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    pieces = [first, *(piece.lstrip(",.;") for piece in rest)]
    title = " ".join(plain_text(" ".join(" ".join(pieces).split())).split())
    return title.strip(" ,;") if spans else title


def _event(draft: Draft, facts: Facts, present: Present) -> Draft:
    start = start_of(facts, present, needs_time=bool(facts.minutes)) or next_hour(present)
    if isinstance(start, datetime):
        start = start.replace(second=0)
    end = end_of(facts, start, present)
    if end and isinstance(start, datetime) and not isinstance(end, datetime):
        end = datetime.combine(end, datetime.min.time())
    rule = rule_of(facts, start, present, is_zoned=True)
    return replace(draft, start=start, end=end, minutes=facts.minutes, rule=rule)


def _task(draft: Draft, facts: Facts, present: Present) -> Draft:
    if facts.last_day:
        draft, facts = replace(draft, start=facts.day), replace(facts, day=facts.last_day)
    facts = _keeping_month_ends(facts, present)
    due = start_of(facts, present)
    return replace(
        draft,
        due=due,
        minutes=facts.minutes,
        priority=facts.priority,
        rule=rule_of(facts, due, present, is_zoned=False) if due else None,
        repeats_from_completion=bool(facts.from_completion),
    )


def _reminder(draft: Draft, facts: Facts, present: Present) -> Draft:
    facts = _keeping_month_ends(facts, present)
    start = start_of(facts, present, needs_time=True) or next_hour(present)
    return replace(draft, start=start, rule=rule_of(facts, start, present, is_zoned=True))


def _keeping_month_ends(facts: Facts, present: Present) -> Facts:
    """So that "every 31st" starts on 28 February, if that comes first."""
    return replace(
        facts, rule=facts.rule and with_month_ends(facts.rule, facts.day or present.today)
    )


def _note(draft: Draft, _facts: Facts, _present: Present) -> Draft:
    return draft


_DRAFTERS = {"EVENT": _event, "TASK": _task, "REMINDER": _reminder, "NOTE": _note}
