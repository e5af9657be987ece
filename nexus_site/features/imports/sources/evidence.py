"""Compares records with the items that they would update, to tell whether they are those."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import all_kinds, kind_named, kind_of
from nexus_site.features.imports import ledger
from nexus_site.features.imports.ledger import Imported
from nexus_site.features.imports.records import Fields, Ids, Record
from nexus_site.reads.catalogue import fold_title

# Headings are left out, since notes from one template share them.
_HEADING = re.compile(r"(?m)^#{1,6} .*")
_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s|(?<=[\u3002\uff01\uff1f])")
_ID = re.compile(r"[0-9a-f]{27,28}|missing")
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+")
_TEMPLATE_PATH = re.compile(r"(?i)templat|vorlage|modèle|plantilla|modell[oi]|modelo|sjablo")
_PLACEHOLDER = re.compile(r"\{\{ ?(?:title|date|time)|<%")
_KEPT_SHARE = 0.6
# How many items must agree for each with other text, between "Semester 1" and "Semester 2".
_AGREEING_IN_A_SEQUENCE = 5
# A text that is shorter may be written twice by chance, such as "Ran 5 km" on two days.
_TELLING_LENGTH = 40


class Verdict(Enum):
    SAME = auto()
    # Changed, with no text to tell an edit from another item of that name.
    NAMESAKE = auto()
    OTHER = auto()


class Match(NamedTuple):
    """A record, and what the ledger has in its place."""

    record: Record
    entry: Imported
    # None if it has been deleted.
    item: Entity | None

    def is_unchanged(self, ids: Ids) -> bool:
        source = ledger.source_of(self.record, self.record.fields_with(ids))
        return any(state.source == source for state in self.entry.states)


class Evidence(NamedTuple):
    same: int
    namesakes: int
    others: int
    shares_a_file: bool
    # Those of `same` that are templates, which people copy from one vault to the next.
    templates: int

    @property
    def compared(self) -> int:
        return self.same + self.namesakes + self.others

    def shows_same_source(
        self, sizes: tuple[int, int], *, has_same_name: bool, is_in_sequence: bool = False
    ) -> bool:
        """Given how many records each has. A name only lowers the bar, and proves nothing."""
        same, namesakes, others, shares_a_file, templates = self
        size = min(sizes)
        # When each also has items that the other lacks, it takes more to replace any.
        unshared = size - self.compared
        if others:
            same, size = same - templates, size - templates
        if (others or namesakes) and unshared > 0 and same <= 2 * others + unshared / 2:
            return False
        if is_in_sequence and same < _AGREEING_IN_A_SEQUENCE * others:
            return False
        if not has_same_name:
            is_no_chance = same > 1 or max(sizes) == 1
            return is_no_chance and same >= 2 * (namesakes + others) and 2 * same > size
        # Unrelated folders share logos too, so files only tip the balance.
        same += bool(same and shares_a_file)
        is_mostly_same = same >= max(2 * others - 1 - shares_a_file, 1) and 2 * same >= size
        return same > 2 * others or is_mostly_same or (not others and 2 * namesakes > size)


def are_in_sequence(name: str, other: str) -> bool:
    """Whether they differ in their numbers alone."""
    return name != other and _NUMBER.sub("0", name) == _NUMBER.sub("0", other)


def ids_of(matches: Iterable[Match]) -> Ids:
    return Ids({each.record.key: each.record.target(each.entry.item_id) for each in matches})


def weigh(matches: list[Match]) -> Evidence:
    ids = ids_of(matches)
    compared = [each for each in matches if each.record.is_evidence]
    shared = _shared_sentences(each.item for each in compared if each.item)
    verdicts = [(each, verdict_on(each, ids, shared)) for each in compared]
    found = Counter(verdict for _, verdict in verdicts)
    counts = found[Verdict.SAME], found[Verdict.NAMESAKE], found[Verdict.OTHER]
    return Evidence(
        *counts,
        shares_a_file=any(each.record.edition for each in matches),
        templates=sum(it is Verdict.SAME and _is_template(each) for each, it in verdicts),
    )


def verdict_on(match: Match, ids: Ids, shared: Set[str] = frozenset()) -> Verdict | None:
    """`shared` are sentences that say nothing about which item this is."""
    record, _, item = match
    if match.is_unchanged(ids):
        return Verdict.SAME
    if item is None:
        return None
    fields = record.fields_with(ids)
    old = _sentences(text_of(item))
    new = _sentences(text_in(record, fields))
    if fold_title(fields.get("title", "")) != fold_title(getattr(item, "title", "")):
        is_renamed = old == new and sum(map(len, new)) >= _TELLING_LENGTH
        return Verdict.SAME if is_renamed else Verdict.OTHER
    if not old:
        _, holder_field = container_of(record.type)
        own = {name: value for name, value in fields.items() if name != holder_field}
        return Verdict.SAME if ledger.holds(item, own) else Verdict.NAMESAKE
    if own_old := [each for each in old if each not in shared]:
        old, new = own_old, [each for each in new if each not in shared]
    return Verdict.SAME if new and _are_alike(old, new) else Verdict.OTHER


@cache
def container_of(type_name: str) -> tuple[str, str]:
    """The type that holds this one's items, and their field that names it. Empty if none does."""
    for kind in all_kinds():
        if kind.container and kind.container.part_type == type_name and kind.container.part_field:
            return kind.type, kind.container.part_field
    return "", ""


def text_in(record: Record, fields: Fields) -> str:
    return "\n".join(fields.get(name, "") for name in kind_named(record.type).markdown_fields)


def text_of(item: Entity) -> str:
    return "\n".join(getattr(item, name) for name in kind_of(item).markdown_fields)


def what_it_says(title: str, text: str) -> str:
    """A digest, in which the title counts only if the text is too short to tell."""
    sentences = _sentences(text)
    is_telling = sum(map(len, sentences)) >= _TELLING_LENGTH
    return ledger.digest_of([sentences, "" if is_telling else fold_title(title)])


def _is_template(match: Match) -> bool:
    record, _, item = match
    if not (record.source and record.source.has_paths):
        return False
    text = text_of(item) if item else ""
    is_outline = bool(_HEADING.search(text)) and not _sentences(text)
    return is_outline or bool(_TEMPLATE_PATH.search(record.inner_key) or _PLACEHOLDER.search(text))


def _shared_sentences(items: Iterable[Entity]) -> set[str]:
    """Those that several items have, as when they were filled in from one template."""
    counts = Counter(each for item in items for each in set(_sentences(text_of(item))))
    return {sentence for sentence, count in counts.items() if count > 1}


def _sentences(text: str) -> list[str]:
    """As bare words, so that a tick or a link that has gained its id changes none."""
    pieces = _SENTENCE_END.split(_ID.sub("", _HEADING.sub("", text).replace("[x]", "")))
    return list(filter(None, (" ".join(_WORD.findall(piece)) for piece in pieces)))


def _are_alike(old: list[str], new: list[str]) -> bool:
    """One begins as the other, or most of the shorter is in the longer, sentence for sentence."""
    shorter, longer = sorted((old, new), key=lambda text: sum(map(len, text)))
    if f"{' '.join(longer)} ".startswith(f"{' '.join(shorter)} "):
        return True
    kept = set(longer)
    return sum(len(it) for it in shorter if it in kept) >= _KEPT_SHARE * sum(map(len, shorter))
