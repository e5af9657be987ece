"""An upload that waits for the user to look at its preview and answer its questions.

It is recorded as a job that is due later, and whose only work is to delete the file.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from nexus_site.core.jobs import Job, job_handler, jobs, save_job, start_job
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports import uploads
from nexus_site.features.imports.actions import preview_parts, start_kept
from nexus_site.features.imports.importers import Importer, Upload
from nexus_site.features.imports.previews import Preview
from nexus_site.lib.errors import NotFound

WAITS_FOR = timedelta(hours=1)
_JOB_NAME = "discard-upload"


def hold_upload(viewer: Viewer, upload: Upload) -> Job:
    with uploads.keeping(viewer, upload) as params:
        return start_job(viewer, _JOB_NAME, delay=WAITS_FOR, **params)


def get_waiting(viewer: Viewer, upload_id: str) -> Job:
    job = jobs.get(viewer, upload_id)
    if job.name != _JOB_NAME:
        raise NotFound
    return job


def preview_waiting(
    viewer: Viewer, waiting: Job, answers: Mapping[str, str]
) -> list[tuple[Importer, Preview]]:
    with uploads.opened(waiting, answers) as upload:
        return preview_parts(viewer, upload)


@use_case
def import_previewed(
    work: Work, waiting: Job, importers: Sequence[Importer], answers: Mapping[str, str]
) -> Job:
    """The import takes the stored file as it is, which may be too large to copy."""
    job = start_kept(work, waiting.params, importers, answers)
    save_job(work, waiting.changed(checkpoint={"importId": job.id}))
    return job


def import_id_of(waiting: Job) -> str | None:
    """The import that the upload has become, once the user has agreed to it."""
    return waiting.checkpoint.get("importId")


def cancel_waiting(waiting: Job) -> None:
    if not import_id_of(waiting):
        uploads.discard(waiting)


@job_handler(_JOB_NAME)
def _discard(viewer: Viewer, job: Job) -> Iterator[Job]:
    cancel_waiting(job)
    yield job
