"""Chooses, for each source in a plan, the earlier import that it continues, if any."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import ledger
from nexus_site.features.imports.records import Ids, Record, Source
from nexus_site.features.imports.sources.adoption import Unscoped
from nexus_site.features.imports.sources.evidence import (
    Evidence,
    Match,
    are_in_sequence,
    text_in,
    text_of,
    weigh,
    what_it_says,
)
from nexus_site.features.imports.sources.known import KnownSource, known_sources, marks_of
from nexus_site.features.imports.sources.scopes import in_scopes
from nexus_site.lib.errors import InvalidInput

QUESTION, SAME, NEW = "source", "SAME", "NEW"
_SOURCES_TRIED = 4


@dataclass
class Candidate:
    """An earlier import that has items in the places of a source's records."""

    # None if its entries have yet to be moved into a scope.
    scope: str | None
    known: KnownSource | None
    matches: list[Match]
    evidence: Evidence
    is_same: bool
    # Those of the matches whose entries are under another key.
    moved: list[Match]

    @property
    def has_items(self) -> bool:
        return any(match.item for match in self.matches)


@dataclass
class IncomingSource:
    """One source of a plan."""

    source: Source
    records: list[Record] = field(default_factory=list)
    # The likeliest earlier import, and whether it is taken for this source.
    candidate: Candidate | None = None
    is_known: bool = False

    @property
    def earlier(self) -> Candidate | None:
        return self.candidate if self.is_known else None

    @property
    def is_doubtful(self) -> bool:
        """Whether it is taken for new, though some of it was imported before."""
        return bool(self.candidate and not self.is_known and self.candidate.evidence.same)

    @cached_property
    def size(self) -> int:
        return sum(record.is_evidence for record in self.records)

    @cached_property
    def marks(self) -> set[str]:
        return marks_of(record for record in self.records if record.is_evidence)


def source_answer(answers: Mapping[str, str]) -> dict[str, str]:
    """Nothing if it is left to the evidence."""
    answer = answers.get(QUESTION, "").strip().upper()
    if answer not in ("", SAME, NEW):
        raise InvalidInput(f"Set {QUESTION} to {SAME} or {NEW}.", QUESTION)
    return {QUESTION: answer} if answer else {}


def recognise(
    viewer: Viewer, importer_name: str, records: Sequence[Record], answers: Mapping[str, str]
) -> list[IncomingSource]:
    sources: dict[str, IncomingSource] = {}
    for record in records:
        if record.source:
            sources.setdefault(record.source.prefix, IncomingSource(record.source)).records.append(
                record
            )
    if not sources:
        return []
    search = _Search(viewer, importer_name, is_alone=len(sources) == 1)
    answer = source_answer(answers)
    # Those that are known by name choose first, since no two can continue the same import.
    for incoming in sorted(sources.values(), key=lambda each: not search.named_as(each.source)):
        if candidate := search.best_for(incoming):
            incoming.candidate = candidate
            incoming.is_known = answer[QUESTION] == SAME if answer else candidate.is_same
            if incoming.is_known:
                search.taken_scopes.add(candidate.scope)
    return list(sources.values())


