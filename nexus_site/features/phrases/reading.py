"""Reads a phrase: its type, its title, what its other words say, and what is in doubt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from nexus_site.core.drafts import Draft
from nexus_site.features.phrases.choosing import held, likely_wording, merged, paired
from nexus_site.features.phrases.doubts import TAKEN, doubts_about, repeats_within_title
from nexus_site.features.phrases.drafting import DEADLINE
from nexus_site.features.phrases.facts import Clause, Facts, Topic
from nexus_site.features.phrases.places import place_in
from nexus_site.features.phrases.scanning import Scan, scan
from nexus_site.features.phrases.wordings import Wording, all_wordings, any_noun, wording_of
from nexus_site.features.phrases.words import DASH, Present
from nexus_site.lib.errors import TooLarge
from nexus_site.lib.fields import MAX_TITLE_LENGTH, plain_text

Span = tuple[int, int]

_LINKING_WORD = re.compile(r"[\s,:]*(to|about|that|of|for)\s+(?=\S)", re.IGNORECASE)
# What only joined the title to words that were taken from it.
_JOINT = re.compile(
    rf"(?<!\S)(?:{DASH}|is|@)(?=\s+\x01[\s\x01,.]*$)|(?<=\x01\s){DASH}(?=\s)|(?<=\x01):"
    r"|\((?=[\x01\s,]+\))|(?<=\x01)\)(?=[\s\x01]*$)"
)
_TOPICS = {
    Topic.REPEAT: {"rule", "count", "from_completion"}
    | {"except_weekdays", "except_months", "except_days"},
    Topic.TIME: {"at", "ends_at", "tzid", "instant", "is_all_day", "minutes_before"},
    Topic.DAY: {"day", "until", "days", "is_someday", "is_end_of_day", "is_due"},
    Topic.START: {"start_day"},
    Topic.LENGTH: {"minutes"},
    Topic.PRIORITY: {"priority"},
    Topic.TAG: {"tag"},
    Topic.ALARM: {"alarms"},
    Topic.PLACE: {"place"},
    Topic.LINK: {"link"},
}
_NOT_WHEN = {"tag", "priority", "type_name"}
_MOST_DOUBTS = 3


class Part(NamedTuple):
    """A run of words that was understood."""

    start: int
    end: int
    # None for words such as "remind me".
    topic: Topic | None = None


@dataclass(frozen=True)
class Reading:
    wording: Wording
    draft: Draft
    # In order. The rest of the text is the title.
    parts: tuple[Part, ...]
    # Whether they say more than tags, which a search could hold as well.
    is_confident: bool
    # Sentences about what was left over, contradicts itself or could mean something else.
    doubts: tuple[str, ...] = ()
    # The words gave no time, so it is the usual one for a lunch or a morning.
    is_time_assumed: bool = False

    @property
    def type_name(self) -> str:
        return self.wording.type_name

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple((part.start, part.end) for part in self.parts)


def read_phrase(text: str, present: Present, type_name: str | None = None) -> Reading:
    """Read the text as one of `type_names()`, or else as the type that it sounds like."""
    scanned = _scan(text, present)
    clauses = paired(scanned.clauses, scanned.masked)
    gist = _title(text, _parts(text, clauses, scanned))
    wording = wording_of(type_name) if type_name else likely_wording(clauses, gist)
    kept, beaten = held(clauses, wording, gist)
    if "place" in wording.holds:
        kept, scanned = _with_place(text, kept, clauses, scanned)
    if more := wording.read_rest(_blotted(scanned.masked, kept, " "), merged(kept)):
        kept = sorted([*kept, *more], key=lambda each: each.start)
    parts = _parts(text, kept, scanned)
    # "Tomorrow" alone can only be a title.
    if not _title(text, parts):
        return _only_a_title(text, present, wording)
    title, facts = _title(text, parts), merged(kept)
    tags = frozenset(clause.facts.tag for clause in kept if clause.facts.tag)
    draft, timing = wording.draft(Draft(title, tags=tags, extras=facts.extras), facts, present)
    doubts = [*(each.doubt for each in kept), *timing.doubts]
    if "day" in wording.holds:
        doubts += _doubts(scanned, kept, beaten, wording)
    return Reading(
        wording,
        draft,
        parts,
        is_confident=any(not (clause.facts.tag or clause.facts.link) for clause in kept),
        doubts=tuple(dict.fromkeys(filter(None, doubts)))[:_MOST_DOUBTS],
        is_time_assumed=timing.is_assumed,
    )


def _only_a_title(text: str, present: Present, wording: Wording) -> Reading:
    draft, _ = wording.draft(Draft(_title(text, ())), Facts(), present)
    doubts = ("There is no title, so these words were taken for one.",) if draft.title else ()
    return Reading(wording, draft, (), False, doubts if "day" in wording.holds else (), True)


def read_when(text: str, present: Present) -> tuple[Draft, Facts] | None:
    """An untitled draft, and what was said, from words that only say when."""
    scanned = _scan(text, present)
    kept, _ = held(paired(scanned.clauses, scanned.masked), DEADLINE, "")
    facts = merged(kept)
    if _title(text, _parts(text, kept, scanned)) or facts.said.keys() & _NOT_WHEN:
        return None
    draft, _ = DEADLINE.draft(Draft(""), facts, present)
    return (draft, facts) if draft.due else None


def read_due(text: str, present: Present) -> Draft | None:
    """An untitled draft from words that only say when: "every fri at 5pm". None if any do not."""
    found = read_when(text, present)
    return found[0] if found else None


def _scan(text: str, present: Present) -> Scan:
    if len(text) > MAX_TITLE_LENGTH:
        raise TooLarge(f"Use at most {MAX_TITLE_LENGTH} characters. This has {len(text):,}.")
    return scan(text, present)


def _blotted(text: str, clauses: Iterable[Clause | Part], blot: str) -> str:
    letters = list(text)
    for clause in clauses:
        letters[clause.start : clause.end] = blot * (clause.end - clause.start)
    return "".join(letters)


def _with_place(
    text: str, kept: list[Clause], clauses: list[Clause], scanned: Scan
) -> tuple[list[Clause], Scan]:
    taken = (each for each in clauses if not each.stays_in_title)
    found = place_in(_blotted(scanned.masked, taken, "\0"))
    if found is None:
        return kept, scanned
    if text[found.start] == "\\":
        return kept, scanned._replace(escapes=[*scanned.escapes, found.start])
    # The scanner's copy has plain apostrophes.
    place = text[found.end - len(found.facts.place or "") : found.end]
    apart = [each for each in kept if not found.start <= each.start < found.end]
    every = [*apart, found._replace(facts=Facts(place=place))]
    return sorted(every, key=lambda each: each.start), scanned


def _doubts(scanned: Scan, kept: list[Clause], beaten: list[Clause], wording: Wording) -> list[str]:
    text = scanned.masked
    clashing = [each for each in beaten if each.stands_alone and not each.stays_in_title]
    doubts = [
        f"“{text[each.start : each.end]}” clashes with other words, and was left in the title."
        for each in clashing
    ]
    unheld = (each for each in scanned.clauses if each.facts.alarms or each.facts.ends_at)
    starts = {each.start for each in (*kept, *beaten)}
    ignored = [each for each in unheld if each.start not in starts]
    for each in ignored:
        needed = "alarms" if each.facts.alarms else "ends_at"
        able = any_noun(it for it in all_wordings() if needed in it.holds)
        words = text[each.start : each.end]
        doubts.append(f"Only {able} can have “{words}”, so it was left in the title.")
    rest = _blotted(_blotted(text, kept, TAKEN), [*beaten, *ignored], "\0")
    return [*doubts, *repeats_within_title(text, rest, kept), *doubts_about(rest, kept, wording)]


def _topic(facts: Facts, is_series: bool) -> Topic | None:
    said = facts.said.keys()
    if facts.extras:
        return Topic.EXTRAS
    if is_series and said and said <= {"until", "days"}:
        return Topic.REPEAT
    found = next((topic for topic, names in _TOPICS.items() if said & names), None)
    return found or (Topic.TIME if facts.part_of_day else None)


def _parts(text: str, kept: list[Clause], scanned: Scan) -> tuple[Part, ...]:
    is_series = any(each.facts.rule for each in kept)
    taken = [each for each in kept if not each.stays_in_title]
    parts = [Part(each.start, each.end, _topic(each.facts, is_series)) for each in taken]
    rest = _blotted(scanned.masked, parts, TAKEN)
    joints = [Part(*joint.span()) for joint in _JOINT.finditer(rest)]
    # The "to" of "remind me tomorrow to call" goes too, wherever the title would begin with it.
    named = taken[0].facts.type_name if taken else None
    if named and wording_of(named).lead_in and ":" not in text[: taken[0].end]:
        opening = len(rest) - len(rest.lstrip(f"{TAKEN} ,"))
        if word := _LINKING_WORD.match(rest, opening):
            joints.append(Part(*word.span(1)))
    escapes = [Part(at, at + 1) for at in scanned.escapes]
    return tuple(sorted([*parts, *joints, *escapes], key=lambda part: part.start))


def _title(text: str, parts: tuple[Part, ...]) -> str:
    """What is left, without the commas and stops that belonged to what was taken."""
    edges = [0, *(edge for part in parts for edge in part[:2]), len(text)]
    first, *rest = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    pieces = [first, *(piece.lstrip(",.;") for piece in rest)]
    title = " ".join(plain_text(" ".join(" ".join(pieces).split())).split())
    return title.strip(" ,;") if parts else title
