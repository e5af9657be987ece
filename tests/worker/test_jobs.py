from datetime import timedelta

import time_machine

from nexus_site.core.jobs import job_handler, jobs, save_job, start_job
from nexus_site.core.keys import revision_key
from nexus_site.core.use_case import use_case
from nexus_site.features.jobs.lease import LENGTH, Lease
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.ops.worker.handling import handle
from nexus_site.store import Unavailable
from notes_app.actions import create_note
from notes_app.repository import notes
from tests.support.app import on_both_back_ends, run_worker
from tests.worker.support import timers

FAULTS = {"refusal": InvalidInput("No more room."), "bug": KeyError("x"), "outage": Unavailable()}


@use_case
def write_one(work, job):
    create_note(work, title=str(job.done))
    return save_job(work, job.changed(done=job.done + 1))


@job_handler("write notes")
def write_notes(viewer, job):
    resumed_at = job.done
    while job.done < 3:
        job = write_one(viewer, job)
        yield job
        if "fault" in job.params and not resumed_at:
            raise FAULTS[job.params["fault"]]


def titles(viewer):
    return sorted(note.title for note in notes.every(viewer))


@on_both_back_ends
def test_a_job_runs_to_its_end_and_leaves_no_timer(viewer):
    job = start_job(viewer, "write notes")

    run_worker()

    assert jobs.get(viewer, job.id).status == "DONE"
    assert titles(viewer) == ["0", "1", "2"]
    assert timers() == []


def test_a_paused_job_resumes_without_doubling_and_is_undone_as_one(viewer):
    job = start_job(viewer, "write notes")
    handle(Lease.take(timers()[0]), is_stopping=lambda: True)
    assert titles(viewer) == ["0"]

    run_worker()
    assert titles(viewer) == ["0", "1", "2"]

    viewer.refresh()
    undo(viewer, jobs.get(viewer, job.id).undo_id)
    assert titles(viewer) == []


def test_a_refusal_ends_the_job_with_its_reason(viewer):
    job = start_job(viewer, "write notes", fault="refusal")

    run_worker()

    job = jobs.get(viewer, job.id)
    assert (job.status, job.done, job.problems) == ("FAILED", 1, ("No more room.",))


def test_a_bug_ends_the_job_and_is_logged(viewer, caplog):
    job = start_job(viewer, "write notes", fault="bug")

    run_worker()

    assert jobs.get(viewer, job.id).status == "FAILED"
    assert "KeyError" in caplog.text


def test_an_outage_only_delays_the_job(viewer):
    job = start_job(viewer, "write notes", fault="outage")
    run_worker()
    assert jobs.get(viewer, job.id).status == "RUNNING"

    with time_machine.travel(viewer.now + timedelta(minutes=1)):
        run_worker()

    assert titles(viewer) == ["0", "1", "2"]


def test_one_worker_holds_a_timer_until_its_lease_runs_out(viewer):
    start_job(viewer, "write notes")
    [timer] = timers()
    dead_workers_lease = Lease.take(timer)

    assert Lease.take(timer) is None
    run_worker()
    assert titles(viewer) == []

    with time_machine.travel(viewer.now + LENGTH * 2):
        run_worker()
        dead_workers_lease.renew()

    assert titles(viewer) == ["0", "1", "2"]
    assert not dead_workers_lease.is_held
    assert timers() == []


def test_the_timers_of_a_deleted_user_are_dropped(viewer, table):
    start_job(viewer, "write notes")
    table.delete(revision_key(viewer.user_id))

    run_worker()

    assert (timers(), titles(viewer)) == ([], [])
