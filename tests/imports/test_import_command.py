from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command

from calendar_app.actions.calendars import create_calendar
from calendar_app.repositories import events
from nexus_site.core.connection import using_table
from nexus_site.core.jobs import jobs
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.jobs.foreground import run_in_foreground
from nexus_site.features.jobs.lease import Lease
from nexus_site.ops.worker.handling import handle
from tasks_app.repositories.tasks import tasks
from tests.support.ical import shown, vcalendar, vevent, zipped
from tests.support.server import Server, wait_until
from tests.support.users import new_viewer


@pytest.fixture
def run(viewer, tmp_path):
    def run(data, *options):
        (tmp_path / "file").write_bytes(data)
        report, progress = StringIO(), StringIO()
        call_command("import", "owner", tmp_path / "file", *options, stdout=report, stderr=progress)
        viewer.refresh()
        return report.getvalue(), progress.getvalue()

    return run


def job_timer():
    [timer] = (t for shard in range(SHARDS) for t in timers_in(shard) if t.subject_type == "JOB")
    return timer


def test_the_command_imports_with_no_worker(viewer, run):
    club = create_calendar(viewer, name="Club")
    report, progress = run(vcalendar("METHOD:REQUEST", vevent()), "--calendar", "club")
    assert report == "1 created, 0 updated, 0 unchanged\nAdded: Choir\n"
    assert progress.endswith("1 of 1\n")
    assert [event.calendar_id for event in events.every(viewer)] == [club.id]


def test_the_date_order_answers_a_tables_question(viewer, run):
    table = b"Subject,Start Date\nChoir,03/04/2027\n"
    with pytest.raises(CommandError, match="--date-order"):
        run(table)
    run(table, "--date-order", "DMY")
    assert shown(viewer)[0][1] == "2027-04-03"


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (b"", [], "empty"),
        (vcalendar(vevent()), ["--calendar", "Nowhere"], "No calendar"),
        (vcalendar(vevent("DTSTART:soon")), [], "Nothing was imported"),
    ],
    ids=["refused", "no calendar", "nothing usable"],
)
def test_a_failure_is_an_error_with_its_reason(run, data, options, reason):
    with pytest.raises(CommandError, match=reason):
        run(data, *options)


def test_a_job_that_a_worker_holds_is_only_watched(viewer):
    job = start_import(viewer, Upload("club.ics", BytesIO(vcalendar(vevent()))))
    lease, states = Lease.take(job_timer()), run_in_foreground(viewer, job.id)
    assert [next(states).status for _ in range(2)] == ["QUEUED", "QUEUED"]
    handle(lease)
    assert [(each.status, each.created) for each in states] == [("DONE", 1)]


def test_an_import_resumes_with_the_right_counts_after_the_server_is_killed(tmp_path, settings):
    files = {
        f"{name}.ics": vcalendar(*(vevent(f"UID:{name}{number}") for number in range(300)))
        for name in "ab"
    }
    with Server(tmp_path) as server, using_table(server.table()):
        viewer = new_viewer("owner", "Europe/Berlin")
        settings.MEDIA_ROOT = tmp_path / "data" / settings.MEDIA_ROOT.name
        job = start_import(viewer, Upload("export.zip", BytesIO(zipped(files))))
        wait_until(lambda: jobs.get(viewer, job.id).done)
        server.kill()
        assert not jobs.get(viewer, job.id).is_finished
        # Stands in for the twelve seconds after which the dead worker's lease runs out.
        Lease(job_timer()).hand_back()
        server.start()
        wait_until(lambda: jobs.get(viewer, job.id).is_finished)

        job = jobs.get(viewer, job.id)
        assert (job.status, job.created, job.updated, job.unchanged) == ("DONE", 600, 0, 0)
        assert len(list(events.every(Viewer.load(viewer.user_id)))) == 600


def test_the_command_answers_any_question(viewer, run):
    run(b"Task,Estimate\nPack,2\n", "--answer", "effortUnit=hours")
    assert [task.effort_minutes for task in tasks.every(viewer)] == [120]