class _Search:
    def __init__(self, viewer: Viewer, importer_name: str, *, is_alone: bool) -> None:
        self.viewer, self.importer_name, self.is_alone = viewer, importer_name, is_alone
        self.known = {it.scope: it for it in known_sources(viewer) if it.importer == importer_name}
        self.taken_scopes = set[str | None]()
        self.by_mark: defaultdict[str, list[str]] = defaultdict(list)
        self.by_name: defaultdict[str, list[str]] = defaultdict(list)
        for scope, known in self.known.items():
            for mark in known.sketch.split():
                self.by_mark[mark].append(scope)
            for name in (known.name.casefold(), f"/{known.own_id}"):
                self.by_name[name].append(scope)

    def named_as(self, source: Source) -> list[str]:
        by_id = self.by_name[f"/{source.own_id}"] if source.own_id else []
        return by_id or self.by_name[source.label.casefold()]

    def best_for(self, incoming: IncomingSource) -> Candidate | None:
        found = list(self._in_scopes(incoming))
        # A backup names its own projects, so renaming the file does not hide them.
        if self.is_alone and not any(candidate.is_same for candidate in found):
            found += self._adopted(incoming)

        def rank(candidate: Candidate) -> tuple[int, ...]:
            own_id, (same, namesakes, others, *_) = incoming.source.own_id, candidate.evidence
            has_id = bool(own_id and candidate.known and candidate.known.own_id == own_id)
            is_named = candidate.scope in self.named_as(incoming.source)
            # An import that was undone must not hide one that is there to be updated.
            is_there = has_id or candidate.has_items
            return is_there, candidate.is_same, has_id, same - others, is_named, namesakes

        return max(found, key=rank, default=None)

    def _in_scopes(self, incoming: IncomingSource) -> Iterator[Candidate]:
        source, named = incoming.source, self.named_as(incoming.source)
        shared = Counter(scope for mark in incoming.marks for scope in self.by_mark.get(mark, ()))
        likeliest = (scope for scope, _ in shared.most_common(_SOURCES_TRIED))
        namesakes = sorted(named, key=lambda scope: -shared[scope])[:_SOURCES_TRIED]
        # Format 1 kept no list of sources, and its scope was the prefix.
        for scope in dict.fromkeys([*namesakes, *likeliest, source.prefix]):
            known = self.known.get(scope)
            has_ids = bool(known and known.own_id and source.own_id)
            if scope in self.taken_scopes or (known and has_ids and known.own_id != source.own_id):
                continue
            matches = self._matches(incoming, scope)
            has_lost_some = known and sum(it.record.is_evidence for it in matches) < known.size
            moved: list[Match] = []
            if source.has_paths and has_lost_some:
                moved += moved_within(self.viewer, scope, incoming.records, matches)
                matches += moved
            evidence = weigh(matches)
            if evidence.compared or any(match.item for match in matches):
                is_same = has_ids or _is_same(incoming, known, scope, evidence)
                yield Candidate(scope, known, matches, evidence, is_same, moved)

    def _matches(self, incoming: IncomingSource, scope: str) -> list[Match]:
        scopes = {incoming.source.prefix: scope}
        records = in_scopes(self.viewer, self.importer_name, incoming.records, scopes)
        found = ledger.entries_of(self.viewer, ledger.slots_of(self.importer_name, records))
        return [Match(slot.record, entry, item) for slot, entry, item in found]

    def _adopted(self, incoming: IncomingSource) -> Iterator[Candidate]:
        if matches := Unscoped(self.viewer).matches_for(incoming.records):
            evidence = weigh(matches)
            sizes = incoming.size, max(evidence.compared, incoming.size // 2)
            is_same = evidence.shows_same_source(sizes, has_same_name=False)
            yield Candidate(None, None, matches, evidence, is_same, matches)


def _is_same(
    incoming: IncomingSource, known: KnownSource | None, scope: str, evidence: Evidence
) -> bool:
    source, name = incoming.source, incoming.source.label.casefold()
    if known and scope != source.prefix:
        size, has_same_name = known.size, known.name.casefold() == name
        is_bare = not (size and incoming.size)
    else:
        # Format 1 kept neither a size nor an id, and of the name only what is in the prefix.
        size, has_same_name = evidence.compared, scope.startswith(name) or not scope
        has_same_name |= bool(known and known.name.casefold() == name)
        is_bare = not size and bool(source.own_id or not incoming.size)
    if is_bare:
        return has_same_name
    earlier_name = known.name.casefold() if known else scope.rstrip("/")
    return evidence.shows_same_source(
        (size, incoming.size),
        has_same_name=has_same_name,
        is_in_sequence=are_in_sequence(name, earlier_name),
    )


def moved_within(
    viewer: Viewer, scope: str, records: Sequence[Record], matches: Sequence[Match]
) -> Iterator[Match]:
    """A record in a new place is an item that has left its own, if both say the same."""
    placed, staying = {it.record.key for it in matches}, {it.entry.item_id for it in matches}
    new = [it for it in records if it.key not in placed and (it.is_evidence or it.edition)]
    if not new:
        return
    every = (entry for _, entry in ledger.every_entry(viewer))
    left = {it.item_id: it for it in every if it.scope == scope and it.item_id not in staying}
    waiting: defaultdict[object, list[Entity]] = defaultdict(list)
    for type_name in {record.type for record in new}:
        for item in kind_named(type_name).repository.find_many(viewer, left).values():
            waiting[_mark_of_item(item)].append(item)
    for record in new:
        if found := waiting[_mark_of_record(record)]:
            item = found.pop()
            yield Match(record, left[item.id], item)


def _mark_of_record(record: Record) -> object:
    if record.edition:
        return record.name, record.edition.partition("#")[0]
    fields = record.fields_with(Ids({}))
    return what_it_says(fields.get("title", ""), text_in(record, fields))


def _mark_of_item(item: Entity) -> object:
    if (size := getattr(item, "size", None)) is not None:
        return getattr(item, "file_name", ""), str(size)
    return what_it_says(getattr(item, "title", ""), text_of(item))
