"""Stores a plan's records as the steps of a job. `job.done` counts those that are dealt with."""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import takewhile

from nexus_site.core.entity import Entity, Shareable
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.reference import Target
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports import ledger
from nexus_site.features.imports.ledger import Earlier, Slot
from nexus_site.features.imports.places import ImportPlace
from nexus_site.features.imports.records import Fields, Ids, Plan, Record
from nexus_site.lib.errors import InvalidInput, NotFound, Refusal

# A few more than one commit holds of new items, each of which takes two writes.
_RECORDS_A_STEP = 48
# Kept free for the LINK items of the next record, which otherwise need commits of their own.
_SPARE_WRITES = 12
_TIME_DIGITS = 14
_EDITED = "It differs in the file, but you have edited it in Nexus, so yours was kept."
_EDITED_THERE = "It differs in the file, but has been edited in Nexus, so that version was kept."
_SHARED_SINCE = (
    "It differs in the file, but is in a shared space now. Import into that to update it."
)


def run_plan(viewer: Viewer, job: Job, importer_name: str, plan: Plan) -> Iterator[Job]:
    run = _Run(viewer, job, ledger.slots_of(importer_name, plan.records), plan)
    if not job.checkpoint:
        url = plan.result_url(Ids(run.targets)) if callable(plan.result_url) else plan.result_url
        job = job.changed(total=len(plan.records), checkpoint={"isPlanned": True})
        job = job.changed(result_url=job.result_url or url)
        yield (job := save_job(viewer, job.with_problems(*plan.problems)))
    while slots := run.slots[job.done : job.done + _RECORDS_A_STEP]:
        try:
            job = run.step(job, slots)
        except (InvalidInput, NotFound):
            # A commit fails as a whole, and does not say which record it refused.
            for slot in slots:
                job = run.step_alone(job, slot)
        yield job


def counts_as_earlier(place: ImportPlace, plan: Plan) -> Callable[[Entity], bool]:
    """What has been shared since is not doubled. A place that was chosen gets all of the file."""
    if place.space_id or plan.copies_shared:
        return lambda item: place.holds(item) and plan.still_counts(item)
    return plan.still_counts


class _Run:
    def __init__(self, viewer: Viewer, job: Job, slots: list[Slot], plan: Plan) -> None:
        self.place = ImportPlace.of(job)
        self.counts = counts_as_earlier(self.place, plan)
        # The keys of the items that have left the place. Nothing is saved pointing at them.
        self.elsewhere: set[str] = set()
        self.viewer, self.job_id, self.slots = viewer, job.id, slots
        self.prepared: dict[int, Fields] = {}
        ids = {slot.position: self.new_id(slot) for slot in slots[job.done :]}
        for slot, earlier in ledger.earlier_items(viewer, slots, self.counts):
            ids[slot.position] = earlier.item.id
            if not self.place.holds(earlier.item):
                self.elsewhere.add(slot.record.key)
        self.targets: dict[str, Target | None] = {}
        for slot in slots:
            self.targets |= _pointing(slot, ids.get(slot.position))

    def new_id(self, slot: Slot) -> str:
        """The same after a crash, so that what points ahead stays true. Ids sort as records do."""
        microsecond = int(self.job_id[:_TIME_DIGITS], 16) + slot.position
        secret = sha256(f"{self.job_id}#{slot.sort_key}".encode()).hexdigest()[:14]
        return f"{microsecond:0{_TIME_DIGITS}x}{secret}"

    def step(self, job: Job, slots: Sequence[Slot]) -> Job:
        # One that stores bytes begins a step, so that it sees what came before and keeps it short.
        slots = [slots[0], *takewhile(lambda slot: not slot.record.prepare, slots[1:])]
        try:
            self._prepare(slots[0])
        except (InvalidInput, NotFound) as refusal:
            return self._leave_out(job, slots[0], refusal)
        job, targets = _commit_some(self.viewer, self, job, slots)
        self.targets |= targets
        return job

    def step_alone(self, job: Job, slot: Slot) -> Job:
        try:
            return self.step(job, [slot])
        except (InvalidInput, NotFound) as refusal:
            return self._leave_out(job, slot, refusal)

    def _leave_out(self, job: Job, slot: Slot, refusal: Refusal) -> Job:
        if not any(ledger.earlier_items(self.viewer, [slot], self.counts)):
            self.targets |= _pointing(slot, None)
        job = job.changed(done=job.done + 1).with_problems(_left_out(slot.record, refusal))
        return save_job(self.viewer, job)

    def _prepare(self, slot: Slot) -> None:
        record = slot.record
        if record.prepare is None or slot.position in self.prepared:
            return
        found = ledger.earlier_items(self.viewer, [slot], self.counts)
        earlier = next((each for _, each in found), None)
        if earlier and not self.place.holds(earlier.item):
            return
        source = ledger.source_of(record, record.fields_with(Ids(self.targets)))
        if earlier is None or (earlier.state and not earlier.is_from(source)):
            item_id = earlier.item.id if earlier else self.new_id(slot)
            self.prepared = {
                slot.position: record.prepare(self.place.part_of(self.viewer), item_id)
            }


