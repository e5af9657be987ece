"""Takes back an import, as a job. What anyone has changed since stays, with what it needs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby, takewhile
from operator import attrgetter

from nexus_site.core.entity import Entity
from nexus_site.core.jobs import Job, JobStatus, job_handler, jobs, save_job, start_job
from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.personal_values import PersonalValues, values_id
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.comments.threads import count_on, pointers_in
from nexus_site.features.files.file import File
from nexus_site.features.imports.actions import get_import
from nexus_site.features.imports.importers import importer_named
from nexus_site.features.trash.undo_steps import CANNOT, Step, own_steps_of
from nexus_site.features.undo.actions import take_back_step
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.facets import clipped

_JOB_NAME = "undo-import"
_STEPS_A_COMMIT = 48
_ID = re.compile(r"[0-9a-f]{27,28}")
# A link may lead to something that is gone.
_LINKS = {"links", "mentions", "attached_to"}


@use_case
def start_undo(work: Work, job_id: str) -> Job:
    """Asking again gives the same job."""
    job = get_import(work, job_id)
    undoing = undo_of(work, job)
    if undoing and undoing.status is not JobStatus.FAILED:
        return undoing
    if not job.is_finished:
        raise InvalidInput("This import is still running. Undo it once it has ended.")
    if not has_changes(job):
        raise InvalidInput("This import changed nothing, so there is nothing to undo.")
    importer_named(job.params["importer"]).undo_unlogged(work, job)
    undoing = start_job(work, _JOB_NAME, undoes=job.undo_id, import_id=job.id)
    save_job(work, job.changed(params=job.params | {"undoJobId": undoing.id}))
    return undoing


def has_changes(job: Job) -> bool:
    if not (job.created or job.updated):
        return False
    return bool(job.undo_id) or importer_named(job.params["importer"]).has_contents


def undo_of(viewer: Viewer, job: Job) -> Job | None:
    return jobs.find(viewer, job.params.get("undoJobId", ""))


def get_undo(viewer: Viewer, job_id: str) -> Job:
    if undoing := undo_of(viewer, get_import(viewer, job_id)):
        return undoing
    raise InvalidInput("No undo of this import has been started.")


@job_handler(_JOB_NAME)
def _run_undo(viewer: Viewer, job: Job) -> Iterator[Job]:
    """`updated` counts the items that were taken back, and `unchanged` those that stay."""
    if job.params["undoes"]:
        for job in _undo_steps(viewer, job):  # noqa: B020 (each step gives the newer job)
            yield job
    if imported := jobs.find(viewer, job.params.get("import_id", "")):
        yield from importer_named(imported.params["importer"]).undo_contents(viewer, job, imported)


def _undo_steps(viewer: Viewer, job: Job) -> Iterator[Job]:
    undo_id = job.params["undoes"]
    made = _steps_of(viewer, undo_id)
    commits = [list(group) for _, group in groupby(made, attrgetter("space_id", "first_revision"))]
    steps = [step for commit in reversed(commits) for step in commit]
    undone_ids = {step.last.id for step in steps} - _kept_ids(viewer, steps)
    job = job.changed(total=len(steps))
    while some := steps[job.done : job.done + _STEPS_A_COMMIT]:
        job, refused_id = _take_back_some(viewer, job, some, undone_ids)
        # What turns out to stay holds back its calendar or project too.
        undone_ids.discard(refused_id)
        yield job


@use_case
def _take_back_some(
    work: Work, job: Job, steps: Sequence[Step], undone_ids: Set[str]
) -> tuple[Job, str | None]:
    work.undoes, items = job.params["undoes"], _items_of(work, steps)
    for step in takewhile(lambda _: work.has_room, steps):
        job, item = job.changed(done=job.done + 1), items.get(step.last.id)
        if item is None and step.later:
            continue
        if step.last.id not in undone_ids:
            who = "a member has" if step.space_id else "you have"
            job = _staying(job, item, f"{who} changed it, or something that needs it.")
            continue
        try:
            take_back_step(work, step, undone_ids)
        except InvalidInput as refusal:
            reason = refusal.message.removeprefix(CANNOT)
            return save_job(work, _staying(job, item, reason)), step.last.id
        job = job.changed(updated=job.updated + (item is not None and _is_whole(item)))
    return save_job(work, job), None


def _steps_of(viewer: Viewer, undo_id: int) -> list[Step]:
    """What the worker has done since, such as archiving a task, is no change by the user."""
    return [
        replace(step, later=()) if all(each.channel == "worker" for each in step.later) else step
        for step in own_steps_of(viewer, undo_id)
    ]


def _kept_ids(viewer: Viewer, steps: Sequence[Step]) -> set[str]:
    """What has been changed since, and whatever of the import's making that cannot do without."""
    created = {step.last.id for step in steps if step.was_created}
    changed = {step.last.id for step in steps if step.later} | _commented(viewer, steps, created)
    items = _items_of(viewer, steps) if changed else {}
    needs: defaultdict[str, set[str]] = defaultdict(set)
    for item in items.values():
        needs[item.id] |= created.intersection(_ID.findall(item.model_dump_json(exclude=_LINKS)))
        for owner in item.attached_to if isinstance(item, File) else ():
            needs[owner.id] |= created & {item.id}
        needs[item.id].add(values_id(item.id))
        # A series stays or goes as a whole.
        whole = kind_of(item).as_target(item).id
        needs[whole].add(item.id)
        needs[item.id].add(whole)
    kept = set[str]()
    waiting = changed & items.keys()
    while waiting:
        kept |= waiting
        waiting = {needed for id_ in waiting for needed in needs[id_]} - kept
    return kept


def _commented(viewer: Viewer, steps: Sequence[Step], ids: Set[str]) -> set[str]:
    """Those in a shared space whose removal would take members' comments with it."""
    parts = map(viewer.within, filter(None, {step.space_id for step in steps}))
    threads = ((part, pointer["itemId"]) for part in parts for pointer in pointers_in(part))
    return {id_ for part, id_ in threads if id_ in ids and count_on(part, [id_])}


def _items_of(viewer: Viewer, steps: Sequence[Step]) -> dict[str, Entity]:
    items: dict[str, Entity] = {}
    for type_name in {step.last.type for step in steps}:
        ids = (step.last.id for step in steps if step.last.type == type_name)
        items |= kind_named(type_name).repository.find_many(viewer, ids)
    return items


def _staying(job: Job, item: Entity | None, reason: str) -> Job:
    if item is None or not _is_whole(item):
        return job
    title = clipped(getattr(item, "title", "") or getattr(item, "name", ""), 60) or "Untitled"
    problem = f"The {kind_of(item).label.lower()} “{title}” stays, because {reason}"
    return job.changed(unchanged=job.unchanged + 1).with_problems(problem)


def _is_whole(item: Entity) -> bool:
    return not isinstance(item, PersonalValues) and kind_of(item).as_target(item).id == item.id
