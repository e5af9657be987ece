"""The storage of files fails in the middle of a job, as a bucket can."""

import pytest
from django.core.files.storage import default_storage

from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import start_import
from nexus_site.features.jobs.running import run_job
from nexus_site.store import Unavailable
from tests.support.task_imports import upload


@pytest.mark.parametrize("call", ["exists", "open", "delete"])
def test_an_import_waits_for_the_storage_and_then_ends_well(viewer, api, monkeypatch, call):
    def fail(*arguments):
        raise ConnectionError("The bucket does not answer.")

    job = start_import(viewer, upload("Plan.md", "Text"))
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, call, fail)
        with pytest.raises(Unavailable):
            run_job(viewer, job.id, lambda: False)

    assert run_job(viewer, job.id, lambda: False)
    job = jobs.get(viewer, job.id)
    assert (job.status, job.created, job.problems) == ("DONE", 1, ())
    assert len(api.ok("GET", "notes")["items"]) == 1
