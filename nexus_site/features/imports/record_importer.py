"""The base of importers that read a file into a plan, and leave the rest to the runner."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from nexus_site.core.jobs import Job
from nexus_site.core.kinds import kind_of
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import ledger
from nexus_site.features.imports.importers import Importer, Precedence, Upload
from nexus_site.features.imports.ledger import Earlier
from nexus_site.features.imports.places import ImportPlace
from nexus_site.features.imports.previews import Preview, Question, counted
from nexus_site.features.imports.records import Fields, Ids, Plan, Record
from nexus_site.features.imports.runner import counts_as_earlier, run_plan
from nexus_site.features.imports.sources.recognising import IncomingSource, recognise
from nexus_site.features.imports.sources.scopes import in_scopes
from nexus_site.features.imports.sources.settling import scopes_in, settle_scopes, source_questions
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.facets import clipped

_ROWS_SHOWN = 10

# By key, the records that have become an item already.
_Known = dict[str, list[tuple[Record, Earlier]]]


class RecordImporter(Importer):
    precedence = Precedence.APP

    @abstractmethod
    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        """Writes nothing. It runs for the preview, before the job starts, and at every resume.

        It is given the part that the import goes into, so no name leads it to another.
        """

    def _placed_plan(self, viewer: Viewer, upload: Upload) -> Plan:
        """A space or a project that was chosen takes the place of the file's own."""
        plan = self.plan(upload.place.part_of(viewer), upload)
        project = upload.place.project_in(viewer)
        if upload.place.space_id:
            replaced = {Space.TYPE, project and project.TYPE}
            plan.records = [each for each in plan.records if each.type not in replaced]
        if project:
            plan.result_url = f"/{kind_of(project).slug}/{project.id}/"
        return plan

    def check(self, viewer: Viewer, upload: Upload) -> None:
        """`plan` has its chance to refuse before the job starts."""

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        return self._placed_plan(viewer, upload).questions

    def preview(self, viewer: Viewer, upload: Upload) -> Preview:
        plan = self._placed_plan(viewer, upload)
        sources = recognise(viewer, self.name, plan.records, upload.answers)
        known = self._known(viewer, plan, sources, upload.place)
        new = (record for record in plan.records if record.key not in known)
        remarks = (remark for record in new for remark in record.about_it(record.remarks))
        count = sum(map(len, known.values()))
        again = f"Imported before, and not doubled: {count:,} of {len(plan.records):,}."
        # While a date is in doubt so is the evidence, and a default that was shown would stick.
        is_read = all(question.answer_in(upload.answers) for question in plan.questions)
        return Preview(
            summary=counted(Counter(record.label.lower() for record in plan.records)),
            columns=("Name", "Becomes", "Details"),
            rows=[_row(record) for record in _examples(plan.records)],
            notes=[again, *plan.notes] if known else plan.notes,
            questions=[*plan.questions, *source_questions(sources if is_read else [])],
            problems=[*plan.problems, *remarks],
            replaced=list(_replaced(plan, known, upload.place)),
        )

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        plan = self._placed_plan(viewer, upload)
        if scopes_in(job, self.name) is None and any(record.source for record in plan.records):
            sources = recognise(viewer, self.name, plan.records, upload.answers)
            job = settle_scopes(viewer, job, self.name, sources)
        plan.records = in_scopes(viewer, self.name, plan.records, scopes_in(job, self.name) or {})
        return run_plan(viewer, job, self.name, plan)

    def _known(
        self, viewer: Viewer, plan: Plan, sources: Sequence[IncomingSource], place: ImportPlace
    ) -> _Known:
        counts = counts_as_earlier(place, plan)
        known: _Known = defaultdict(list)
        slots = [it for it in ledger.slots_of(self.name, plan.records) if not it.record.source]
        for slot, earlier in ledger.earlier_items(viewer, slots, counts):
            known[slot.record.key].append((slot.record, earlier))
        for record, entry, item in (m for it in sources if it.earlier for m in it.earlier.matches):
            if item and counts(item):
                known[record.key].append((record, Earlier(item, entry.states)))
        return known


def _replaced(plan: Plan, known: _Known, place: ImportPlace) -> Iterator[str]:
    item_ids = {key: found[0][1].item.id for key, found in known.items()}
    ids = Ids({it.key: it.target(item_ids.get(it.key, "new")) for it in plan.records})
    for record, earlier in chain.from_iterable(known.values()):
        if record.edition or not (earlier.state and place.holds(earlier.item)):
            continue
        with suppress(InvalidInput):
            if _would_change(record, earlier, record.fields_with(ids)):
                title = clipped(getattr(earlier.item, "title", record.name), 60) or "Untitled"
                yield f"{record.label}: {title}"


def _would_change(record: Record, earlier: Earlier, fields: Fields) -> bool:
    """What has moved from another account differs from its source by its ids alone."""
    is_unchanged = earlier.is_from(ledger.source_of(record, fields))
    return not (is_unchanged or ledger.holds(earlier.item, fields))


def _examples(records: Sequence[Record]) -> Iterator[Record]:
    """The first of each kind."""
    each = max(_ROWS_SHOWN // max(len({record.type for record in records}), 1), 1)
    seen: Counter[str] = Counter()
    for record in records:
        seen[record.type] += 1
        if seen[record.type] <= each:
            yield record


def _row(record: Record) -> tuple[str, str, str]:
    name = clipped(record.name, 60) or "Untitled"
    return name, record.label, clipped(record.detail, 120)
