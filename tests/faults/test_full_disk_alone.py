"""A full disk where a server's other processes would hide the fault, or make it a race."""

import errno
import resource
from contextlib import contextmanager

import pytest

from nexus_site.core.jobs import jobs
from nexus_site.features.export.actions import start_export
from nexus_site.features.jobs.running import run_job
from nexus_site.store import Key, Unavailable
from tests.support.ical import exported, import_file, vcalendar, vevent


@contextmanager
def no_room():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_the_only_connection_to_the_table_still_reads_after_a_write_has_failed(sqlite_table):
    kept, refused = Key("A", "KEPT"), Key("A", "REFUSED")
    sqlite_table.put(kept.attributes())

    with no_room():
        with pytest.raises(Unavailable):
            sqlite_table.put(refused.attributes())
        assert sqlite_table.batch_get([kept, refused]).keys() == {kept}

    sqlite_table.put(refused.attributes())


def test_a_job_with_no_room_for_its_temporary_file_waits_and_does_not_fail(viewer, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    job = start_export(viewer)
    with monkeypatch.context() as patch:
        patch.setattr("nexus_site.features.export.actions.TemporaryFile", full)
        with pytest.raises(OSError, match="No space"):
            run_job(viewer, job.id, lambda: False)

    assert run_job(viewer, job.id, lambda: False)
    assert jobs.get(viewer, job.id).status == "DONE"


def test_a_large_calendar_can_still_be_downloaded(viewer):
    events = (vevent(f"UID:{number}", "DESCRIPTION:" + "x" * 100_000) for number in range(7))
    import_file(viewer, vcalendar(*events))

    with no_room():
        content = exported(viewer)

    assert content.replace(b"\r\n ", b"").count(b"x" * 100_000) == 7
    assert content.endswith(b"END:VEVENT\r\nEND:VCALENDAR\r\n")
