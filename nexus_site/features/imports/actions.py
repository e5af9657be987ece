"""Starts an import, and runs it in the worker."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from nexus_site.core.jobs import KEPT_FOR, Job, Outcome, job_handler, jobs, save_job, start_job
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports import uploads
from nexus_site.features.imports.deaths import counting_deaths
from nexus_site.features.imports.importers import (
    Importer,
    Upload,
    importer_named,
    importers_for,
    is_stream,
    table_questions,
)
from nexus_site.features.imports.previews import Preview, settle
from nexus_site.features.imports.sources.recognising import source_answer
from nexus_site.lib.archives import is_zip
from nexus_site.lib.errors import InvalidInput, NotFound, Refusal, TooLarge
from nexus_site.store import Put, Query

# A zip or a stream is read a part at a time. Any other file is held in memory.
MAX_ZIP_BYTES = 2 * 2**30
MAX_UPLOAD_BYTES = 100 * 2**20
_JOB_NAME = "import"

_PREFIX = "IMPORT#"
_LISTED = 10


def preview_parts(viewer: Viewer, upload: Upload) -> list[tuple[Importer, Preview]]:
    """What each part of the file would become. Nothing is created."""
    importers = _checked_importers(viewer, upload)
    first, *others = (it.preview(viewer, upload.rewound()) for it in importers)
    about_table = table_questions(importers[0], upload)
    first = replace(
        first,
        questions=[*upload.encodings.questions(), *about_table, *first.questions],
        notes=[*upload.encodings.sentences(), *first.notes],
        warnings=[*_where_it(viewer, upload, "goes"), *first.warnings],
    )
    return list(zip(importers, [first, *others], strict=True))


def start_import(viewer: Viewer, upload: Upload) -> Job:
    """Refuses a file that raises a question which `upload.answers` leaves open."""
    importers = _checked_importers(viewer, upload)
    questions = (it for each in importers for it in each.questions(viewer, upload.rewound()))
    answers = settle(questions, upload.answers) | upload.encodings.answers
    answers |= source_answer(upload.answers)
    with uploads.keeping(viewer, upload) as params:
        return start_kept(viewer, params, importers, answers)


@use_case
def start_kept(
    work: Work, kept: Mapping[str, Any], importers: Iterable[Importer], answers: Mapping[str, str]
) -> Job:
    """For a file that has been checked, and that `uploads.keeping` has stored."""
    first, *others = (importer.name for importer in importers)
    job = start_job(work, _JOB_NAME, importer=first, then=others, answers=dict(answers), **kept)
    list_as_recent(work, job)
    return job


def refuse_if_too_large(size: int, *, may_be_zip: bool = False) -> None:
    if may_be_zip and size > MAX_ZIP_BYTES:
        raise TooLarge(
            "This file is over the limit of 2 GB for a zip or an mbox, or 100 MB otherwise.", "file"
        )
    if not may_be_zip and size > MAX_UPLOAD_BYTES:
        raise TooLarge("This file is over the limit of 100 MB.", "file")


def get_import(viewer: Viewer, job_id: str) -> Job:
    job = jobs.get(viewer, job_id)
    if job.name != _JOB_NAME:
        raise NotFound
    return job


def check_size(upload: Upload) -> None:
    size = upload.original.seek(0, os.SEEK_END)
    if size == 0:
        raise InvalidInput("This file is empty.", "file")
    if size > MAX_UPLOAD_BYTES:
        refuse_if_too_large(size, may_be_zip=is_zip(upload.original) or is_stream(upload))


def _checked_importers(viewer: Viewer, upload: Upload) -> list[Importer]:
    check_size(upload)
    upload.place.part_of(viewer)
    importers = importers_for(upload)
    for importer in importers:
        importer.check(viewer, upload.rewound())
    return importers


@job_handler(_JOB_NAME)
def _run_import(viewer: Viewer, job: Job) -> Iterator[Job]:
    try:
        with (
            counting_deaths(viewer, job) as counted,
            uploads.opened(job, job.params["answers"]) as upload,
        ):
            yield from _run_parts(viewer, counted, upload)
    except Refusal:
        uploads.discard(job)
        raise
    uploads.discard(job)


def _run_parts(viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
    """The counts and the report run on from one importer to the next. Progress starts again."""
    upload.place.part_of(viewer)
    if not job.outcomes:
        sentences = _where_it(viewer, upload, "went")
        job = job.changed(outcomes=[Outcome(text=each, url="") for each in sentences])
    while True:
        for progress in importer_named(job.params["importer"]).run(viewer, job, upload.rewound()):
            yield (job := progress)
        said = (Outcome(text=sentence, url="") for sentence in upload.encodings.sentences())
        if unsaid := [outcome for outcome in said if outcome not in job.outcomes]:
            yield (job := save_job(viewer, job.changed(outcomes=(*unsaid, *job.outcomes))))
        if not job.params.get("then"):
            return
        following, *others = job.params["then"]
        params = job.params | {"importer": following, "then": others}
        yield (job := save_job(viewer, job.changed(params=params, checkpoint={}, done=0, total=0)))


def _where_it(viewer: Viewer, upload: Upload, verb: str) -> list[str]:
    return [upload.place.sentence(viewer, verb)] if upload.place.space_id else []


def list_as_recent(work: Work, job: Job) -> None:
    item = {"entityType": "IMPORT", "ttl": int((work.now + KEPT_FOR).timestamp())}
    work.write(Put(work.key(_PREFIX + job.id).attributes() | item))


def recent_imports(viewer: Viewer) -> list[Job]:
    """Newest first."""
    query = Query.prefix(viewer.partition.key, _PREFIX, descending=True, limit=_LISTED)
    ids = [item["SK"].removeprefix(_PREFIX) for item in islice(viewer.read(query), _LISTED)]
    found = jobs.find_many(viewer, ids)
    return [found[id_] for id_ in ids if id_ in found]