@use_case
def _commit_some(
    work: Work, run: _Run, job: Job, slots: Sequence[Slot]
) -> tuple[Job, dict[str, Target | None]]:
    """Commits the first slots with the job's progress, and says what their keys now stand for."""
    run.place.part_of(work)
    known = {slot.position: it for slot, it in ledger.earlier_items(work, slots, run.counts)}
    targets: dict[str, Target | None] = {}
    ids, counts, problems = Ids(ChainMap(targets, run.targets)), Counter[str](), list[str]()
    for slot in takewhile(lambda _: not counts or _has_room(work), slots):
        earlier, edits = known.get(slot.position), work.edits
        try:
            item, counter, remarks = _store(work, run, ids, slot, earlier)
        except (InvalidInput, NotFound) as refusal:
            if list(map(id, work.edits)) != list(map(id, edits)):
                raise
            problems.append(_left_out(slot.record, refusal))
            targets |= _pointing(slot, earlier.item.id if earlier else None)
        else:
            counts[counter] += 1
            problems += slot.record.about_it(remarks)
            targets |= _pointing(slot, item.id)
        counts["done"] += 1
    job = job.changed(**{name: getattr(job, name) + count for name, count in counts.items()})
    return save_job(work, job.with_problems(*problems)), targets


def _store(
    work: Work, run: _Run, ids: Ids, slot: Slot, earlier: Earlier | None
) -> tuple[Entity, str, Sequence[str]]:
    """The item, the name of the job's counter that it adds to, and what the user should know."""
    record = slot.record
    fields = record.fields_with(ids)
    source = ledger.source_of(record, fields)
    if earlier and earlier.is_from(source):
        return earlier.item, "unchanged", ()
    if earlier and not run.place.holds(earlier.item):
        return earlier.item, "unchanged", [_SHARED_SINCE]
    if earlier and not earlier.state:
        return earlier.item, "unchanged", [_EDITED_THERE if run.place.space_id else _EDITED]
    if run.elsewhere:
        fields = record.fields_with(ids.without(run.elsewhere))
    fields = _placed(work, run.place, record, fields, is_new=earlier is None)
    fields = {"id": run.new_id(slot), **fields, **run.prepared.get(slot.position, {})}
    here = run.place.part_of(work) if record.maker.entity_class.IS_SHAREABLE else work
    item = record.maker.save(here, earlier.item if earlier else None, fields)
    ledger.remember(work, slot, source, item, earlier.state if earlier else None)
    edit = next((edit for edit in work.edits if edit.subject.id == item.id), None)
    counter = "unchanged" if edit is None else "updated" if edit.stored_item else "created"
    return item, counter, record.remarks


def _placed(
    work: Work, place: ImportPlace, record: Record, fields: Fields, *, is_new: bool
) -> Fields:
    model, project = record.maker.entity_class, place.project_in(work)
    if place.space_id and issubclass(model, Shareable) and not is_new:
        left = model.PERSONAL_FIELDS | ({"project_id", "section"} if project else set())
        return {name: value for name, value in fields.items() if name not in left}
    if project and "project_id" in model.model_fields:
        has_section = fields.get("section") in getattr(project, "sections", ())
        return {**fields, "project_id": project.id, **({} if has_section else {"section": ""})}
    return fields


def _has_room(work: Work) -> bool:
    return work.has_room and work.free_writes >= _SPARE_WRITES


def _pointing(slot: Slot, item_id: str | None) -> dict[str, Target | None]:
    target = Target(type=slot.record.type, id=item_id) if item_id else None
    return {slot.record.key: target} if slot.is_first_of_key else {}


def _left_out(record: Record, refusal: Refusal) -> str:
    return f"{record.named} was left out. {refusal.message}"
