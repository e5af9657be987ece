"""Runs an import of tasks to its end, and looks at what it made."""

from io import BytesIO

from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.undoing import start_undo
from nexus_site.features.jobs.running import run_job
from tasks_app.repositories.tasks import tasks
from tests.support.app import run_worker


def upload(name, data, **answers):
    return Upload(name, BytesIO(data.encode() if isinstance(data, str) else data), None, answers)


def imported(viewer, name, data, **answers):
    return _finished(viewer, start_import(viewer, upload(name, data, **answers)))


def undone(viewer, job):
    return _finished(viewer, start_undo(viewer, job.id))


def counts(job):
    return job.created, job.updated, job.unchanged


def by_title(viewer):
    return {task.title: task for task in tasks.every(viewer)}


def _finished(viewer, job):
    """Resumed at every step, so the file is planned again each time."""
    while not run_job(viewer, job.id, lambda: True):
        pass
    viewer.refresh()
    job = jobs.get(viewer, job.id)
    assert job.status == "DONE"
    return job


def previewed(client, path, answers=None):
    """The dialog's text, once the worker has built the preview that it asks for."""
    client.get(path, answers)
    run_worker()
    return client.get(path, answers).text
