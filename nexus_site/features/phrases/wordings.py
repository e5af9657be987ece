"""What is particular to one type of item in plain English. Each app registers its own."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

from nexus_site.core.drafts import Draft
from nexus_site.core.entity import Entity
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.phrases.facts import Clause, Facts, PossibleClause, Topic
from nexus_site.features.phrases.scheduling import PhraseTiming
from nexus_site.features.phrases.words import Cursor, Present

ClauseReader = Callable[[Cursor], Iterable[PossibleClause]]
Drafted = tuple[Draft, PhraseTiming]
FormValues = dict[str, str | bool | list[int]]

OF_A_SERIES = frozenset({"count", "except_weekdays", "except_months"})
# The facts that say when something happens, and how it repeats.
SCHEDULE = OF_A_SERIES | {
    *("day", "is_weekday", "start_day", "is_due", "is_end_of_day", "at", "tzid", "part_of_day"),
    *("instant", "minutes_before", "timed_rule", "period_days", "rule", "until", "days"),
}


class Likelihood(IntEnum):
    """How much a phrase sounds like a type. The highest wins, and then the first in order."""

    NONE = auto()
    FALLBACK = auto()
    POSSIBLE = auto()
    PROBABLE = auto()
    STRONG = auto()
    CERTAIN = auto()


@dataclass(frozen=True)
class Wording:
    """The defaults suit a type that has a title and tags, and opens with its name and a colon."""

    type_name: str
    # Its place among the types that Tab goes through.
    order: int = 100
    # The names of the facts that it can hold. Other words go back into the title.
    holds: Set[str] = frozenset({"tag"})
    # Those of them that it holds only if it repeats.
    series_only: Set[str] = frozenset({"days", "until"})
    # Patterns for first words that name the type. A "to" or an "about" goes with a lead-in.
    opening: str = ""
    lead_in: str = ""
    # It is given the clauses and the title, when no opening names a type.
    likelihood: Callable[[list[Clause], str], Likelihood] = lambda clauses, title: Likelihood.NONE
    # These read words that only this type knows, as `Facts.extras`.
    readers: tuple[ClauseReader, ...] = ()
    # It reads the words that are left once the type is settled, so no other type is affected.
    # They are in their places in the text, with spaces where words were taken.
    read_rest: Callable[[str, Facts], list[Clause]] = lambda rest, facts: []
    # The label of the chip for a draft's `extras`.
    describe_extras: Callable[[Draft], str] = lambda draft: ""
    # It adds the times to a draft that has its title, tags and extras.
    draft: Callable[[Draft, Facts, Present], Drafted] = lambda draft, facts, present: (
        draft,
        PhraseTiming(facts, "", present),
    )
    # Its own doubts about the words that were left over.
    doubts: Callable[[str], Iterable[str]] = lambda rest: ()
    # It has one length, and words in its title can say when it is: "Weekly sync".
    is_occasion: bool = False
    # Its day is when it is due, and is optional.
    has_deadline: bool = False
    # An `@name` makes one, for that member.
    is_assignable: bool = False
    # It invites a draft's `guests` to the new item. Without it, "with @name" is only words.
    invite: Callable[[Work, Any, Draft], Entity] | None = None
    # It is made to be written in, so it opens even on a phone, where its panel covers the page.
    always_opens: bool = False
    # What a title that is typed into its form puts into the other fields, by their names.
    form_values: Callable[[Viewer, Draft, Set[Topic | None]], FormValues] = lambda *_: {}
    # The doubts that its form leaves out, since it shows a value of its own.
    not_doubted_in_form: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.type_name.replace("_", " ").lower()

    @property
    def noun(self) -> str:
        return f"{'an' if self.name[0] in 'aeiou' else 'a'} {self.name}"


_wordings: dict[str, Wording] = {}


def add_wording(wording: Wording) -> None:
    """Its kind must declare `PlainEnglish`, which saves the draft."""
    _wordings[wording.type_name] = wording


def all_wordings() -> list[Wording]:
    return sorted(_wordings.values(), key=lambda each: each.order)


def wording_of(type_name: str) -> Wording:
    return _wordings[type_name]


def type_names() -> list[str]:
    return [each.type_name for each in all_wordings()]


def any_noun(wordings: Iterable[Wording]) -> str:
    """Their names as a choice: "an event, a task or a note"."""
    *others, last = (each.noun for each in wordings)
    return f"{', '.join(others)} or {last}" if others else last
